define i32 @example(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %other
                                i32 2, label %two
                                i32 3, label %three ], !prof !0
two:
  ret i32 20
three:
  ret i32 30
other:
  ret i32 0
}

!0 = !{!"branch_weights", i32 10, i32 1, i32 2, i32 3}
