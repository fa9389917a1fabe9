define void @example() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @effect(i32 1) to label %next unwind label %pad
next:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

define void @through_a_phi() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @effect(i32 1) to label %next unwind label %idle
next:
  invoke void @effect(i32 2) to label %exit unwind label %busy
exit:
  ret void
idle:
  %e1 = landingpad { ptr, i32 } cleanup
  br label %rethrow
busy:
  %e2 = landingpad { ptr, i32 } cleanup
  call void @effect(i32 3)
  br label %rethrow
rethrow:
  %e = phi { ptr, i32 } [ %e1, %idle ], [ %e2, %busy ]
  resume { ptr, i32 } %e
}

define void @refused_destructor() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @effect(i32 1) to label %next unwind label %pad
next:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @effect(i32 2)
  resume { ptr, i32 } %e
}

declare void @effect(i32)
declare i32 @__gxx_personality_v0(...)
