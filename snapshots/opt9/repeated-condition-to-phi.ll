; What opt 9 makes of the fixture with the CRC-32 7e2d4338.
; ModuleID = '<stdin>'
source_filename = "<stdin>"

define void @example(i1 %c) {
entry:
  br i1 %c, label %first, label %exit

first:                                            ; preds = %entry
  call void @act()
  call void @act()
  br label %exit

exit:                                             ; preds = %entry, %first
  ret void
}

define i32 @refused_value_needed(i1 %c, i32 %x) {
entry:
  br i1 %c, label %first, label %again

first:                                            ; preds = %entry
  call void @act()
  br label %again

again:                                            ; preds = %first, %entry
  %y = add i32 %x, 1
  %spec.select = select i1 %c, i32 %y, i32 0
  ret i32 %spec.select
}

declare void @act()
