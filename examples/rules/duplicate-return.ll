; args: --profile llvm9 --threshold simplifycfg-dup-ret=1
define i32 @example(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @effect(i32 1)
  br label %exit
b:
  call void @effect(i32 2)
  br label %exit
exit:
  %r = phi i32 [ 1, %a ], [ 2, %b ]
  ret i32 %r
}

declare void @effect(i32)
