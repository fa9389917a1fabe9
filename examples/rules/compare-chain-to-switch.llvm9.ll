; args: --profile llvm9

define void @refused_unrelated_term_first(i32 %x, i32 %y) {
entry:
  %other = icmp eq i32 %y, 5
  %one = icmp eq i32 %x, 1
  %seven = icmp eq i32 %x, 7
  %first = or i1 %other, %one
  %any = or i1 %first, %seven
  br i1 %any, label %act, label %exit
act:
  call void @effect(i32 0)
  br label %exit
exit:
  ret void
}

declare void @effect(i32)
