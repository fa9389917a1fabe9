define i32 @example() {
entry:
  br i1 true, label %always, label %exit
always:
  call void @effect(i32 1)
  br label %exit
exit:
  %r = phi i32 [ 1, %always ], [ 2, %entry ]
  ret i32 %r
}

define void @refused_unevaluated() {
entry:
  %c = icmp eq i32 1, 1
  br i1 %c, label %a, label %b
a:
  ret void
b:
  ret void
}

define void @refused_undef() {
entry:
  br i1 undef, label %a, label %b
a:
  ret void
b:
  ret void
}

declare void @effect(i32)
