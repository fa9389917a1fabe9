define void @example() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @effect(i32 0) to label %next unwind label %idle
next:
  invoke void @effect(i32 1) to label %exit unwind label %idle
idle:
  %state = phi i32 [ 0, %entry ], [ 1, %next ]
  %a = cleanuppad within none []
  cleanupret from %a unwind label %outer
outer:
  %b = cleanuppad within none []
  call void @effect(i32 %state) [ "funclet"(token %b) ]
  cleanupret from %b unwind to caller
exit:
  ret void
}

define void @to_the_caller() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @effect(i32 0) to label %exit unwind label %idle
idle:
  %a = cleanuppad within none []
  cleanupret from %a unwind to caller
exit:
  ret void
}

define void @refused_destructor() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @effect(i32 0) to label %exit unwind label %busy
busy:
  %a = cleanuppad within none []
  call void @effect(i32 1) [ "funclet"(token %a) ]
  cleanupret from %a unwind to caller
exit:
  ret void
}

declare void @effect(i32)
declare i32 @__CxxFrameHandler3(...)
