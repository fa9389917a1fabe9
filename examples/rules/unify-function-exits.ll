define i32 @example(i1 %c) {
entry:
  br i1 %c, label %first, label %second
first:
  ret i32 1
second:
  call void @effect(i32 2)
  ret i32 2
}

define void @resumes() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @effect(i32 1) to label %next unwind label %pad1
next:
  invoke void @effect(i32 2) to label %done unwind label %pad2
done:
  ret void
pad1:
  %e1 = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e1
pad2:
  %e2 = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e2
}

define i32 @refused_musttail(i1 %c) {
entry:
  br i1 %c, label %again, label %done
again:
  %r = musttail call i32 @refused_musttail(i1 false)
  ret i32 %r
done:
  ret i32 0
}

define void @refused_token() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @effect(i32 1) to label %next unwind label %pad
next:
  ret void
pad:
  %exception = landingpad token cleanup
  call void @effect(i32 2)
  resume token %exception
}

declare void @effect(i32)
declare i32 @__gxx_personality_v0(...)
