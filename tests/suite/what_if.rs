//! Runs that are cut short or changed on purpose, and the odd corners of watching passes.

use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, Run};

const PICK: &str = "void use(int);
static int pick(int a, int b, int c) { int r = b; if (c > 3) r = a + 1; return r; }
static int twice(int x) { return 2 * x; }
int outer(int a, int b, int c) { return pick(a, b, c) * twice(c); }
int plain(int a) { return twice(a) + 1; }";
const LOOPS: &str = "void use(int);
static void each(int n) { for (int i = 0; i < n; i++) use(i); }
void caller(int n) { each(n); }
void eight(void) { for (int i = 0; i < 8; i++) use(i); }";
const SELECTORS: &str = "speculate-block,if-to-select";
/// The body of a function whose three blocks become one.
const TRIANGLE: &str = "(i1 %c) {\nentry:\n  br i1 %c, label %a, label %b\na:\n  br label %b\n\
    b:\n  %r = phi i32 [ 1, %a ], [ 2, %entry ]\n  ret i32 %r\n}\n";

fn pipeline(folder: &Folder, args: &[&str]) -> Run {
    folder.cfglens([&["pipeline"], args].concat())
}

fn json(folder: &Folder, args: &[&str]) -> Value {
    let run = pipeline(folder, &[&["--json"], args].concat()).succeeds();
    serde_json::from_str(&run.stdout).unwrap()
}

fn emitted(folder: &Folder, args: &[&str]) -> String {
    pipeline(folder, &[&["--no-steps", "--emit", "-"], args].concat()).succeeds().stdout
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

fn body<'a>(module: &'a str, function: &str) -> &'a str {
    let start = module.split_once(&format!("i32 @{function}(")).unwrap().1;
    start.split_once("{\n").unwrap().1.split("\n}").next().unwrap()
}

#[test]
fn a_rule_that_is_skipped_in_a_callee_shows_in_its_caller() {
    let folder = Folder::new().with("a.c", PICK);
    assert!(body(&emitted(&folder, &["a.c"]), "outer").contains("select"));
    let report = json(&folder, &["a.c", "--skip", SELECTORS]);
    assert!(report["pipeline"].as_str().unwrap().contains("an experiment"));
    let functions = report["functions"].as_array().unwrap();
    let outer = functions.iter().find(|it| it["name"] == "outer").unwrap();
    assert_eq!(outer["after"]["blocks"], 3);
    let runs = outer["simplifycfg"].as_array().unwrap();
    assert_eq!((runs.len(), &runs[7]["stood_in"]), (8, &Value::Bool(true)));
    assert!(runs.iter().all(|run| run["error"].is_null()), "{runs:?}");

    let module = emitted(&folder, &["a.c", "--skip", SELECTORS]);
    let outer = body(&module, "outer");
    assert!(outer.contains("br i1") && !outer.contains("call"), "{outer}");
    assert!(!module.contains("optnone") && !module.contains("cfglens"), "{module}");
}

#[test]
fn skipping_a_rule_that_never_fires_changes_nothing() {
    let folder = Folder::new().with("a.c", PICK);
    let skip = ["a.c", "--skip", "merge-compatible-invokes"];
    let [plain, staged] = [&skip[..1], &skip].map(|args| emitted(&folder, args));
    for function in ["outer", "plain"] {
        assert_eq!(body(&plain, function), body(&staged, function));
    }
    let table = pipeline(&folder, &skip).succeeds().stdout;
    assert!(table.contains("no rule that is held back would have fired"), "{table}");
    let [plain, staged] = [&skip[..1], &skip].map(|args| json(&folder, args));
    let passes = |report| column(report, "pass");
    assert_eq!(passes(&plain["functions"][0]["passes"]), passes(&staged["functions"][0]["passes"]));
    pipeline(&folder, &["a.c", "--only", "speculate"]).fails_with("no rule matches");
}

#[test]
fn inline_assembly_survives_the_stages() {
    let source = "#define HIDE(x) __asm__ volatile(\"\" : \"+r\"(x))
        static int g(int a) { HIDE(a); a *= 3; HIDE(a); return a; }
        int f(int a) { HIDE(a); a = g(a) + g(a + 1); HIDE(a); return a; }";
    let module = emitted(&Folder::new().with("a.c", source), &["a.c", "--skip", SELECTORS]);
    assert_eq!(body(&module, "f").matches(" asm ").count(), 6);
}

#[test]
fn inline_only_runs_the_pipeline_and_inlines_nothing_else() {
    let folder = Folder::new().with("a.c", PICK);
    let module = emitted(&folder, &["a.c", "--inline-only", "pick"]);
    let outer = body(&module, "outer");
    assert!(outer.contains("@twice(") && !outer.contains("@pick(") && outer.contains("select"));
    assert!(body(&module, "plain").contains("@twice("));
}

