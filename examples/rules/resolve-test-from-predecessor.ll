define void @example(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 1, label %one
    i32 2, label %two
  ]
one:
  %c = icmp eq i32 %x, 1
  br i1 %c, label %a, label %b
a:
  call void @effect(i32 0)
  ret void
b:
  call void @effect(i32 1)
  ret void
two:
  ret void
other:
  ret void
}

; Behind the default, 1 is ruled out.
define void @branch_behind_default(i32 %x) {
entry:
  %c = icmp eq i32 %x, 1
  br i1 %c, label %exit, label %rest
rest:
  call void @effect(i32 0)
  %d = icmp ne i32 %x, 1
  br i1 %d, label %exit, label %never
never:
  call void @effect(i32 1)
  br label %exit
exit:
  ret void
}

define void @switch_loses_a_case(i32 %x) {
entry:
  %c = icmp eq i32 %x, 1
  br i1 %c, label %exit, label %rest
rest:
  call void @effect(i32 0)
  switch i32 %x, label %exit [
    i32 1, label %never
    i32 2, label %a
    i32 3, label %a
  ], !prof !0
never:
  call void @effect(i32 1)
  br label %exit
a:
  call void @effect(i32 2)
  br label %exit
exit:
  ret void
}

define void @refused_shared_compare(i32 %x, ptr %out) {
entry:
  %c = icmp eq i32 %x, 1
  br i1 %c, label %one, label %exit
one:
  %d = icmp eq i32 %x, 2
  store i1 %d, ptr %out
  br i1 %d, label %never, label %exit
never:
  call void @effect(i32 1)
  br label %exit
exit:
  ret void
}

define void @ignored_other_constant(i32 %x) {
entry:
  %c = icmp eq i32 %x, 1
  br i1 %c, label %exit, label %rest
rest:
  %d = icmp eq i32 %x, 2
  br i1 %d, label %two, label %exit
two:
  call void @effect(i32 2)
  br label %exit
exit:
  ret void
}

!0 = !{!"branch_weights", i32 10, i32 20, i32 30, i32 40}

declare void @effect(i32)
