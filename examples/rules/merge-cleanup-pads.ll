define void @example() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @effect(i32 0) to label %exit unwind label %inner
inner:
  %a = cleanuppad within none []
  call void @effect(i32 1) [ "funclet"(token %a) ]
  cleanupret from %a unwind label %outer
outer:
  %b = cleanuppad within none []
  call void @effect(i32 2) [ "funclet"(token %b) ]
  cleanupret from %b unwind to caller
exit:
  ret void
}

define void @refused_shared() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @effect(i32 0) to label %next unwind label %outer
next:
  invoke void @effect(i32 0) to label %exit unwind label %inner
inner:
  %a = cleanuppad within none []
  cleanupret from %a unwind label %outer
outer:
  %b = cleanuppad within none []
  cleanupret from %b unwind to caller
exit:
  ret void
}

declare void @effect(i32)
declare i32 @__CxxFrameHandler3(...)
