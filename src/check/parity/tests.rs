use super::Agreement::{DifferentGraph, SameGraph, SameIr, Unchanged};
use super::*;

const INPUT: &str = "define i32 @f(i32 %x) {\nentry:\n  unreachable\n}\n";

const BY_OPT: &str = r#"@switch.table.f = private constant [2 x i32] [i32 5, i32 7], align 4

define i32 @f(i32 %x) #0 {
entry:
  %p = getelementptr i32, ptr @switch.table.f, i32 %x
  %v = load i32, ptr %p, align 4, !tbaa !1, !noundef !2
    #dbg_value(i32 %v, !3, !DIExpression(), !4)
  switch i32 %x, label %exit [
    i32 1, label %one
    i32 2, label %"t wo"
  ], !prof !0

one:                                              ; preds = %entry
  call void @g(metadata !5) #1
  br label %exit, !llvm.loop !6

"t wo":                                           ; preds = %entry
  br label %exit

exit:                                             ; preds = %"t wo", %one, %entry
  %r = phi i32 [ %v, %entry ], [ 1, %one ], [ %x, %"t wo" ]
  ret i32 %r
}

!0 = !{!"branch_weights", i32 10, i32 20, i32 30}
"#;

fn verdict(ours: &str) -> FunctionParity {
    compare(INPUT.as_bytes(), BY_OPT.as_bytes(), ours.as_bytes()).remove(0)
}

#[test]
fn names_order_and_noise_do_not_count() {
    let ours = r#"@switch.table.f.1 = private constant [2 x i32] [i32 5, i32 7], align 16

define i32 @f(i32 %0) {
  %2 = getelementptr i32, ptr @switch.table.f.1, i32 %0
  %3 = load i32, ptr %2, align 4, !noundef !9
  switch i32 %0, label %4 [
    i32 2, label %6
    i32 1, label %7
  ], !dbg !4, !prof !3

4:
  %5 = phi i32 [ %0, %6 ], [ 1, %7 ], [ %3, %1 ]
  ret i32 %5

6:
  br label %4

7:
  call void @g(metadata !8)
  br label %4, !llvm.loop !1
}

!3 = !{!"branch_weights", i32 10, i32 30, i32 20}
"#;
    assert_eq!(verdict(ours).agreement, SameIr);
}

#[test]
fn each_real_difference_counts_and_is_found_in_its_block() {
    for (from, to, agreement, block) in [
        ("i32 5, i32 7", "i32 5, i32 8", SameGraph, "%entry"),
        ("i32 20, i32 30", "i32 30, i32 20", SameGraph, "%entry"),
        (", !noundef !2", "", SameGraph, "%entry"),
        (", !llvm.loop !6", "", SameGraph, "%one"),
        ("ret i32 %r", "ret i32 %v", SameGraph, "%exit"),
        ("  call void", "  %n = add i32 %x, 1\n  call void", SameGraph, "%one"),
        ("ret i32 %r", "unreachable", DifferentGraph, "%exit"),
        ("br label %exit\n", "br label %one\n", DifferentGraph, "%\"t wo\""),
    ] {
        let verdict = verdict(&BY_OPT.replace(from, to));
        let blocks: Vec<_> = verdict.differences.iter().flat_map(|it| &it.opt_blocks).collect();
        assert_eq!(verdict.agreement, agreement, "{to}");
        assert_eq!(blocks, [block], "{to}");
    }
}

#[test]
fn totals_leave_out_what_neither_side_changed() {
    let untouched = compare(INPUT.as_bytes(), INPUT.as_bytes(), INPUT.as_bytes());
    assert_eq!(untouched[0].agreement, Unchanged);
    let others =
        [("", ""), ("%v", "%w"), ("ret i32 %r", "ret i32 %v"), ("ret i32 %r", "unreachable")]
            .map(|(from, to)| verdict(&BY_OPT.replace(from, to)));
    assert_eq!(
        untouched.iter().chain(&others).collect::<Totals>().to_string(),
        "4 changed functions: same graph 75.0% (3), same IR 50.0% (2), same text 25.0% (1)"
    );
}

#[test]
fn the_text_counts_names_order_and_metadata_but_not_their_numbers() {
    let by_opt = format!("{BY_OPT}attributes #1 = {{ cold }}\n!1 = !{{!7}}\n!7 = !{{!\"int\"}}\n");
    for (from, to, is_same) in [
        ("!0", "!10", true),
        ("!7", "!8", true),
        ("#1", "#4", true),
        ("%one, %entry", "%entry, %one", true),
        ("%v", "%v.old", false),
        ("t wo", "t;wo", false),
        ("[ %v, %entry ], [ 1, %one ]", "[ 1, %one ], [ %v, %entry ]", false),
        ("cold", "hot", false),
        ("\"int\"", "\"char\"", false),
    ] {
        let ours = by_opt.replace(from, to);
        let verdict = compare(INPUT.as_bytes(), by_opt.as_bytes(), ours.as_bytes()).remove(0);
        assert_eq!((verdict.agreement, verdict.same_text), (SameIr, is_same), "{to}");
        assert_eq!(
            verdict.text_differences.iter().any(|it| it.text.contains(to)),
            !is_same,
            "{to}"
        );
    }
}

#[test]
fn only_a_profile_beside_its_own_opt_is_expected_to_agree() {
    assert_eq!(expected_difference("llvm22", 22), None);
    assert_eq!(expected_difference("llvm9", 9), None);
    assert!(expected_difference("llvm9", 22).is_some());
    assert!(expected_difference("basic", 22).is_some());
}
