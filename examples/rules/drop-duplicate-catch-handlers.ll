define void @example() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @effect(i32 0) to label %exit unwind label %dispatch
dispatch:
  %choice = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %choice [ptr null, i32 64, ptr null]
  catchret from %a to label %exit
second:
  %b = catchpad within %choice [ptr null, i32 64, ptr null]
  catchret from %b to label %exit
exit:
  ret void
}

define void @ignored_different() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @effect(i32 0) to label %exit unwind label %dispatch
dispatch:
  %choice = catchswitch within none [label %first, label %second] unwind to caller
first:
  %a = catchpad within %choice [ptr null, i32 0, ptr null]
  catchret from %a to label %exit
second:
  %b = catchpad within %choice [ptr null, i32 64, ptr null]
  catchret from %b to label %exit
exit:
  ret void
}

declare void @effect(i32)
declare i32 @__CxxFrameHandler3(...)
