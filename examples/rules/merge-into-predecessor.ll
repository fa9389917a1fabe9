define i32 @example(i32 %x) {
first:
  call void @effect(i32 1)
  br label %second
second:
  %y = phi i32 [ %x, %first ]
  call void @effect(i32 %y)
  ret i32 %y
}

@address = constant ptr blockaddress(@refused_address_taken, %second)

define void @refused_address_taken() {
first:
  br label %second
second:
  ret void
}

define void @refused_callbr() {
first:
  callbr void asm "", ""() to label %second []
second:
  ret void
}

define void @refused_phi_feeds_itself(i1 %c) {
entry:
  ret void
first:
  br label %second
second:
  %y = phi i32 [ %y, %first ]
  ret void
}

declare void @effect(i32)
