//! The promises in the comments of `tests/inputs/`, and the way through lifting and printing.

use cfglens::{Function, Module, Profile, Simplifier};

use crate::support::{LATE_OPTIONS, Run, cfglens, llvm, project};

const CLASSIC: &str = "tests/inputs/classic.ll";
const AWKWARD: &str = "tests/inputs/awkward-graphs.ll";
const SYNTAX: &str = "tests/inputs/syntax.ll";

fn simplified(path: &str, name: &str, profile: Profile) -> Function {
    let mut function = Module::load(project(path)).unwrap().function(name).unwrap();
    Simplifier::new(profile).verify(true).run(&mut function).unwrap();
    function
}

fn labels(f: &Function) -> Vec<String> {
    f.blocks().map(|block| f.label(block)).collect()
}

#[test]
fn the_classic_transforms_leave_what_the_textbook_says() {
    let basic = |name| simplified(CLASSIC, name, Profile::Basic);
    assert!(
        basic("unreachable_blocks")
            .to_string()
            .ends_with("entry:\n  call void @effect(i32 1)\n  ret i32 1\n}\n")
    );
    assert_eq!(labels(&basic("chain")), ["entry"]);
    assert_eq!(labels(&basic("loop")), ["entry", "head", "body", "exit"]);

    let returns = basic("empty_returns");
    assert_eq!(labels(&returns), ["entry", "test", "first", "third"]);
    assert!(
        returns
            .to_string()
            .contains("phi i32 [ %i, %entry ], [ 3, %third ], [ 5, %test ]\n  ret i32 %merge")
    );
}

#[test]
fn every_function_prints_as_llvm_prints_it() {
    for path in [CLASSIC, AWKWARD, SYNTAX] {
        let theirs =
            Run::of(llvm("opt").args(["-S", path]).current_dir(project(""))).succeeds().stdout;
        // With `--verify` even a function that no rule changed goes through our printer.
        let ours = cfglens(["simplify", path, "--stop-after", "0", "--verify"]).succeeds().stdout;
        assert_eq!(ours, theirs, "{path}");
    }
}

#[test]
fn the_module_is_valid_after_any_number_of_steps() {
    let simplifiers = [
        Simplifier::new(Profile::Basic),
        Simplifier::new(Profile::Llvm9),
        Simplifier::new(Profile::Llvm22).options(LATE_OPTIONS).unwrap(),
    ];
    for path in [CLASSIC, AWKWARD, SYNTAX] {
        let module = Module::load(project(path)).unwrap();
        for (simplifier, function) in simplifiers
            .iter()
            .flat_map(|each| module.functions().unwrap().into_iter().map(move |f| (each, f)))
        {
            let trace = simplifier.trace(function).unwrap();
            let mut replay = trace.replay();
            while let Some(step) = replay.advance() {
                let result = Module::parse("result", module.print_with([replay.function()]));
                assert!(result.is_ok(), "{path}: {}: {}", step.explanation(), result.unwrap_err());
            }
            assert_eq!(replay.function().to_string(), trace.after().to_string());
        }
    }
}

#[test]
fn awkward_graphs_keep_what_they_must() {
    for profile in [Profile::Basic, Profile::Llvm9, Profile::Llvm22] {
        let text = |name| simplified(AWKWARD, name, profile).to_string();
        assert!(text("dead_cycle").ends_with("entry:\n  ret i32 %x\n}\n"));
        assert!(!text("spin").contains("ret") && !text("spin").contains("unreachable"));
        assert!(text("tail").contains("musttail call i32 @callee(i32 %x)\n  ret i32 %r"));
        assert!(text("swap").contains("%a = phi i32 [ 1, %entry ], [ %b, %head ]"));
        let guarded = labels(&simplified(AWKWARD, "guarded", profile));
        assert!(["divide", "read"].iter().all(|arm| guarded.iter().any(|label| label == arm)));
    }
}

#[test]
fn a_block_address_follows_its_block() {
    let module = cfglens(["simplify", AWKWARD, "--verify"]).succeeds().stdout;
    assert!(
        module.contains("[ptr blockaddress(@address_taken, %live), ptr inttoptr (i32 1 to ptr)]")
    );

    let renumbered = "@a = global ptr blockaddress(@f, %2)\n\
        define void @f() {\n br label %1\n1:\n store volatile i8 0, ptr @a\n br label %2\n2:\n ret void\n}";
    let module = Module::parse("test", renumbered).unwrap();
    let mut f = module.function("f").unwrap();
    Simplifier::new(Profile::Basic).run(&mut f).unwrap();
    assert!(module.print_with([&f]).contains("blockaddress(@f, %1)"));
}

#[test]
fn only_llvm9_joins_a_condition_that_may_be_poison_unsoundly() {
    let run = |command, profile| {
        cfglens([command, AWKWARD, "-f", "poison_condition", "--profile", profile]).succeeds()
    };
    let old = run("simplify", "llvm9");
    assert!(old.stdout.contains("= and i1 %small, %hit"));
    assert_eq!(old.stderr.matches("unsound").count(), 1);
    assert!(run("explain", "llvm9").stdout.contains("Unsound, as in LLVM"));

    let new = run("simplify", "llvm22");
    assert!(new.stdout.contains("select i1 %small, i1 %hit, i1 false"));
    assert_eq!(new.stderr, "");
}
