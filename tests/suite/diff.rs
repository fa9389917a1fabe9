//! `cfglens diff`

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{Run, cfglens, command, page_data};

const OLD: &str = "declare void @g(i32)
define void @gone() { ret void }
define void @same() { ret void }
define void @f(i1 %0) {
  br i1 %0, label %2, label %3
2:
  call void @g(i32 1)
  br label %3
3:
  call void @g(i32 2)
  ret void
}";

/// A new block takes the number 2.
const NEW: &str = "declare void @g(i32)
define void @same() { ret void }
define void @f(i1 %0) {
  br i1 %0, label %3, label %2
2:
  call void @g(i32 7)
  br label %4
3:
  call void @g(i32 1)
  br label %4
4:
  call void @g(i32 2)
  ret void
}";

/// The run, and the names of the files in `cfg/`.
fn diff(old: &str, new: &str, args: &[&str]) -> (Run, Vec<String>) {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.ll"), old).unwrap();
    fs::write(folder.path().join("b.ll"), new).unwrap();
    let run = Run::of(command([&["diff", "a.ll", "b.ll"], args].concat()).current_dir(&folder));
    let files = fs::read_dir(folder.path().join("cfg")).into_iter().flatten();
    let mut names: Vec<_> =
        files.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    (run, names)
}

fn report(old: &str, new: &str) -> Value {
    serde_json::from_str(&diff(old, new, &["--json"]).0.succeeds().stdout).unwrap()
}

#[test]
fn numbered_blocks_are_matched_by_content() {
    let report = report(OLD, NEW);
    assert_eq!(
        report["functions"][1]["matched_blocks"],
        json!([["1", "1"], ["2", "3"], ["3", "4"]])
    );
    assert_eq!(report["only_in_a"], json!(["gone"]));
}

#[test]
fn named_blocks_are_matched_by_name() {
    let module = |a, b| {
        format!(
            "define i8 @f(i1 %c) {{\nentry: br i1 %c, label %x, label %y\n{a}: ret i8 1\n{b}: ret i8 2\n}}"
        )
    };
    let report = report(&module("x", "y"), &module("y", "x"));
    let expected = json!([["entry", "entry"], ["y", "y"], ["x", "x"]]);
    assert_eq!(report["functions"][0]["matched_blocks"], expected);
}

#[test]
fn rust_functions_are_paired_whatever_their_hashes() {
    let module = |hash: &str| {
        ["one", "two"]
            .map(|it| format!("define void @_ZN1a3{it}17h{}E() {{ ret void }}\n", hash.repeat(16)))
            .concat()
    };
    assert_eq!(report(&module("1"), &module("2"))["functions"].as_array().unwrap().len(), 2);
}

#[test]
fn only_the_functions_that_differ_are_drawn() {
    let (run, files) = diff(OLD, NEW, &["-T", "svg"]);
    assert!(run.succeeds().stdout.starts_with("f: graph changed; blocks 3 → 4 (0 gone, 1 new)"));
    assert_eq!(files, ["f.after.svg", "f.before.svg", "f.diff.svg"]);
    assert_eq!(diff(OLD, OLD, &[]).1, [""; 0]);
    diff(OLD, NEW, &["-f", "sane"]).0.fails_with("`same`");
}

#[test]
fn a_source_file_and_its_simplified_form_make_a_page() {
    let folder = tempdir().unwrap();
    let [after, page] =
        ["after.ll", "diff.html"].map(|it| folder.path().join(it).display().to_string());
    cfglens(["simplify", "examples/loop.c", "-o", &after]).succeeds();
    let run = cfglens(["diff", "examples/loop.c", &after, "-o", &page]).succeeds();
    assert!(run.stdout.contains("blocks 5 → 4 (1 gone, 0 new)"), "{run:?}");
    let page = fs::read_to_string(page).unwrap();
    assert!(page.starts_with("<!doctype html>"));
    assert!(page_data(&page, "index").to_string().contains("after.ll"));
}

#[test]
fn the_same_text_is_other_code_if_the_parameters_have_moved() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] =
        [("old.ll", "i8 %a, i8 %b"), ("new.ll", "i8 %b, i8 %a")].map(|(name, list)| {
            let text = format!("define i8 @f({list}) {{\n%d = sub i8 %a, %b\nret i8 %d\n}}\n");
            std::fs::write(folder.path().join(name), text).unwrap();
            folder.path().join(name).display().to_string()
        });
    let said = cfglens(["diff", &old, &new, "-o", &format!("{new}.html")]).succeeds().stdout;
    assert!(said.contains("parameters have moved") && said.contains("1 changed"), "{said}");
}
