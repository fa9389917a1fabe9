define i32 @example() personality ptr @__gxx_personality_v0 {
entry:
  %x = invoke i32 @safe() to label %next unwind label %pad
next:
  ret i32 %x
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret i32 -1
}

define void @needless() personality ptr @__gxx_personality_v0 {
entry:
  %x = invoke i32 @safe() memory(none) willreturn to label %next unwind label %pad
next:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret void
}

define void @refused_structured_exceptions() personality ptr @__C_specific_handler {
entry:
  %x = invoke i32 @safe() to label %next unwind label %pad
next:
  ret void
pad:
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller
}

declare i32 @safe() nounwind
declare i32 @__C_specific_handler(...)

declare i32 @__gxx_personality_v0(...)
