//! `why`: the fate of each branch, its story, its reason and its remedies.

use serde_json::Value;

use crate::support::{Folder, Run, cfglens, llvm, project, snapshot};

const FATES: &str = "tests/inputs/fates.c";
const TARGET: &str = "--target=x86_64-linux-gnu";

fn branches(run: Run) -> Vec<Value> {
    let mut report: Value = serde_json::from_str(&run.succeeds().stdout).unwrap();
    assert_eq!(report["version"], 1);
    serde_json::from_value(report["branches"].take()).unwrap()
}

fn line_of(code: &str) -> usize {
    let source = std::fs::read_to_string(project(FATES)).unwrap();
    1 + source.lines().position(|line| line.contains(code)).unwrap()
}

fn ask(code: &str, flags: &[&str]) -> Value {
    let place = format!("{FATES}:{}", line_of(code));
    branches(cfglens(["why", &place, "--json", "--", TARGET].iter().chain(flags))).remove(0)
}

#[test]
fn each_branch_has_its_fate_and_each_jump_a_reason() {
    let found = branches(cfglens(["why", FATES, "--json", "--", TARGET]));
    let source = std::fs::read_to_string(project(FATES)).unwrap();
    let marked = source.lines().zip(1..).filter_map(|(line, number)| {
        let (_, mark) = line.split_once(" // ").filter(|it| it.1.ends_with(char::is_numeric))?;
        Some(format!("{number}: {mark}"))
    });
    let told =
        |it: &Value| format!("{}: {} {}", it["line"], it["fate"].as_str().unwrap(), it["jumps"]);
    let mut by_line = found.clone();
    by_line.sort_by_key(|it| it["line"].as_u64());
    assert_eq!(by_line.iter().map(told).collect::<Vec<_>>(), marked.collect::<Vec<_>>());
    assert!(found.iter().all(|it| (it["jumps"] == 0) == (it["reason"] == "")));
    assert_eq!(found[0]["function"], "each", "the loop is the hottest");
}

#[test]
fn the_answers_for_single_lines() {
    let codes = ["if (parts)", "p ? *p", "if (x < 0)", "c ? a : b", "i < n", "b < 9", "a / b"];
    let ask = |code| cfglens(["why", &format!("{FATES}:{}", line_of(code)), "--", TARGET]);
    snapshot("why", "lines", &codes.map(|code| ask(code).succeeds().stdout).join("\n"));
}

#[test]
fn a_flag_that_is_offered_works_when_pasted() {
    let before = ask("if (c)", &[]);
    assert_eq!(before["refused_as"], "unprofitable");
    let flag = before["remedies"][0]["flag"].as_str().unwrap();
    let flags: Vec<_> = flag.split(' ').collect();
    assert_eq!(ask("if (c)", &flags)["fate"], "select", "{flag}");

    let jumps = |flags: &[&str]| {
        let mut clang = llvm("clang");
        let assembly =
            Run::of(clang.args(["-O2", "-S", "-o-", TARGET]).args(flags).arg(project(FATES)));
        let body = assembly.stdout.split("stir:").nth(1).unwrap().split("End function").next();
        body.unwrap().matches("\tj").count()
    };
    assert_eq!((jumps(&[]), jumps(&flags)), (1, 0));
}

#[test]
fn a_remedy_counts_although_the_loop_is_then_vectorised() {
    let branch = &branches(cfglens(["why", "examples/hot-loop.c:21", "--json", "--", TARGET]))[0];
    assert_eq!(branch["remedies"][0]["flag"], "-mllvm -two-entry-phi-node-folding-threshold=8");
    assert_eq!(branch["remedies"][0]["jumps"], 0);
}

#[test]
fn a_rule_that_is_held_back_is_the_reason() {
    let place = format!("{FATES}:{}", line_of("c ? a : b"));
    let skip = "--skip=if-to-select,speculate-block,hoist-common-terminator";
    let run = cfglens(["why", &place, "--json", "--no-remedies", skip, "--", TARGET]);
    assert!(run.stderr.contains("this is an experiment"), "{run:?}");
    let branch = branches(run).remove(0);
    assert_eq!(branch["fate"], "jump");
    assert!(branch["reason"].as_str().unwrap().contains("is held back"), "{branch}");
}

#[test]
fn other_targets_are_read() {
    for target in ["aarch64-linux-gnu", "thumbv7m-none-eabi", "riscv64-linux-gnu", "wasm32"] {
        let flag = format!("--target={target}");
        let found = branches(cfglens(["why", FATES, "-f", "each", "--json", "--", &flag]));
        assert!(found[0]["jumps"].as_u64() >= Some(1), "{target}: {}", found[0]);
    }
    cfglens(["why", FATES, "--", "--target=powerpc64"]).fails_with("cannot tell the jumps");
}

