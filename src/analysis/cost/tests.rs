//! Costs, against what the real `opt` says.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::{CostModel, Costs};
use crate::Module;
use crate::analysis::{Precision, Query};
use crate::ir::Op;
use crate::tools::Opt;

/// Each a triple, a processor and features. The tables were not measured on just these.
const SUBTARGETS: [(&str, &str, &str); 28] = [
    ("", "", ""),
    ("x86_64-pc-linux-gnu", "", ""),
    ("x86_64-pc-linux-gnu", "x86-64-v2", ""),
    ("x86_64-pc-linux-gnu", "haswell", "-bmi,-popcnt"),
    ("x86_64-pc-linux-gnu", "x86-64", "+fma,+lzcnt"),
    ("x86_64-pc-linux-gnu", "x86-64-v4", ""),
    ("x86_64-pc-linux-gnu", "znver4", "-sse4.1"),
    ("x86_64-apple-macosx14.0.0", "penryn", ""),
    ("x86_64-pc-windows-msvc", "znver3", ""),
    ("i686-pc-linux-gnu", "pentium4", ""),
    ("aarch64-unknown-linux-gnu", "", ""),
    ("aarch64-unknown-linux-gnu", "neoverse-v2", "+cssc"),
    ("arm64-apple-macosx14.0.0", "apple-m1", ""),
    ("thumbv6m-unknown-none-eabi", "", ""),
    ("thumbv7m-unknown-none-eabi", "cortex-m3", ""),
    ("thumbv7em-unknown-none-eabi", "cortex-m4", "+soft-float,-fpregs"),
    ("thumbv7em-unknown-none-eabihf", "generic", "+vfp4d16sp"),
    ("thumbv7em-unknown-none-eabihf", "cortex-m7", ""),
    ("thumbv8m.base-unknown-none-eabi", "cortex-m23", ""),
    ("thumbv8m.main-unknown-none-eabihf", "cortex-m33", "-dsp"),
    ("thumbv8.1m.main-unknown-none-eabihf", "cortex-m85", ""),
    ("armv7-unknown-linux-gnueabihf", "cortex-a7", ""),
    ("riscv64-unknown-linux-gnu", "generic-rv64", "+m,+a,+f,+d,+c"),
    ("riscv64-unknown-linux-gnu", "generic-rv64", "+m,+d,+b,+zicond"),
    ("riscv64-unknown-linux-gnu", "sifive-u74", "-f"),
    ("riscv32-unknown-unknown-elf", "", ""),
    ("wasm32-unknown-wasip1", "mvp", ""),
    ("wasm32-unknown-wasip1", "generic", "+simd128"),
];

/// The instructions whose cost `opt` puts otherwise, each with both figures, and how many agree.
/// Rules weigh only what they might speculate, so the cost of other code does not count.
fn compare(module: &[u8]) -> (Vec<String>, usize) {
    let opt = Opt::find(None).unwrap();
    let arguments = ["-passes=print<cost-model>", "-cost-kind=size-latency", "-disable-output"];
    let output = opt.job(module).unwrap().args(arguments).output().unwrap();
    let report = String::from_utf8_lossy(&output.stderr);
    let mut theirs = report.lines().filter_map(|line| line.strip_prefix("Cost Model: "));
    let (mut differences, mut same) = (Vec::new(), 0);
    for f in Module::parse("test", module).unwrap().functions().unwrap() {
        let (costs, query) = (Costs::new(&f, CostModel::Tables), Query::new(&f, Precision::LLVM22));
        for inst in f.blocks().flat_map(|block| f.insts(block)) {
            let (line, ours) = (theirs.next().unwrap(), costs.inst(inst));
            if line.contains(&format!("cost of {ours} for")) {
                same += 1;
            } else if query.is_speculatable(inst) || matches!(f[inst].op, Op::Load(_)) {
                differences.push(format!("{ours}: {line}"));
            }
        }
    }
    (differences, same)
}

