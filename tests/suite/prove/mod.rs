//! `cfglens prove`, and `--prove` on `explain` and `view`.

use serde_json::Value;

use crate::support::{Folder, LATE_OPTIONS, Run, cfglens, command, page_data, project};

fn functions(run: &Run) -> Vec<Value> {
    let json: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    assert_eq!(json["version"], 1);
    json["functions"].as_array().unwrap().clone()
}

fn steps(run: &Run) -> Vec<Value> {
    functions(run).iter().flat_map(|it| it["steps"].as_array().unwrap().clone()).collect()
}

#[test]
fn right_pairs_are_proved_and_wrong_ones_refuted() {
    let run = cfglens(["prove", "tests/suite/prove/pairs.ll", "--pair", "--json"]);
    assert_eq!(run.status, Some(3));
    let functions = functions(&run);
    assert!(functions.len() > 25);
    for function in functions {
        let allowed = match function["name"].as_str().unwrap().split('_').nth(1).unwrap() {
            "right" => ["proved"; 2],
            "wrong" => ["refuted"; 2],
            _ => ["refuted", "unknown"],
        };
        assert!(allowed.iter().any(|it| function["verdict"] == *it), "{function:#}");
    }
}

#[test]
fn two_modules_are_paired_by_name_and_their_globals_must_agree() {
    let module = |entry, more| {
        format!(
            "@table = constant [2 x i8] [i8 1, i8 {entry}]
             define i8 @look(i1 noundef %c) {{
               %row = zext i1 %c to i64  %at = getelementptr i8, ptr @table, i64 %row
               %r = load i8, ptr %at  ret i8 %r }}
             define void @{more}() {{ ret void }}"
        )
    };
    let folder = Folder::new().with("a.ll", module(2, "f")).with("b.ll", module(3, "f"));
    let folder = folder.with("c.ll", module(2, "g")).with("d.ll", "define void @h() { ret void }");
    let verdicts = |new, status| {
        let run = folder.cfglens(["prove", "a.ll", new, "--json"]);
        assert_eq!(run.status, Some(status), "{run:?}");
        functions(&run).iter().map(|it| it["verdict"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(verdicts("a.ll", 0), ["proved", "proved"]);
    assert_eq!(verdicts("b.ll", 3), ["refuted", "proved"]);
    assert_eq!(verdicts("c.ll", 4), ["proved", "unknown", "unknown"]);
    folder.cfglens(["prove", "a.ll", "d.ll"]).fails_with("no function of the same name");
    folder.cfglens(["prove", "a.ll", "--pair"]).fails_with("a.ll defines no function @src");
    assert_eq!(folder.cfglens(["prove", "a.ll", "b.ll", "--profile", "basic"]).status, Some(2));
}

#[test]
fn the_steps_of_real_code_are_proved() {
    for file in ["examples/destructor.cpp", "examples/switch.c", "examples/passes.c"] {
        let run =
            cfglens(["prove", file, "--prepare", "sroa", "--options", LATE_OPTIONS, "--json"]);
        let steps = steps(&run.succeeds());
        assert!(!steps.is_empty() && steps.iter().all(|it| it["verdict"] == "proved"), "{file}");
    }
}

#[test]
fn nearly_all_steps_of_the_fixtures_are_proved_and_only_flagged_ones_refuted() {
    let mut script = std::process::Command::new(project("scripts/proofs.py"));
    script.args(["--cfglens", env!("CARGO_BIN_EXE_cfglens")]).arg(project("examples/rules"));
    let report = Run::of(&mut script).succeeds().stdout;
    let share: f64 = report.split(['(', '%']).nth(1).unwrap().parse().unwrap();
    assert!(share >= 95.0 && !report.contains("REFUTED"), "{report}");
}

#[test]
fn each_rewrite_that_the_manual_calls_unsound_has_a_counterexample() {
    let merged = "br i1 %c, label %a, label %b  a: br label %b
                  b: %r = phi i32 [ undef, %a ], [ %x, %entry ]  ret i32 %r";
    let returned = "br i1 %c, label %a, label %b  a: ret i32 undef  b: ret i32 %x";
    let short = "switch i3 %s, label %j [ i3 0, label %a  i3 1, label %b  i3 2, label %d ]
                 a: br label %j  b: br label %j  d: br label %j
                 j: %r = phi i8 [ 7, %a ], [ 1, %b ], [ 9, %d ], [ 3, %entry ]
                 %w = zext i8 %r to i32  ret i32 %w";
    let cascade = |test| {
        format!(
            "br i1 %c, label %b, label %no  b: {test}  br i1 %d, label %yes, label %no
                 yes: ret i32 1  no: ret i32 0"
        )
    };
    let compared = "%less = icmp sgt i32 %x, %y  br i1 %less, label %a, label %b
                    a: %d = icmp samesign ult i32 %x, %y  br label %b
                    b: %r = phi i1 [ false, %entry ], [ %d, %a ]  %w = zext i1 %r to i32  ret i32 %w";
    let loaded = "br i1 %c, label %a, label %b  a: %v = load i32, ptr %p, align 4  br label %b
                  b: %r = phi i32 [ %v, %a ], [ 0, %entry ]  ret i32 %r";
    let chained = "%one = icmp eq i32 %x, 1  %five = icmp eq i32 %x, 5  %either = or i1 %one, %five
                   %any = or i1 %either, %c  br i1 %any, label %a, label %b  a: ret i32 1  b: ret i32 0";
    let cases = [
        ("bypass-empty-block", "llvm22", merged.to_owned()),
        ("simplify-if-phi", "llvm9", merged.into()),
        ("two-returns-to-select", "llvm9", returned.into()),
        ("switch-to-lookup-table", "llvm22", short.into()),
        ("merge-conditions", "llvm9", cascade("%d = icmp eq i32 %x, 1")),
        ("merge-bare-branch", "llvm9", cascade("").replace("%d", "%e")),
        ("fold-compare-into-phi", "llvm9", compared.into()),
        ("compare-chain-to-switch", "llvm9", chained.into()),
        ("if-to-select", "llvm9", loaded.into()),
        ("speculate-block", "llvm9", loaded.into()),
        (
            "merge-conditions",
            "llvm9",
            cascade("%v = load i32, ptr %p, align 4  %d = icmp eq i32 %v, 0"),
        ),
    ];
    let manual = std::fs::read_to_string(project("docs/commands.md")).unwrap();
    let table = manual.split("## Unsound steps").nth(1).unwrap().split("\n## ").next().unwrap();
    let cells = table.lines().filter_map(|row| row.strip_prefix("| `")?.split("` |").next());
    let listed: Vec<_> = cells.flat_map(|cell| cell.split("`, `")).collect();
    assert_eq!(listed, cases.each_ref().map(|case| case.0));
    let mut missed = Vec::new();
    for (rule, profile, body) in cases {
        let module = format!(
            "target datalayout = \"e-i64:64-n8:16:32:64\"  target triple = \"x86_64-unknown-linux-gnu\"
             define i32 @f(i1 %c, i1 %e, i32 %x, i32 %y, i3 %s, ptr dereferenceable(4) %p) {{ entry: {body} }}"
        );
        let mut arguments = vec!["prove", "in.ll", "--json", "--profile", profile, "--only", rule];
        arguments.extend(
            ["--options", rule.trim_end_matches("-table")]
                .iter()
                .filter(|_| rule.starts_with("switch")),
        );
        let run = Folder::new().with("in.ll", module).cfglens(arguments);
        let is_shown = |step: &Value| step["verdict"] == "refuted" && step["unsound"].is_string();
        missed.extend((!steps(&run).iter().any(is_shown)).then_some((rule, run.stdout)));
    }
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn a_counterexample_can_be_run() {
    let flags = ["examples/poison.ll", "--profile", "llvm9"];
    let run = cfglens([&["prove", "--json"], &flags[..]].concat());
    let found = &functions(&run)[0]["counterexample"];
    let args: Vec<_> =
        found["args"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    assert_eq!(found["before"]["path"], serde_json::json!(["entry", "exit"]));
    assert_eq!(cfglens([&["run", "--args", &args.join(",")], &flags[..]].concat()).status, Some(3));
}

#[test]
fn a_forced_step_is_refuted_if_it_is_unsafe_and_proved_if_it_only_costs() {
    for (operation, status, words) in
        [("sdiv i32 %a, %b", 3, "%b = 0"), ("sdiv i32 %a, 7", 0, "proved")]
    {
        let module = format!(
            "define i32 @f(i32 %a, i32 %b) {{
             entry: %c = icmp sgt i32 %b, 0  br i1 %c, label %then, label %exit
             then: %q = {operation}  %s = sdiv i32 %q, 3  %t = sdiv i32 %s, 5  br label %exit
             exit: %r = phi i32 [ %t, %then ], [ 0, %entry ]  ret i32 %r }}"
        );
        let run = Folder::new().with("in.ll", module).cfglens([
            "prove",
            "in.ll",
            "--force",
            "if-to-select",
        ]);
        assert!(run.status == Some(status) && run.stdout.contains(words), "{run:?}");
    }
}

#[test]
fn without_a_working_solver_plain_steps_are_proved_and_the_rest_unknown() {
    let folder = Folder::new().with_script("mute", "exit 0");
    let folder = folder
        .with_script("confused", "while read -r _; do echo unsat; echo oops; echo over; done");
    for (solver, cause) in
        [("absent", "not found"), ("mute", "solver failed"), ("confused", "solver failed")]
    {
        let prove = |args: &[&str]| Run::of(command(args).env("CFGLENS_Z3", folder.path(solver)));
        prove(&["prove", "examples/all-four.ll", "--profile", "basic"]).succeeds();
        let run = prove(&["prove", "tests/suite/prove/pairs.ll", "--pair", "-f", "src_right_flag"]);
        assert!(run.status == Some(4) && run.stdout.contains(cause), "{solver}: {run:?}");
    }
}

#[test]
fn explain_and_view_show_each_verdict() {
    let flags = ["examples/poison.ll", "--profile", "llvm9", "--prove"];
    let story = cfglens([&["explain"], &flags[..]].concat()).succeeds().stdout;
    assert!(
        story.contains("Verdict: refuted by %x") && story.contains("Verdict: proved"),
        "{story}"
    );
    let page = cfglens([&["view", "-o", "-"], &flags[..]].concat()).succeeds().stdout;
    let data = page_data(&page, "function-0").to_string();
    assert!(data.contains(r#""verdict":"refuted""#) && data.contains(r#""verdict":"proved""#));
}
