; Each @src_right_* is refined by its @tgt, and each @src_wrong_* is not. No @src_never_* may be
; proved, though the interpreter may be unable to show the fault.
target datalayout = "e-i64:64-n8:16:32:64"

@count = global i32 0
@table = private constant [3 x i32] [i32 7, i32 1, i32 9]
declare void @effect(i32)
declare i32 @read()
declare void @take(ptr)
declare i32 @personality(...)

define i32 @src_right_rotated(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %c = icmp slt i32 %i, %n
  br i1 %c, label %body, label %exit
body:
  call void @effect(i32 %i)
  %more = add nsw i32 %sum, %i
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret i32 %sum
}
define i32 @tgt_right_rotated(i32 %0) {
  %any = icmp sgt i32 %0, 0
  br i1 %any, label %loop, label %out
loop:
  %s = phi i32 [ 0, %1 ], [ %t, %loop ]
  %k = phi i32 [ 0, %1 ], [ %l, %loop ]
  call void @effect(i32 %k)
  %l = add i32 %k, 1
  %t = add i32 %k, %s
  %done = icmp sge i32 %l, %0
  br i1 %done, label %out, label %loop
out:
  %r = phi i32 [ 0, %1 ], [ %t, %loop ]
  ret i32 %r
}

define void @src_right_unrotated(i32 %n) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  call void @effect(i32 %i)
  %next = lshr i32 %i, 1
  %c = icmp ne i32 %next, 0
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_right_unrotated(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ %n, %entry ], [ %next, %body ]
  %c = icmp eq i32 %i, 0
  br i1 %c, label %exit, label %body
body:
  call void @effect(i32 %i)
  %next = udiv i32 %i, 2
  br label %head
exit:
  ret void
}

