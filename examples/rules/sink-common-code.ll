; args: --options sink-common-insts

; if (c) *p = x + 1; else *p = x + 2;
define void @example(i1 %c, ptr %p, i32 %x) {
head:
  br i1 %c, label %then, label %else
then:
  %a = add i32 %x, 1
  store i32 %a, ptr %p
  br label %join
else:
  %b = add i32 %x, 2
  store i32 %b, ptr %p
  br label %join
join:
  ret void
}

; The edge from %entry must not run the call.
define void @past_a_conditional_edge(i1 %early, i1 %c, i32 %x) {
entry:
  br i1 %early, label %join, label %head
head:
  br i1 %c, label %then, label %else
then:
  call void @effect(i32 1)
  br label %join
else:
  call void @effect(i32 2)
  br label %join
join:
  ret void
}

; Here two phis are not too many.
define void @before_unreachable(i1 %c, ptr %p, ptr %q) {
head:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  br label %join
else:
  store i32 2, ptr %q
  br label %join
join:
  call void @effect(i32 1)
  unreachable
}

define void @refused_two_phis(i1 %c, ptr %p, ptr %q) {
head:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  br label %join
else:
  store i32 2, ptr %q
  br label %join
join:
  ret void
}

define void @refused_address_of_gep(i1 %c, ptr %p, ptr %q) {
head:
  br i1 %c, label %then, label %else
then:
  %field = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %field
  br label %join
else:
  store i32 1, ptr %q
  br label %join
join:
  ret void
}

define i32 @refused_constant_divisor(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %else
then:
  %a = udiv i32 %x, 3
  br label %join
else:
  %b = udiv i32 %x, 5
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ %b, %else ]
  ret i32 %r
}

define ptr @refused_different_fields(i1 %c, ptr %p) {
head:
  br i1 %c, label %then, label %else
then:
  %a = getelementptr { i32, i32 }, ptr %p, i64 0, i32 0
  br label %join
else:
  %b = getelementptr { i32, i32 }, ptr %p, i64 0, i32 1
  br label %join
join:
  %r = phi ptr [ %a, %then ], [ %b, %else ]
  ret ptr %r
}

define i32 @refused_used_differently(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %else
then:
  %a = add i32 %x, 1
  br label %join
else:
  %b = add i32 %x, 2
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %else ]
  ret i32 %r
}

define void @refused_nomerge(i1 %c) {
head:
  br i1 %c, label %then, label %else
then:
  call void @effect(i32 1) nomerge
  br label %join
else:
  call void @effect(i32 2)
  br label %join
join:
  ret void
}

define void @refused_inline_assembly(i1 %c) {
head:
  br i1 %c, label %then, label %else
then:
  call void asm "", "i"(i32 1)
  br label %join
else:
  call void asm "", "i"(i32 2)
  br label %join
join:
  ret void
}

define i32 @refused_not_worth_a_block(i1 %early, i1 %c, i32 %x) {
entry:
  br i1 %early, label %join, label %head
head:
  br i1 %c, label %then, label %else
then:
  %a = add i32 %x, 1
  br label %join
else:
  %b = add i32 %x, 2
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ %b, %else ], [ 0, %entry ]
  ret i32 %r
}

define void @ignored_different_callees(i1 %c) {
head:
  br i1 %c, label %then, label %else
then:
  call void @effect(i32 1)
  br label %join
else:
  call void @other(i32 1)
  br label %join
join:
  ret void
}

declare void @effect(i32)
declare void @other(i32)
