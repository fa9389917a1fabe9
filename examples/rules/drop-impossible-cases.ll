define void @example(i32 %x) {
entry:
  %low = and i32 %x, 3
  switch i32 %low, label %d [
    i32 1, label %a
    i32 2, label %b
    i32 8, label %c
  ]
a:
  call void @effect(i32 1)
  ret void
b:
  call void @effect(i32 2)
  ret void
c:
  call void @effect(i32 8)
  ret void
d:
  ret void
}

define void @sign_extended(i8 %x) {
entry:
  %wide = sext i8 %x to i32
  switch i32 %wide, label %d [
    i32 128, label %a
    i32 -128, label %b
    i32 -129, label %a
    i32 127, label %b
  ], !prof !0
a:
  call void @effect(i32 1)
  ret void
b:
  call void @effect(i32 2)
  ret void
d:
  ret void
}

define void @few_constants(i1 %c) {
entry:
  %x = select i1 %c, i32 1, i32 2
  switch i32 %x, label %d [
    i32 1, label %a
    i32 3, label %a
  ]
a:
  call void @effect(i32 1)
  ret void
d:
  ret void
}

define void @ignored_unknown(i32 %x) {
entry:
  switch i32 %x, label %d [
    i32 1, label %a
    i32 3, label %a
  ]
a:
  call void @effect(i32 1)
  ret void
d:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2, i32 3, i32 4, i32 5}

declare void @effect(i32)
