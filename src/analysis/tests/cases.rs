//! What random arithmetic does not reach: memory, control flow, and the two levels of precision.

use super::{X86, named};
use crate::analysis::merged::{attributes, location, metadata};
use crate::analysis::speculation::Hazard;
use crate::analysis::{Precision, Query, poison, target, value_range};
use crate::ir::{Function, Type, Value};

fn query(f: &Function) -> Query<'_> {
    Query::new(f, Precision::LLVM22)
}

#[test]
fn layouts_follow_the_module() {
    let sizes = |layout: &str| {
        let f = Function::parse(&format!(
            "target datalayout = \"{layout}\"
             define void @f({{ i8, i64, ptr }} %a, <{{ i8, i64 }}> %b, [3 x i24] %c) {{ ret void }}"
        ));
        let stride = |ty| f.facts().layout().stride(ty).unwrap();
        f.arguments().iter().map(|argument| stride(argument.ty)).collect::<Vec<_>>()
    };
    assert_eq!(sizes(""), [24, 9, 12]);
    assert_eq!(sizes("e-p:32:32"), [16, 9, 12]);
    assert_eq!(sizes("e-p:16:8-i32:8-i64:8"), [11, 9, 9]);
}

#[test]
fn each_hazard_is_named() {
    let f = Function::parse(
        "@table = global [4 x i32] zeroinitializer, align 4
         @weak = extern_weak global i32
         declare i32 @pure() memory(none) nounwind willreturn
         declare i32 @any()
         define void @f(i32 %x, i1 noundef %c, i1 %wild, ptr dereferenceable(8) %loose,
                        ptr align 4 dereferenceable_or_null(4) %maybe) {
           %slot = alloca i32
           %either = select i1 %c, ptr %slot, ptr @table
           %last = load i32, ptr getelementptr (i32, ptr @table, i64 3)
           %past = load i32, ptr getelementptr (i32, ptr @table, i64 4)
           %before = load i32, ptr getelementptr (i32, ptr @table, i64 -1)
           %askew = load i32, ptr getelementptr (i8, ptr @table, i64 2)
           %chosen = load i32, ptr %either
           %neither = select i1 %wild, ptr %slot, ptr @table
           %poisoned = load i32, ptr %neither
           %absent = load i32, ptr @weak
           %unaligned = load i32, ptr %loose
           %null = load i32, ptr %maybe
           %volatile = load volatile i32, ptr %slot
           %seventh = sdiv i32 %x, 7
           %negated = sdiv i32 %x, -1
           %ratio = udiv i32 1, %x
           %least = call i32 @llvm.umin(i32 %x, i32 3)
           %pure = call i32 @pure()
           %any = call i32 @any()
           ret void
         }",
    );
    let hazard = |name| query(&f).speculation_hazard(named(&f, name));
    assert_eq!(["last", "chosen", "seventh", "least"].map(hazard), [None; 4]);
    for name in ["past", "before", "askew", "poisoned", "absent", "unaligned", "null"] {
        assert_eq!(hazard(name), Some(Hazard::InvalidMemory), "{name}");
    }
    assert_eq!(hazard("volatile"), Some(Hazard::OrderedAccess));
    assert_eq!(hazard("negated"), Some(Hazard::DivisionOverflow));
    assert_eq!(hazard("ratio"), Some(Hazard::DivisionByZero));
    assert_eq!(hazard("pure"), Some(Hazard::UnknownCall));
    assert_eq!(hazard("any"), Some(Hazard::Effects));
    assert!(Query::new(&f, Precision::LLVM9).is_speculatable(named(&f, "unaligned")));
}

