; What opt 9 makes of the fixture with the CRC-32 7b2f0d88.
; ModuleID = '<stdin>'
source_filename = "<stdin>"

define i32 @example(i1 %c) {
entry:
  %spec.select = select i1 %c, i32 1, i32 2
  ret i32 %spec.select
}

define i32 @unsound_undef(i1 %c, i32 %x) {
entry:
  %spec.select = select i1 %c, i32 undef, i32 %x
  ret i32 %spec.select
}

define i32 @ignored_has_code(i1 %c) {
entry:
  br i1 %c, label %a, label %b

a:                                                ; preds = %entry
  ret i32 1

b:                                                ; preds = %entry
  %x = call i32 @source()
  ret i32 %x
}

declare i32 @source()
