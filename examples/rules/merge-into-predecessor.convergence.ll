define void @refused_heart_would_not_be_first() convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  call void @sync() [ "convergencectrl"(token %outer) ]
  br label %next
next:
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  call void @sync() [ "convergencectrl"(token %heart) ]
  ret void
}

declare void @sync() convergent
