//! `cfglens pipeline` beside the real `opt` and `llc`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, Run, cfglens, project, snapshot};

const SOURCE: &str = "examples/passes.c";

/// Two loops with constant trip counts, one with a pragma of its own, and calls of every kind.
const EXPERIMENTS: &str = "void sink(int); void other(int);
static int twice(int x) { return 2 * x; }
static inline __attribute__((always_inline)) int forced(int x) { return x + 1; }
int fact(int n) { return n ? n * fact(n - 1) : 1; }
int first(int x) { return twice(x) + forced(x) + fact(x); }
int second(int x) { return twice(x); }
void loops(int n) {
  for (int i = 0; i < 4; i++) sink(i);
#pragma unroll 2
  for (int j = 0; j < 4; j++) other(j);
  for (int k = 0; k < n; k++) twice(k);
}";

/// The commands here run in the project's root, so they name other files by their whole paths.
impl Folder {
    fn arg(&self, name: &str) -> String {
        self.path(name).to_str().unwrap().to_owned()
    }

    fn write(&self, name: &str, text: &str) -> String {
        fs::write(self.path(name), text).unwrap();
        self.arg(name)
    }

    /// What clang hands to its optimiser, with unnamed blocks.
    fn compile(&self, source: &str, flags: &[&str]) -> String {
        let ir = self.arg("input.ll");
        let common = ["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", source, "-o", &ir];
        tool("clang-22", &[&common, flags].concat());
        ir
    }
}

fn tool(name: &str, args: &[&str]) -> String {
    Run::of(Command::new(name).args(args).current_dir(project(""))).succeeds().stdout
}

fn pipeline(args: &[&str]) -> Run {
    cfglens([&["pipeline"], args].concat())
}

fn json(args: &[&str]) -> Value {
    serde_json::from_str(&pipeline(&[&["--json"], args].concat()).succeeds().stdout).unwrap()
}

fn emitted(args: &[&str]) -> String {
    pipeline(&[&["--no-steps", "--emit", "-"], args].concat()).succeeds().stdout
}

/// The values under `key` in a list of objects.
fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

fn calls(module: &str, function: &str, callee: &str) -> usize {
    let mut functions = module.split("\ndefine ").skip(1);
    let body = functions.find(|it| it.lines().next().unwrap().contains(&format!("@{function}(")));
    body.unwrap().split("\n}").next().unwrap().matches(&format!("@{callee}(")).count()
}

#[test]
fn the_table_has_passes_remarks_and_our_steps() {
    snapshot("pipeline", "table", &pipeline(&[SOURCE]).succeeds().stdout);
}

#[test]
fn the_passes_are_those_that_opt_reports_as_changing() {
    let folder = Folder::new();
    let input = folder.compile(SOURCE, &["-O2"]);
    let flags = ["-O2", "-print-changed=quiet", "-filter-print-funcs=sum", "-disable-output"];
    let dumps = Run::of(Command::new("opt-22").args(flags).arg(&input)).succeeds().stderr;
    let banners = dumps.lines().filter_map(|line| line.strip_prefix("*** IR Dump After "));
    let expected: Vec<_> = banners.map(|banner| banner.split(' ').next().unwrap()).collect();
    assert_eq!(column(&json(&[&input, "-f", "sum"])["functions"][0]["passes"], "title"), expected);
}

#[test]
fn the_list_numbers_the_eight_runs_of_simplifycfg() {
    let tree = pipeline(&[SOURCE, "--list"]).succeeds().stdout;
    assert!(
        tree.contains("\n      simplifycfg:3  <") && tree.contains("\n  simplifycfg:8  <"),
        "{tree}"
    );
    pipeline(&[SOURCE, "--until", "simplifycfg:9"]).fails_with("the last is `simplifycfg:8`");
    pipeline(&[SOURCE, "--until", "simplifycf"]).fails_with("`simplifycfg`");
}

#[test]
fn the_emitted_module_is_opts_own() {
    let folder = Folder::new();
    let input = folder.compile("examples/destructor.cpp", &["-O2", "-g"]);
    assert_eq!(emitted(&[&input]), tool("opt-22", &["-O2", "-S", &input]));
    let input = folder.compile(SOURCE, &["-O2"]);
    let cut = emitted(&[&input, "--passes", "sroa,simplifycfg,gvn", "--until", "simplifycfg"]);
    assert_eq!(cut, tool("opt-22", &["-passes=sroa,simplifycfg", "-S", &input]));
}

