define i32 @example(i1 %c) {
entry:
  br i1 %c, label %fail, label %exit
fail:
  call void @abort()
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ 1, %fail ]
  ret i32 %r
}

define void @invoke() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @abort() to label %next unwind label %pad
next:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret void
}

define void @refused_musttail() {
entry:
  musttail call void @abort()
  ret void
}

declare void @abort() noreturn

declare i32 @__gxx_personality_v0(...)