#[test]
fn a_total_limit_counts_on_from_function_to_function() {
    let module = ["f", "g", "h"].map(|name| format!("define i32 @{name}{TRIANGLE}")).concat();
    let folder = Folder::new().with("a.ll", module);
    let simplify =
        |args: &[&str]| folder.cfglens([&["simplify", "a.ll"], args].concat()).succeeds();
    let total = |steps: usize| simplify(&["--stop-after-total", &steps.to_string()]);
    let [none, one, all] = ["0", "1", "99"].map(|steps| simplify(&["--stop-after", steps]).stdout);
    let each = (1..).find(|&steps| body(&total(steps).stdout, "f") == body(&all, "f")).unwrap();
    let cut = total(each + 1);
    for (function, like) in [("f", &all), ("g", &one), ("h", &none)] {
        assert_eq!(body(&cut.stdout, function), body(like, function));
    }
    assert!(
        cut.stderr.contains(&format!("of {}: ", 3 * each)) && cut.stderr.contains("step 1 of g")
    );
    assert_eq!([total(0).stdout, total(3 * each).stdout], [none, all]);
}

#[test]
fn no_change_is_missed_among_many_idle_runs() {
    let looping = |n| format!("for (int i = 0; i < n; i++) v[i * {n}] += w[{n}] * i;\n");
    let loops: String = (1..=17).map(looping).collect();
    let folder = Folder::new().with("a.c", format!("void f(int *v, int *w, int n) {{\n{loops}}}"));
    let flags = ["-O2", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "a.c"];
    Run::of(Command::new("clang-22").args(flags).current_dir(folder.path(""))).succeeds();
    let flags = ["-O2", "-print-changed=quiet", "-print-loop-func-scope", "-disable-output"];
    let dumps = Run::of(Command::new("opt-22").args(flags).arg(folder.path("a.ll"))).stderr;
    let banners = dumps.lines().filter_map(|line| line.strip_prefix("*** IR Dump After "));
    let on_f = banners.filter(|it| !it.contains("[module]") && !it.contains(" on ("));
    let expected: Vec<_> = on_f.map(|banner| banner.split(' ').next().unwrap()).collect();

    let report = json(&folder, &["a.ll", "--no-steps", "--passes", "default<O2>", "--codegen"]);
    let passes = report["functions"][0]["passes"].as_array().unwrap();
    let in_opt = passes.iter().filter(|it| it["runs_on"] == "function" || it["runs_on"] == "loop");
    let titles: Vec<_> = in_opt.map(|it| it["title"].as_str().unwrap()).collect();
    assert_eq!(titles[..expected.len()], expected);
    assert!(titles.contains(&"Loop Strength Reduction"), "{titles:?}");
}

#[test]
fn odd_names_keep_their_steps_and_the_numbers_of_their_passes() {
    for name in ["\"\\01-[Shape area]\"", "\"(anonymous) f\""] {
        let folder = Folder::new().with("a.ll", format!("define i32 @{name}{TRIANGLE}"));
        let report = json(&folder, &["a.ll", "--until", "simplifycfg:1"]);
        let function = &report["functions"][0];
        assert_eq!(column(&function["passes"], "pass"), ["simplifycfg:1"]);
        assert_eq!(column(&function["simplifycfg"], "agreement"), ["same-ir"]);
    }
}

#[test]
fn unnamed_functions_are_told_apart() {
    let module = format!("define internal i32 @0() {{\n  ret i32 1\n}}\ndefine i32 @1{TRIANGLE}");
    let folder = Folder::new().with("a.ll", module);
    let report =
        json(&folder, &["a.ll", "--passes", "globaldce,function(simplifycfg)", "--codegen"]);
    let [first, second] = [0, 1].map(|at| &report["functions"][at]);
    assert_eq!(column(&report["functions"], "name"), ["0", "1"]);
    assert!(first["deleted"] == true && second["deleted"] == false);
    assert_eq!(column(&second["simplifycfg"], "agreement"), ["same-ir"]);
    assert!(column(&second["passes"], "runs_on").contains(&"machine-function"));
}

#[test]
fn the_only_chosen_function_may_be_deleted() {
    let folder = Folder::new().with("a.c", PICK);
    for more in [&[][..], &["--skip", SELECTORS]] {
        let report = json(&folder, &[&["a.c", "-f", "pick"], more].concat());
        assert_eq!(report["functions"][0]["deleted"], true);
    }
}

