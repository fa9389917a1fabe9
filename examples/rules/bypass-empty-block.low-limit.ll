; args: --threshold max-phi-entries-increase-after-removing-empty-block=1

define i32 @refused_phi_growth(i32 %x) {
entry:
  switch i32 %x, label %work [
    i32 1, label %empty
    i32 4, label %empty
    i32 9, label %empty
  ]
empty:
  br label %next
work:
  %y = call i32 @source()
  br label %next
next:
  %r = phi i32 [ 0, %empty ], [ %y, %work ]
  ret i32 %r
}

declare i32 @source()
