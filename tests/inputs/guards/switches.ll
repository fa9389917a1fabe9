; options: switch-to-lookup
; What is known of a switched value, and the order in which a switch is folded.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @work(i32)

define void @minimum_of_constants(i32 %x, i1 %c) {
entry:
  %v = call i32 @llvm.umin.i32(i32 8, i32 12)
  switch i32 %v, label %exit [ i32 -2, label %a  i32 0, label %b  i32 8, label %c.arm ]
a:
  call void @work(i32 1)
  br label %exit
b:
  call void @work(i32 2)
  br label %exit
c.arm:
  call void @work(i32 3)
  br label %exit
exit:
  ret void
}

define void @quotient_by_zero(i32 %x, i1 %c) {
entry:
  %v = udiv i32 %x, 0
  switch i32 %v, label %exit [ i32 -2, label %a  i32 0, label %b  i32 8, label %c.arm ]
a:
  call void @work(i32 1)
  br label %exit
b:
  call void @work(i32 2)
  br label %exit
c.arm:
  call void @work(i32 3)
  br label %exit
exit:
  ret void
}

define void @negative_quotient(i32 %x, i1 %c) {
entry:
  %v = sdiv i32 -2, 1
  switch i32 %v, label %exit [ i32 -2, label %a  i32 0, label %b  i32 8, label %c.arm ]
a:
  call void @work(i32 1)
  br label %exit
b:
  call void @work(i32 2)
  br label %exit
c.arm:
  call void @work(i32 3)
  br label %exit
exit:
  ret void
}

define void @an_assumed_and_is_not_taken_apart(i32 %x, i1 %c) {
entry:
  %zero = icmp eq i32 %x, 0
  %both = and i1 %zero, %c
  call void @llvm.assume(i1 %both)
  switch i32 %x, label %exit [ i32 -2, label %a  i32 0, label %b  i32 8, label %c.arm ]
a:
  call void @work(i32 1)
  br label %exit
b:
  call void @work(i32 2)
  br label %exit
c.arm:
  call void @work(i32 3)
  br label %exit
exit:
  ret void
}

define void @assumed_high_bits(i32 %x, i1 %c) {
entry:
  %high = lshr i32 %x, 3
  %one = icmp eq i32 %high, 1
  call void @llvm.assume(i1 %one)
  switch i32 %x, label %exit [ i32 -2, label %a  i32 0, label %b  i32 8, label %c.arm ]
a:
  call void @work(i32 1)
  br label %exit
b:
  call void @work(i32 2)
  br label %exit
c.arm:
  call void @work(i32 3)
  br label %exit
exit:
  ret void
}

define void @one_case_on_undef() {
entry:
  switch i32 undef, label %exit [ i32 1, label %a ]
a:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

define void @the_first_case_goes_to_an_unreachable_default(i32 %x) {
entry:
  switch i32 %x, label %never [ i32 0, label %never  i32 1, label %exit ]
never:
  unreachable
exit:
  ret void
}

define i32 @parallel_edges_need_no_phi(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %other [ i32 0, label %both  i32 7, label %both  i32 9, label %exit ]
both:
  %same = phi i32 [ %y, %entry ], [ %y, %entry ]
  br label %exit
other:
  call void @work(i32 1)
  br label %exit
exit:
  %r = phi i32 [ %same, %both ], [ 1, %entry ], [ 2, %other ]
  ret i32 %r
}

define i32 @tables_share_one_counter(i32 %x) {
entry:
  switch i32 %x, label %exit [ i32 0, label %a  i32 1, label %b  i32 2, label %c ]
a:
  br label %exit
b:
  br label %exit
c:
  br label %exit
exit:
  %r = phi i32 [ 55, %a ], [ 11, %b ], [ 3, %c ], [ 0, %entry ]
  %s = phi i32 [ 4, %a ], [ 90, %b ], [ 7, %c ], [ 0, %entry ]
  %sum = add i32 %r, %s
  ret i32 %sum
}

define i32 @across_functions(i32 %x) {
entry:
  switch i32 %x, label %exit [ i32 0, label %a  i32 1, label %b  i32 2, label %c ]
a:
  br label %exit
b:
  br label %exit
c:
  br label %exit
exit:
  %r = phi i32 [ 55, %a ], [ 11, %b ], [ 3, %c ], [ 0, %entry ]
  %s = phi i32 [ 4, %a ], [ 90, %b ], [ 7, %c ], [ 0, %entry ]
  %sum = add i32 %r, %s
  ret i32 %sum
}
