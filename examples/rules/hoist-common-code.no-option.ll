define void @refused_not_copies(i1 %c) {
head:
  br i1 %c, label %then, label %else
then:
  call void @effect(i32 0)
  call void @effect(i32 1)
  ret void
else:
  call void @effect(i32 0)
  call void @effect(i32 2)
  ret void
}

declare void @effect(i32)
