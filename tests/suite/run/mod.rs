//! `cfglens run` and `--force`, as a user sees them.

mod semantics;

use serde_json::{Value, json};

use crate::support::{Folder, Run, cfglens, page_data};

const RATIO: &str =
    "unsigned ratio(unsigned a, unsigned b) { if (b != 0) return a / b; return 0; }";

const SUM: &str = "
#include <stdio.h>
int sum(const short *a, int n, const char *name, long *out) {
  int s = 0;
  for (int i = 0; i < n; i++) s += a[i];
  *out = s;
  printf(\"%s\\n\", name);
  return s + name[1] + getchar();
}";

fn run(folder: &Folder, words: &str) -> Run {
    folder.cfglens(words.split(' '))
}

fn parsed(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"))
}

#[test]
fn it_shows_paths_effects_and_results() {
    let folder = Folder::new().with("sum.c", SUM);
    let words = "run sum.c --prepare sroa --args [1,-2,30],3,\"ab\",[0] --returns getchar=1000";
    let text = run(&folder, &format!("{words} -- -fno-discard-value-names")).succeeds().stdout;
    for line in [
        "entry → (for.cond → for.body → for.inc) ×3 → for.cond → for.end",
        "entry → (for.cond → for.body) ×3 → for.cond → for.end",
        "store i64 29 to %out",
        "call @printf(\"%s\\n\", %name) = 0 (assumed)",
        "returns 1127",
        "Same.",
    ] {
        assert!(text.contains(line), "no {line:?} in\n{text}");
    }
    let report = parsed(&run(&folder, &format!("{words} --json")).succeeds());
    assert_eq!((&report["version"], &report["after"]["result"]), (&json!(1), &json!("1127")));
    assert_eq!(report["before"]["path"].as_array().unwrap().len(), 12);
    assert_eq!(report["before"]["effects"][2]["text"], "call @getchar() = 1000");
    assert!(report["before"].get("undefined").is_none());
}

#[test]
fn it_catches_llvm_9_branching_on_poison() {
    let with = |profile| {
        cfglens(["run", "examples/poison.ll", "--args", "1,32", "--json", "--profile", profile])
    };
    assert_eq!(parsed(&with("llvm22").succeeds())["verdict"], "same");
    let old = with("llvm9");
    let after = &parsed(&old)["after"];
    assert_eq!(old.status, Some(3));
    assert_eq!(after["undefined"]["reason"], "the condition of the branch is poison");
    assert_eq!(after["origin"]["instruction"], "%shifted = lshr i32 %x, %n");
}

#[test]
fn a_forced_division_divides_by_zero() {
    let folder = Folder::new().with("ratio.c", RATIO);
    let forced =
        |words: &str| run(&folder, &format!("{words} ratio.c --prepare sroa --force if-to-select"));
    assert!(forced("run --args 9,4").succeeds().stdout.contains("returns 2"));
    let wrong = forced("run --args 9,0");
    assert_eq!(wrong.status, Some(3));
    assert!(
        wrong.stdout.contains(
            "Before, it returns 0; after, it has undefined behaviour: it divides by zero"
        )
    );

    let steps = forced("explain").succeeds().stdout;
    assert!(steps.contains("(foldTwoEntryPHINode) forced\n     Forced, although `"), "{steps}");
    assert!(
        forced("simplify --verify").succeeds().stderr.contains("if-to-select was forced in 1 step")
    );
    let page = page_data(&forced("view -o -").succeeds().stdout, "function-0");
    let frames = page["timeline"]["frames"].as_array().unwrap();
    assert_eq!(frames.iter().filter(|frame| frame["cause"]["forced"] == true).count(), 1);
    run(&folder, "explain ratio.c --force if-to-selekt").fails_with("no rule matches");
}

#[test]
fn what_cannot_be_forced_is_said() {
    let module = "target datalayout = \"n8:16:32:64\"
        define i32 @f(i32 %x) {
          switch i32 %x, label %d [ i32 1, label %a  i32 2, label %b  i32 2000000000, label %c ]
        a: br label %j
        b: br label %j
        c: br label %j
        d: br label %j
        j: %r = phi i32 [5, %a], [9, %b], [2, %c], [0, %d]
          ret i32 %r
        }";
    let folder = Folder::new().with("f.ll", module);
    let words = "simplify f.ll --force switch-to-lookup-table";
    let off = run(&folder, words).succeeds();
    assert!(off.stderr.contains("only tried with `--options switch-to-lookup`"), "{off:?}");
    let on = run(&folder, &format!("{words} --options switch-to-lookup")).succeeds();
    assert!(
        on.stderr.contains("is not forced at %0") && on.stdout.contains("switch i32"),
        "{on:?}"
    );
}

#[test]
fn paths_are_drawn_with_trip_counts() {
    let folder = Folder::new().with("sum.c", SUM);
    let words = "run sum.c --prepare sroa --args [7;5],5,ab,[0] -o";
    run(&folder, &format!("{words} out")).succeeds();
    assert!(folder.read("out/sum.run.svg").contains("×6"));
    assert!(folder.read("out/sum.run-after.dot").contains("×5"));
    run(&folder, &format!("{words} out.html")).succeeds();
    let frames = &page_data(&folder.read("out.html"), "function-0")["timeline"]["frames"];
    assert_eq!(frames[0]["path"]["blocks"][1], json!([1, 6]));
    assert_eq!(frames[1]["path"]["last"][1], "returns 133");
}

#[test]
fn limits_end_an_endless_run() {
    let module = "
        define void @spin() { br label %l\n l: br label %l }
        define void @deep() { call void @deep()\n ret void }
        define void @grow() { br label %l\n l: alloca [1000 x i8]\n br label %l }
        define void @huge() { alloca i64, i64 -1\n ret void }";
    let folder = Folder::new().with("m.ll", module);
    let spin =
        run(&folder, "run m.ll -f spin --max-steps 1000").fails_with("not ended after 1000 steps");
    assert!(spin.stdout.contains("(l) ×1000"), "{spin:?}");
    run(&folder, "run m.ll -f deep").fails_with("nested 10000 deep");
    run(&folder, "run m.ll -f grow --max-memory 9000").fails_with("more than 9000 bytes");
    run(&folder, "run m.ll -f huge").fails_with("bytes of memory");
}

#[test]
fn bad_arguments_are_named() {
    let module = "@k = constant i8 1\n define i8 @f(i8 %x, ptr %p) { ret i8 %x }\n define void @g() { ret void }";
    let folder = Folder::new().with("m.ll", module);
    for (words, message) in [
        ("", "choose with -f: f, g"),
        (
            " -f f --args 1",
            "m.ll: function @f: it takes 2 arguments (i8 %x, ptr %p), and --args gives 1",
        ),
        (" -f f --args 256,null", "argument %x: `256` is not a value of type i8"),
        (" -f f --args -129,null", "`-129` is not a value of type i8"),
        (" -f f --args 1,[1,x]", "`x` is not a value of type i32"),
        (" -f f --args 1,[1", "`[1` is not a value of type ptr"),
        (" -f f --args 1,[0;99999999999]", "a count of up to"),
        (" -f f --args 1,[[0;60000];60000]", "a count of up to"),
        (" -f g --returns f=1", "declares no external function @f"),
        (" -f g --global k=1", "@k is a constant"),
    ] {
        run(&folder, &format!("run m.ll{words}")).fails_with(message);
    }
}
