; args: --options forward-switch-cond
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
  %r = phi i32 [ 1, %a ], [ 2, %b ], [ 0, %entry ]
  ret i32 %r
}

define i32 @direct_edge(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 7, label %join
    i32 8, label %other
  ]
other:
  call void @effect(i32 0)
  br label %join
join:
  %r = phi i32 [ 7, %entry ], [ 0, %other ]
  ret i32 %r
}

define i32 @phi_has_the_value(i32 %x) {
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
  %r = phi i32 [ 1, %a ], [ 9, %b ], [ %x, %entry ]
  ret i32 %r
}

define i32 @refused_lone_input(i32 %x) {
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
  %r = phi i32 [ 1, %a ], [ 9, %b ], [ 0, %entry ]
  ret i32 %r
}

; 8 gives 7 too.
define i32 @ignored_shared_edge(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 7, label %join
    i32 8, label %join
  ]
other:
  call void @effect(i32 0)
  br label %join
join:
  %r = phi i32 [ 7, %entry ], [ 7, %entry ], [ 0, %other ]
  ret i32 %r
}

declare void @effect(i32)
