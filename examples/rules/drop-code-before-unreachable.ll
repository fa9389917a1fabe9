define void @example(ptr %p, i32 %x) {
entry:
  call void @effect(i32 %x)
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  unreachable
}

define void @ignored_volatile_store(ptr %p) {
entry:
  store volatile i32 0, ptr %p
  unreachable
}

declare void @effect(i32)
