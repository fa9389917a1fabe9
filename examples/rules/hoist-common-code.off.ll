; args: --options hoist-common-insts --threshold simplifycfg-hoist-common=0

define void @refused_turned_off(i1 %c) {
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
