; args: --profile basic
define i32 @example(i1 %c) {
entry:
  br i1 %c, label %first, label %second
first:
  ret i32 1
second:
  ret i32 2
}

; With one value no phi is needed, and the later block goes at once.
define void @same_value(i1 %c) {
entry:
  br i1 %c, label %first, label %second
first:
  ret void
second:
  ret void
}

define i32 @phis_in_both(i32 %x) {
entry:
  switch i32 %x, label %first [ i32 1, label %second
                                i32 2, label %work ]
work:
  %c = icmp eq i32 %x, 9
  br i1 %c, label %first, label %second
first:
  %a = phi i32 [ 1, %entry ], [ 2, %work ]
  ret i32 %a
second:
  %b = phi i32 [ 3, %entry ], [ 4, %work ]
  ret i32 %b
}

define void @refused_callbr() {
entry:
  callbr void asm "", "!i"() to label %first [label %second]
first:
  ret void
second:
  ret void
}

define i32 @ignored_has_code(i1 %c) {
entry:
  br i1 %c, label %first, label %second
first:
  ret i32 1
second:
  call void @effect(i32 2)
  ret i32 2
}

define void @refused_entry() {
entry:
  ret void
unreached:
  ret void
}

declare void @effect(i32)