#[test]
fn until_ends_the_history_and_the_module_at_the_same_run() {
    let folder = Folder::new();
    let (input, output) = (folder.compile(SOURCE, &["-O2"]), folder.arg("out.bc"));
    let whole = json(&[&input, "-f", "sum", "--no-steps"]);
    let whole = column(&whole["functions"][0]["passes"], "pass");
    for last in ["inline", "loop-rotate:1", "simplifycfg:5"] {
        let report = json(&[&input, "-f", "sum", "--no-steps", "--until", last, "--emit", &output]);
        let passes = column(&report["functions"][0]["passes"], "pass");
        assert!(whole.starts_with(&passes) && passes.last() == Some(&last), "{last}: {passes:?}");
        let info = cfglens(["info", &output, "-f", "sum", "--json"]).succeeds().stdout;
        let info: Value = serde_json::from_str(&info).unwrap();
        let after = &report["functions"][0]["after"];
        assert_eq!(info["functions"][0]["instructions"], after["instructions"], "{last}");
    }
}

#[test]
fn a_pass_that_deletes_its_loop_gets_the_credit() {
    let folder = Folder::new();
    let source = folder.write("a.c", "void f(void) { for (int i = 0; i < 9; i++); }");
    let report = json(&[&source, "--passes", "sroa,loop(loop-deletion),no-op-function"]);
    assert_eq!(column(&report["functions"][0]["passes"], "pass").last(), Some(&"loop-deletion"));
}

#[test]
fn each_run_of_simplifycfg_is_redone_with_its_options_in_every_language() {
    for (source, name) in [
        ("examples/switch.c", "*"),
        ("examples/destructor.cpp", "run"),
        ("examples/rust/collatz.rs", "*steps"),
    ] {
        let report = json(&[source, "-f", name]);
        let runs = &report["functions"][0]["simplifycfg"];
        let labels: Vec<_> = (1..=8).map(|number| format!("simplifycfg:{number}")).collect();
        assert_eq!(column(runs, "pass"), labels, "{source}");
        let agree = |it: &&str| ["same-ir", "unchanged"].contains(it);
        assert!(column(runs, "agreement").iter().all(agree), "{source}: {runs}");
    }
}

#[test]
fn a_result_that_differs_from_opts_is_flagged() {
    // Our rules are not told of what `--opt-arg` changes.
    let args = ["examples/all-four.ll", "--passes", "simplifycfg"];
    assert!(!pipeline(&args).succeeds().stdout.contains("differs"));
    let folder = Folder::new();
    let source = folder.write("a.c", "int f(int x) { int y = x; if (x > 9) y = x * 3; return y; }");
    let args = [
        &source,
        "--passes",
        "sroa,simplifycfg",
        "--opt-arg=-phi-node-folding-threshold=0",
        "--opt-arg=-two-entry-phi-node-folding-threshold=0",
        "--opt-arg=-speculate-one-expensive-inst=false",
    ];
    assert!(pipeline(&args).succeeds().stdout.contains("our graph differs from opt's"));
}

#[test]
fn new_branch_weights_are_no_difference() {
    let folder = Folder::new();
    let code = "void g(void);
        void f(int a, int b) { if (__builtin_expect(a, 1)) if (__builtin_expect(b, 1)) g(); }";
    let passes = "lower-expect,sroa,instcombine<no-verify-fixpoint>,simplifycfg";
    let report = json(&[&folder.write("a.c", code), "--passes", passes]);
    assert_eq!(column(&report["functions"][0]["simplifycfg"], "agreement"), ["same-ir"]);
}

