@labels = constant [3 x ptr] [ptr blockaddress(@example, %a), ptr blockaddress(@example, %b), ptr blockaddress(@one_left, %a)]

define i32 @example(ptr %to) {
entry:
  indirectbr ptr %to, [label %a, label %a, label %b, label %c]
a:
  ret i32 1
b:
  ret i32 2
c:
  ret i32 3
}

define i32 @one_left(ptr %to) {
entry:
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}

define void @none_left(ptr %to) {
entry:
  indirectbr ptr %to, [label %a]
a:
  ret void
}
