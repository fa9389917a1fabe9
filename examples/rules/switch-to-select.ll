; args: --threshold max-switch-cases-per-result=4
define i32 @example(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 1, label %a
    i32 2, label %b
  ]
a:
  br label %join
b:
  br label %join
join:
  %r = phi i32 [ 10, %a ], [ 20, %b ], [ 30, %entry ]
  ret i32 %r
}

; In %b, %x is 2, so the product is a constant.
define i32 @unreachable_default(i32 %x) {
entry:
  switch i32 %x, label %never [
    i32 1, label %join
    i32 2, label %b
  ], !prof !0
b:
  %product = mul i32 %x, 21
  br label %join
never:
  unreachable
join:
  %r = phi i32 [ 10, %entry ], [ %product, %b ]
  ret i32 %r
}

define i32 @group_under_a_mask(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 1, label %a
    i32 3, label %a
    i32 9, label %a
    i32 11, label %a
  ]
a:
  br label %join
join:
  %r = phi i32 [ 1, %a ], [ 0, %entry ]
  ret i32 %r
}

define i32 @group_with_set_bits(i3 %x) {
entry:
  switch i3 %x, label %join [
    i3 6, label %a
    i3 7, label %a
  ]
a:
  br label %join
join:
  %r = phi i32 [ 1, %a ], [ 0, %entry ]
  ret i32 %r
}

define i32 @any_two(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 1, label %a
    i32 8, label %a
  ]
a:
  br label %join
join:
  %r = phi i32 [ 1, %a ], [ 0, %entry ]
  ret i32 %r
}

define i32 @refused_no_mask(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 1, label %a
    i32 2, label %a
    i32 8, label %a
  ]
a:
  br label %join
join:
  %r = phi i32 [ 1, %a ], [ 0, %entry ]
  ret i32 %r
}

define i32 @refused_two_groups(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 1, label %a
    i32 2, label %a
    i32 8, label %b
  ]
a:
  br label %join
b:
  br label %join
join:
  %r = phi i32 [ 1, %a ], [ 2, %b ], [ 0, %entry ]
  ret i32 %r
}

define i32 @refused_large_group(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %a
    i32 2, label %a
    i32 3, label %a
    i32 4, label %a
    i32 5, label %a
    i32 6, label %a
    i32 7, label %a
  ]
a:
  br label %join
join:
  %r = phi i32 [ 1, %a ], [ 0, %entry ]
  ret i32 %r
}

define i32 @refused_default_varies(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %join [
    i32 1, label %a
    i32 8, label %a
  ]
a:
  br label %join
join:
  %r = phi i32 [ 1, %a ], [ %y, %entry ]
  ret i32 %r
}

define i32 @refused_case_has_effect(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 1, label %a
    i32 2, label %b
  ]
a:
  br label %join
b:
  call void @effect(i32 0)
  br label %join
join:
  %r = phi i32 [ 10, %a ], [ 20, %b ], [ 30, %entry ]
  ret i32 %r
}

define i32 @refused_two_phis(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 1, label %a
    i32 8, label %a
  ]
a:
  br label %join
join:
  %r = phi i32 [ 1, %a ], [ 0, %entry ]
  %s = phi i32 [ 5, %a ], [ 6, %entry ]
  ret i32 %r
}

!0 = !{!"branch_weights", i32 0, i32 3, i32 4}

declare void @effect(i32)
