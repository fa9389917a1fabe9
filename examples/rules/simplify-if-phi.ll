; The call keeps the branch, but the phis have nothing to choose between.
define i32 @example(i1 %c, i32 %x, i32 noundef %y) {
head:
  br i1 %c, label %then, label %join
then:
  call void @effect()
  br label %join
join:
  %same = phi i32 [ %x, %then ], [ %x, %head ]
  %either = phi i32 [ %y, %then ], [ undef, %head ]
  %sum = add i32 %same, %either
  ret i32 %sum
}

; Anything is better than poison.
define i32 @poison_input(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ poison, %then ], [ %x, %head ]
  ret i32 %r
}

define i32 @refused_may_be_poison(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ undef, %then ], [ %x, %head ]
  ret i32 %r
}

; %x does not exist on the other path.
define i32 @ignored_input_from_arm(i1 %c, i32 %n) {
head:
  br i1 %c, label %then, label %join
then:
  %x = add i32 %n, 1
  br label %join
join:
  %r = phi i32 [ %x, %then ], [ poison, %head ]
  ret i32 %r
}

; The search ends at the first phi that cannot become a select.
define i32 @ignored_behind_unsafe_phi(i1 %c, i32 %x, ptr %p) {
head:
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %p
  br label %join
join:
  %first = phi i32 [ %v, %then ], [ 0, %head ]
  %same = phi i32 [ %x, %then ], [ %x, %head ]
  ret i32 %same
}

declare void @effect()
