; if (n < 32 && x >> n == 1) act();
; The shift is poison when n is 32 or more, which is harmless only while the first test guards it.
;
;   cfglens explain examples/poison.ll --profile llvm9
;   cfglens explain examples/poison.ll --profile llvm22

declare void @act()

define void @guarded(i32 %x, i32 %n) {
entry:
  %small = icmp ult i32 %n, 32
  br i1 %small, label %test, label %exit
test:
  %shifted = lshr i32 %x, %n
  %hit = icmp eq i32 %shifted, 1
  br i1 %hit, label %then, label %exit
then:
  call void @act()
  br label %exit
exit:
  ret void
}
