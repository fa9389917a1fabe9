; args: --profile llvm9
; if (c) act(); if (c) act();
define void @example(i1 %c) {
entry:
  br i1 %c, label %first, label %again
first:
  call void @act()
  br label %again
again:
  br i1 %c, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

define i32 @refused_value_needed(i1 %c, i32 %x) {
entry:
  br i1 %c, label %first, label %again
first:
  call void @act()
  br label %again
again:
  %y = add i32 %x, 1
  br i1 %c, label %yes, label %no
yes:
  ret i32 %y
no:
  ret i32 0
}

declare void @act()
