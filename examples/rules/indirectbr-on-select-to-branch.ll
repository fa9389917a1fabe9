define i32 @example(i1 %c) {
entry:
  %to = select i1 %c, ptr blockaddress(@example, %a), ptr blockaddress(@example, %b)
  indirectbr ptr %to, [label %a, label %b, label %other]
a:
  ret i32 1
b:
  ret i32 2
other:
  ret i32 3
}

define i32 @one_not_listed(i1 %c) {
entry:
  %to = select i1 %c, ptr blockaddress(@one_not_listed, %a), ptr blockaddress(@one_not_listed, %b)
  indirectbr ptr %to, [label %a, label %other]
a:
  br label %b
b:
  ret i32 2
other:
  ret i32 3
}

define i32 @refused_unknown_address(i1 %c, ptr %p) {
entry:
  %to = select i1 %c, ptr blockaddress(@refused_unknown_address, %a), ptr %p
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}
