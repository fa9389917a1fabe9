; The layout tells which integers fit a register.
target datalayout = "e-i64:64-n8:16:32:64"

define void @example(i32 %x) {
entry:
  switch i32 %x, label %never [
    i32 1, label %a
    i32 8, label %b
    i32 32, label %a
    i32 64, label %b
  ]
a:
  call void @effect(i32 0)
  ret void
b:
  ret void
never:
  unreachable
}

define i32 @live_default(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 1, label %a
    i32 8, label %a
    i32 32, label %a
    i32 64, label %a
  ], !prof !0
a:
  call void @effect(i32 0)
  br label %other
other:
  %r = phi i32 [ 0, %entry ], [ 1, %a ]
  ret i32 %r
}

define void @refused_far_apart(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 1, label %a
    i32 2, label %a
    i32 4, label %a
    i32 65536, label %a
  ]
a:
  call void @effect(i32 0)
  ret void
other:
  ret void
}

define void @refused_too_wide(i128 %x) {
entry:
  switch i128 %x, label %other [
    i128 1, label %a
    i128 2, label %a
    i128 4, label %a
    i128 8, label %a
  ]
a:
  call void @effect(i32 0)
  ret void
other:
  ret void
}

!0 = !{!"branch_weights", i32 10, i32 1, i32 2, i32 3, i32 4}

declare void @effect(i32)
