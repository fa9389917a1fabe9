define void @example(i32 %a, i32 %b) {
entry:
  %order = call i8 @llvm.scmp.i8.i32(i32 %a, i32 %b)
  switch i8 %order, label %less [
    i8 0, label %other
    i8 1, label %other
  ]
less:
  call void @effect(i32 0)
  br label %other
other:
  ret void
}

define void @all_three_listed(i32 %a, i32 %b) {
entry:
  %order = call i8 @llvm.ucmp.i8.i32(i32 %a, i32 %b)
  switch i8 %order, label %never [
    i8 -1, label %other
    i8 1, label %greater
    i8 0, label %other
  ], !prof !0
greater:
  call void @effect(i32 0)
  br label %other
other:
  ret void
never:
  unreachable
}

define void @refused_three_targets(i32 %a, i32 %b) {
entry:
  %order = call i8 @llvm.scmp.i8.i32(i32 %a, i32 %b)
  switch i8 %order, label %less [
    i8 0, label %equal
    i8 1, label %greater
  ]
less:
  call void @effect(i32 0)
  ret void
equal:
  call void @effect(i32 1)
  ret void
greater:
  ret void
}

define i8 @refused_other_use(i32 %a, i32 %b) {
entry:
  %order = call i8 @llvm.scmp.i8.i32(i32 %a, i32 %b)
  switch i8 %order, label %less [
    i8 0, label %other
    i8 1, label %other
  ]
less:
  call void @effect(i32 0)
  br label %other
other:
  ret i8 %order
}

!0 = !{!"branch_weights", i32 0, i32 1, i32 20, i32 4}

declare void @effect(i32)
declare i8 @llvm.scmp.i8.i32(i32, i32)
declare i8 @llvm.ucmp.i8.i32(i32, i32)
