; The layout tells which integers fit a register.
target datalayout = "e-i64:64-n8:16:32:64"

define void @example(i32 %x) {
entry:
  %low = and i32 %x, 1
  switch i32 %low, label %c [
    i32 0, label %a
    i32 1, label %b
  ]
a:
  call void @effect(i32 0)
  ret void
b:
  call void @effect(i32 1)
  ret void
c:
  ret void
}

define void @one_value_left(i32 %x) {
entry:
  %bits = and i32 %x, 6
  switch i32 %bits, label %c [
    i32 0, label %a
    i32 2, label %a
    i32 6, label %a
  ], !prof !0
a:
  call void @effect(i32 0)
  ret void
c:
  ret void
}

define void @few_constants(i1 %c) {
entry:
  %x = select i1 %c, i32 10, i32 21
  switch i32 %x, label %d [
    i32 10, label %a
    i32 21, label %a
  ]
a:
  call void @effect(i32 0)
  ret void
d:
  ret void
}

define void @refused_too_wide(i128 %x) {
entry:
  %bits = and i128 %x, 3
  switch i128 %bits, label %c [
    i128 0, label %a
    i128 1, label %a
    i128 2, label %a
  ]
a:
  call void @effect(i32 0)
  ret void
c:
  ret void
}

; Two cases for two values, but 1 takes the default.
define void @ignored_impossible_case(i32 %x) {
entry:
  %low = and i32 %x, 1
  switch i32 %low, label %c [
    i32 0, label %a
    i32 2, label %a
  ]
a:
  call void @effect(i32 0)
  ret void
c:
  ret void
}

!0 = !{!"branch_weights", i32 9, i32 1, i32 2, i32 3}

declare void @effect(i32)
