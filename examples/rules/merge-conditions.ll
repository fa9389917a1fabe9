; if (x > 0 && y > 0) act();
define void @example(i32 %x, i32 %y) {
entry:
  %a = icmp sgt i32 %x, 0
  br i1 %a, label %second, label %exit
second:
  %b = icmp sgt i32 %y, 0
  br i1 %b, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

; The upper compare is turned round. Both tests are poison together, so a plain `or` will do.
define void @inverted_compare(i32 %x) {
entry:
  %a = icmp sgt i32 %x, 0
  br i1 %a, label %second, label %act, !prof !0
second:
  %b = icmp sgt i32 %x, 9
  br i1 %b, label %act, label %exit, !prof !1
act:
  call void @act()
  br label %exit
exit:
  ret void
}

; One more instruction is allowed, and the phi is given its copy. The loop's hints move up with its latch.
define void @latch(i1 %done) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %second ]
  br i1 %done, label %exit, label %second
second:
  %next = add i32 %i, 1
  %b = icmp ult i32 %next, 9
  br i1 %b, label %loop, label %exit, !llvm.loop !3
exit:
  ret void
}

; Vector code may be twice as long.
define void @vectors(i1 %a, <2 x i32> %v) {
entry:
  br i1 %a, label %second, label %exit
second:
  %sum = add <2 x i32> %v, %v
  %x = extractelement <2 x i32> %sum, i32 1
  %b = icmp eq i32 %x, 0
  br i1 %b, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

define void @refused_may_trap(i1 %a, ptr %p) {
entry:
  br i1 %a, label %second, label %exit
second:
  %x = load i32, ptr %p
  %b = icmp eq i32 %x, 0
  br i1 %b, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

define void @refused_too_long(i1 %a, i32 %y) {
entry:
  br i1 %a, label %second, label %exit
second:
  %square = mul i32 %y, %y
  %x = add i32 %square, 1
  %b = icmp eq i32 %x, 0
  br i1 %b, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

define void @refused_two_copies(i1 %a, i1 %c, i32 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  br i1 %a, label %second, label %exit
right:
  br i1 %a, label %exit, label %second
second:
  %x = add i32 %y, 1
  %b = icmp eq i32 %x, 0
  br i1 %b, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

define void @refused_phi(i1 %a, i32 %y) {
entry:
  br i1 %a, label %second, label %exit
second:
  %x = phi i32 [ %y, %entry ]
  %b = icmp eq i32 %x, 0
  br i1 %b, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

define void @refused_condition_from_elsewhere(i1 %a, i1 %b, i32 %y) {
entry:
  br i1 %a, label %second, label %exit
second:
  %x = add i32 %y, 1
  br i1 %b, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

define void @refused_not_a_test(i1 %a, i1 %c) {
entry:
  br i1 %a, label %second, label %exit
second:
  %b = freeze i1 %c
  br i1 %b, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

define i1 @refused_condition_needed(i1 %a, i32 %x) {
entry:
  br i1 %a, label %second, label %exit
second:
  %b = icmp eq i32 %x, 0
  br i1 %b, label %act, label %exit
act:
  ret i1 %b
exit:
  ret i1 false
}

define i32 @refused_value_needed(i1 %a, i32 %y) {
entry:
  br i1 %a, label %second, label %exit
second:
  %x = add i32 %y, 1
  %b = icmp eq i32 %x, 0
  br i1 %b, label %act, label %exit
act:
  ret i32 %x
exit:
  ret i32 0
}

define i32 @refused_routes_differ(i1 %a, i32 %x) {
entry:
  br i1 %a, label %second, label %exit
second:
  %b = icmp eq i32 %x, 0
  br i1 %b, label %act, label %exit
act:
  ret i32 0
exit:
  %route = phi i32 [ 1, %entry ], [ 2, %second ]
  ret i32 %route
}

define void @refused_predictable(i1 %a, i32 %x) {
entry:
  br i1 %a, label %second, label %exit, !prof !2
second:
  %b = icmp eq i32 %x, 0
  br i1 %b, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

declare void @act()

!0 = !{!"branch_weights", i32 3, i32 5}
!1 = !{!"branch_weights", i32 7, i32 11}
!2 = !{!"branch_weights", i32 1, i32 2000}
!3 = distinct !{!3}
