; What `clang-cl /EHa` marks a module with.
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"eh-asynch", i32 1}

define i32 @refused_module_flag() personality ptr @__CxxFrameHandler3 {
entry:
  %r = invoke i32 @safe() to label %next unwind label %pad
next:
  ret i32 %r
pad:
  %cleanup = cleanuppad within none []
  call void @release() [ "funclet"(token %cleanup) ]
  cleanupret from %cleanup unwind to caller
}

declare i32 @safe() nounwind
declare void @release()
declare i32 @__CxxFrameHandler3(...)
