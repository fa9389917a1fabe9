; args: --profile llvm9 --options sink-common-insts

define void @refused_two_other_edges(i32 %x) {
head:
  switch i32 %x, label %join [
    i32 1, label %then
    i32 3, label %else
    i32 7, label %third
  ]
then:
  call void @effect(i32 1)
  br label %join
else:
  call void @effect(i32 2)
  br label %join
third:
  %c = call i1 @test()
  br i1 %c, label %join, label %stop
stop:
  call void @other()
  unreachable
join:
  ret void
}

define void @refused_alloca(i1 %c) {
head:
  %a = alloca i32, align 4
  %b = alloca i32, align 4
  br i1 %c, label %then, label %else
then:
  store i32 1, i32* %a, align 4
  br label %join
else:
  store i32 1, i32* %b, align 4
  br label %join
join:
  ret void
}

declare void @effect(i32)
declare void @other()
declare i1 @test()
