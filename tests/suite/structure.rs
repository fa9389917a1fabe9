//! Dominators, frontiers, control dependence, loops and depth-first numbers: as facts, and drawn.

use std::collections::HashMap;
use std::process::Command;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Folder, Run, cfglens, llvm, project, snapshot};

const AWKWARD: &str = "tests/inputs/awkward-graphs.ll";
const COURSE: &str = "examples/structure.ll";
const ALL: &str = "dominators,post-dominators,frontiers,control-dependence,loops,dfs";

/// Any block may jump to any but the entry, so there are endless loops, irreducible and dead parts.
fn tangle(number: usize, rng: &mut Rng) -> String {
    let (count, returns) = (rng.usize(2..16), rng.usize(..3));
    let block = |at: usize| {
        let kind = rng.usize(..10 + returns);
        let mut to = || format!("label %b{}", rng.usize(1..count));
        let terminator = match kind {
            0..4 => format!("br {}", to()),
            4..9 => format!("br i1 %c, {}, {}", to(), to()),
            9 => format!("switch i8 %x, {} [i8 0, {} i8 1, {}]", to(), to(), to()),
            _ => "ret void".to_owned(),
        };
        format!("b{at}:\n  {terminator}\n")
    };
    format!(
        "define void @f{number}(i1 %c, i8 %x) {{\n{}}}\n",
        String::from_iter((0..count).map(block))
    )
}

fn functions(run: Run) -> Value {
    serde_json::from_str::<Value>(&run.succeeds().stdout).unwrap()["functions"].take()
}

#[test]
fn the_facts_are_those_of_opts_printers() {
    let mut rng = Rng::with_seed(1);
    let module = String::from_iter((0..1500).map(|number| tangle(number, &mut rng)));
    let folder = Folder::new().with("a.ll", module);
    let mut script = Command::new(project("scripts/structure.py"));
    script.arg("--opt").arg(llvm("opt").get_program()).arg(env!("CARGO_BIN_EXE_cfglens"));
    script.args([folder.path("a.ll"), project(AWKWARD), project(COURSE)]);
    let report = Run::of(&mut script).succeeds().stdout;
    assert_eq!(report.matches("functions agree").count(), 5, "{report}");
    assert!(!report.contains(" 0 "), "{report}");
}

#[test]
fn text_as_it_is_has_the_same_structure() {
    let [loaded, written] = [&[][..], &["--as-is"]]
        .map(|flag| functions(cfglens([&["info", "--json", AWKWARD], flag].concat())));
    for (at, f) in loaded.as_array().unwrap().iter().enumerate() {
        assert!(f["structure"].is_array());
        assert_eq!(f["structure"], written[at]["structure"]);
    }
}

#[test]
fn a_branch_to_the_entry_makes_it_a_loop_header() {
    let folder = Folder::new().with("a.ll", "define void @f() {\ntop:\n  br label %top\n}\n");
    let top = &functions(folder.cfglens(["info", "--as-is", "--json", "a.ll"]))[0]["structure"][0];
    let facts = ["dominator", "post_dominator", "frontier", "loop"].map(|key| &top[key]);
    assert_eq!(json!(facts), json!([null, null, ["top"], "top"]));
}

#[test]
fn info_has_a_column_for_each_view() {
    snapshot("structure", "table", &cfglens(["info", COURSE, "--show", ALL]).succeeds().stdout);
}

#[test]
fn facts_past_the_limit_are_null_and_the_others_stay() {
    let depth = 1500;
    let heads = (0..depth).map(|at| format!("h{at}:\n  br label %h{}\n", at + 1));
    let latches = (depth..2 * depth).map(|at| {
        format!("h{at}:\n  br i1 %c, label %h{}, label %h{}\n", 2 * depth - 1 - at, at + 1)
    });
    let body = String::from_iter(heads.chain(latches));
    let module = format!("define void @f(i1 %c) {{\n  br label %h0\n{body}h3000:\n  ret void\n}}");
    let run = Folder::new().with("a.ll", module).cfglens(["info", "--json", "a.ll"]);
    assert!(
        run.stderr.contains("its frontiers and control dependences are null"),
        "{}",
        run.stderr
    );
    let block = &functions(run)[0]["structure"][depth];
    assert_eq!(json!([block["frontier"], block["loop_depth"]]), json!([null, depth]));
}

