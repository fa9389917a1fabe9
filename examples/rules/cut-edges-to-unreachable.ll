define void @example(i32 %x) {
entry:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %never, label %next
never:
  unreachable
next:
  call void @effect(i32 %x)
  ret void
}

define void @cases(i32 %x) {
entry:
  switch i32 %x, label %next [ i32 1, label %never
                               i32 2, label %two
                               i32 3, label %never ]
never:
  unreachable
two:
  br label %never
next:
  ret void
}

define void @unwind_edge() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @effect(i32 1) to label %next unwind label %pad
next:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  unreachable
}

define void @refused_default(i32 %x) {
entry:
  switch i32 %x, label %never [ i32 1, label %one
                                i32 2, label %two ]
never:
  unreachable
one:
  ret void
two:
  ret void
}

declare void @effect(i32)
declare i32 @__gxx_personality_v0(...)
