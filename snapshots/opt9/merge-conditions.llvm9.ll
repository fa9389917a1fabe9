; What opt 9 makes of the fixture with the CRC-32 1acbb031.
; ModuleID = '<stdin>'
source_filename = "<stdin>"

define void @unsound_and(i1 %a, i32 %x) {
entry:
  %b = icmp eq i32 %x, 0
  %or.cond = and i1 %a, %b
  br i1 %or.cond, label %act, label %exit

act:                                              ; preds = %entry
  call void @act()
  br label %exit

exit:                                             ; preds = %act, %entry
  ret void
}

define void @refused_two_uses(i1 %a, i32 %x) {
entry:
  br i1 %a, label %second, label %exit

second:                                           ; preds = %entry
  %y = add i32 %x, 1
  %b = icmp eq i32 %y, %y
  br i1 %b, label %act, label %exit

act:                                              ; preds = %second
  call void @act()
  br label %exit

exit:                                             ; preds = %act, %second, %entry
  ret void
}

declare void @act()
