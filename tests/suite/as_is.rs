//! Broken and ancient IR: `--as-is` marks each fault, and without it the error says where one is.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, Run, cfglens, llvm, page_data, project};

const BLOCKS: &str = "tests/broken/blocks.ll";
const VALUES: &str = "tests/broken/values.ll";
const OLD: &str = "tests/broken/old.ll";

fn functions(run: Run) -> Vec<Value> {
    let report: Value = serde_json::from_str(&run.succeeds().stdout).unwrap();
    report["functions"].as_array().unwrap().clone()
}

fn as_is(path: &str) -> Vec<Value> {
    functions(cfglens(["info", "--as-is", "--json", path]))
}

/// Each as `LINE BLOCK KIND`.
fn faults(functions: &[Value]) -> Vec<String> {
    let all = functions.iter().flat_map(|it| it["faults"].as_array().unwrap());
    all.map(|it| format!("{} {} {}", it["line"], it["block"], it["kind"]).replace('"', ""))
        .collect()
}

fn read(path: &str) -> String {
    fs::read_to_string(project(path)).unwrap()
}

#[test]
fn each_fault_of_the_graph_is_found_once() {
    let expected = [
        "9 else missing-terminator",
        "21 then code-after-terminator",
        "29 entry undefined-label",
        "39 next duplicate-label",
        "47 entry branch-to-entry",
        "51 entry missing-terminator",
        "52 next missing-terminator",
    ];
    assert_eq!(faults(&as_is(BLOCKS)), expected);
}

#[test]
fn each_fault_of_a_value_is_found_with_its_path() {
    let found = as_is(VALUES);
    let expected = [
        "11 exit not-dominated",
        "20 join phi-mismatch",
        "21 join phi-mismatch",
        "22 join phi-mismatch",
        "23 join phi-mismatch",
        "25 join misplaced-phi",
        "31 entry undefined-value",
        "32 entry duplicate-value",
        "32 entry not-dominated",
        "33 entry not-dominated",
        "46 ok not-dominated",
    ];
    assert_eq!(faults(&found), expected);
    assert_eq!(found[0]["faults"][0]["path"], json!(["entry", "else", "exit"]));
    assert_eq!(found[3]["faults"][0]["path"], json!(["entry", "pad", "ok"]));
}

#[test]
fn valid_ir_has_no_mark_and_the_graph_that_llvm_finds() {
    for path in ["tests/broken/valid.ll", "tests/inputs/awkward-names.ll", "examples/back-edges.ll"]
    {
        let (written, loaded) = (as_is(path), functions(cfglens(["info", "--json", path])));
        assert_eq!(faults(&written), [""; 0]);
        for field in ["name", "blocks", "edges", "instructions"] {
            let of = |all: &[Value]| Vec::from_iter(all.iter().map(|it| it[field].clone()));
            assert_eq!(of(&written), of(&loaded), "{path}: {field}");
        }
    }
}

#[test]
fn old_syntax_is_read_as_is_and_named_otherwise() {
    let found = as_is(OLD);
    assert_eq!(faults(&found), [""; 0]);
    assert_eq!([&found[0]["blocks"], &found[1]["blocks"], &found[1]["edges"]], [4, 3, 3]);
    let refusal = cfglens(["simplify", OLD]).fails_with("old.ll:9:8: in @first, block %2");
    refusal.fails_with("LLVM 3.6").fails_with("--as-is");
}

#[test]
fn the_error_names_function_block_line_and_flag() {
    let run = cfglens(["explain", BLOCKS]).fails_with("--as-is");
    run.fails_with("blocks.ll:9:1: in @no_terminator, block %else: %else has no terminator");
    let run =
        cfglens(["info", VALUES]).fails_with("values.ll:11:11: in @not_dominated, block %exit");
    run.fails_with("%entry → %else → %exit");
}

#[test]
fn a_broken_paste_keeps_its_lines_however_it_was_saved() {
    let paste = "Why?\n```llvm\ndefine i32 @f(int)(%T %t) #0 {\nentry:\n  %a = call i32 @g<int>(int)(%T %t), !dbg !4\n\
                 next:\n  ret i32 %a\n}\n```\n";
    let utf16 = [0xfeff].into_iter().chain(paste.encode_utf16()).flat_map(u16::to_le_bytes);
    for bytes in [paste.into(), paste.replace('\n', "\r\n").into_bytes(), utf16.collect()] {
        let folder = Folder::new().with("a.md", bytes);
        folder.cfglens(["info", "a.md"]).fails_with("a.md:4:1: in @f(int), block %entry");
        let found = functions(folder.cfglens(["info", "--as-is", "--json", "a.md"]));
        assert_eq!(faults(&found), ["4 entry missing-terminator"]);
    }
}

