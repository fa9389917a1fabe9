//! The matcher against our own traces, where block ids record the true lineage.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::*;
use crate::text::listing::Block;
use crate::text::{functions, locals};
use crate::{Module, Profile, Simplifier};

/// The listing as LLVM would print it without names: blocks and values numbered in order.
fn without_names(listing: &Listing) -> Listing {
    let mut numbers: FxHashMap<String, usize> = FxHashMap::default();
    for block in &listing.blocks {
        let results = block.lines.iter().filter_map(|line| line.code.split_once(" = "));
        let results = results.map(|(name, _)| name.to_owned()).filter(|name| name.starts_with('%'));
        for name in [format!("%{}", block.label)].into_iter().chain(results) {
            numbers.insert(name, 1000 + numbers.len());
        }
    }
    let rename = |text: &str| -> String {
        let name = |name: &str| numbers.get(name).map_or(name.to_owned(), |it| format!("%{it}"));
        locals(text).map(|(between, local)| between.to_owned() + &name(local)).collect()
    };
    let mut stripped = listing.clone();
    for block in &mut stripped.blocks {
        block.label = rename(&format!("%{}", block.label))[1..].to_owned();
        block.lines.iter_mut().for_each(|line| line.code = rename(&line.code));
    }
    stripped
}

/// How many blocks survive in the functions that change, and how many of them are matched rightly.
/// Entry blocks, which cannot be got wrong, are not counted.
fn score(path: &Path, options: &str) -> (usize, usize) {
    let simplifier = Simplifier::new(Profile::default()).options(options).unwrap();
    let (mut survivors, mut right) = (0, 0);
    for function in Module::load(path).unwrap().functions().unwrap() {
        let trace = simplifier.trace(function).unwrap();
        if trace.steps().is_empty() {
            continue;
        }
        let [old, new] = [trace.before(), trace.after()].map(|f| without_names(&f.listing()));
        let positions: FxHashMap<_, _> = old.blocks.iter().map(|it| it.id).zip(0..).collect();
        for (block, origin) in new.blocks.iter().zip(origins(&old, &new)).skip(1) {
            if let Some(&truth) = positions.get(&block.id) {
                survivors += 1;
                right += usize::from(origin == Some(truth));
            }
        }
    }
    (survivors, right)
}

fn files(folder: &Path, extension: &str) -> Vec<std::path::PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

/// The figures of docs/parity.md.
#[test]
#[ignore = "needs the corpus: CORPUS=DIR cargo test --lib on_the_corpus -- --ignored --nocapture"]
fn on_the_corpus() {
    let folder = std::env::var_os("CORPUS").expect("CORPUS names a folder of bitcode");
    let late = "switch-range-to-icmp;switch-to-arithmetic;hoist-common-insts;sink-common-insts;\
        forward-switch-cond;switch-to-lookup;no-keep-loops";
    let shares = [("default options", ""), ("options of run 7", late)].map(|(title, options)| {
        let scores = files(folder.as_ref(), "bc").into_iter().map(|path| score(&path, options));
        let (survivors, right) = scores.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let share = 100.0 * right as f64 / survivors as f64;
        println!("| {title} | {survivors} | {share:.1}% ({right}) |");
        share
    });
    assert!(shares.iter().all(|&share| share >= 95.0));
}

#[test]
fn blocks_of_the_examples_are_found_without_their_names() {
    let examples = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples"), "ll");
    let scores = examples.iter().map(|path| score(path, ""));
    let (survivors, right) = scores.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    assert!(survivors > 0 && right == survivors, "{right} of {survivors}");
}

fn listing(body: &str) -> Listing {
    functions(&format!("define void @f(i1 %0) {{\n{body}\n}}")).next().unwrap().listing()
}

#[test]
fn values_keep_their_numbers_when_one_is_added_above_them() {
    let mut follower = Follower::default();
    follower.follow(listing("  br label %2\n2:\n  %3 = call i8 @g()\n  ret i8 %3"));
    let numbers = follower.follow(listing(
        "  %2 = call i8 @new()\n  br label %3\n3:\n  %4 = call i8 @g()\n  ret i8 %4",
    ));
    let code = |block: &Block| block.lines.iter().map(|it| it.code.clone()).collect::<Vec<_>>();
    assert_eq!(code(&follower.latest().blocks[0]), ["%4 = call i8 @new()", "br label %2"]);
    assert_eq!(code(&follower.latest().blocks[1]), ["%3 = call i8 @g()", "ret i8 %3"]);
    assert_eq!(numbers.apply("%0 reaches %3."), "%0 reaches %2.");
}

#[test]
fn labels_whose_counters_have_shifted_do_not_count_as_names() {
    let block = |label: &str, callee: &str| {
        format!("{label}:\n  call void @{callee}()\n  call void @{callee}()\n  ret void\n")
    };
    let old = listing(&[block("start", "s"), block("bb1", "a"), block("bb2", "b")].concat());
    let new = [block("start", "s"), block("bb1", "new"), block("bb2", "a"), block("bb3", "b")];
    assert_eq!(origins(&old, &listing(&new.concat())), [Some(0), None, Some(1), Some(2)]);
}

#[test]
fn a_new_stack_slot_does_not_take_the_number_of_one_like_it() {
    let mut follower = Follower::default();
    follower.follow(listing("  %2 = alloca i8\n  store i8 7, ptr %2\n  ret void"));
    follower
        .follow(listing("  %2 = alloca i8\n  %3 = alloca i8\n  store i8 7, ptr %3\n  ret void"));
    assert_eq!(follower.latest().blocks[0].lines[2].code, "store i8 7, ptr %2");
}
