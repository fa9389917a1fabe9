//! Folded constants and costs, against what the real `opt` says.

use std::fmt::Write;

use super::{INTEGER_OPS, PREDICATES, X86};
use crate::Module;
use crate::analysis::cost::{CostModel, Costs};
use crate::analysis::fold;
use crate::ir::Function;
use crate::tools::Opt;

const AARCH64: &str = "target triple = \"aarch64-linux-gnu\"\n";

const GLOBALS: &str = "%pair = type { i8, i64 }
@far = external global [4 x i32]
@near = internal global [4 x %pair] zeroinitializer
@text = private constant <{ [4 x i8], [4 x i8] }> <{ [4 x i8] c\"a\\5C\\01b\", [4 x i8] undef }>
@table = constant [2 x { i16, ptr }] [{ i16, ptr } { i16 258, ptr @far }, { i16, ptr } zeroinitializer]
";

/// One function for each instruction, given with the type of its result.
fn module(heading: &str, params: &str, attrs: &str, insts: &[(&str, String)]) -> String {
    let mut text = format!("{heading}{GLOBALS}");
    for (index, (ty, inst)) in insts.iter().enumerate() {
        let params = params.replace('T', ty);
        writeln!(text, "define {ty} @f{index}({params}) {attrs} {{").unwrap();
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
    let text = module(X86, "", "", &constant_operations());
    let folded = Opt::find(None).unwrap().prepare(text.as_bytes(), "instsimplify", true).unwrap();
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

/// The instructions whose cost `opt` puts otherwise, each with both figures.
fn cost_differences(module: &[u8]) -> Vec<String> {
    let opt = Opt::find(None).unwrap();
    let arguments = ["-passes=print<cost-model>", "-cost-kind=size-latency", "-disable-output"];
    let output = opt.job(module).unwrap().args(arguments).output().unwrap();
    let report = String::from_utf8_lossy(&output.stderr);
    let mut theirs = report.lines().filter_map(|line| line.strip_prefix("Cost Model: "));
    let mut differences = Vec::new();
    for f in functions(module) {
        for inst in f.blocks().flat_map(|block| f.insts(block)) {
            let (line, ours) =
                (theirs.next().unwrap(), Costs::new(&f, CostModel::Tables).inst(inst));
            if !f[inst].op.is_terminator() && !line.contains(&format!("cost of {ours} for")) {
                differences.push(format!("{ours}: {line}"));
            }
        }
    }
    differences
}

fn priced_operations() -> Vec<(&'static str, String)> {
    let mut insts = Vec::new();
    for ty in ["i8", "i16", "i32", "i64", "i128"] {
        insts.extend(["%b", "8", "7"].into_iter().flat_map(|b| integer_operations(ty, "%a", b)));
        insts.extend(["zext", "sext"].map(|op| (ty, format!("{op} i1 %c to {ty}"))));
        insts.push((ty, format!("ptrtoint ptr %p to {ty}")));
    }
    for ty in ["float", "double"] {
        insts.extend(["fadd", "fdiv", "frem"].map(|op| (ty, format!("{op} {ty} %a, %b"))));
        let unary = ["fabs", "sqrt", "floor", "sin"];
        insts.extend(unary.map(|name| (ty, format!("call {ty} @llvm.{name}({ty} %a)"))));
    }
    for ty in ["i1", "i128", "double", "ptr", "<4 x i32>", "{ i64, i64 }"] {
        insts.push((ty, format!("select i1 %c, {ty} %a, {ty} %b")));
    }
    for base in ["%p", "@far", "@near"] {
        for indices in ["i64 1", "i64 %i", "i64 0, i64 %i", "i64 %i, i64 %i"] {
            let gep = |source| ("ptr", format!("getelementptr {source}, ptr {base}, {indices}"));
            insts.extend(["[3 x i8]", "[2 x i32]", "[2 x %pair]"].map(gep));
        }
    }
    insts
}

#[test]
fn common_costs_are_those_of_opt_for_aarch64() {
    let mut insts = priced_operations();
    let is_common = |inst: &str| !["call", "ext ", "ptrtoint"].iter().any(|op| inst.contains(op));
    insts.retain(|(_, inst)| is_common(inst) && !inst.contains("[3 x") && !inst.contains('{'));
    let params = "T %a, T %b, i1 %c, ptr %p, i64 %i";
    let text = module(AARCH64, params, "", &insts);
    assert_eq!(cost_differences(text.as_bytes()), [""; 0]);
}

#[test]
fn extending_a_load_is_free_where_opt_says_so() {
    let mut body = String::new();
    for (from, to) in [(1, 32), (8, 16), (8, 32), (8, 64), (16, 32), (16, 64), (32, 64)] {
        for op in ["zext", "sext"] {
            writeln!(body, "%{op}.{from}.{to} = load i{from}, ptr %p").unwrap();
            writeln!(body, "{op} i{from} %{op}.{from}.{to} to i{to}").unwrap();
        }
    }
    for heading in [X86, AARCH64] {
        let text = format!("{heading}define void @f(ptr %p) {{\n{body}ret void\n}}");
        assert_eq!(cost_differences(text.as_bytes()), [""; 0], "{heading}");
    }
}

#[test]
fn costs_are_those_of_opt() {
    let params = "T %a, T %b, i1 %c, ptr %p, i64 %i";
    for (heading, cpu) in [("", ""), (X86, "x86-64"), (X86, "x86-64-v2"), (X86, "x86-64-v3")] {
        let text =
            module(heading, params, &format!(r#""target-cpu"="{cpu}""#), &priced_operations());
        let differences = cost_differences(text.as_bytes());
        assert!(differences.is_empty(), "for {cpu:?}:\n{}", differences.join("\n"));
    }
}
