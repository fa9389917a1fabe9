; args: --options hoist-common-insts

; Both arms start with *p + x. Only one of them promises `nsw`, so that goes.
define void @example(i1 %c, ptr %p, i32 %x) {
head:
  br i1 %c, label %then, label %else
then:
  %a = load i32, ptr %p
  %s = add nsw i32 %a, %x
  call void @effect(i32 %s)
  br label %join
else:
  %b = load i32, ptr %p
  %t = add i32 %x, %b
  store i32 %t, ptr %p
  br label %join
join:
  ret void
}

; A compare may pass a call.
define void @past_a_difference(i1 %c, i32 %x) {
head:
  br i1 %c, label %then, label %else
then:
  call void @effect(i32 1)
  %a = icmp slt i32 %x, 7
  br label %join
else:
  call void @effect(i32 2)
  %b = icmp sgt i32 7, %x
  br label %join
join:
  ret void
}

; A default that cannot happen need not take part.
define void @under_a_switch(i32 %x) {
head:
  switch i32 %x, label %never [ i32 0, label %zero
                                i32 1, label %one ]
zero:
  call void @effect(i32 noundef %x)
  ret void
one:
  call void @effect(i32 %x)
  unreachable
never:
  unreachable
}

define void @refused_load_past_call(i1 %c, ptr %p, i32 %x) {
head:
  br i1 %c, label %then, label %else
then:
  call void @effect(i32 1)
  %a = load i32, ptr %p
  br label %join
else:
  call void @effect(i32 2)
  %b = load i32, ptr %p
  br label %join
join:
  ret void
}

; The call may not return.
define void @refused_division_past_call(i1 %c, i32 %x, i32 %y) {
head:
  br i1 %c, label %then, label %else
then:
  call void @effect(i32 1)
  %a = udiv i32 %x, %y
  br label %join
else:
  call void @effect(i32 2)
  %b = udiv i32 %x, %y
  br label %join
join:
  ret void
}

define void @refused_nomerge(i1 %c) {
head:
  br i1 %c, label %then, label %else
then:
  call void @effect(i32 1) nomerge
  br label %join
else:
  call void @effect(i32 1) nomerge
  br label %join
join:
  ret void
}

define void @refused_convergent(i1 %c) {
head:
  br i1 %c, label %then, label %else
then:
  call void @effect(i32 1) convergent
  br label %join
else:
  call void @effect(i32 1) convergent
  br label %join
join:
  ret void
}

@address = constant ptr blockaddress(@refused_address_taken, %then)

define void @refused_address_taken(i1 %c) {
head:
  br i1 %c, label %then, label %else
then:
  call void @effect(i32 1)
  br label %join
else:
  call void @effect(i32 1)
  br label %join
join:
  ret void
}

define void @refused_deoptimize(i1 %c) {
head:
  br i1 %c, label %then, label %else
then:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]
  ret void
else:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]
  ret void
}

declare void @effect(i32)
declare void @llvm.experimental.deoptimize.isVoid(...)
