; args: --threshold simplifycfg-branch-fold-threshold=0

define void @refused_cost_of_joining(i1 %a, i32 %x) {
entry:
  br i1 %a, label %second, label %exit
second:
  %b = icmp eq i32 %x, 0
  br i1 %b, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

declare void @act()
