define i32 @example(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 7, label %seven ], !prof !0
seven:
  ret i32 1
other:
  ret i32 0
}

!0 = !{!"branch_weights", i32 90, i32 10}
