//! `cfglens compare`

use serde_json::{Value, json};

use crate::support::{Folder, cfglens, llvm, project, snapshot};

const EXAMPLE: &str = "examples/all-four.ll";
const CHAIN: &str = "{\n  br label %next\nnext:\n  ret void\n}\n";

#[test]
fn a_difference_is_shown_by_block_and_gives_status_3() {
    let run = cfglens(["compare", EXAMPLE, "--skip", "merge-into-predecessor", "--diff"]);
    assert_eq!(run.status, Some(3), "{run:?}");
    assert!(run.stderr.contains("a difference is expected"), "{run:?}");
    snapshot("compare", "diff", &run.stdout);
}

#[test]
fn json_has_verdicts_blocks_and_totals() {
    let run = cfglens(["compare", "examples/empty-returns.ll", "--profile", "basic", "--json"]);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((&report["version"], &report["opt"]), (&json!(1), &json!(22)));
    let totals = json!({ "changed": 1, "same_graph": 0, "same_ir": 0, "same_text": 0 });
    assert_eq!(report["totals"], totals);
    let verdict = &report["files"][0]["functions"][0];
    assert_eq!(verdict["function"], "clamp");
    assert_eq!(verdict["agreement"], "different-graph");
    assert_eq!(verdict["differences"][0]["opt_blocks"], json!(["%entry"]));
    assert!(report["expected_difference"].as_str().unwrap().contains("`basic`"));
}

#[test]
#[cfg(unix)]
fn other_names_are_reported_and_leave_the_status_alone() {
    let rename = format!("sed s/sum/total/g | {} \"$@\"", llvm("opt").get_program().display());
    let module = "define i32 @f(i32 %x) {\n%sum = add i32 %x, 1\nbr label %b\nb: ret i32 %sum\n}";
    let folder = Folder::new().with("a.ll", module).with_script("renaming-opt", &rename);
    let compare = |flags: &[&str]| {
        let arguments = ["compare", "a.ll", "--opt", "./renaming-opt"];
        folder.cfglens(arguments.iter().chain(flags)).succeeds().stdout
    };
    snapshot("compare", "text", &compare(&["--diff", "--text"]));
    assert!(compare(&["--diff"]).starts_with("1 changed function"));

    let report: Value = serde_json::from_str(&compare(&["--json"])).unwrap();
    let verdict = &report["files"][0]["functions"][0];
    assert_eq!((&verdict["agreement"], &verdict["same_text"]), (&json!("same-ir"), &json!(false)));
    assert_eq!(verdict["text_differences"][0]["text"], "  %total = add i32 %x, 1");
}

#[test]
fn a_folder_is_compared_past_a_broken_file() {
    let folder = Folder::new()
        .with("a.ll", "nonsense")
        .with("b.ll", format!("define void @changed() {CHAIN}define void @idle() {{ ret void }}"))
        .with("c.c", std::fs::read(project("examples/loop.c")).unwrap())
        .with("notes.txt", "not a module");
    snapshot("compare", "folder", &folder.cfglens(["compare", "."]).fails_with("a.ll:1:1").stdout);

    let totals = folder.cfglens(["compare", "b.ll", "c.c", "-q", "-f", "sum"]).succeeds().stdout;
    assert!(totals.starts_with("1 changed function:"), "{totals}");
    folder.cfglens(["compare", "b.ll", "c.c", "-f", "absent"]).fails_with("`absent`");
    Folder::new().cfglens(["compare", "."]).fails_with("holds no");
}

#[test]
fn both_sides_treat_optnone_alike() {
    let folder = Folder::new().with("a.ll", format!("define void @f() noinline optnone {CHAIN}"));
    assert!(folder.cfglens(["compare", "a.ll"]).succeeds().stdout.contains("same graph, same IR"));
    let respected = folder.cfglens(["compare", "a.ll", "--respect-optnone"]).succeeds();
    assert!(respected.stdout.contains("unchanged by both"));
}