/// The panels of a picture, as Mermaid has them: its arrows by their blocks' names, and its cards.
fn drawn(arguments: &str) -> String {
    let fixed = "-T mermaid --bare --names-only -o -";
    let chart = cfglens(arguments.split(' ').chain(fixed.split(' '))).succeeds().stdout;
    let (mut names, mut lines) = (HashMap::new(), Vec::new());
    for line in chart.lines().map(str::trim) {
        if line.starts_with("subgraph") {
            lines.push(String::new());
        } else if let Some((id, card)) = line.split_once("[\"<b>") {
            let (name, rest) = card.trim_end_matches("\"]").split_once("</b>").unwrap();
            names.insert(id, name);
            lines.extend((!rest.is_empty()).then(|| format!("{name}{rest}")));
        } else if let Some((from, rest)) = line.split_once(" -->") {
            let (label, to) = rest.rsplit_once(' ').unwrap();
            lines.push(format!(
                "{} -> {} {}",
                names[from],
                names[to],
                label.trim_matches(['|', '"'])
            ));
        }
    }
    let plain =
        |line: &String| line.replace("<br>", " | ").replace("#58;", ":").trim_end().to_owned();
    Vec::from_iter(lines.iter().map(plain)).join("\n")
}

#[test]
fn each_view_is_drawn_as_in_a_textbook() {
    for name in ["nest", "tangle"] {
        let picture = drawn(&format!("draw {COURSE} -f {name} --show {ALL} --only-picture before"));
        snapshot("structure", name, &picture);
    }
}

#[test]
fn a_diff_has_the_tree_and_the_frontiers_of_both_sides() {
    let picture = drawn(&format!("draw {COURSE} -f nest --show df,postdom --only-picture diff"));
    for line in ["tail -> else", "latch -> tail", "latch -> else", "- DF = {latch}"] {
        assert!(picture.contains(line), "{line} is not in {picture}");
    }
}

#[test]
fn views_keep_the_number_of_files_in_every_format() {
    let folder = Folder::new();
    let flags =
        format!("--show {ALL} --only-picture pair -T dot,svg,png,pdf,tikz,mermaid --names-only");
    Run::of(folder.command(["draw"]).arg(project(COURSE)).args(flags.split(' '))).succeeds();
    assert_eq!(std::fs::read_dir(folder.path("cfg")).unwrap().count(), 2 * 6);
    assert_eq!(folder.read("cfg/nest.pair.dot").matches("subgraph").count(), 2 * 5);
}

#[test]
fn awkward_and_broken_graphs_are_drawn_with_every_view() {
    let broken = ["tests/broken/blocks.ll", "--as-is"];
    for input in [&[AWKWARD, "--steps", "--hide-unreachable-paths"][..], &broken] {
        let folder = Folder::new();
        let mut command = folder.command(["draw", "--show", ALL, "-T", "svg"]);
        Run::of(command.arg(project(input[0])).args(&input[1..])).succeeds();
        for file in std::fs::read_dir(folder.path("cfg")).unwrap() {
            let picture = std::fs::read_to_string(file.unwrap().path()).unwrap();
            assert!(picture.contains("post-dominator tree"));
        }
    }
}

#[test]
fn no_command_calls_an_irreducible_cycle_a_loop() {
    let source = "int t(int);\nvoid f(int c) {\n  if (c) goto right;\nleft:\n  if (t(1)) return;\n\
        right:\n  if (t(2)) goto left;\n  t(3);\n}\n";
    let folder = Folder::new().with("a.c", source);
    for command in [
        "info a.c",
        "explain a.c --prepare sroa --why-not",
        "why a.c:5",
        "draw a.c --show cfg --only-picture after -o -",
    ] {
        let said = folder.cfglens(command.split(' ')).succeeds().stdout;
        assert!(said.contains("irreducible cycle"), "{command}: {said}");
        assert!(!said.contains("loop header") && !said.contains("the loop"), "{command}: {said}");
    }
}
