//! `explain --why-not` gives the reason that matters, and offers only settings that work.

use crate::support::{Folder, cfglens, page_data};

const SOURCE: &str = "
void act(int); _Noreturn void fail(void);
int gcd(int a, int b) { while (b != 0) { int t = a % b; a = b; b = t; } return a; }
int mix(int c, int a, int b) { if (c) a = ((a * b + 7) ^ (b >> 3)) * (a | 5); return a; }
int deep(int c, int a) { if (c) a = (((((a * 3 + 1) * 3 + 1) * 3 + 1) * 3 + 1) * 3 + 1) * 3 + 1; return a; }
int both(int *p) { if (p && *p) act(1); return 0; }
int calls(int c, int *p) { if (c) act(*p); return 0; }
int checks(int c) { if (c) fail(); act(c); return 0; }
int nested(int a, int b, int *p) { if (a) { if (b) act(2); else act(3); } return 0; }
int before_loop(int n) { if (n > 9) goto out; again: act(n); if (--n) goto again; out: return n; }
void tests(int a, int b, int c, int d) { if (a) act(1); if (b) act(2); if (c) act(3); if (d) act(4); }
void hoists(int c, int *p) { if (c) { *p = 1; act(1); } else { *p = 1; fail(); } }
";

fn said(arguments: &str) -> String {
    let command = format!("explain a.c --prepare sroa {arguments}");
    Folder::new().with("a.c", SOURCE).cfglens(command.split(' ')).succeeds().stdout
}

#[track_caller]
fn assert_says(function: &str, block: &str, reason: &str) {
    let answer = said(&format!("-f {function} --why-not {block}"));
    let first = answer.lines().find(|line| line.starts_with("    ")).unwrap();
    assert!(first.contains(reason), "{answer}");
}

#[test]
fn each_kind_of_branch_gets_its_own_reason() {
    assert_says("gcd", "while.cond", "steers a loop, which this pass never removes");
    assert_says("both", "entry", "cannot run ahead of the test in %entry: it may read invalid");
    assert_says("calls", "entry", "`call void @act(i32 noundef %0)` has side effects");
    assert_says("checks", "entry", "guards %if.then, which never returns from `call void @fail()");
    assert_says("nested", "entry", "%if.then ends in a `br` of its own");
    assert!(!said("-f before_loop --why-not entry").contains("steers a loop"));
}

#[test]
fn an_arm_has_the_reason_of_its_branch_with_the_costs_item_by_item() {
    let reason =
        "the code of %if.then costs 6, the budget is 4: 1 for %mul1 (mul) + 1 for %xor (xor)";
    assert_says("mix", "entry", reason);
    assert_says("mix", "if.then", reason);
}

#[test]
fn a_setting_is_offered_only_if_it_removes_the_branch() {
    for function in ["mix", "deep"] {
        let answer = said(&format!("-f {function} --why-not entry"));
        let remedy = answer.split_once("(try ").unwrap().1.split_once(')').unwrap().0;
        let after = said(&format!("-f {function} {remedy} --why-not"));
        assert!(after.contains("1 block left"), "{remedy}: {after}");
    }
    assert!(!said("-f hoists --why-not").contains("--options"));
    assert!(said("-f hoists --only hoist-common-code --why-not").contains("hoist-common-insts"));
}

#[test]
fn near_misses_lead_and_the_rest_is_counted() {
    let (brief, all) = (said("--why-not"), said("--why-not --all"));
    let entries = |text: &str| text.lines().filter(|line| line.starts_with("  %")).count();
    let last = brief.lines().last().unwrap();
    assert!(last.starts_with("No near miss at 2 loop tests, 2 checks"), "{brief}");
    let counted: usize = last.split(' ').filter_map(|word| word.parse::<usize>().ok()).sum();
    assert_eq!(entries(&brief) + counted, entries(&all));
    assert!(brief.contains("costs 6") && !brief.contains("no rule comes close"), "{brief}");
}

#[test]
fn the_page_explains_a_loop_header_by_its_loop() {
    let page = cfglens(["view", "examples/loop.c", "-o", "-"]).succeeds().stdout;
    let refusals = page_data(&page, "function-0")["timeline"]["refusals"].to_string();
    assert!(refusals.contains("%for.cond heads the loop") && !refusals.contains("sink-common"));
}