#[test]
fn complaints_of_llvm_get_their_place() {
    let body = |code| format!("define i32 @f(i32 %x) {{\nentry:\n  {code}\n  ret i32 %x\n}}\n");
    let smax = body("%r = call i32 @llvm.smax.i32(i32 %x)") + "declare i32 @llvm.smax.i32(i32)\n";
    let cases = [
        (smax, "a.ll:6: not valid IR: `llvm.smax` takes two arguments"),
        (
            body("%r = load atomic i7, ptr null seq_cst, align 1"),
            "a.ll:3: not valid IR: in @f, block %entry",
        ),
        (
            body("%r = load atomic i7, ptr @g seq_cst, align 1"),
            "a.ll:3: not valid IR: in @f, block %entry",
        ),
        (body("%r = add i64 %x, 1"), "a.ll:3:16: in @f, block %entry: '%x' defined with type"),
        (body("") + "@g = common global i32 1\n", "a.ll:6: not valid IR: 'common' global"),
    ];
    for (text, message) in cases {
        let folder = Folder::new().with("a.ll", text);
        folder.cfglens(["info", "a.ll"]).fails_with(message).fails_with("--as-is");
    }
}

#[test]
fn pictures_and_the_page_have_the_marks() {
    let folder = Folder::new().with("a.ll", read(VALUES));
    folder.cfglens(["draw", "--as-is", "a.ll", "-f", "not_*", "--fold", "0"]).succeeds();
    assert_eq!(fs::read_dir(folder.path("cfg")).unwrap().count(), 2);
    for file in ["cfg/not_dominated.as-is.dot", "cfg/not_dominated.as-is.svg"] {
        for mark in ["use not dominated", "does not dominate", "path that misses a definition"] {
            assert!(folder.read(file).contains(mark), "{file} lacks {mark}");
        }
    }
    folder.cfglens(["view", "--as-is", "a.ll"]).succeeds();
    let data = page_data(&folder.read("a.html"), "function-0");
    let blocks = &data["timeline"]["frames"][0]["edits"];
    assert_eq!(blocks[3]["faults"][0]["line"], 11);
    assert_eq!(blocks[0]["arrows"][1]["isOnFaultPath"], true);
}

#[test]
fn a_diff_shows_the_faults_of_each_side() {
    let mended = read(VALUES).replace("ret i32 %twice", "ret i32 %x");
    let folder = Folder::new().with("a.ll", mended).with("b.ll", read(VALUES));
    let found = functions(folder.cfglens(["diff", "--as-is", "a.ll", "b.ll", "--json"]));
    assert_eq!(found[0]["a"]["faults"], json!([]));
    assert_eq!(found[0]["b"]["faults"][0]["kind"], "not-dominated");
    let is_marked =
        |side| folder.read(&format!("cfg/not_dominated.{side}.dot")).contains("does not dominate");
    assert_eq!(["before", "after", "diff"].map(is_marked), [false, true, true]);
}

#[test]
fn invalid_bitcode_is_shown_too() {
    let text =
        "define i32 @f() {\nentry:\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}\n";
    let folder = Folder::new().with("a.ll", text);
    Run::of(llvm("llvm-as").arg("-disable-verify").arg(folder.path("a.ll"))).succeeds();
    folder.cfglens(["info", "a.bc"]).fails_with("in @f").fails_with("--as-is");
    let found = functions(folder.cfglens(["info", "--as-is", "--json", "a.bc"]));
    assert_eq!(found[0]["faults"][0]["kind"], "not-dominated");
}

#[test]
fn flags_that_need_valid_ir_are_refused() {
    for flag in ["--steps", "--with-opt", "--profile=basic", "--prepare=sroa"] {
        let run = cfglens(["draw", "--as-is", VALUES, flag]);
        assert_eq!(run.status, Some(2));
        assert!(run.stderr.contains("no rule or pass runs"), "{}", run.stderr);
    }
    cfglens(["info", "--as-is", VALUES, "-f", "phsi"]).fails_with("`phis`");
    cfglens(["info", "--as-is", "examples/loop.c"]).fails_with("source code");
}