/// Each line of `code` for each of the words that `$` stands for.
fn for_each(words: &str, code: &str) -> String {
    words.split(' ').map(|word| code.replace('$', word) + "\n").collect()
}

/// In the code, `T` stands for a type, and `%r` for a fresh name until the next line that sets it.
fn integer_code() -> String {
    let binary = for_each("add and or mul udiv sdiv srem shl ashr", "$ T %a, B");
    let compares = for_each("eq ne slt sle ugt ule", "icmp $ T %a, B");
    let calls = for_each("umin smax uadd.sat ssub.sat", "call T @llvm.$(T %a, T B)")
        + &for_each("%a %b", "call T @llvm.fshl(T %a, T $, T B)");
    for_each("%b 8 7 -4", &(binary + &compares + &calls).replace('B', "$"))
        + &for_each("ctpop bitreverse", "call T @llvm.$(T %a)")
        + &for_each(
            "ctlz cttz abs",
            &for_each("true false", "call T @llvm.B(T %a, i1 $)").replace('B', "$"),
        )
        + &for_each("sadd umul", "call {T, i1} @llvm.$.with.overflow(T %a, T %b)")
        + &for_each("zext sext", "%r = $ i1 %c to T\nfreeze T %r")
        + &for_each("sitofp uitofp", "$ T %a to double\n%r = load T, ptr %p\n$ T %r to float")
        + &for_each("add mul", "%r = lshr T %a, 2\n$ T %b, %r")
        + "ptrtoint ptr %p to T\ninttoptr T %a to ptr\ntrunc T %a to i1\n"
}

fn extensions() -> String {
    let users = "freeze i64 %r|shl i64 %r, 2|getelementptr i32,ptr %p,i64 %r|getelementptr i8,ptr %p,i64 %r";
    let each = |user| {
        format!("%r = $ T %a to i64\n{user}\n%r = load T, ptr %p\n%r = $ T %r to i64\n{user}\n")
    };
    for_each("zext sext", &users.split('|').map(each).collect::<String>())
}

fn float_code() -> String {
    for_each("fadd fmul fdiv frem", "$ T %a, %b")
        + &for_each("oeq olt one uge", "fcmp $ T %a, %b")
        + &for_each("fabs sqrt floor round sin", "call T @llvm.$(T %a)")
        + &for_each("minnum copysign", "call T @llvm.$(T %a, T %b)")
        + &for_each("i8 i32 i64", "fptosi T %a to $\nfptoui T %a to $")
        + "call T @llvm.fmuladd(T %a, T %b, T %a)\nfneg T %a\nfpext T %a to fp128\n"
}

fn addresses() -> String {
    let offsets = for_each("0 3 -8 28 124 130 -300 1020 2048 4092 8192 40000", "i8, ptr B, i32 $");
    let indexed = for_each("i8 i16 i32 i64 {i64,i64} {i8,i8,i8}", "$, ptr B, i32 %i");
    let all = offsets + &indexed + "{T, T}, ptr B, i32 %i, i32 1\n[4 x T], ptr B, i32 %i, i32 %i";
    let each = |gep| format!("getelementptr {gep}\n%r = getelementptr {gep}\nload T, ptr %r\n");
    let code: String = all.lines().map(each).collect();
    for_each("%p @near @far", &code.replace('B', "$"))
}

fn function(ty: &str, code: &str) -> String {
    let mut text = format!("define void @\"{ty}\"(T %a, T %b, i1 %c, ptr %p, i32 %i) #0 {{\n");
    let mut names = 0;
    for line in code.lines().chain(["select i1 %c, T %a, T %b", "ret void"]) {
        let (is_named, rest) =
            line.strip_prefix("%r = ").map_or((false, line), |rest| (true, rest));
        let rest = rest.replace("%r", &format!("%r{names}"));
        names += usize::from(is_named);
        let name = if is_named { format!("%r{names} = ") } else { String::new() };
        writeln!(text, "{name}{rest}").unwrap();
    }
    text.replace('T', ty) + "}\n"
}

