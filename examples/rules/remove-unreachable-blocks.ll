; %ping and %pong each have a predecessor, and still neither can run.
define i32 @example(i32 %x) {
entry:
  br label %exit
ping:
  br label %pong
pong:
  %again = icmp eq i32 %x, 0
  br i1 %again, label %ping, label %exit
exit:
  %r = phi i32 [ %x, %entry ], [ 7, %pong ]
  ret i32 %r
}

; Whoever holds the address of a deleted block gets one that is merely not null.
@address = constant ptr blockaddress(@address_taken, %dead)

define void @address_taken() {
entry:
  ret void
dead:
  ret void
}

define void @ignored_all_reachable(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  ret void
b:
  ret void
}
