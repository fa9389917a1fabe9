; args: --options switch-to-arithmetic
; The layout tells which integers fit a register.
target datalayout = "e-i64:64-n8:16:32:64"

define i32 @example(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i32 [ 5, %a ], [ 15, %b ], [ 25, %c ], [ 0, %entry ]
  ret i32 %r
}

; The compare only asks whether a case was taken, which the range check has just told.
define i1 @range_check_is_reused(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 10, label %a
    i32 11, label %b
    i32 12, label %c
  ], !prof !0
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i32 [ 3, %a ], [ 2, %b ], [ 1, %c ], [ 0, %entry ]
  %same = phi i32 [ 7, %a ], [ 7, %b ], [ 7, %c ], [ 8, %entry ]
  call void @effect(i32 %same)
  %missed = icmp eq i32 %r, 0
  ret i1 %missed
}

define i8 @may_overflow(i32 %x) {
entry:
  switch i32 %x, label %never [
    i32 1, label %a
    i32 2, label %b
    i32 3, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
never:
  unreachable
join:
  %r = phi i8 [ 126, %a ], [ 127, %b ], [ -128, %c ]
  ret i8 %r
}

define i32 @ignored_uneven(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i32 [ 5, %a ], [ 15, %b ], [ 26, %c ], [ 0, %entry ]
  ret i32 %r
}

!0 = !{!"branch_weights", i32 1, i32 2, i32 3, i32 4}

declare void @effect(i32)