fn scalar_functions() -> String {
    let narrow = ["i8", "i16", "i32"].map(|ty| (ty, integer_code() + &extensions() + &addresses()));
    let others = [
        ("i40", integer_code()),
        ("i64", integer_code() + &addresses()),
        ("i128", integer_code()),
        ("float", float_code() + &addresses()),
        ("double", float_code() + &addresses()),
        ("ptr", addresses() + "icmp ult ptr %a, %b"),
        ("i1", "select i1 %c, i1 %a, i1 false".into()),
        ("{i64, i64}", "insertvalue T %a, i64 1, 0\nextractvalue T %a, 1".into()),
    ];
    narrow.iter().chain(&others).map(|(ty, code)| function(ty, code)).collect()
}

#[track_caller]
fn check((triple, cpu, features): (&str, &str, &str), functions: &str) {
    let cpu = if cpu.is_empty() { String::new() } else { format!(r#""target-cpu"="{cpu}""#) };
    let module = format!(
        r#"target triple = "{triple}"
        @near = internal global i8 0
        @far = external global i8
        {functions}
        attributes #0 = {{ {cpu} "target-features"="{features}" }}"#
    );
    let (differences, _) = compare(module.as_bytes());
    assert!(differences.is_empty(), "for {triple} {cpu} {features}:\n{}", differences.join("\n"));
}

#[test]
fn scalars_cost_what_opt_says() {
    let functions = scalar_functions();
    SUBTARGETS.into_iter().for_each(|subtarget| check(subtarget, &functions));
}

#[test]
fn common_vectors_cost_what_opt_says() {
    let code = for_each("add mul shl", "$ T %a, %b")
        + &for_each("eq ult", "icmp $ T %a, %b")
        + &for_each("0 1 %i", "extractelement T %a, i32 $")
        + "lshr T %a, splat (E 2)\ncall T @llvm.smax(T %a, T %b)\nload T, ptr %p\n";
    let function = |(len, lane)| function(&format!("<{len} x {lane}>"), &code.replace('E', lane));
    let functions = [(16, "i8"), (4, "i16"), (4, "i32"), (8, "i64")].map(function).concat();
    for subtarget in [
        ("x86_64-pc-linux-gnu", "x86-64", ""),
        ("x86_64-pc-linux-gnu", "skylake", ""),
        ("x86_64-pc-linux-gnu", "x86-64-v4", ""),
        ("arm64-apple-macosx14.0.0", "apple-m1", ""),
        ("thumbv8.1m.main-unknown-none-eabihf", "cortex-m85", ""),
        ("riscv64-unknown-linux-gnu", "generic-rv64", "+m,+v"),
        ("wasm32-unknown-wasip1", "bleeding-edge", ""),
    ] {
        check(subtarget, &functions);
    }
}

/// Shows which circumstances the tables still lack.
#[test]
#[ignore = "needs a corpus: CORPUS=DIR cargo test --lib costs_in_real_code -- --ignored --nocapture"]
fn costs_in_real_code() {
    let folder = std::env::var_os("CORPUS").expect("CORPUS names a folder of bitcode");
    let (mut kinds, mut same) = (BTreeMap::<String, (usize, String)>::new(), 0);
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "bc") {
            let (differences, agreeing) = compare(&std::fs::read(path).unwrap());
            same += agreeing;
            for line in differences {
                let kind =
                    line.split(' ').filter(|word| !word.contains(['%', '!'])).take(14).collect();
                kinds.entry(kind).or_insert((0, line)).0 += 1;
            }
        }
    }
    kinds.values().for_each(|(count, example)| println!("{count} like {example}"));
    let differing: usize = kinds.values().map(|kind| kind.0).sum();
    println!("{same} instructions cost the same, and {differing} do not");
    assert!(differing * 1000 <= same);
}