#[test]
fn remarks_of_clang_join_their_pass_and_block() {
    let folder = Folder::new();
    let object = folder.arg("a.o");
    tool("clang-22", &["-O2", "-c", "-fsave-optimization-record", SOURCE, "-o", &object]);
    let yaml = folder.arg("a.opt.yaml");
    let report = json(&[SOURCE, "-f", "sum", "--passes", "sroa", "--remarks", &yaml]);
    let remarks = report["functions"][0]["remarks"].as_array().unwrap();
    let inlined = remarks.iter().find(|remark| remark["name"] == "Inlined").unwrap();
    assert_eq!((&inlined["pass"], &inlined["block"]), (&"inline".into(), &"if.then".into()));
    pipeline(&[SOURCE, "--remarks", "Cargo.toml"]).fails_with("Cargo.toml: ");
}

#[test]
fn machine_passes_follow_and_end_in_llcs_own_output() {
    let folder = Folder::new();
    let input = folder.arg("optimised.ll");
    tool(
        "clang-22",
        &["--target=x86_64-linux-gnu", "-O2", "-S", "-emit-llvm", SOURCE, "-o", &input],
    );
    let report = json(&[&input, "--codegen"]);
    let passes = column(&report["functions"][0]["passes"], "pass");
    for pass in ["loop-reduce", "x86-isel", "branch-folder", "block-placement"] {
        assert!(passes.contains(&pass), "no {pass} in {passes:?}");
    }
    assert_eq!(emitted(&[&input, "--codegen"]), tool("llc-22", &[&input, "-o", "-"]));
    let mir = tool("llc-22", &[&input, "-stop-after=machine-cp,1", "-o", "-"]);
    assert_eq!(emitted(&[&input, "--codegen", "--until", "machine-cp:2"]), mir);
    assert!(
        pipeline(&[&input, "--codegen", "--list"]).stdout.contains("branch-folder  Control Flow")
    );
}

#[test]
fn a_rejected_pipeline_is_an_error_and_a_failing_one_keeps_its_passes() {
    pipeline(&[SOURCE, "--passes", "sroa,bogus"]).fails_with("unknown function pass 'bogus'");
    let run = pipeline(&[SOURCE, "--passes", "sroa,loop(licm)"]).fails_with("in the pass `licm`");
    assert!(
        run.stdout.contains("\n  sroa ") && run.stderr.contains("requires MemorySSA"),
        "{run:?}"
    );
}

#[test]
fn the_example_plugin_is_on_the_timeline_and_a_crash_keeps_the_page() {
    let folder = Folder::new();
    let (library, page) = (folder.arg("plugin.so"), folder.arg("page.html"));
    // One build serves for both: this copy crashes on a function of a certain name.
    let example = fs::read_to_string(project("examples/plugin/SplitReturns.cpp")).unwrap();
    let start = "SmallVector<Instruction *> Returns;";
    let crash = format!("if (F.getName() == \"fatal\") __builtin_trap(); {start}");
    let source = folder.write("plugin.cpp", &example.replace(start, &crash));
    let flags = tool("llvm-config-22", &["--cxxflags"]);
    let build =
        ["-shared", "-fPIC", &source, "-o", &library].into_iter().chain(flags.split_whitespace());
    tool("clang++-22", &build.collect::<Vec<_>>());

    let args = ["--load-pass-plugin", &library, "--passes", "sroa,split-returns,simplifycfg"];
    let report = json(&[&[SOURCE, "-f", "sum"], &args[..]].concat());
    let passes = &report["functions"][0]["passes"];
    assert_eq!(column(passes, "pass"), ["sroa", "split-returns", "simplifycfg"]);
    assert_eq!(passes[1]["graph_changed"], true);

    let fatal = folder.write("fatal.c", "int fatal(int x) { return x; }");
    let run = pipeline(&[&[&*fatal], &args[..]].concat()).fails_with("in the pass `split-returns`");
    assert!(run.stdout.contains("\n  sroa "), "{run:?}");
    pipeline(&[&[&*fatal, "-o", &page], &args[..]].concat()).fails_with("signal");
    assert!(Path::new(&page).exists());
}

#[test]
fn only_the_chosen_calls_are_inlined_even_at_o0() {
    let folder = Folder::new();
    let input = folder.compile(&folder.write("a.c", EXPERIMENTS), &["-O0"]);
    let module = emitted(&[&input, "--inline", "fir*:tw*"]);
    let counts = [("first", "twice"), ("first", "forced"), ("second", "twice")];
    assert_eq!(counts.map(|(caller, callee)| calls(&module, caller, callee)), [0, 1, 1]);

    let report =
        pipeline(&[&input, "--inline", "first:fact", "--inline", "sink"]).succeeds().stdout;
    assert!(
        report.contains("recursive call") && report.contains("definition is unavailable"),
        "{report}"
    );
    pipeline(&[&input, "--inline", "twise"]).fails_with("the nearest: `twice`");
    pipeline(&[&input, "--inline", "second:fact"]).fails_with("no function that `second` calls");
}

