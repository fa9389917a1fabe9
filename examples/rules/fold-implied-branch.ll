; Past `x > 10`, the test `x > 5` can only succeed.
define void @example(i32 %x) {
entry:
  %large = icmp sgt i32 %x, 10
  br i1 %large, label %test, label %exit
test:
  %medium = icmp sgt i32 %x, 5
  br i1 %medium, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

; A failed test tells something too.
define void @on_the_false_edge(i32 %x, i32 %y) {
entry:
  %at_most = icmp ule i32 %x, %y
  br i1 %at_most, label %exit, label %test
test:
  %same = icmp eq i32 %y, %x
  br i1 %same, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

define void @same_value(i1 %c) {
entry:
  br i1 %c, label %test, label %exit
test:
  br i1 %c, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

; The limit is at least 0, so what exceeds it is positive.
define void @above_a_maximum(i32 %x, i32 %y) {
entry:
  %negative = icmp slt i32 %y, 0
  %limit = select i1 %negative, i32 0, i32 %y
  %above = icmp sgt i32 %x, %limit
  br i1 %above, label %test, label %exit
test:
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

; Another branch stands between the two.
define void @refused_further_up(i32 %x, i1 %c) {
entry:
  %large = icmp sgt i32 %x, 10
  br i1 %large, label %between, label %exit
between:
  br i1 %c, label %test, label %exit
test:
  %medium = icmp sgt i32 %x, 5
  br i1 %medium, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

define void @ignored_open_question(i32 %x) {
entry:
  %medium = icmp sgt i32 %x, 5
  br i1 %medium, label %test, label %exit
test:
  %large = icmp sgt i32 %x, 10
  br i1 %large, label %act, label %exit
act:
  call void @act()
  br label %exit
exit:
  ret void
}

declare void @act()
