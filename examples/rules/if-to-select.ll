; c ? x + 1 : x * 3
define i32 @example(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %else
then:
  %a = add i32 %x, 1
  br label %join
else:
  %b = mul i32 %x, 3
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ %b, %else ]
  ret i32 %r
}

; The load loses `!noundef`, which only held behind the branch. The select keeps the weights.
define i32 @safe_load(i1 %c, i32 %x, ptr align 4 dereferenceable(4) %p) {
head:
  br i1 %c, label %then, label %join, !prof !0
then:
  %a = load i32, ptr %p, !noundef !{}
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

define i32 @refused_too_costly(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %join
then:
  %q = sdiv i32 %x, 7
  %a = add i32 %q, 1
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %head ]
  ret i32 %r
}

define i32 @refused_predictable(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %join, !prof !1
then:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %head ]
  ret i32 %r
}

define i32 @refused_four_phis(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ %x, %then ], [ 0, %head ]
  %s = phi i32 [ %x, %then ], [ 1, %head ]
  %t = phi i32 [ %x, %then ], [ 2, %head ]
  %u = phi i32 [ %x, %then ], [ 3, %head ]
  ret i32 %r
}

define i32 @refused_idle_code(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %join
then:
  %a = add i32 %x, 1
  %idle = add i32 %x, 2
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %head ]
  ret i32 %r
}

define i1 @refused_chain_of_tests(i1 %c, i1 %d, i1 %e) {
head:
  br i1 %c, label %then, label %join
then:
  %a = or i1 %d, %e
  br label %join
join:
  %r = phi i1 [ %a, %then ], [ true, %head ]
  ret i1 %r
}

; `freeze` is free, but the search for operands gives up.
define i32 @refused_too_deep(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %join
then:
  %f0 = freeze i32 %x
  %f1 = freeze i32 %f0
  %f2 = freeze i32 %f1
  %f3 = freeze i32 %f2
  %f4 = freeze i32 %f3
  %f5 = freeze i32 %f4
  %f6 = freeze i32 %f5
  %f7 = freeze i32 %f6
  %f8 = freeze i32 %f7
  %a = freeze i32 %f8
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %head ]
  ret i32 %r
}

@address = constant ptr blockaddress(@refused_address_taken, %then)

define i32 @refused_address_taken(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %join
then:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %head ]
  ret i32 %r
}

define i32 @refused_third_edge(i1 %early, i1 %c) {
entry:
  br i1 %early, label %join, label %head
head:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ 1, %head ], [ 2, %then ]
  ret i32 %r
}

define void @refused_no_phi(i1 %c) {
head:
  br i1 %c, label %then, label %else
then:
  br label %join
else:
  br label %join
join:
  ret void
}

!0 = !{!"branch_weights", i32 3, i32 5}
!1 = !{!"branch_weights", i32 1, i32 2000}