#[test]
fn no_inline_holds_against_the_pipeline_and_the_callee() {
    let folder = Folder::new();
    let source = folder.write("a.c", EXPERIMENTS);
    let module = emitted(&[&source, "--no-inline", "forced", "--no-inline", "second:twice"]);
    let counts = [("first", "twice"), ("first", "forced"), ("second", "twice")];
    assert_eq!(counts.map(|(caller, callee)| calls(&module, caller, callee)), [0, 1, 1]);
}

#[test]
fn one_loop_gets_exactly_its_copies() {
    let folder = Folder::new();
    let source = folder.write("a.c", EXPERIMENTS);
    let copies = |request| {
        let module = emitted(&[&source, "--unroll", request]);
        ["sink", "other", "twice"].map(|callee| calls(&module, "loops", callee))
    };
    assert_eq!(copies("loops:8=full"), [4, 1, 1]);
    assert_eq!(copies("loops:10=3"), [1, 3, 1]);
    assert_eq!(copies("loops:11=50"), [1, 1, 50]);
    assert_eq!(copies("loops:%for.cond=2"), [2, 1, 1]);

    let report = json(&[&source, "--unroll", "loops:8=full", "--unroll", "loops:11=full"]);
    let [granted, refused] = [0, 1].map(|at| &report["experiments"][at]);
    assert_eq!((&granted["factor"], &refused["granted"]), (&4.into(), &false.into()));
    assert!(refused["report"][0].as_str().unwrap().contains("runtime trip count"), "{refused}");
    pipeline(&[&source, "--unroll", "loops:9=2"]).fails_with("its loops: %for.cond (line 8)");
}

#[test]
fn an_experiment_shows_the_graph_before_and_after() {
    let run = pipeline(&[SOURCE, "--inline", "square", "--unroll", "sum:9=2"]).succeeds();
    snapshot("pipeline", "experiment", &run.stdout);
}

/// The pass of this name in the only function of a report.
fn pass<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut passes = report["functions"][0]["passes"].as_array().unwrap().iter();
    passes.find(|it| it["pass"] == name).unwrap_or_else(|| panic!("no {name}"))
}

fn renamings(pass: &Value) -> Vec<[String; 2]> {
    serde_json::from_value(pass["renamed"].clone()).unwrap()
}

#[test]
fn every_block_is_followed_into_machine_code() {
    let folder = Folder::new();
    let input = folder.arg("optimised.ll");
    let selectors = [
        ("x86_64", "-O2", "x86-isel"),
        ("aarch64", "-O2", "aarch64-isel"),
        ("aarch64", "-global-isel", "irtranslator"),
    ];
    for (target, flag, selector) in selectors {
        let [named, unnamed] = ["-fno-discard-value-names", "-fdiscard-value-names"].map(|names| {
            let target = format!("--target={target}-linux-gnu");
            tool("clang-22", &[&target, names, "-O2", "-S", "-emit-llvm", SOURCE, "-o", &input]);
            let report = json(&[&input, "--codegen", &format!("--llc-arg={flag}")]);
            assert_eq!(pass(&report, selector)["removed"], serde_json::json!([]));
            renamings(pass(&report, selector))
        });
        assert!(named.len() >= 7 && named.len() == unnamed.len());
        for ([name, machine], [_, without_name]) in named.iter().zip(&unnamed) {
            assert_eq!(*machine, format!("{without_name}.{name}"));
        }
    }
}

