; options: switch-range-to-icmp
; Weights that overflow, loop hints, probes, and the mark for weights that are not known.
declare void @work(i32)

define void @weights_wrap_when_a_case_joins_the_default(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %other  i32 5, label %a  i32 9, label %b ], !prof !0
a:
  call void @work(i32 1)
  ret void
b:
  call void @work(i32 2)
  ret void
other:
  ret void
}

define void @weights_wrap_when_conditions_merge(i1 %a, i1 %b) {
entry:
  br i1 %a, label %either, label %second, !prof !1
second:
  br i1 %b, label %either, label %exit, !prof !1
either:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

define void @an_early_test_has_unknown_weights(i32 %x, i1 %c) !prof !2 {
entry:
  %one = icmp eq i32 %x, 1
  %five = icmp eq i32 %x, 5
  %listed = or i1 %one, %five
  %any = or i1 %listed, %c
  br i1 %any, label %do, label %exit, !prof !1
do:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

define void @hints_stay_behind_where_no_paths_meet(i1 %c) {
entry:
  br i1 %c, label %empty, label %exit
empty:
  br label %do, !llvm.loop !3
do:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

define void @a_block_with_only_a_probe_is_empty(i1 %c, i1 %d) {
entry:
  br i1 %c, label %first, label %second
first:
  call void @llvm.pseudoprobe(i64 1, i64 1, i32 0, i64 -1)
  br label %do
do:
  call void @work(i32 1)
  br label %exit
second:
  call void @llvm.pseudoprobe(i64 1, i64 2, i32 0, i64 -1)
  br label %exit
exit:
  ret void
}

!0 = !{!"branch_weights", i32 4294967295, i32 7, i32 1, i32 2}
!1 = !{!"branch_weights", i32 4294967295, i32 4294967295}
!2 = !{!"function_entry_count", i64 9}
!3 = distinct !{!3, !{!"llvm.loop.mustprogress"}}
