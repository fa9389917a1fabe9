; options: sink-common-insts
; opt fails: it makes a phi, though the first operand of gcroot must be an alloca.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(i1 %c) gc "shadow-stack" {
entry:
  %x = alloca ptr
  %y = alloca ptr
  br i1 %c, label %a, label %b
a:
  call void @llvm.gcroot(ptr %x, ptr null)
  br label %exit
b:
  call void @llvm.gcroot(ptr %y, ptr null)
  br label %exit
exit:
  ret void
}
