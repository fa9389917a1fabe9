; *p = 0; if (c) *p = x;
define void @example(i1 %c, ptr %p, i32 %x) {
head:
  store i32 0, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %p
  br label %join
join:
  ret void
}

; Nobody else knows the address, so the load is proof enough.
define i32 @private_memory(i32 %x) {
head:
  %p = alloca i32
  store i32 %x, ptr %p
  %old = load i32, ptr %p
  %c = icmp slt i32 %old, 0
  br i1 %c, label %then, label %join
then:
  store i32 0, ptr %p
  br label %join
join:
  %r = load i32, ptr %p
  ret i32 %r
}

define void @refused_no_earlier_access(i1 %c, ptr %p, i32 %x) {
head:
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %p
  br label %join
join:
  ret void
}

define void @refused_shared_memory(i1 %c, ptr %p, i32 %x) {
head:
  %old = load i32, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %p
  br label %join
join:
  ret void
}

define void @refused_write_in_between(i1 %c, ptr %p, i32 %x) {
head:
  store i32 0, ptr %p
  call void @effect(i32 1)
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %p
  br label %join
join:
  ret void
}

define void @refused_less_aligned(i1 %c, ptr %p, i32 %x) {
head:
  store i32 0, ptr %p, align 1
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %p, align 4
  br label %join
join:
  ret void
}

define void @refused_volatile(i1 %c, ptr %p, i32 %x) {
head:
  store i32 0, ptr %p
  br i1 %c, label %then, label %join
then:
  store volatile i32 %x, ptr %p
  br label %join
join:
  ret void
}

define void @refused_second_instruction(i1 %c, ptr %p, i32 %x) {
head:
  store i32 0, ptr %p
  br i1 %c, label %then, label %join
then:
  %a = add i32 %x, 1
  store i32 %a, ptr %p
  br label %join
join:
  ret void
}

declare void @effect(i32)
