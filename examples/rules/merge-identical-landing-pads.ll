define void @example() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @effect(i32 1) to label %next unwind label %pad1
next:
  invoke void @effect(i32 2) to label %exit unwind label %pad2
pad1:
  %e1 = landingpad { ptr, i32 } catch ptr null
  br label %exit
pad2:
  %e2 = landingpad { ptr, i32 } catch ptr null
  br label %exit
exit:
  ret void
}

define i32 @refused_phi() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @effect(i32 1) to label %next unwind label %pad1
next:
  invoke void @effect(i32 2) to label %exit unwind label %pad2
pad1:
  %e1 = landingpad { ptr, i32 } catch ptr null
  br label %exit
pad2:
  %e2 = landingpad { ptr, i32 } catch ptr null
  br label %exit
exit:
  %r = phi i32 [ 0, %next ], [ 1, %pad1 ], [ 2, %pad2 ]
  ret i32 %r
}

declare void @effect(i32)
declare i32 @__gxx_personality_v0(...)