#[test]
fn llc_s_errors_and_limits_are_explained() {
    let six = "define i64 @f(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f) {\n  ret i64 %f\n}\n";
    let folder = Folder::new().with("a.ll", six);
    let for_target = |target, more: &[&str]| {
        pipeline(&folder, &[&["a.ll", "--codegen", "--llc-arg", target], more].concat())
    };
    for_target("-mtriple=bpf", &[]).fails_with("stack arguments are not supported");
    let list = for_target("-mtriple=x86_64", &["--list"]).succeeds().stdout;
    assert!(list.contains("branch-folder") && !list.contains("machineinstr-printer"));
    for_target("-mtriple=x86_64", &["--until", "X86 vzeroupper inserter", "--emit", "a.mir"])
        .fails_with("the nearest pass before it where it can: --until ");
}

#[test]
fn the_table_obeys_a_limit_for_bisecting() {
    let folder = Folder::new().with("a.c", PICK);
    let args = ["a.c", "-f", "pick", "--opt-arg", "-opt-bisect-limit=5", "--emit", "out.ll"];
    let after = &json(&folder, &args)["functions"][0]["after"];
    let info = folder.cfglens(["info", "out.ll", "-f", "pick", "--json"]).succeeds().stdout;
    let info: Value = serde_json::from_str(&info).unwrap();
    assert_eq!(info["functions"][0]["instructions"], after["instructions"]);
}

#[test]
fn unrolling_is_followed_through_inlining_and_rotation() {
    let folder = Folder::new().with("a.c", LOOPS);
    let unroll = ["--unroll", "each:2=4", "--unroll", "eight:4=full"];
    let report = json(&folder, &[&["a.c", "--passes", "default<O2>"][..], &unroll].concat());
    assert_eq!([0, 1].map(|at| report["experiments"][at]["factor"].as_u64()), [Some(4), Some(8)]);
}

#[test]
fn a_comma_in_the_temporary_folder_does_not_disturb_rustc() {
    let folder = Folder::new().with("a.rs", "#[unsafe(no_mangle)] pub fn f() {}");
    std::fs::create_dir(folder.path("a,b")).unwrap();
    Run::of(folder.command(["info", "a.rs"]).env("TMPDIR", folder.path("a,b"))).succeeds();
}

#[test]
fn an_irreducible_cycle_has_one_name() {
    let cycle = "define void @f(i1 %c, i1 %d) {\nentry:\n  br i1 %c, label %l, label %r\n\
        l:\n  call void @f(i1 0, i1 0)\n  br label %r\nr:\n  br i1 %d, label %l, label %e\ne:\n  ret void\n}\n";
    let folder = Folder::new().with("a.ll", cycle);
    let [info, explanation, _] =
        ["info", "explain", "draw"].map(|it| folder.cfglens([it, "a.ll"]).succeeds().stdout);
    for text in [info, explanation, folder.read("cfg/f.before.svg")] {
        assert!(text.contains("irreducible cycle"), "{text}");
    }
}

#[test]
fn moving_a_convergent_call_is_flagged() {
    let module = "declare i32 @ballot(i32) convergent speculatable nounwind willreturn memory(none)\n\
        declare void @sync() convergent\n\
        define i32 @f(i1 %c) {\nentry:\n  br i1 %c, label %a, label %b\n\
        a:\n  %p = call i32 @ballot(i32 0)\n  br label %b\n\
        b:\n  %r = phi i32 [ %p, %a ], [ 0, %entry ]\n  ret i32 %r\n}\n\
        define void @g(i1 %c) personality ptr null {\n  br i1 %c, label %a, label %b\n\
        a:\n  invoke void @sync() to label %end unwind label %pad\n\
        b:\n  invoke void @sync() to label %end unwind label %pad\n\
        pad:\n  landingpad ptr catch ptr null\n  ret void\nend:\n  ret void\n}\n";
    let folder = Folder::new().with("a.ll", module);
    for function in ["f", "g"] {
        let args = ["explain", "a.ll", "-f", function, "--options", "hoist-common-insts"];
        assert!(folder.cfglens(args).succeeds().stdout.contains("is `convergent`"), "{function}");
    }
}

#[test]
fn diff_tells_new_names_from_new_code() {
    let module = |x, y, used| {
        format!(
            "define i32 @f(i32 %a) {{\n  %{x} = add i32 %a, 1\n  %{y} = mul i32 %a, 3\n  ret i32 %{used}\n}}\n"
        )
    };
    let folder = (Folder::new().with("a.ll", module("p", "q", "q")))
        .with("b.ll", module("q", "p", "p"))
        .with("c.ll", module("q", "p", "q"));
    let diff = |other| folder.cfglens(["diff", "a.ll", other]).succeeds().stdout;
    assert!(diff("b.ll").contains("f: only the names") && diff("c.ll").contains("f: code changed"));
}