#[test]
fn cpp_and_rust_are_followed() {
    let cpp = "template <class T> T ratio(T a, T b) {\n  if (b) return a / b;\n  return 0;\n}\n\
               int f(int a, int b) { return ratio(a, b); }";
    let rust = "pub fn f(v: &[u32], g: fn(u32)) {\r\n    for &x in v {\r\n        if x > 7 { g(x) }\r\n    }\r\n}";
    let folder = Folder::new().with("a:b.cpp", cpp).with("a.rs", format!("\u{feff}{rust}"));
    let found = branches(folder.cfglens(["why", "a:b.cpp:2:7", "--json"]));
    assert_eq!(found[0]["demangled"], "int ratio<int>(int, int)");
    assert_eq!(found[0]["copies"][0]["call_line"], 5);
    assert_eq!(found[0]["blocking_line"], 2);

    let found = branches(folder.cfglens(["why", "a.rs", "--json"]));
    let reason = |line: u32| {
        let on_line = found.iter().find(|it| it["line"] == line && it["jumps"] != 0);
        on_line.unwrap_or_else(|| panic!("{found:#?}"))["reason"].as_str().unwrap()
    };
    assert!(reason(2).contains("loop's own test"), "{}", reason(2));
    assert!(reason(3).contains("side effects"), "{}", reason(3));
}

#[test]
fn without_debug_info_a_label_takes_the_place_of_the_line() {
    let module = "define linkonce_odr i32 @f(i32 %a, i32 %b) {
        entry: %zero = icmp eq i32 %b, 0
               br i1 %zero, label %done, label %divide
        divide: %q = sdiv i32 %a, %b
               br label %done
        done:  %r = phi i32 [0, %entry], [%q, %divide]
               ret i32 %r
        }
        @keep = global ptr @f";
    let folder = Folder::new().with("a.ll", module);
    let answer = folder.cfglens(["why", "a.ll:%entry"]).succeeds().stdout;
    assert!(answer.contains("a.ll:%entry") && answer.contains("may trap"), "{answer}");
    assert_eq!(branches(folder.cfglens(["why", "a.ll", "--json"]))[0]["block"], "entry");
    folder.cfglens(["why", "a.ll:done"]).fails_with("no block that branches matches `done`");
}

#[test]
fn a_module_may_quote_only_the_file_that_its_checksum_vouches_for() {
    let folder =
        Folder::new().with("a.c", "void g(void);\nvoid f(int c) { if (c) g(); } // <b>first");
    let arguments = ["-O2", "-g", "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm", "a.c"];
    Run::of(llvm("clang").args(arguments).current_dir(folder.path(""))).succeeds();
    folder.cfglens(["why", "a.bc:2", "-o", "a.html"]).succeeds();
    assert!(folder.read("a.html").contains("// &lt;b&gt;first"));
    let folder = folder.with("a.c", "\nprivate words");
    let run = folder.cfglens(["why", "a.bc:2", "-o", "a.html"]).succeeds();
    assert!(!(folder.read("a.html") + &run.stdout).contains("private"), "{run:?}");
    assert!(run.stderr.contains("leaves out the source lines"), "{run:?}");
}

#[test]
fn a_line_of_standard_input_is_asked_about_and_quoted() {
    let c = "void g(void);\nvoid f(int c) { if (c) g(); }";
    let rust = "#[no_mangle]\npub fn f(c: bool, g: fn()) { if c { g() } }";
    for (language, source) in [("c", c), ("rust", rust)] {
        let folder = Folder::new().with("source", source);
        let piped = std::fs::File::open(folder.path("source")).unwrap();
        let run = Run::of(folder.command(["why", "-:2", "-x", language]).stdin(piped)).succeeds();
        let quote = format!("2 | {}", source.lines().nth(1).unwrap());
        assert!(run.stdout.contains("--> <stdin>:2:") && run.stdout.contains(&quote), "{run:?}");
    }
}

#[test]
fn a_line_without_a_branch_points_to_the_nearest() {
    let run = cfglens(["why", &format!("{FATES}:7")]).fails_with("line 7 has no branch");
    assert!(run.stderr.contains("line 5 and line 11"), "{}", run.stderr);
    cfglens(["why", "missing.c:7"]).fails_with("cannot read missing.c");
}
