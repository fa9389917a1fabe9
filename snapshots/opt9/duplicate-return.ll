; What opt 9 makes of the fixture with the CRC-32 d12645ef.
; ModuleID = '<stdin>'
source_filename = "<stdin>"

define i32 @example(i1 %c) {
entry:
  br i1 %c, label %a, label %b

a:                                                ; preds = %entry
  call void @effect(i32 1)
  ret i32 1

b:                                                ; preds = %entry
  call void @effect(i32 2)
  ret i32 2
}

declare void @effect(i32)
