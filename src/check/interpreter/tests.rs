//! Verdicts on pairs of functions that no rule would make.

use super::{Finding, Limits, Program, Setup, judge_any_choice};
use crate::Function;

const DECLARATIONS: &str = "@g = global i8 0
    declare void @effect(i8)
    declare void @returns(i8) willreturn nounwind
    declare i8 @pure(i8) memory(none) willreturn nounwind
    declare void @read(ptr)";

/// Each body has `;` between its lines, and belongs to `i8 @f(i8 %x, ptr %p)`.
fn verdict(before: &str, after: &str, x: &str) -> Finding {
    let [before, after] = [before, after].map(|body| {
        let body = body.replace(';', "\n");
        Function::parse(&format!("{DECLARATIONS}\ndefine i8 @f(i8 %x, ptr %p) {{\n{body}\n}}"))
    });
    let limits = Limits { steps: 1000, ..Limits::default() };
    let setup = Setup::parse(&before, &format!("{x}, i8[0, 0]"), &[], &[], limits).unwrap();
    judge_any_choice(&Program::new(&before), &Program::new(&after), &setup).finding
}

#[test]
fn a_rewrite_is_wrong_only_if_no_choice_explains_it() {
    const FROZEN_BRANCH: &str =
        "%c = freeze i1 poison; br i1 %c, label %a, label %b; a: ret i8 1; b: ret i8 2";
    const WIDE_BRANCH: &str = "%n = freeze i32 undef; %c = icmp eq i32 %n, 77; br i1 %c, label %a, label %b; a: ret i8 1; b: ret i8 2";
    const NAN_BITS: &str = "%n = fdiv float 0.0, 0.0; %b = bitcast float %n to i32; %r = trunc i32 %b to i8; ret i8 %r";
    const ADDRESS: &str = "%v = alloca i8; %r = ptrtoint ptr %v to i8; ret i8 %r";
    #[rustfmt::skip]
    let cases = [
        ("same", "ret i8 %x", "%r = add i8 %x, 0; ret i8 %r", "3"),
        ("wrong", "ret i8 %x", "ret i8 4", "3"),
        ("allowed", "ret i8 %x", "ret i8 4", "poison"),
        ("allowed", "ret i8 %x", "ret i8 4", "undef"),
        ("wrong", "ret i8 %x", "ret i8 poison", "undef"),
        ("wrong", "%r = mul i8 %x, 2; ret i8 %r", "%r = add i8 %x, %x; ret i8 %r", "undef"),
        ("allowed", "%r = add i8 %x, %x; ret i8 %r", "%r = mul i8 %x, 2; ret i8 %r", "undef"),
        ("wrong", "%r = freeze i8 %x; ret i8 %r", "ret i8 %x", "undef"),
        ("allowed", "%r = freeze i8 %x; ret i8 %r", "ret i8 9", "poison"),
        ("wrong", "ret i8 0", "%r = freeze i8 %x; ret i8 %r", "poison"),
        ("allowed", FROZEN_BRANCH, "ret i8 1", "0"),
        ("wrong", FROZEN_BRANCH, "ret i8 3", "0"),
        ("unknown", WIDE_BRANCH, "ret i8 1", "0"),
        ("unknown", NAN_BITS, "ret i8 5", "0"),
        ("unknown", ADDRESS, "ret i8 100", "0"),
        ("allowed", "unreachable", "call void @effect(i8 1); ret i8 0", "0"),
        ("wrong", "call void @effect(i8 1); unreachable", "ret i8 0", "0"),
        ("allowed", "call void @returns(i8 1); unreachable", "ret i8 0", "0"),
        ("wrong", "call void @effect(i8 1); ret i8 0", "call void @effect(i8 2); ret i8 0", "0"),
        ("same", "call i8 @pure(i8 1); ret i8 0", "ret i8 0", "0"),
        ("same", "store i8 1, ptr %p; store i8 2, ptr %p; ret i8 0", "store i8 2, ptr %p; ret i8 0", "0"),
        ("same", "ret i8 0", "store i8 0, ptr @g; ret i8 0", "0"),
        ("wrong", "ret i8 0", "store i8 1, ptr @g; ret i8 0", "0"),
        ("wrong", "store volatile i8 0, ptr %p; ret i8 0", "ret i8 0", "0"),
        ("wrong", "store i8 1, ptr @g; call void @effect(i8 1); ret i8 0", "call void @effect(i8 1); store i8 1, ptr @g; ret i8 0", "0"),
        ("wrong", "%v = alloca i8; store i8 1, ptr %v; call void @read(ptr %v); ret i8 0", "%v = alloca i8; call void @read(ptr %v); ret i8 0", "0"),
        ("same", "%u = alloca i64; %v = alloca i8; call void @read(ptr %v); ret i8 0", "%v = alloca i8; call void @read(ptr %v); ret i8 0", "0"),
        ("wrong", "call void @read(ptr %p); ret i8 0", "call void @read(ptr @g); ret i8 0", "0"),
        ("unknown", "ret i8 0", "br label %l; l: br label %l", "0"),
        ("unknown", "br label %l; l: br label %l", "ret i8 0", "0"),
    ];
    for (wanted, before, after, x) in cases {
        let finding = verdict(before, after, x);
        assert_eq!(finding.in_words().0, wanted, "{before} ⇒ {after} on {x}: {finding:?}");
    }
}
