//! What `explain`, `info`, `rules`, `--stats` and `--trace` say.

use serde_json::Value;

use crate::support::{Folder, LATE_OPTIONS, cfglens, project, snapshot};

const ALL_FOUR: &str = "examples/all-four.ll";
const AWKWARD: &str = "tests/inputs/awkward-graphs.ll";

fn said(arguments: &[&str]) -> String {
    cfglens(arguments).succeeds().stdout
}

fn trace_of(arguments: &[&str]) -> Value {
    let folder = Folder::new();
    let path = folder.path("trace.json");
    said(&[&["simplify", "--trace", path.to_str().unwrap()], arguments].concat());
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn steps_come_with_their_diffs_and_the_back_edges() {
    snapshot("explain", "all-four", &said(&["explain", ALL_FOUR, "--profile", "basic"]));
}

#[test]
fn why_not_names_the_division_and_the_load() {
    let answer = said(&["explain", AWKWARD, "-f", "guarded", "--why-not"]);
    assert!(
        answer.contains("`%q = udiv i32 %n, %d` may trap")
            && answer.contains("`%w = load i32, ptr %p")
    );
    snapshot("explain", "guarded", &answer);
}

#[test]
fn why_not_names_an_option_that_changes_the_outcome() {
    let arguments = ["explain", "examples/rules/switch-to-lookup-table.ll", "-f", "example"];
    assert!(
        said(&[&arguments[..], &["--why-not"]].concat())
            .contains("needs `switch-to-lookup` (try --options 'switch-to-lookup')")
    );
    assert!(
        said(&[&arguments[..], &["--options", "switch-to-lookup"]].concat())
            .contains(". switch-to-lookup-table")
    );
}

#[test]
fn why_not_tells_what_became_of_a_block_that_went() {
    let answer = said(&["explain", ALL_FOUR, "--profile", "basic", "--why-not", "%test"]);
    assert!(answer.contains("%test did not survive") && answer.contains("merge-into-predecessor"));
    cfglens(["explain", ALL_FOUR, "--why-not", "tset"]).fails_with("`test`");
}

#[test]
fn a_barrier_keeps_its_block_and_is_reported() {
    let arguments = ["tests/inputs/classic.ll", "-f", "chain", "--barrier", "eff*"];
    let run = cfglens([&["simplify"], &arguments[..]].concat()).succeeds();
    assert!(run.stderr.contains("nothing changed"));
    assert!(
        said(&[&["explain", "--why-not", "middle"], &arguments[..]].concat())
            .contains("`call void @effect(i32 2)` is a barrier")
    );
}

#[test]
fn no_rule_moves_code_into_or_out_of_a_barrier_block() {
    for file in std::fs::read_dir(project("examples/rules")).unwrap() {
        let path = file.unwrap().path();
        let trace =
            trace_of(&[path.to_str().unwrap(), "--barrier", "effect", "--options", LATE_OPTIONS]);
        for function in trace["functions"].as_array().unwrap() {
            let list = |value: &Value| value.as_array().unwrap().clone();
            let waits =
                |inst: &Value| inst["code"].as_str().unwrap().contains("call void @effect(");
            let blocks: Vec<_> = list(&function["blocks"])
                .into_iter()
                .filter(|block| list(&block["instructions"]).iter().any(waits))
                .collect();
            let insts: Vec<_> =
                blocks.iter().flat_map(|block| list(&block["instructions"])).collect();
            for step in list(&function["steps"]) {
                let crosses = |edit: &Value| {
                    let is_inside = insts.iter().any(|inst| {
                        inst["id"] == edit["inst"]
                            && !inst["code"].as_str().unwrap().contains(" = phi ")
                    });
                    edit["edit"] == "move"
                        && (is_inside || blocks.iter().any(|block| block["id"] == edit["block"]))
                };
                assert!(
                    !list(&step["edits"]).iter().any(crosses),
                    "{path:?}: {}",
                    step["explanation"]
                );
            }
        }
    }
}

#[test]
fn the_trace_lists_each_step_s_edits() {
    let trace = trace_of(&["tests/inputs/classic.ll", "-f", "loop", "--profile", "basic"]);
    assert_eq!(trace["version"], 1);
    snapshot("explain", "trace", &serde_json::to_string_pretty(&trace).unwrap());
}

#[test]
fn stop_after_and_skip_hold_steps_back() {
    let rules = |more: &[&str]| {
        let trace = trace_of(&[&[ALL_FOUR, "--profile", "basic"], more].concat());
        trace["functions"][0]["steps"]
            .as_array()
            .unwrap()
            .iter()
            .map(|step| step["rule"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(rules(&["--stop-after", "2"]), rules(&[])[..2]);
    assert!(!rules(&["--skip", "merge-empty-returns"]).contains(&"merge-empty-returns".to_owned()));
    assert_eq!(rules(&["--only", "fold-constant-branch"]), ["fold-constant-branch"]);
}

#[test]
fn stats_count_the_steps_of_each_rule() {
    snapshot(
        "explain",
        "stats",
        &cfglens(["simplify", "tests/inputs/classic.ll", "--profile", "basic", "--stats"])
            .succeeds()
            .stderr,
    );
}

#[test]
fn info_tells_loops_from_irreducible_cycles() {
    let arguments = ["info", AWKWARD, "-f", "irreducible", "-f", "dead_cycle", "-f", "swap"];
    snapshot("explain", "info", &said(&[&arguments[..], &["--walk"]].concat()));
    snapshot("explain", "info-json", &said(&[&arguments[..], &["--json"]].concat()));
}

#[test]
fn optnone_functions_are_simplified_with_one_note_unless_respected() {
    let folder = Folder::new()
        .with("a.ll", "define void @f() noinline optnone {\n br label %b\nb:\n ret void\n}");
    let run = folder.cfglens(["simplify", "a.ll"]).succeeds();
    assert!(!run.stdout.contains("br label") && run.stderr.matches("note:").count() == 1);
    assert!(
        folder
            .cfglens(["simplify", "a.ll", "--respect-optnone"])
            .succeeds()
            .stdout
            .contains("br label")
    );
}

#[test]
fn the_output_is_the_same_for_any_number_of_threads() {
    let with_threads = |threads| {
        let mut command = crate::support::command([
            "simplify",
            "examples/rules/switch-to-lookup-table.ll",
            "--options",
            LATE_OPTIONS,
        ]);
        crate::support::Run::of(command.env("RAYON_NUM_THREADS", threads)).succeeds().stdout
    };
    assert_eq!(with_threads("1"), with_threads("7"));
}

#[test]
fn a_rule_s_page_runs_its_example() {
    snapshot("explain", "rule-page", &said(&["rules", "MergeBlockIntoPredecessor"]));
}

#[test]
fn the_rule_reference_is_current() {
    let stored = std::fs::read_to_string(project("docs/rules.md")).unwrap();
    assert!(
        stored == said(&["rules", "--markdown"]),
        "run `cargo run -- rules --markdown > docs/rules.md`"
    );
}
