//! Long else-if chains, in which each join hands all its edges and phi entries to the next.

use crate::support::{Folder, LATE_OPTIONS, Run, llvm};

/// Each join has a phi of results and arguments, and one of constants.
fn chain(levels: usize) -> Folder {
    let tests = (0..levels).map(|n| {
        format!(
            "%c{n} = call i1 @test(i32 {n}) br i1 %c{n}, label %then{n}, label %else{n}
            then{n}: %t{n} = call i32 @arm{}(i32 {n}) br label %join{n}
            else{n}:\n",
            n % 2
        )
    });
    let joins = (0..levels).rev().map(|n| {
        let (own, inner) = (if n % 3 == 0 { "%x".to_owned() } else { format!("%t{n}") }, n + 1);
        format!(
            "br label %join{n}
            join{n}: %v{n} = phi i32 [ {own}, %then{n} ], [ %v{inner}, %join{inner} ]
            %w{n} = phi i32 [ {n}, %then{n} ], [ %w{inner}, %join{inner} ]\n"
        )
    });
    let module = format!(
        "declare i1 @test(i32) declare i32 @arm0(i32) declare i32 @arm1(i32)
        define i32 @f(i32 %x) {{ {} br label %join{levels}
        join{levels}: %v{levels} = udiv i32 1, %x %w{levels} = udiv i32 2, %x
        {} %r = xor i32 %v0, %w0 ret i32 %r }}",
        tests.collect::<String>(),
        joins.collect::<String>()
    );
    Folder::new().with("chain.ll", module)
}

#[test]
fn edges_and_entries_end_in_the_order_that_opt_gives_them() {
    let folder = chain(100);
    for options in ["", LATE_OPTIONS] {
        let ours = folder.cfglens(["simplify", "chain.ll", "--verify", "--options", options]);
        let arguments = ["-S", "chain.ll", &format!("-passes=simplifycfg<{options}>")];
        let theirs = Run::of(llvm("opt").args(arguments).current_dir(folder.path("")));
        assert_eq!(ours.succeeds().stdout, theirs.succeeds().stdout, "with `{options}`");
    }
}

#[test]
fn explain_shows_only_the_first_edges_of_a_large_crowd() {
    let story = chain(302).cfglens(["explain", "chain.ll"]).succeeds().stdout;
    let steps: Vec<_> = story.split("bypass-empty-block").collect();
    let [.., whole, _, last] = steps[..] else { panic!("{story}") };
    let moved = |step: &str| step.matches("+   br label").count();
    assert_eq!((moved(whole), moved(last)), (300, 2));
    assert!(last.contains("… and 300 more edges into %join1 likewise"), "{last}");
}
