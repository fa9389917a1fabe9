define i32 @example(i32 %x) {
entry:
  call void @effect(i32 1)
  store i32 %x, ptr null
  call void @effect(i32 2)
  ret i32 %x
}

define void @call_of_undef() {
entry:
  call void undef()
  ret void
}

define void @false_assumption() {
entry:
  call void @llvm.assume(i1 false)
  ret void
}

define void @refused_volatile() {
entry:
  store volatile i32 0, ptr null
  ret void
}

define void @refused_null_is_valid() null_pointer_is_valid {
entry:
  store i32 0, ptr null
  ret void
}

define void @refused_other_address_space() {
entry:
  store i32 0, ptr addrspace(1) null
  ret void
}

declare void @effect(i32)
