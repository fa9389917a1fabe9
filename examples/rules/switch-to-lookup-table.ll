; args: --options switch-to-lookup
; The layout tells which integers fit a register.
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@per_thread = thread_local global i32 0

define i32 @example(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
  ]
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

define i8 @bitmap(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 1, label %a
    i32 2, label %b
    i32 4, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i8 [ 7, %a ], [ 1, %b ], [ 9, %c ], [ 0, %entry ]
  ret i8 %r
}

define double @mask_for_holes(i32 %x, double %y) {
entry:
  switch i32 %x, label %join [
    i32 10, label %a
    i32 11, label %b
    i32 13, label %c
    i32 14, label %a
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi double [ 0.5, %a ], [ 1.5, %b ], [ 4.0, %c ], [ %y, %entry ]
  ret double %r
}

define i8 @grown_to_cover(i32 %x) {
entry:
  %low = and i32 %x, 7
  switch i32 %low, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i8 [ 7, %a ], [ 1, %b ], [ 9, %c ], [ 3, %entry ]
  ret i8 %r
}

; LLVM grows this table to seven rows, though an i3 has eight values.
define i8 @unsound_one_row_short(i3 %x) {
entry:
  switch i3 %x, label %join [
    i3 0, label %a
    i3 1, label %b
    i3 2, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i8 [ 7, %a ], [ 1, %b ], [ 9, %c ], [ 3, %entry ]
  ret i8 %r
}

define i32 @refused_sparse(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 20, label %c
  ]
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

define i32 @refused_effect(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  call void @effect(i32 0)
  br label %join
join:
  %r = phi i32 [ 7, %a ], [ 1, %b ], [ 9, %c ], [ 0, %entry ]
  ret i32 %r
}

define i32 @refused_other_join(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %exit
join:
  %r = phi i32 [ 7, %a ], [ 1, %b ], [ 0, %entry ]
  ret i32 %r
exit:
  ret i32 9
}

define i32 @refused_variable(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i32 [ 7, %a ], [ %y, %b ], [ 9, %c ], [ 0, %entry ]
  ret i32 %r
}

define ptr @refused_thread_local(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %a
  ]
a:
  br label %join
b:
  br label %join
join:
  %r = phi ptr [ @effect, %a ], [ @per_thread, %b ], [ null, %entry ]
  ret ptr %r
}

define i32 @refused_mask_for_three(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 3, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i32 [ 7, %a ], [ 1, %b ], [ 9, %c ], [ %y, %entry ]
  ret i32 %r
}

define i32 @refused_mask_too_wide(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 3, label %a
    i32 64, label %b
  ]
a:
  br label %join
b:
  br label %join
join:
  %r = phi i32 [ 7, %a ], [ 1, %b ], [ %y, %entry ]
  ret i32 %r
}

define i37 @refused_odd_type(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i37 [ 7, %a ], [ 1, %b ], [ 9, %c ], [ 0, %entry ]
  ret i37 %r
}

define i32 @refused_no_jump_tables(i32 %x) "no-jump-tables"="true" {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
  ]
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

declare void @effect(i32)
