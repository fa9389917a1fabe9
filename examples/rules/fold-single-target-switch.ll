define i32 @example() {
entry:
  switch i32 2, label %other [ i32 1, label %one
                               i32 2, label %two ]
one:
  ret i32 10
two:
  ret i32 20
other:
  ret i32 0
}

define i32 @unreachable_default(i32 %x) {
entry:
  switch i32 %x, label %never [ i32 1, label %small
                                i32 2, label %small ]
small:
  %r = phi i32 [ %x, %entry ], [ %x, %entry ]
  ret i32 %r
never:
  unreachable
}

define void @loop_hints_are_lost(i32 %x) {
entry:
  br label %again
again:
  call void @effect(i32 0)
  switch i32 %x, label %again [], !llvm.loop !0
}

define void @no_cases(i32 %x) {
entry:
  switch i32 %x, label %next []
next:
  ret void
}

define void @ignored_live_default(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %small
                                i32 2, label %small ]
small:
  ret void
other:
  call void @effect(i32 0)
  unreachable
}

declare void @effect(i32)

!0 = distinct !{!0}
