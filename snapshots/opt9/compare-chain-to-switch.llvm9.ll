; What opt 9 makes of the fixture with the CRC-32 d0c39374.
; ModuleID = '<stdin>'
source_filename = "<stdin>"

define void @refused_unrelated_term_first(i32 %x, i32 %y) {
entry:
  %other = icmp eq i32 %y, 5
  %one = icmp eq i32 %x, 1
  %seven = icmp eq i32 %x, 7
  %first = or i1 %other, %one
  %any = or i1 %first, %seven
  br i1 %any, label %act, label %exit

act:                                              ; preds = %entry
  call void @effect(i32 0)
  br label %exit

exit:                                             ; preds = %act, %entry
  ret void
}

declare void @effect(i32)