#[test]
fn a_promise_made_behind_a_branch_does_not_count_before_it() {
    let f = Function::parse(
        "define void @f(ptr align 8 dereferenceable(8) %p, i1 %c) {
         entry:
           %sure = load ptr, ptr %p, align 8, !dereferenceable !{i64 1}
           br i1 %c, label %then, label %then
         then:
           %guarded = load ptr, ptr %p, align 8, !dereferenceable !{i64 1}
           %a = load i8, ptr %sure
           %b = load i8, ptr %guarded
           ret void
         }",
    );
    for precision in [Precision::LLVM22, Precision::LLVM9] {
        let query = Query::new(&f, precision).at(f.terminator(f.entry()));
        let safe = ["guarded", "a", "b"].map(|name| query.is_speculatable(named(&f, name)));
        assert_eq!(safe, [true, true, false]);
    }
}

#[test]
fn memory_is_private_until_its_address_gets_out() {
    let f = Function::parse(
        "declare void @borrow(ptr captures(none))
         declare void @keep(ptr)
         define void @f(ptr %out) {
           %lent = alloca i32
           %kept = alloca i32
           %stored = alloca [2 x i32]
           %inside = getelementptr i32, ptr %stored, i64 1
           call void @borrow(ptr %lent)
           call void @keep(ptr %kept)
           store ptr %inside, ptr %out
           ret void
         }",
    );
    let is_private = |pointer| query(&f).is_private_and_writable(pointer, Type::Int(32));
    let slots = ["lent", "kept", "stored"].map(|name| is_private(named(&f, name).into()));
    assert_eq!(slots, [true, false, false]);
    assert!(!is_private(Value::Arg(0)));
}

#[test]
fn an_assumption_counts_only_below_itself() {
    let f = Function::parse(
        "declare i8 @may_exit()
         define void @f(i8 %x) {
           %above = call i8 @may_exit()
           %small = icmp ult i8 %x, 4
           call void @llvm.assume(i1 %small)
           %below = call i8 @may_exit()
           ret void
         }",
    );
    let largest = |name| query(&f).at(named(&f, name)).known_bits(Value::Arg(0)).unwrap().max();
    assert_eq!(["above", "below"].map(largest), [255, 3]);
}

#[test]
fn phis_are_seen_through_but_not_round_a_loop() {
    let f = Function::parse(
        "define void @f(i8 %x, i1 %c) {
         entry:
           br label %loop
         loop:
           %even = phi i8 [ 4, %entry ], [ %next, %loop ]
           %few = phi i8 [ 1, %entry ], [ %choice, %loop ]
           %earlier = phi i8 [ 0, %entry ], [ %risky, %loop ]
           %half = phi i8 [ undef, %entry ], [ %x, %loop ]
           %next = add i8 %even, 2
           %risky = add nsw i8 %even, 100
           %choice = select i1 %c, i8 %few, i8 5
           br label %loop
         }",
    );
    let [even, few, earlier, risky] =
        ["even", "few", "earlier", "risky"].map(|name| named(&f, name).into());
    assert_eq!(query(&f).known_bits(even).unwrap().zeros, 1);
    assert_eq!(value_range::possible_constants(&f, few, 2).map(|all| all.len()), Some(2));
    assert_eq!(value_range::possible_constants(&f, few, 1), None);
    assert!(!poison::implies_poison(&f, earlier, risky));

    let half = named(&f, "half");
    assert_eq!(query(&f).simplify_phi(half), None);
    assert_eq!(Query::new(&f, Precision::LLVM9).simplify_phi(half), Some(Value::Arg(0)));
}

#[test]
fn llvm22_sees_implications_that_llvm9_does_not() {
    let f = Function::parse(
        "define void @f(i8 %x, i1 %c, double %d) {
           %small = icmp ult i8 %x, 5
           %medium = icmp ult i8 %x, 10
           %and = and i1 %small, %c
           %select = select i1 %small, i1 %c, i1 false
           %large = xor i1 %medium, true
           %low = fcmp olt double %d, 1.0
           %high = fcmp oge double %d, 2.0
           ret void
         }",
    );
    let implied = |known, outcome, asked| {
        let (known, asked) = (named(&f, known).into(), named(&f, asked).into());
        [Precision::LLVM9, Precision::LLVM22]
            .map(|precision| Query::new(&f, precision).implied(known, outcome, asked))
    };
    assert_eq!(implied("and", true, "medium"), [Some(true); 2]);
    assert_eq!(implied("medium", false, "small"), [Some(false); 2]);
    assert_eq!(implied("medium", true, "small"), [None; 2]);
    assert_eq!(implied("select", true, "medium"), [None, Some(true)]);
    assert_eq!(implied("small", true, "large"), [None, Some(false)]);
    assert_eq!(implied("low", true, "high"), [None, Some(false)]);
    assert_eq!(implied("low", false, "high"), [None; 2]);
}

