; args: --options hoist-common-insts
target triple = "aarch64-unknown-linux-gnu"

define void @refused_fused_multiply(i1 %c, double %x, double %y) {
head:
  br i1 %c, label %then, label %else
then:
  %a = fmul contract double %x, %y
  %sum = fadd contract double %a, 1.0
  call void @use(double %sum)
  ret void
else:
  %b = fmul contract double %x, %y
  %difference = fsub contract double %b, 1.0
  call void @use(double %difference)
  ret void
}

declare void @use(double)
