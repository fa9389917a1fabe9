; args: --profile llvm9

; A plain `and` lets poison in from %b, even where %a is false.
define void @unsound_and(i1 %a, i32 %x) {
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

define void @refused_two_uses(i1 %a, i32 %x) {
entry:
  br i1 %a, label %second, label %exit
second:
  %y = add i32 %x, 1
  %b = icmp eq i32 %y, %y
  br i1 %b, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

declare void @act()
