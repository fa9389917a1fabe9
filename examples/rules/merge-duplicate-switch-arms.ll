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
  %r = phi i32 [ 7, %a ], [ 7, %b ], [ 0, %entry ]
  ret i32 %r
}

define i32 @two_pairs(i32 %x) {
entry:
  switch i32 %x, label %a [
    i32 1, label %b
    i32 2, label %c
    i32 3, label %d
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
d:
  br label %join
join:
  %r = phi i32 [ 7, %a ], [ 8, %b ], [ 7, %c ], [ 8, %d ]
  ret i32 %r
}

define i32 @refused_other_predecessor(i32 %x) {
entry:
  switch i32 %x, label %work [
    i32 1, label %a
    i32 2, label %b
  ]
work:
  call void @effect(i32 0)
  br label %b
a:
  br label %join
b:
  br label %join
join:
  %r = phi i32 [ 7, %a ], [ 7, %b ]
  ret i32 %r
}

define i32 @ignored_different_values(i32 %x) {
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
  %r = phi i32 [ 7, %a ], [ 8, %b ], [ 0, %entry ]
  ret i32 %r
}

declare void @effect(i32)
