define i32 @example() {
entry:
  indirectbr ptr blockaddress(@example, %b), [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}

define i32 @not_listed() {
entry:
  indirectbr ptr blockaddress(@not_listed, %b), [label %a]
a:
  br label %b
b:
  ret i32 2
}
