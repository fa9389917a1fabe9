; %again is reached only when %c is true.
define void @example(i1 %c) {
entry:
  br i1 %c, label %again, label %exit
again:
  br i1 %c, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

define void @ignored_two_ways_in(i1 %c) {
entry:
  br i1 %c, label %first, label %again
first:
  call void @act()
  br label %again
again:
  br i1 %c, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

declare void @act()
