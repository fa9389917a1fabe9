//! `--like-run`, triples that `opt` does not know, and notes on flags that do nothing.

use crate::support::{Folder, Run, cfglens, llvm};

const DAYS: &str = r#"
target datalayout = "e-n8:16:32:64"
define i32 @days(i32 %month) {
entry:
  switch i32 %month, label %exit [ i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d ]
a:
  br label %exit
b:
  br label %exit
c:
  br label %exit
d:
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ 31, %a ], [ 59, %b ], [ 90, %c ], [ 120, %d ]
  ret i32 %r
}
"#;

fn with_lines(lines: &str) -> Folder {
    let lines: String = lines.lines().map(|line| format!("; RUN: {line}\n")).collect();
    Folder::new().with("t.ll", lines + DAYS)
}

#[test]
fn each_line_has_its_own_settings_in_either_spelling() {
    let folder = with_lines(
        "opt < %s -S -passes=simplifycfg | FileCheck %s
         opt < %s -S -mtriple=x86_64-- -passes='function(simplifycfg<no-keep-loops;switch-to-lookup>)' \\
           -phi-node-folding-threshold 4 2>&1 | FileCheck %s
         llvm-as < %s | opt --simplifycfg -switch-to-lookup -mtriple x86_64 -S > %t
         opt -switch-to-lookup=false -passes='simplifycfg<switch-to-lookup>' -mtriple=x86_64 %s",
    );
    for (number, has_table) in [("1", false), ("2", true), ("3", true), ("4", false)] {
        let run = folder.cfglens(["simplify", "t.ll", "--like-run", number]).succeeds();
        assert_eq!(run.stdout.contains("@switch.table"), has_table, "{number}");
        assert!(!run.stderr.contains("could not follow"), "{}", run.stderr);
        folder.cfglens(["compare", "t.ll", "--like-run", number]).succeeds();
    }
    let run = folder.cfglens(["simplify", "t.ll", "--like-run=2", "--options=no-switch-to-lookup"]);
    assert!(!run.stdout.contains("@switch.table") && run.stderr.contains("threshold=4"));
    let notes = folder.cfglens(["explain", "t.ll"]).succeeds().stderr;
    assert_eq!(notes.matches("`--like-run 2`").count(), 1, "{notes}");
    folder.cfglens(["explain", "t.ll", "--like-run=5"]).fails_with("these run opt: 1, 2, 3, 4");
}

#[test]
fn a_line_with_the_default_settings_gets_no_note() {
    let folder =
        with_lines("opt -passes=simplifycfg -simplifycfg-require-and-preserve-domtree=1 %s");
    assert!(!folder.cfglens(["explain", "t.ll"]).succeeds().stderr.contains("RUN"));
}

#[test]
fn the_machine_and_the_layout_are_taken() {
    let folder =
        with_lines("opt -simplifycfg -mtriple=x86_64 -mcpu=skylake -mattr=+bmi -data-layout=e-n32");
    let module = folder.cfglens(["simplify", "t.ll", "--like-run=1"]).succeeds().stdout;
    for part in ["\"target-cpu\"=\"skylake\"", "\"target-features\"=\"+bmi\"", "-n32\""] {
        assert!(module.contains(part), "no {part} in {module}");
    }
}

#[test]
fn only_harmless_passes_run_first_and_nothing_is_executed() {
    let folder = with_lines(
        "touch made && opt -load-pass-plugin=./x.so -passes=dot-cfg,lower-switch,simplifycfg,adce -o made %s",
    );
    let run = folder.cfglens(["simplify", "t.ll", "--like-run=1"]).succeeds();
    assert!(run.stdout.contains("NodeBlock") || run.stdout.contains("Pivot"), "{}", run.stdout);
    let (_, ignored) = run.stderr.split_once("could not follow").unwrap();
    for part in ["touch made", "-load-pass-plugin", "dot-cfg", "then adce"] {
        assert!(ignored.contains(part), "no {part} in {ignored}");
    }
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn opt_and_our_rules_both_go_without_a_triple_that_opt_does_not_know() {
    let folder = Folder::new().with("t.ll", format!("target triple = \"fpga64-acme-none\"{DAYS}"));
    Run::of(llvm("llvm-as").arg(folder.path("t.ll"))).succeeds();
    for command in [
        "compare t.ll --options switch-to-lookup",
        "compare t.bc --options switch-to-lookup --prepare sroa",
        "view t.ll --with-opt",
        "draw t.ll --with-opt -T dot",
        "pipeline t.ll",
    ] {
        let notes = folder.cfglens(command.split(' ')).succeeds().stderr;
        assert_eq!(notes.matches("a copy without the triple").count(), 1, "{command}: {notes}");
        assert!(!notes.contains("approximated"), "{command}: {notes}");
    }
    let prepared = folder.cfglens(["simplify", "t.ll", "--prepare", "sroa"]).succeeds();
    assert!(prepared.stdout.contains("fpga64-acme-none"));
}

#[test]
fn source_is_not_blamed_for_an_old_opt() {
    let old = "[ \"$1\" = --version ] && echo LLVM version 9.0.1 || exit 1";
    let folder = Folder::new().with("a.c", "void f(void) {}").with_script("old", old);
    let run = folder.cfglens(["compare", "a.c", "--opt", "./old"]);
    assert_eq!(run.fails_with("too new for opt 9").fails_with("clang-9 -S -emit-llvm").stdout, "");
}

#[test]
fn a_barrier_that_nothing_calls_gets_a_note() {
    let notes = |name| {
        cfglens(["simplify", "examples/block-merging.ll", "--barrier", name]).succeeds().stderr
    };
    assert!(
        notes("opne")
            .contains("nothing calls `opne`, so that barrier has no effect; the nearest: `open`")
    );
    assert!(!notes("op*").contains("nothing calls"));
}
