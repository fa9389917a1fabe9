define void @example(i32 %x) {
entry:
  %capped = call i32 @llvm.umin.i32(i32 %x, i32 2)
  switch i32 %capped, label %never [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
  ]
a:
  call void @effect(i32 0)
  ret void
b:
  call void @effect(i32 1)
  ret void
c:
  ret void
never:
  unreachable
}

define void @written_as_select(i32 %x) {
entry:
  %low = icmp ult i32 %x, 2
  %capped = select i1 %low, i32 %x, i32 2
  switch i32 %capped, label %never [
    i32 2, label %c
    i32 0, label %a
    i32 3, label %a
    i32 1, label %a
  ], !prof !0
a:
  call void @effect(i32 0)
  ret void
c:
  ret void
never:
  unreachable
}

define void @only_high_cases_go(i32 %x) {
entry:
  %capped = call i32 @llvm.umin.i32(i32 %x, i32 2)
  switch i32 %capped, label %other [
    i32 0, label %a
    i32 3, label %a
    i32 2, label %a
  ]
a:
  call void @effect(i32 0)
  ret void
other:
  ret void
}

define void @refused_live_default(i32 %x) {
entry:
  %capped = call i32 @llvm.umin.i32(i32 %x, i32 2)
  switch i32 %capped, label %other [
    i32 0, label %a
    i32 2, label %a
  ]
a:
  call void @effect(i32 0)
  ret void
other:
  ret void
}

define void @refused_no_case_for_the_cap(i32 %x) {
entry:
  %capped = call i32 @llvm.umin.i32(i32 %x, i32 2)
  switch i32 %capped, label %never [
    i32 0, label %a
    i32 1, label %b
  ]
a:
  call void @effect(i32 0)
  ret void
b:
  ret void
never:
  unreachable
}

!0 = !{!"branch_weights", i32 0, i32 20, i32 1, i32 30, i32 10}

declare void @effect(i32)
declare i32 @llvm.umin.i32(i32, i32)
