define i32 @example(i32 %x) {
entry:
  br label %exit
orphan:
  %y = add i32 %x, 1
  br label %exit
exit:
  %r = phi i32 [ %x, %entry ], [ %y, %orphan ]
  ret i32 %r
}

define void @own_predecessor() {
entry:
  ret void
spin:
  br label %spin
}

; A longer dead cycle takes the walk of remove-unreachable-blocks.
define void @ignored_cycle() {
entry:
  ret void
ping:
  br label %pong
pong:
  br label %ping
}
