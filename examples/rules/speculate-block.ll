; The join has a third predecessor, so `if-to-select` does not apply.
define i32 @example(i1 %early, i1 %c, i32 %x) {
entry:
  br i1 %early, label %join, label %head
head:
  br i1 %c, label %then, label %join
then:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ -1, %entry ], [ %x, %head ], [ %a, %then ]
  ret i32 %r
}

; The assumption only holds behind the branch.
define i32 @assumption_is_dropped(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %join
then:
  %small = icmp ult i32 %x, 8
  call void @llvm.assume(i1 %small)
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %head ]
  ret i32 %r
}

define i32 @refused_may_trap(i1 %c, i32 %x, i32 %y) {
head:
  br i1 %c, label %then, label %join
then:
  %a = udiv i32 %x, %y
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %head ]
  ret i32 %r
}

define i32 @refused_two_instructions(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %join
then:
  %b = add i32 %x, 1
  %a = mul i32 %b, 3
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %head ]
  ret i32 %r
}

define i32 @refused_too_costly(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %join
then:
  %a = sdiv i32 %x, 7
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %head ]
  ret i32 %r
}

define i32 @refused_operand_could_sink(i1 %c, i32 %x) {
head:
  %b = mul i32 %x, 3
  br i1 %c, label %then, label %join
then:
  %a = add i32 %b, 1
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %head ]
  ret i32 %r
}

define i32 @refused_float_compare(float %f, i32 %x) {
head:
  %c = fcmp olt float %f, 0.0
  br i1 %c, label %then, label %join
then:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %head ]
  ret i32 %r
}

define i32 @refused_predictable(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %join, !prof !0
then:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %head ]
  ret i32 %r
}

define i32 @refused_three_selects(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ %x, %then ], [ 0, %head ]
  %s = phi i32 [ %x, %then ], [ 1, %head ]
  %t = phi i32 [ %x, %then ], [ 2, %head ]
  ret i32 %r
}

define i32 @refused_undefined_input(i1 %c, ptr %p) {
head:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %q = phi ptr [ %p, %then ], [ null, %head ]
  %r = load i32, ptr %q
  ret i32 %r
}

@table = global [2 x i32] zeroinitializer

define ptr @refused_constant_expression(i1 %c, ptr %p) {
head:
  br i1 %c, label %then, label %join
then:
  %a = getelementptr i8, ptr %p, i64 4
  br label %join
join:
  %r = phi ptr [ %a, %then ], [ getelementptr (i8, ptr @table, i64 4), %head ]
  ret ptr %r
}

; differs from opt 22: it loads early, though %d may be poison, and the address with it.
define i32 @refused_load_through_select(i1 %c, i1 %d, ptr align 4 dereferenceable(4) %p, ptr align 4 dereferenceable(4) %q) {
head:
  %either = select i1 %d, ptr %p, ptr %q
  br i1 %c, label %then, label %join
then:
  %a = load i32, ptr %either, align 4
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %head ]
  ret i32 %r
}

!0 = !{!"branch_weights", i32 1, i32 2000}
