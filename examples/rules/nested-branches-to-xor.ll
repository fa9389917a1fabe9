; if (a ? !b : b) act();
define void @example(i1 %a, i1 %b) {
entry:
  br i1 %a, label %left, label %right
left:
  br i1 %b, label %no, label %yes
right:
  br i1 %b, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}

define void @weighted(i1 %a, i1 %b) {
entry:
  br i1 %a, label %left, label %right, !prof !0
left:
  br i1 %b, label %no, label %yes, !prof !1
right:
  br i1 %b, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}

define void @refused_code(i1 %a, i1 %b) {
entry:
  br i1 %a, label %left, label %right
left:
  call void @act()
  br i1 %b, label %no, label %yes
right:
  br i1 %b, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}

define i32 @refused_phi(i1 %a, i1 %b) {
entry:
  br i1 %a, label %left, label %right
left:
  br i1 %b, label %no, label %yes
right:
  br i1 %b, label %yes, label %no
yes:
  %side = phi i32 [ 1, %left ], [ 2, %right ]
  ret i32 %side
no:
  ret i32 0
}

declare void @act()

!0 = !{!"branch_weights", i32 3, i32 5}
!1 = !{!"branch_weights", i32 7, i32 11}
