; Without the Zbb extension, RISC-V has no instruction that counts zeros.
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define void @refused_dear_count(i32 %x) {
entry:
  switch i32 %x, label %never [
    i32 1, label %a
    i32 8, label %b
    i32 32, label %a
    i32 64, label %b
  ]
a:
  call void @effect(i32 0)
  ret void
b:
  ret void
never:
  unreachable
}

declare void @effect(i32)
