define void @example(i32 %x) {
entry:
  %is1 = icmp eq i32 %x, 1
  br i1 %is1, label %a, label %else
else:
  %is2 = icmp eq i32 %x, 2
  br i1 %is2, label %b, label %c
a:
  call void @effect(i32 1)
  ret void
b:
  call void @effect(i32 2)
  ret void
c:
  ret void
}

; The phi must still tell 1 from 2, and the weights are multiplied out.
define i32 @routes_stay_apart(i32 %x) {
entry:
  %is1 = icmp eq i32 %x, 1
  br i1 %is1, label %join, label %else, !prof !0
else:
  %not2 = icmp ne i32 %x, 2
  br i1 %not2, label %other, label %join, !prof !1
other:
  ret i32 0
join:
  %r = phi i32 [ 10, %entry ], [ 20, %else ]
  ret i32 %r
}

define void @cases_are_passed_on(i32 %x) {
entry:
  switch i32 %x, label %exit [
    i32 1, label %small
    i32 2, label %small
  ]
small:
  %is2 = icmp eq i32 %x, 2
  br i1 %is2, label %b, label %a
a:
  call void @effect(i32 1)
  ret void
b:
  call void @effect(i32 2)
  ret void
exit:
  ret void
}

define void @pointer(ptr %p) {
entry:
  %none = icmp eq ptr %p, null
  br i1 %none, label %a, label %else
else:
  %marker = icmp eq ptr %p, inttoptr (i64 1 to ptr)
  br i1 %marker, label %a, label %b
a:
  call void @effect(i32 1)
  ret void
b:
  ret void
}

define void @endless_loop(i32 %x) {
entry:
  %is1 = icmp eq i32 %x, 1
  br i1 %is1, label %exit, label %spin
spin:
  %is2 = icmp eq i32 %x, 2
  br i1 %is2, label %spin, label %exit
exit:
  ret void
}

define void @refused_other_code(i32 %x) {
entry:
  %is1 = icmp eq i32 %x, 1
  br i1 %is1, label %a, label %else
else:
  call void @effect(i32 0)
  %is2 = icmp eq i32 %x, 2
  br i1 %is2, label %a, label %exit
a:
  call void @effect(i32 1)
  br label %exit
exit:
  ret void
}

define i1 @refused_shared_compare(i32 %x) {
entry:
  %is1 = icmp eq i32 %x, 1
  br i1 %is1, label %exit, label %else
else:
  %is2 = icmp eq i32 %x, 2
  br i1 %is2, label %a, label %exit
a:
  call void @effect(i32 1)
  br label %exit
exit:
  ret i1 %is1
}

; Edges in times edges out may not come near 128.
define void @refused_large_switch(i32 %x) {
entry:
  switch i32 %x, label %exit [
    i32 0, label %second
    i32 1, label %second
    i32 2, label %second
    i32 3, label %second
    i32 4, label %second
    i32 5, label %second
    i32 6, label %second
    i32 7, label %second
    i32 8, label %second
    i32 9, label %second
  ]
second:
  switch i32 %x, label %exit [
    i32 5, label %act
    i32 6, label %act
    i32 7, label %act
    i32 8, label %act
    i32 9, label %act
    i32 10, label %act
    i32 11, label %act
    i32 12, label %act
    i32 13, label %act
    i32 14, label %act
    i32 15, label %act
  ]
act:
  call void @effect(i32 0)
  br label %exit
exit:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 3}
!1 = !{!"branch_weights", i32 5, i32 2}

declare void @effect(i32)
