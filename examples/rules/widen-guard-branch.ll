; Two checks, each with its own way back to the interpreter.
define void @example(i1 %a, i1 %b) {
entry:
  %widenable = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %a, %widenable
  br i1 %go, label %second, label %exit
second:
  br i1 %b, label %fast, label %slow
fast:
  ret void
slow:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 2) ]
  ret void
exit:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 1) ]
  ret void
}

define void @refused_effects(i1 %a, i1 %b, ptr %p) {
entry:
  %widenable = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %a, %widenable
  br i1 %go, label %second, label %exit
second:
  store i32 0, ptr %p
  br i1 %b, label %fast, label %slow
fast:
  ret void
slow:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 2) ]
  ret void
exit:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 1) ]
  ret void
}

define void @refused_phi(i1 %a, i1 %b) {
entry:
  %widenable = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %a, %widenable
  br i1 %go, label %second, label %exit
second:
  br i1 %b, label %fast, label %slow
fast:
  ret void
slow:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 2) ]
  ret void
exit:
  %state = phi i32 [ 1, %entry ]
  ret void
}

define void @refused_exit_goes_on(i1 %a, i1 %b) {
entry:
  %widenable = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %a, %widenable
  br i1 %go, label %second, label %exit
second:
  br i1 %b, label %fast, label %slow
fast:
  ret void
slow:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 2) ]
  ret void
exit:
  br label %fast
}

declare i1 @llvm.experimental.widenable.condition()
declare void @llvm.experimental.deoptimize.isVoid(...)
