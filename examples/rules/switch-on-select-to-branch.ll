define void @example(i1 %c) {
entry:
  %x = select i1 %c, i32 1, i32 2
  switch i32 %x, label %other [
    i32 1, label %a
    i32 2, label %b
  ]
a:
  call void @effect(i32 1)
  ret void
b:
  call void @effect(i32 2)
  ret void
other:
  ret void
}

define i32 @one_takes_the_default(i1 %c) {
entry:
  %x = select i1 %c, i32 9, i32 2
  switch i32 %x, label %other [
    i32 1, label %b
    i32 2, label %b
  ], !prof !0
b:
  %r = phi i32 [ 5, %entry ], [ 5, %entry ]
  ret i32 %r
other:
  ret i32 0
}

define void @same_target(i1 %c) {
entry:
  %x = select i1 %c, i32 1, i32 2
  switch i32 %x, label %other [
    i32 1, label %a
    i32 2, label %a
  ]
a:
  call void @effect(i32 1)
  ret void
other:
  ret void
}

define void @ignored_variable(i1 %c, i32 %y) {
entry:
  %x = select i1 %c, i32 1, i32 %y
  switch i32 %x, label %other [
    i32 1, label %a
    i32 2, label %a
  ]
a:
  call void @effect(i32 1)
  ret void
other:
  ret void
}

!0 = !{!"branch_weights", i32 10, i32 20, i32 30}

declare void @effect(i32)
