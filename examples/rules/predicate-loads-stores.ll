; args: --options hoist-loads-stores-with-cond-faulting

target triple = "x86_64-unknown-linux-gnu"

; if (c) *q = *p;
define void @example(i1 %c, ptr %p, ptr %q) #0 {
head:
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  store i32 %v, ptr %q
  br label %join
join:
  ret void
}

define i32 @load_needs_no_select(i1 %c, ptr %p, i32 %x) #0 {
head:
  br i1 %c, label %then, label %join
then:
  %a = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ %x, %head ]
  ret i32 %r
}

define void @both_arms(i1 %c, ptr %p, ptr %q) #0 {
head:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  br label %join
else:
  store i64 2, ptr %q
  br label %join
join:
  ret void
}

define void @refused_by_target(i1 %c, ptr %p, i32 %x) {
head:
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %p
  br label %join
join:
  ret void
}

define void @refused_byte(i1 %c, ptr %p) #0 {
head:
  br i1 %c, label %then, label %join
then:
  store i8 1, ptr %p
  br label %join
join:
  ret void
}

define void @refused_seven_accesses(i1 %c, ptr %p, i32 %x) #0 {
head:
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %p
  store i32 %x, ptr %p
  store i32 %x, ptr %p
  store i32 %x, ptr %p
  store i32 %x, ptr %p
  store i32 %x, ptr %p
  store i32 %x, ptr %p
  br label %join
join:
  ret void
}

define void @refused_weights(i1 %c, ptr %p, ptr %q) #0 {
head:
  br i1 %c, label %then, label %else, !prof !0
then:
  store i32 1, ptr %p
  br label %join
else:
  store i32 2, ptr %q
  br label %join
join:
  ret void
}

attributes #0 = { "target-features"="+cf" }

!0 = !{!"branch_weights", i32 3, i32 5}
