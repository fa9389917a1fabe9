define i1 @example(i32 %x) {
entry:
  switch i32 %x, label %rest [
    i32 1, label %join
    i32 2, label %join
  ]
rest:
  %is3 = icmp eq i32 %x, 3
  br label %join
join:
  %r = phi i1 [ true, %entry ], [ true, %entry ], [ %is3, %rest ]
  ret i1 %r
}

define i32 @with_select(i32 %x) {
entry:
  switch i32 %x, label %rest [
    i32 1, label %join
    i32 2, label %join
  ], !prof !0
rest:
  %not3 = icmp ne i32 %x, 3
  %v = select i1 %not3, i32 0, i32 30
  br label %join
join:
  %r = phi i32 [ 10, %entry ], [ 10, %entry ], [ %v, %rest ]
  ret i32 %r
}

define i1 @decided_by_case(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 1, label %one
    i32 2, label %join
  ]
one:
  %is1 = icmp eq i32 %x, 1
  br label %join
join:
  %r = phi i1 [ false, %entry ], [ false, %entry ], [ %is1, %one ]
  ret i1 %r
}

define i1 @decided_by_default(i32 %x) {
entry:
  switch i32 %x, label %rest [
    i32 1, label %join
    i32 2, label %join
  ]
rest:
  %is2 = icmp eq i32 %x, 2
  br label %join
join:
  %r = phi i1 [ true, %entry ], [ true, %entry ], [ %is2, %rest ]
  ret i1 %r
}

define i1 @refused_two_phis(i32 %x) {
entry:
  switch i32 %x, label %rest [
    i32 1, label %join
    i32 2, label %join
  ]
rest:
  %is3 = icmp eq i32 %x, 3
  br label %join
join:
  %r = phi i1 [ true, %entry ], [ true, %entry ], [ %is3, %rest ]
  %s = phi i32 [ 0, %entry ], [ 0, %entry ], [ 1, %rest ]
  ret i1 %r
}

define i1 @refused_two_uses(i32 %x) {
entry:
  switch i32 %x, label %rest [
    i32 1, label %join
    i32 2, label %join
  ]
rest:
  %is3 = icmp eq i32 %x, 3
  br label %join
join:
  %r = phi i1 [ true, %entry ], [ true, %entry ], [ %is3, %rest ]
  %s = phi i1 [ false, %entry ], [ false, %entry ], [ %is3, %rest ]
  ret i1 %r
}

!0 = !{!"branch_weights", i32 9, i32 1, i32 1}
