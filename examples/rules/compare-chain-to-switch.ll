define void @example(i32 %x) {
entry:
  %is1 = icmp eq i32 %x, 1
  %is5 = icmp eq i32 %x, 5
  %c = or i1 %is1, %is5
  br i1 %c, label %a, label %b
a:
  call void @effect(i32 0)
  br label %b
b:
  ret void
}

; 10 to 12, 1 and 5, as InstCombine writes them.
define i32 @ranges_and_masks(i32 %x) {
entry:
  %offset = add i32 %x, -10
  %far = icmp ugt i32 %offset, 2
  %masked = and i32 %x, -5
  %other = icmp ne i32 %masked, 1
  %c = and i1 %far, %other
  br i1 %c, label %a, label %b, !prof !0
a:
  call void @effect(i32 0)
  br label %b
b:
  %r = phi i32 [ 0, %entry ], [ 1, %a ]
  ret i32 %r
}

define void @unrelated_term(i32 %x, i1 %flag) {
entry:
  %is1 = icmp eq i32 %x, 1
  %is5 = icmp eq i32 %x, 5
  %listed = or i1 %is1, %is5
  %c = select i1 %listed, i1 true, i1 %flag
  br i1 %c, label %a, label %b
a:
  call void @effect(i32 0)
  br label %b
b:
  ret void
}

define void @consecutive(i32 %x) {
entry:
  %is4 = icmp eq i32 %x, 4
  %is5 = icmp eq i32 %x, 5
  %c = or i1 %is4, %is5
  br i1 %c, label %a, label %b
a:
  call void @effect(i32 0)
  br label %b
b:
  ret void
}

define void @refused_two_unrelated_terms(i32 %x, i1 %p, i1 %q) {
entry:
  %is1 = icmp eq i32 %x, 1
  %is5 = icmp eq i32 %x, 5
  %flags = or i1 %p, %q
  %most = or i1 %flags, %is1
  %c = or i1 %most, %is5
  br i1 %c, label %a, label %b
a:
  call void @effect(i32 0)
  br label %b
b:
  ret void
}

define void @refused_one_constant(i32 %x, i1 %flag) {
entry:
  %is0 = icmp eq i32 %x, 0
  %below1 = icmp ult i32 %x, 1
  %listed = or i1 %is0, %below1
  %c = or i1 %listed, %flag
  br i1 %c, label %a, label %b
a:
  call void @effect(i32 0)
  br label %b
b:
  ret void
}

define void @ignored_wide_range(i32 %x) {
entry:
  %small = icmp ult i32 %x, 9
  %is20 = icmp eq i32 %x, 20
  %c = or i1 %small, %is20
  br i1 %c, label %a, label %b
a:
  call void @effect(i32 0)
  br label %b
b:
  ret void
}

!0 = !{!"branch_weights", i32 7, i32 50}

declare void @effect(i32)
