//! Folded constants, against what the real `opt` says.

use std::fmt::Write;

use super::{INTEGER_OPS, PREDICATES, X86};
use crate::Module;
use crate::analysis::fold;
use crate::ir::Function;
use crate::tools::Opt;

const GLOBALS: &str = "%pair = type { i8, i64 }
@far = external global [4 x i32]
@near = internal global [4 x %pair] zeroinitializer
@text = private constant <{ [4 x i8], [4 x i8] }> <{ [4 x i8] c\"a\\5C\\01b\", [4 x i8] undef }>
@table = constant [2 x { i16, ptr }] [{ i16, ptr } { i16 258, ptr @far }, { i16, ptr } zeroinitializer]
";

/// One function for each instruction, given with the type of its result.
fn module(insts: &[(&str, String)]) -> String {
    let mut text = format!("{X86}{GLOBALS}");
    for (index, (ty, inst)) in insts.iter().enumerate() {
        writeln!(text, "define {ty} @f{index}() {{").unwrap();
        writeln!(text, "  %r = {inst}\n  ret {ty} %r\n}}").unwrap();
    }
    text
}

fn functions(module: impl Into<Vec<u8>>) -> Vec<Function> {
    Module::parse("test", module).unwrap().functions().unwrap()
}

fn integer_operations(ty: &'static str, a: &str, b: &str) -> Vec<(&'static str, String)> {
    let binary = INTEGER_OPS.map(|op| (ty, format!("{op} {ty} {a}, {b}")));
    let intrinsics = ["umin", "smax", "uadd.sat", "sadd.sat", "usub.sat", "ssub.sat"]
        .map(|name| format!("{name}({ty} {a}, {ty} {b})"))
        .into_iter()
        .chain(["ctpop", "bitreverse"].map(|name| format!("{name}({ty} {a})")))
        .chain(["ctlz", "cttz", "abs"].map(|name| format!("{name}({ty} {a}, i1 true)")))
        .chain(["fshl", "fshr"].map(|name| format!("{name}({ty} {a}, {ty} {b}, {ty} {b})")));
    binary
        .into_iter()
        .chain(intrinsics.map(|call| (ty, format!("call {ty} @llvm.{call}"))))
        .collect()
}

fn constant_operations() -> Vec<(&'static str, String)> {
    let mut insts = Vec::new();
    let ints = ["0", "1", "7", "-1", "-128", "127"];
    for (a, b) in ints.into_iter().flat_map(|a| ints.map(|b| (a, b))) {
        insts.extend(["i8", "i128"].into_iter().flat_map(|ty| integer_operations(ty, a, b)));
        insts.extend(PREDICATES.map(|predicate| ("i1", format!("icmp {predicate} i8 {a}, {b}"))));
        for op in ["sadd", "usub", "smul", "umul"] {
            let call = format!("call {{ i8, i1 }} @llvm.{op}.with.overflow(i8 {a}, i8 {b})");
            insts.push(("{ i8, i1 }", call));
        }
    }
    for (a, b) in [("undef", "6"), ("6", "undef"), ("undef", "undef"), ("poison", "3")] {
        insts.extend(INTEGER_OPS.map(|op| ("i8", format!("{op} i8 {a}, {b}"))));
    }
    for (a, b) in [("1.5", "0.25"), ("1.0", "3.0"), ("-0.0", "1.0e10"), ("1234567.0", "-0.5")] {
        for ty in ["float", "double"] {
            insts.extend(
                ["fadd", "fmul", "fdiv", "frem"].map(|op| (ty, format!("{op} {ty} {a}, {b}"))),
            );
            insts.extend(["fptosi", "fptoui"].map(|op| ("i8", format!("{op} {ty} {a} to i8"))));
            insts.push(("i1", format!("fcmp ult {ty} {a}, {b}")));
        }
    }
    let others = [
        ("float", "sitofp i32 16777217 to float"),
        ("double", "bitcast i64 1 to double"),
        ("<2 x i8>", "add <2 x i8> <i8 1, i8 2>, <i8 2, i8 1>"),
        ("<2 x i1>", "icmp ult <2 x i8> <i8 1, i8 2>, splat (i8 2)"),
        ("ptr", "getelementptr %pair, ptr @near, i64 1, i32 1"),
        ("ptr", "getelementptr i32, ptr @far, i64 9"),
        ("ptr", "getelementptr i8, ptr getelementptr (i8, ptr @far, i64 4), i64 -4"),
        ("ptr", "getelementptr i16, ptr null, i64 3"),
        ("i64", "ptrtoint ptr @far to i64"),
        ("i32", "ptrtoint ptr inttoptr (i64 5 to ptr) to i32"),
        ("i32", "load i32, ptr @text"),
        ("float", "load float, ptr @text"),
        ("i16", "load i16, ptr getelementptr (i8, ptr @text, i64 3)"),
        ("i32", "load i32, ptr getelementptr (i8, ptr @text, i64 4)"),
        ("i8", "load i8, ptr getelementptr (i8, ptr @table, i64 1)"),
        ("ptr", "load ptr, ptr getelementptr (i8, ptr @table, i64 8)"),
        ("ptr", "load ptr, ptr getelementptr (i8, ptr @table, i64 24)"),
        ("i1", "icmp eq ptr @far, null"),
        ("i1", "icmp ne ptr @far, @near"),
        ("{ i8, i8 }", "insertvalue { i8, i8 } poison, i8 1, 1"),
    ];
    insts.extend(others.map(|(ty, inst)| (ty, inst.to_owned())));
    insts
}

#[test]
fn constants_fold_to_what_opt_prints() {
    let text = module(&constant_operations());
    let folded =
        Opt::find(None).unwrap().prepare(text.as_bytes(), "instsimplify", &[], true).unwrap();
    let mut differences = Vec::new();
    for (f, by_opt) in functions(text).iter().zip(functions(folded)) {
        let ours = fold::constant(f, &f[f.first_inst(f.entry())]);
        let theirs = by_opt[by_opt.terminator(by_opt.entry())].operands[0];
        if ours != Some(theirs) {
            differences.push(format!("{f}gives {theirs:?}, not {ours:?}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