#[test]
fn renumbered_machine_blocks_keep_their_ir_blocks() {
    let folder = Folder::new();
    let source = "struct In { unsigned char *at, *end; int is_open; }; void refill(struct In *);
static inline int next(struct In *in) {
  if (in->at < in->end) return *in->at++;
  if (!in->is_open) return 0;
  refill(in);
  return *in->at++;
}
int magic(struct In *in) {
  if (next(in) != 'G' || next(in) != 'I' || next(in) != 'F') return -1;
  return next(in) == '8' ? next(in) + next(in) : next(in);
}
int field(struct In *in, int *out) {
  switch (next(in)) {
  case 1: out[0] = next(in); refill(in); return 0;
  case 2: out[1] = next(in); refill(in); return 0;
  case 5: while (next(in)) out[2]++; refill(in); return 0;
  }
  return magic(in);
}";
    let target = "--llc-arg=-mtriple=x86_64-linux-gnu";
    let report =
        json(&[&folder.write("magic.c", source), "--codegen", "--no-steps", "-f", "field", target]);
    let ir_block = |label: &String| label.splitn(3, '.').nth(2).map(str::to_owned);
    for name in ["branch-folder", "block-placement"] {
        let pairs = renamings(pass(&report, name));
        assert!(pairs.len() > 10, "{name}: {pairs:?}");
        pairs.iter().for_each(|[old, new]| assert_eq!(ir_block(old), ir_block(new)));
    }
}

#[test]
fn a_removed_block_names_its_heir_with_our_steps_and_without() {
    for steps in ["--steps", "--no-steps"] {
        let report = json(&[SOURCE, "-f", "sum", "--passes", "simplifycfg", steps]);
        let expected = serde_json::json!([
            { "block": "if.end", "way": "bypassed", "heir": "for.inc" },
            { "block": "for.end", "way": "merged", "heir": "for.cond.cleanup" },
        ]);
        assert_eq!(pass(&report, "simplifycfg")["removed"], expected);
    }
}

/// Two copies of a loop, two of which only one can be vectorised, and two copies of a load.
const COPIES: &str = "void report(int);
static void each(int n) { for (int i = 0; i < n; i++) report(i); }
void twice(int a, int b) { each(a); each(b); }
static void fill(int *p, int n, int loud) { for (int i = 0; i < n; i++) { p[i] = i; if (loud) report(i); } }
void mixed(int *p, int n, int m) { fill(p, n, 1); fill(p, m, 0); }
static int get(int *p) { report(0); return *p; }
int loads(int *p, int c) { *p = 1; int x = get(p); if (c) x += get(p); return x; }";

#[test]
fn remarks_go_to_their_own_copy_or_to_no_block() {
    let folder = Folder::new();
    let report = json(&[&folder.write("copies.c", COPIES), "--no-steps", "--codegen"]);
    let blocks = |function: &str, name: &str| -> Vec<Option<&str>> {
        let mut functions = report["functions"].as_array().unwrap().iter();
        let remarks = &functions.find(|it| it["name"] == function).unwrap()["remarks"];
        let named = remarks.as_array().unwrap().iter().filter(|it| it["name"] == name);
        named.map(|it| it["block"].as_str()).collect()
    };
    for name in ["CantVectorizeLibcall", "CantVectorizeInstruction", "MissedDetails"] {
        assert_eq!(blocks("twice", name), [Some("for.body.i"), Some("for.body.i2")], "{name}");
    }
    // The full unroller has spoken of each loop before.
    assert_eq!(blocks("twice", "DontUnroll")[2..], [Some("for.body.i"), Some("for.body.i2")]);
    assert_eq!(blocks("mixed", "MissedDetails"), [Some("for.body.i")]);
    let [Some(other)] = blocks("mixed", "Vectorized")[..] else { panic!("one, with a block") };
    assert!(other.starts_with("for.body.i") && other != "for.body.i", "{other}");
    assert_eq!(blocks("loads", "Inlined"), [Some("entry"), Some("if.then")]);
    let mixes = blocks("twice", "InstructionMix");
    let bodies = mixes.iter().map(|label| label.unwrap().splitn(3, '.').last().unwrap());
    let bodies: Vec<_> =
        bodies.filter(|it| it.starts_with("for.") && !it.ends_with("preheader")).collect();
    assert_eq!(bodies, ["for.body.i", "for.body.i2"]);
    let clobbered = blocks("loads", "LoadClobbered");
    assert!(!clobbered.is_empty() && clobbered.iter().all(Option::is_none), "{clobbered:?}");
}
