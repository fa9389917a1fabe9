; if (a || b) act();
define void @example(i1 %a, i1 %b) {
entry:
  br i1 %a, label %act, label %second
second:
  br i1 %b, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

; A select takes over from the phi.
define i32 @routes_differ(i1 %a, i1 %b) {
entry:
  br i1 %a, label %second, label %exit, !prof !0
second:
  br i1 %b, label %act, label %exit, !prof !1
act:
  ret i32 0
exit:
  %route = phi i32 [ 1, %entry ], [ 2, %second ]
  ret i32 %route
}

; If %second goes round once, it does so for ever.
define void @endless(i1 %a, i1 %b) {
entry:
  br i1 %a, label %exit, label %second
second:
  br i1 %b, label %exit, label %second
exit:
  ret void
}

define void @refused_four_phis(i1 %a, i1 %b) {
entry:
  br i1 %a, label %exit, label %second
second:
  br i1 %b, label %exit, label %act
act:
  ret void
exit:
  %p = phi i32 [ 0, %entry ], [ 1, %second ]
  %q = phi i32 [ 0, %entry ], [ 2, %second ]
  %r = phi i32 [ 0, %entry ], [ 3, %second ]
  %s = phi i32 [ 0, %entry ], [ 4, %second ]
  ret void
}

define void @refused_predictable(i1 %a, i1 %b) {
entry:
  br i1 %a, label %act, label %second, !prof !2
second:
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
!2 = !{!"branch_weights", i32 2000, i32 1}
