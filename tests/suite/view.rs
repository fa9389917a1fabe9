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
        "name": "find", "demangled": "find", "note": null,
        "title": { "leaf": "find", "scope": "", "variant": "" }, "before": 8, "after": 5,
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
fn the_steps_of_a_large_function_share_layouts() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("diamonds.ll");
    fs::write(&input, diamonds(1000)).unwrap();
    let function = page_data(&page(&[input.to_str().unwrap(), "--profile", "basic"]), "function-0");
    let layouts = function["timeline"]["codeLayout"].as_array().unwrap();
    assert_eq!(layouts.len(), 1001);
    let own = layouts.iter().filter(|delta| delta["set"] != json!([])).count();
    assert!((10..100).contains(&own), "{own}");
}

#[test]
fn too_long_a_timeline_is_shortened_and_the_others_stay_whole() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("wide.ll");
    // Each step prints the whole phi anew, and long labels make that cost more.
    let label = |n| format!("%case{n}{}", "_".repeat(200));
    let each = |line: &dyn Fn(String, usize) -> String| {
        String::from_iter((0..200).map(|n| line(label(n), n)))
    };
    let wide = format!(
        "define i32 @wide(i32 %x) {{\nentry: switch i32 %x, label %exit [{}]\n{}\
         exit: %r = phi i32 [ -1, %entry ]{}\nret i32 %r }}\n",
        each(&|label, n| format!(" i32 {n}, label {label}")),
        each(&|label, _| format!(
            "{0}: br label {label}.end\n{0}.end: br label %exit\n",
            &label[1..]
        )),
        each(&|label, n| format!(", [ {n}, {label}.end ]")),
    );
    fs::write(&input, wide + &diamonds(3)).unwrap();
    let run =
        cfglens(["view", input.to_str().unwrap(), "--profile", "basic", "-o", "-"]).succeeds();
    assert!(run.stderr.contains("the timeline of wide is too long"), "{}", run.stderr);
    let [wide, small] = ["function-0", "function-1"].map(|id| page_data(&run.stdout, id));
    let frames = wide["timeline"]["frames"].as_array().unwrap();
    let leapt = frames.last().unwrap()["cause"]["steps"].as_u64().unwrap();
    let steps = &page_data(&run.stdout, "index")["functions"][0]["steps"];
    assert_eq!(*steps, frames.len() as u64 - 2 + leapt);
    assert_eq!(small["timeline"]["frames"].as_array().unwrap().len(), 4);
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
