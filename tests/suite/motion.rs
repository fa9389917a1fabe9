//! The rules that move code, where the profile or an option changes what they do.

use crate::support::{Folder, Run};

/// A function with an if and an else, whose `join` ends the function.
fn diamond(then: &str, otherwise: &str, join: &str) -> String {
    format!(
        "target triple = \"x86_64-unknown-linux-gnu\"
        declare void @effect(i32)
        define i32 @f(i1 %c, i32 %x, ptr %p) {{
        head:\n br i1 %c, label %then, label %else
        then:\n {then}\n br label %join
        else:\n {otherwise}\n br label %join
        join:\n {join}\n }}\n"
    )
}

fn run(module: &str, command: &str) -> Run {
    let mut arguments: Vec<_> = command.split(' ').collect();
    arguments.insert(1, "in.ll");
    Folder::new().with("in.ll", module).cfglens(arguments).succeeds()
}

fn count(module: &str, command: &str, text: &str) -> usize {
    run(module, command).stdout.matches(text).count()
}

#[test]
fn only_llvm9_lets_poison_replace_undef_and_says_so() {
    let join = "%r = phi i32 [ %x, %then ], [ undef, %else ]\n ret i32 %r";
    let module = diamond("call void @effect(i32 1)", "call void @effect(i32 2)", join);
    let old = run(&module, "simplify --profile llvm9");
    assert!(old.stdout.contains("ret i32 %x") && old.stderr.contains("unsound"), "{old:?}");
    let new = run(&module, "simplify");
    assert!(new.stdout.contains("ret i32 %r") && !new.stderr.contains("unsound"), "{new:?}");
}

#[test]
fn llvm9_gives_each_side_half_of_the_budget() {
    let three = "%a = add i32 %x, 1\n %b = xor i32 %a, 5\n %d = sub i32 %b, %x";
    let module = diamond(three, "", "%r = phi i32 [ %d, %then ], [ 0, %else ]\n ret i32 %r");
    assert_eq!(count(&module, "simplify", "select"), 1);
    assert_eq!(count(&module, "simplify --profile llvm9", "select"), 0);
    assert_eq!(
        count(
            &module,
            "simplify --profile llvm9 --threshold phi-node-folding-threshold=3",
            "select"
        ),
        1
    );
}

#[test]
fn an_unpredictable_branch_is_worth_more_code() {
    let costly = "%a = sdiv i32 %x, 7\n %b = add i32 %a, 1";
    let module = diamond(costly, "", "%r = phi i32 [ %b, %then ], [ 0, %else ]\n ret i32 %r")
        .replace("label %else", "label %else, !unpredictable !{}");
    assert_eq!(count(&module, "explain --why-not", "--options speculate-unpredictables"), 1);
    assert_eq!(count(&module, "simplify --options speculate-unpredictables", "select"), 1);
}

#[test]
fn llvm22_hoists_part_of_an_arm_only_when_asked() {
    let arm = |number| format!("store i32 %x, ptr %p\n call void @effect(i32 {number})");
    let module = diamond(&arm(1), &arm(2), "ret i32 0");
    assert_eq!(count(&module, "simplify", "store"), 2);
    let asking = "explain --only hoist-common-code --why-not";
    assert_eq!(count(&module, asking, "--options hoist-common-insts"), 1);
    assert_eq!(count(&module, "simplify --options hoist-common-insts", "store"), 1);
    assert_eq!(count(&module, "simplify --profile llvm9", "store"), 1);
    assert_eq!(count(&diamond(&arm(1), &arm(1), "ret i32 0"), "simplify", "br "), 0);
}

#[test]
fn no_code_is_hoisted_or_sunk_out_of_a_block_with_a_barrier() {
    let module = diamond("call void @effect(i32 1)", "call void @effect(i32 1)", "ret i32 0");
    for options in ["hoist-common-insts", "sink-common-insts"] {
        let command = format!("simplify --options {options}");
        assert_eq!(count(&module, &command, "call void"), 1);
        assert_eq!(count(&module, &format!("{command} --barrier effect"), "call void"), 2);
    }
}
