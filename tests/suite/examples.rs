//! Each example shows what its comments say that it shows.

use crate::support::{Folder, cfglens, project};

/// A file of `examples/`, the arguments for it, and the rules that it is there for.
const PURPOSES: [(&str, &str, &[&str]); 12] = [
    (
        "all-four.ll",
        "--profile basic",
        &["remove-unreachable-blocks", "merge-empty-returns", "merge-into-predecessor"],
    ),
    ("back-edges.ll", "--profile basic", &["bypass-empty-block"]),
    ("block-merging.ll", "--profile basic", &["merge-into-predecessor", "bypass-empty-block"]),
    ("empty-returns.ll", "--profile basic", &["merge-empty-returns"]),
    (
        "unreachable-blocks.ll",
        "--profile basic",
        &["fold-constant-branch", "remove-unreachable-blocks"],
    ),
    ("poison.ll", "--profile llvm9", &["merge-conditions"]),
    ("loop.c", "", &["merge-into-predecessor"]),
    ("hot-loop.c", "", &["merge-into-predecessor"]),
    ("three-returns.c", "--prepare sroa", &["if-to-select"]),
    ("switch.c", "--prepare sroa --options switch-to-lookup", &["switch-to-lookup-table"]),
    ("destructor.cpp", "--prepare sroa", &["bypass-empty-block"]),
    ("rust/collatz.rs", "-f *steps --prepare sroa", &["bypass-empty-block"]),
];

#[test]
fn each_example_fires_its_rules() {
    for (file, arguments, rules) in PURPOSES {
        let path = format!("examples/{file}");
        let run = cfglens(
            ["simplify", "--verify", "--stats", &path]
                .into_iter()
                .chain(arguments.split_whitespace()),
        );
        let statistics = run.succeeds().stderr;
        for rule in rules {
            assert!(
                statistics.split_whitespace().any(|word| word == *rule),
                "{file}: no {rule} in {statistics}"
            );
        }
    }
}

#[test]
fn the_loop_examples_have_back_edges() {
    for file in ["examples/all-four.ll", "examples/back-edges.ll", "examples/loop.c"] {
        let story = cfglens(["explain", file, "--profile", "basic"]).succeeds().stdout;
        assert!(story.contains("back edge"), "{file}: {story}");
    }
}

#[test]
fn an_empty_loop_header_stays_only_with_keep_loops() {
    let keeps_header = |options| {
        let run = cfglens(["simplify", "examples/back-edges.ll", "--options", options]);
        run.succeeds().stdout.contains("\nrows:")
    };
    assert!(keeps_header("keep-loops"));
    assert!(!keeps_header("no-keep-loops"));
}

#[test]
fn the_commands_in_the_examples_comments_run() {
    let folder = Folder::new();
    for (file, ..) in PURPOSES {
        let path = project("examples").join(file);
        let text = std::fs::read_to_string(&path).unwrap();
        let commands: Vec<_> =
            text.lines().filter_map(|line| line.split_once("   cfglens ")).collect();
        assert!(!commands.is_empty(), "{file} does not say how to run it");
        for (_, command) in commands {
            let command = command.replace(&format!("examples/{file}"), "IN").replace('\'', "");
            let words = command.split(' ').map(|word| {
                word.strip_prefix("IN")
                    .map_or(word.to_owned(), |place| format!("{}{place}", path.display()))
            });
            folder.cfglens(words).succeeds();
        }
    }
}