#[test]
fn merged_code_claims_only_what_both_did() {
    let f = Function::parse(
        "declare i8 @g(ptr)
         define void @f(ptr %p) {
           %a = load i8, ptr %p, !range !{i8 0, i8 2, i8 10, i8 12}, !noundef !{}, !invariant.load !{}
           %b = load i8, ptr %p, !range !{i8 2, i8 4}, !noundef !{}
           %c = call noundef range(i8 0, 2) i8 @g(ptr nonnull dereferenceable(8) %p)
           %d = call range(i8 4, 6) i8 @g(ptr dereferenceable(4) %p)
           %e = call signext i8 @g(ptr %p)
           ret void
         }",
    );
    let [a, b, c, d, e] = ["a", "b", "c", "d", "e"].map(|name| &f[named(&f, name)]);
    let merged = metadata::merge(&f, a, b);
    assert_eq!(merged.get("range").unwrap().to_string(), "!{i8 0, i8 4, i8 10, i8 12}");
    assert!(merged.has("noundef") && !merged.has("invariant.load"));

    let [c, d, e] = [c, d, e].map(|call| call.op.call_site().unwrap());
    let site = attributes::merge(c, d).unwrap();
    assert_eq!(format!("{}{}", site.result, site.params[0]), " range(i8 0, 6) dereferenceable(4)");
    assert_eq!(attributes::merge(d, e), None);
}

#[test]
fn a_merged_location_keeps_what_the_two_share() {
    let f = Function::parse(
        r#"define void @f() !dbg !2 {
           %a = add i8 1, 1, !dbg !DILocation(line: 3, column: 1, scope: !3)
           %beside = add i8 1, 1, !dbg !DILocation(line: 3, column: 9, scope: !3)
           %outside = add i8 1, 1, !dbg !DILocation(line: 7, column: 1, scope: !2)
           %inlined = add i8 1, 1, !dbg !DILocation(line: 50, scope: !4, inlinedAt: !5)
           ret void
         }
         !llvm.dbg.cu = !{!0}
         !llvm.module.flags = !{!6}
         !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
         !1 = !DIFile(filename: "f.c", directory: "")
         !2 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)
         !3 = distinct !DILexicalBlock(scope: !2, file: !1, line: 2)
         !4 = distinct !DISubprogram(name: "g", unit: !0, spFlags: DISPFlagDefinition)
         !5 = distinct !DILocation(line: 3, column: 1, scope: !3)
         !6 = !{i32 2, !"Debug Info Version", i32 3}"#,
    );
    let of = |name| f[named(&f, name)].location().unwrap();
    let merged = |name| {
        let both = f.facts().location(&location::merge(&f, of("a"), of(name)).unwrap()).unwrap();
        (both.line, both.column, Some(both.scope) == f.subprogram())
    };
    assert_eq!(merged("beside"), (3, 0, false));
    assert_eq!(merged("outside"), (0, 0, true));
    assert_eq!(merged("inlined"), (3, 1, false));
}

#[test]
fn a_target_without_costs_is_owned_up_to() {
    let note = |heading: &str| {
        let f = Function::parse(&format!("{heading}define void @f() {{ ret void }}"));
        target::approximation_note(f.facts())
    };
    assert_eq!([note(""), note(X86)], [None, None]);
    assert!(note("target triple = \"mips-linux-gnu\"\n").unwrap().contains("mips"));
}
