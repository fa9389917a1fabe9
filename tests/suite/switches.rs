//! The switch rules within the whole pass: beside the real `opt`, and in LLVM 9's dialect.

use std::fmt::Write;

use crate::support::{Folder, cfglens, snapshot};

const LATE: &str = "switch-range-to-icmp;forward-switch-cond;switch-to-lookup";

fn example(rule: &str) -> String {
    format!("examples/rules/{rule}.ll")
}

#[test]
fn late_options_give_the_selects_and_tables_that_opt_gives() {
    let rules = [
        "compress-switch-range",
        "forward-switch-value",
        "power-of-two-switch-to-cttz",
        "switch-range-to-compare",
        "switch-to-arithmetic",
        "switch-to-lookup-table",
        "switch-to-select",
    ];
    let arguments = ["compare", "--diff", "--options", LATE].map(str::to_owned);
    let report = cfglens(arguments.into_iter().chain(rules.map(example))).succeeds().stdout;
    assert!(report.contains("same IR 100.0%"), "{report}");
}

/// A switch stops absorbing tests at a size limit, and the rest of the chain starts another.
#[test]
fn a_long_else_if_chain_is_cut_into_the_same_switches_as_by_opt() {
    let mut module = "declare void @effect(i32)\ndefine void @chain(i32 %x) {\n".to_owned();
    for n in 0..300 {
        writeln!(
            module,
            "%is{n} = icmp eq i32 %x, {n} br i1 %is{n}, label %then{n}, label %else{n}
            then{n}: call void @effect(i32 {n}) ret void
            else{n}:"
        )
        .unwrap();
    }
    let folder = Folder::new().with("chain.ll", module + "ret void\n}\n");
    let simplified = folder.cfglens(["simplify", "--verify", "chain.ll"]).succeeds().stdout;
    assert_eq!(simplified.matches("switch i32").count(), 4);
    folder.cfglens(["compare", "chain.ll"]).succeeds();
}

/// Each function of the snapshot is what `opt` 9 gives.
#[test]
fn llvm9_has_fewer_tricks_and_returns_straight_from_a_lookup() {
    let functions = [
        ("compare-chain-to-switch", "consecutive"),
        ("compress-switch-range", "example"),
        ("switch-to-lookup-table", "bitmap"),
        ("switch-to-lookup-table", "mask_for_holes"),
        ("switch-to-lookup-table", "unsound_one_row_short"),
    ];
    let mut report = String::new();
    for (rule, function) in functions {
        let file = example(rule);
        let old = ["--profile", "llvm9", "--options", "switch-to-lookup"];
        let arguments = [["simplify", &file, "-f", function], old].concat();
        let module = cfglens(arguments).succeeds().stdout;
        let header = format!("@{function}(");
        let lines = module.lines().skip_while(|line| !line.contains(&header));
        let code: Vec<_> = lines.take_while(|line| *line != "}").collect();
        writeln!(report, "; {rule}\n{}\n}}\n", code.join("\n")).unwrap();
    }
    snapshot("switches", "llvm9", &report);
}
