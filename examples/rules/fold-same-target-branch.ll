define i32 @example(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %next, label %next
next:
  %r = phi i32 [ %x, %entry ], [ %x, %entry ]
  ret i32 %r
}

define void @condition_has_effects() {
entry:
  %x = call i32 @source()
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %next, label %next
next:
  ret void
}

declare i32 @source()
