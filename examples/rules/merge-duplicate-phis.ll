define i32 @example(i1 %c) {
entry:
  br i1 %c, label %work, label %join
work:
  %x = call i32 @source()
  br label %join
join:
  %a = phi i32 [ 0, %entry ], [ %x, %work ]
  %b = phi i32 [ 0, %entry ], [ %x, %work ]
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @ignored_other_order(i1 %c) {
entry:
  br i1 %c, label %work, label %join
work:
  %x = call i32 @source()
  br label %join
join:
  %a = phi i32 [ 0, %entry ], [ %x, %work ]
  %b = phi i32 [ %x, %work ], [ 0, %entry ]
  %r = add i32 %a, %b
  ret i32 %r
}

declare i32 @source()
