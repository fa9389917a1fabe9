define i32 @example(i1 %c) {
entry:
  br i1 %c, label %empty, label %work
empty:
  br label %next
work:
  %x = call i32 @source()
  br label %next
next:
  %r = phi i32 [ 0, %empty ], [ %x, %work ]
  ret i32 %r
}

; The empty block's phi is spread over the edges that replace it.
define i32 @phi_is_passed_on(i1 %c, i1 %d) {
entry:
  br i1 %c, label %empty, label %work
work:
  %x = call i32 @source()
  br i1 %d, label %empty, label %more
more:
  call void @effect(i32 0)
  br label %next
empty:
  %p = phi i32 [ 1, %entry ], [ %x, %work ]
  br label %next
next:
  %r = phi i32 [ %p, %empty ], [ 3, %more ]
  ret i32 %r
}

; LLVM lets `undef` agree with anything, though %x may be poison, which is worse.
define i32 @unsound_undef(i1 %c, i32 %x) {
entry:
  br i1 %c, label %empty, label %next
empty:
  br label %next
next:
  %r = phi i32 [ undef, %empty ], [ %x, %entry ]
  ret i32 %r
}

define void @latch_passes_its_hints_on(i1 %c) {
entry:
  br label %head
head:
  call void @effect(i32 0)
  br i1 %c, label %latch, label %exit
latch:
  br label %head, !llvm.loop !0
exit:
  ret void
}

define i32 @refused_conflict(i1 %c) {
entry:
  br i1 %c, label %empty, label %next
empty:
  br label %next
next:
  %r = phi i32 [ 1, %empty ], [ 2, %entry ]
  ret i32 %r
}

define void @refused_endless_loop() {
entry:
  br label %spin
spin:
  br label %spin
}

define void @refused_preheader(i1 %c) {
entry:
  br i1 %c, label %work, label %preheader
work:
  call void @effect(i32 0)
  br label %preheader
preheader:
  br label %head
head:
  call void @effect(i32 1)
  br label %head
}

define void @refused_phi_is_needed(i1 %c) {
entry:
  br label %empty
empty:
  %p = phi i32 [ 1, %entry ]
  br label %head
head:
  call void @effect(i32 %p)
  br label %head
}

define void @refused_two_loops_with_hints(i1 %c) {
entry:
  br label %outer
outer:
  call void @effect(i32 0)
  br label %inner
inner:
  call void @effect(i32 1)
  br i1 %c, label %inner, label %latch, !llvm.loop !2
latch:
  br label %outer, !llvm.loop !0
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !1}

declare void @effect(i32)
declare i32 @source()
