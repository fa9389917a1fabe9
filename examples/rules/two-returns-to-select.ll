; args: --profile llvm9
define i32 @example(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}

define i32 @unsound_undef(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  ret i32 undef
b:
  ret i32 %x
}

define i32 @ignored_has_code(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  ret i32 1
b:
  %x = call i32 @source()
  ret i32 %x
}

declare i32 @source()
