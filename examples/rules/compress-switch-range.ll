; The layout tells which integers fit a register.
target datalayout = "e-i64:64-n8:16:32:64"

define void @example(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 5, label %a
    i32 13, label %b
    i32 21, label %a
    i32 29, label %b
  ]
a:
  call void @effect(i32 0)
  ret void
b:
  call void @effect(i32 1)
  ret void
other:
  ret void
}

define void @across_zero(i8 %x) {
entry:
  switch i8 %x, label %other [
    i8 -128, label %a
    i8 -64, label %a
    i8 0, label %a
    i8 64, label %a
  ]
a:
  call void @effect(i32 0)
  ret void
other:
  ret void
}

define void @refused_still_sparse(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 0, label %a
    i32 4, label %a
    i32 8, label %a
    i32 400, label %a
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
    i128 0, label %a
    i128 8, label %a
    i128 16, label %a
    i128 24, label %a
  ]
a:
  call void @effect(i32 0)
  ret void
other:
  ret void
}

define void @ignored_dense_enough(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 0, label %a
    i32 2, label %a
    i32 4, label %a
    i32 6, label %a
  ]
a:
  call void @effect(i32 0)
  ret void
other:
  ret void
}

declare void @effect(i32)
