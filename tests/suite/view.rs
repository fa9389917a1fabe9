//! `cfglens view`: the file and the data in it. What the page does is tested in `web/test`.

use std::fs;
use std::time::Duration;

use serde_json::json;

use crate::support::{Run, cfglens, command, page_data, project};

fn page(args: &[&str]) -> String {
    cfglens(["view", "-o", "-"].iter().chain(args)).succeeds().stdout
}

/// `count` diamonds in a row, each with an empty arm to bypass.
fn diamonds(count: usize) -> String {
    let diamond = |n: usize| {
        format!(
            "top{n}:\n br i1 %c, label %work{n}, label %idle{n}\n\
             work{n}:\n call void @work(i32 {n})\n br label %top{0}\n\
             idle{n}:\n br label %top{0}\n",
            n + 1
        )
    };
    let body: String = (0..count).map(diamond).collect();
    format!("declare void @work(i32)\ndefine void @f(i1 %c) {{\n{body}top{count}:\n ret void\n}}\n")
}

#[test]
fn the_page_is_named_after_the_input_and_is_the_same_every_time() {
    let folder = tempfile::tempdir().unwrap();
    let mut view = command(["view"]);
    Run::of(view.arg(project("examples/all-four.ll")).current_dir(&folder)).succeeds();
    let written = fs::read_to_string(folder.path().join("all-four.html")).unwrap();
    assert!(written.starts_with("<!doctype html>"));
    assert!(written == page(&["examples/all-four.ll"]));
}

#[test]
fn the_index_counts_blocks_and_steps() {
    let index = page_data(&page(&["examples/all-four.ll", "--profile", "basic"]), "index");
    let expected = json!([{
        "name": "find", "demangled": "find", "before": 8, "after": 5,
        "steps": 5, "unit": "step", "faults": null, "differs": false,
    }]);
    assert_eq!(index["functions"], expected);
    assert_eq!(index["subtitle"], "profile basic");
}

#[test]
fn a_step_holds_only_what_it_changed() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("diamonds.ll");
    fs::write(&input, diamonds(30)).unwrap();
    let function = page_data(&page(&[input.to_str().unwrap(), "--profile", "basic"]), "function-0");
    let frames = function["timeline"]["frames"].as_array().unwrap();
    assert_eq!(frames.len(), 31);
    for frame in &frames[1..] {
        let [edit] = frame["edits"].as_array().unwrap().as_slice() else { panic!("{frame}") };
        assert_eq!(edit["lines"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn too_long_a_trace_is_refused_with_a_way_out() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("diamonds.ll");
    fs::write(&input, diamonds(3000)).unwrap();
    cfglens(["view", input.to_str().unwrap(), "--profile", "basic", "-o", "-"])
        .fails_with("3000 steps on 9001 blocks are too many")
        .fails_with("--stop-after 2221");
}

#[test]
fn no_name_from_the_input_is_in_the_markup() {
    let page = page(&["tests/inputs/awkward-names.ll"]);
    assert!(!page.contains("<i>x</i>") && !page.contains("../up/and/out"));
    assert_eq!(page_data(&page, "index")["functions"][0]["name"], "../up/and/out");
}

#[test]
fn source_lines_are_quoted_alike_however_the_file_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("one.c");
    fs::write(&source, "\u{feff}int one(void) { return 1; }\r\n").unwrap();
    let function = page_data(&page(&[source.to_str().unwrap(), "--", "-g"]), "function-0");
    assert_eq!(function["timeline"]["sources"][0]["text"], "int one(void) { return 1; }");
}

#[test]
fn a_missing_folder_is_named() {
    cfglens(["view", "examples/all-four.ll", "-o", "no/such/folder.html"])
        .fails_with("cannot write no/such/folder.html");
}

#[test]
fn open_hands_the_page_to_the_browser() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("a page; really.html");
    let view = |browser: &str| {
        let mut view = command(["view", "examples/all-four.ll", "--open", "-o"]);
        Run::of(view.arg(&output).env("BROWSER", browser))
    };
    view("no-such-browser").fails_with("cannot run no-such-browser");
    assert!(output.exists());

    // A browser whose visit is plain to see.
    view("unlink").succeeds();
    let is_gone = |_| {
        std::thread::sleep(Duration::from_millis(20));
        !output.exists()
    };
    assert!((0..1000).any(is_gone));
}
