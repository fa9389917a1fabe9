; The old side of a diff; sorted.ll is the other.
declare void @a()
declare void @b()

define void @dropped() {
  ret void
}

define void @reordered(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @a()
  ret void
right:
  call void @b()
  ret void
}

define i32 @renamed(i32 %x) {
entry:
  %add1 = add i32 %x, 1
  %mul2 = mul i32 %add1, 3
  ret i32 %mul2
}