define void @src_right_hoisted_from_loop(i32 %n, i32 %a, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %twice = mul nsw i32 %a, 2
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 %twice, ptr %at
  %next = add i32 %i, 1
  %c = icmp ult i32 %next, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_right_hoisted_from_loop(i32 %n, i32 %a, ptr %p) {
start:
  %twice = shl i32 %a, 1
  br label %again
again:
  %j = phi i32 [ 0, %start ], [ %next, %again ]
  %next = add i32 %j, 1
  %at = getelementptr i32, ptr %p, i32 %j
  store i32 %twice, ptr %at
  %c = icmp ult i32 %next, %n
  br i1 %c, label %again, label %end
end:
  ret void
}

define void @src_right_unswitched(i1 noundef %flag) {
entry:
  br label %loop
loop:
  %x = call i32 @read()
  br i1 %flag, label %loud, label %latch
loud:
  call void @effect(i32 %x)
  br label %latch
latch:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %exit, label %loop
exit:
  ret void
}
define void @tgt_right_unswitched(i1 noundef %flag) {
entry:
  br i1 %flag, label %loud, label %quiet
loud:
  %x = call i32 @read()
  call void @effect(i32 %x)
  %c = icmp eq i32 %x, 0
  br i1 %c, label %exit, label %loud
quiet:
  %y = call i32 @read()
  %d = icmp eq i32 %y, 0
  br i1 %d, label %exit, label %quiet
exit:
  ret void
}

define i32 @src_right_promoted(i32 noundef %n) {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %now = load i32, ptr %i
  %c = icmp slt i32 %now, %n
  br i1 %c, label %body, label %exit
body:
  call void @effect(i32 %now)
  %old = load i32, ptr %i
  %next = add nsw i32 %old, 3
  store i32 %next, ptr %i
  br label %head
exit:
  %r = load i32, ptr %i
  ret i32 %r
}
define i32 @tgt_right_promoted(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %c = icmp slt i32 %i, %n
  br i1 %c, label %body, label %exit
body:
  call void @effect(i32 %i)
  %next = add nsw i32 %i, 3
  br label %head
exit:
  ret i32 %i
}

define i32 @src_right_table(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 0, label %a  i32 1, label %b  i32 2, label %c ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i32 [ 7, %a ], [ 1, %b ], [ 9, %c ], [ 0, %entry ]
  ret i32 %r
}
define i32 @tgt_right_table(i32 %x) {
  %c = icmp ult i32 %x, 3
  br i1 %c, label %look, label %none
look:
  %at = getelementptr inbounds [3 x i32], ptr @table, i32 0, i32 %x
  %r = load i32, ptr %at
  ret i32 %r
none:
  ret i32 0
}

define i32 @src_wrong_table_overrun(i32 noundef %x) {
  %c = icmp ult i32 %x, 3
  br i1 %c, label %look, label %none
look:
  %at = getelementptr inbounds [3 x i32], ptr @table, i32 0, i32 %x
  %r = load i32, ptr %at
  ret i32 %r
none:
  ret i32 0
}
define i32 @tgt_wrong_table_overrun(i32 noundef %x) {
  %c = icmp ult i32 %x, 3
  %at = getelementptr inbounds [3 x i32], ptr @table, i32 0, i32 %x
  %v = load i32, ptr %at
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

define i8 @src_right_doubled(i8 noundef %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_right_doubled(i8 noundef %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @src_wrong_doubled(i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_wrong_doubled(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @src_wrong_loaded_twice(ptr %p) {
  %x = load i8, ptr %p
  %r = and i8 %x, 0
  ret i8 %r
}
define i8 @tgt_wrong_loaded_twice(ptr %p) {
  %x = load i8, ptr %p
  %y = load i8, ptr %p
  %r = sub i8 %x, %y
  ret i8 %r
}

define i32 @src_right_forwarded(ptr %p, i32 %x) {
  store i32 1, ptr %p
  store i32 %x, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_right_forwarded(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  ret i32 %x
}

define i32 @src_wrong_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_wrong_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define void @src_wrong_store_after_call() {
  store i32 1, ptr @count
  call void @effect(i32 0)
  ret void
}
define void @tgt_wrong_store_after_call() {
  call void @effect(i32 0)
  store i32 1, ptr @count
  ret void
}

define i32 @src_wrong_division_before_call(i32 %a, i32 %b) {
  call void @effect(i32 0)
  %q = udiv i32 %a, %b
  ret i32 %q
}
define i32 @tgt_wrong_division_before_call(i32 %a, i32 %b) {
  %q = udiv i32 %a, %b
  call void @effect(i32 0)
  ret i32 %q
}

define i32 @src_wrong_needle(i32 noundef %x) {
  ret i32 0
}
define i32 @tgt_wrong_needle(i32 noundef %x) {
  %y = mul i32 %x, 77777
  %c = icmp eq i32 %y, 123456789
  %r = zext i1 %c to i32
  ret i32 %r
}

define i8 @src_wrong_flag(i8 %x) {
  %r = add i8 %x, 1
  ret i8 %r
}
define i8 @tgt_wrong_flag(i8 %x) {
  %r = add nsw i8 %x, 1
  ret i8 %r
}

define i8 @src_right_flag(i4 %x) {
  %wide = zext i4 %x to i8
  %r = add i8 %wide, 1
  ret i8 %r
}
define i8 @tgt_right_flag(i4 %x) {
  %wide = zext i4 %x to i8
  %r = add nuw nsw i8 %wide, 1
  ret i8 %r
}

define i8 @src_wrong_argument_attribute(i8 %x) {
  ret i8 0
}
define i8 @tgt_wrong_argument_attribute(i8 noundef %x) {
  ret i8 0
}

define void @src_wrong_call_attribute(ptr %p) {
  call void @take(ptr %p)
  ret void
}
define void @tgt_wrong_call_attribute(ptr %p) {
  call void @take(ptr nonnull %p)
  ret void
}

define i32 @src_wrong_select_to_branch(i1 %c) {
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}
define i32 @tgt_wrong_select_to_branch(i1 %c) {
  br i1 %c, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}

define i32 @src_right_select_to_frozen_branch(i1 %c) {
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}
define i32 @tgt_right_select_to_frozen_branch(i1 %c) {
  %fixed = freeze i1 %c
  br i1 %fixed, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}

define i8 @src_wrong_thawed(i8 %x) {
  %r = freeze i8 %x
  ret i8 %r
}
define i8 @tgt_wrong_thawed(i8 %x) {
  ret i8 %x
}

define void @src_never_endless(i1 noundef %c) {
  ret void
}
define void @tgt_never_endless(i1 noundef %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @src_never_ended() {
  br label %loop
loop:
  br label %loop
}
define void @tgt_never_ended() {
  ret void
}

define void @src_never_progress() {
  br label %loop
loop:
  br label %loop
}
define void @tgt_never_progress() {
  br label %loop
loop:
  br label %loop, !llvm.loop !0
}

define void @src_never_function_attribute() {
  call void @effect(i32 0)
  ret void
}
define void @tgt_never_function_attribute() nounwind {
  call void @effect(i32 0)
  ret void
}

define i8 @src_never_signature(i8 %x) {
  ret i8 0
}
define i8 @tgt_never_signature(i16 %x) {
  ret i8 0
}

define void @src_never_new_store(i1 noundef %c) {
  br i1 %c, label %write, label %exit
write:
  store i32 1, ptr @count
  br label %exit
exit:
  ret void
}
define void @tgt_never_new_store(i1 noundef %c) {
  %old = load i32, ptr @count
  %new = select i1 %c, i32 1, i32 %old
  store i32 %new, ptr @count
  ret void
}

define i32 @src_never_invariant(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_never_invariant(ptr %p) {
  %r = load i32, ptr %p, !invariant.load !{}
  ret i32 %r
}

define ptr @src_never_provenance(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}
define ptr @tgt_never_provenance(ptr noundef %p, ptr noundef %q) {
  ret ptr %q
}

define float @src_never_fast(float %x) {
  %r = fadd float %x, 1.0
  ret float %r
}
define float @tgt_never_fast(float %x) {
  %r = fadd nnan float %x, 1.0
  ret float %r
}

define void @src_wrong_lost_cleanup() personality ptr @personality {
  invoke void @effect(i32 0) to label %exit unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i32 1, ptr @count
  resume { ptr, i32 } %e
exit:
  ret void
}
define void @tgt_wrong_lost_cleanup() personality ptr @personality {
  call void @effect(i32 0)
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

declare void @may_throw() memory(none)

define void @src_never_store_after_throw() {
  store i32 1, ptr @count
  call void @may_throw()
  ret void
}
define void @tgt_never_store_after_throw() {
  call void @may_throw()
  store i32 1, ptr @count
  ret void
}

define void @src_wrong_assume_attribute() {
  ret void
}
define void @tgt_wrong_assume_attribute() {
  call void @llvm.assume(i1 true) noreturn
  ret void
}
