//! The matcher against our own traces, where block ids record the true lineage.

use std::iter::successors;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;
use crate::ir::Fate;
use crate::text::listing::Block;
use crate::text::{functions, locals, machine_function};
use crate::tools::Program;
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

/// How many blocks the steps merge or bypass, and for how many the listings alone tell it. Panics
/// if they tell anything else.
fn score_departures(path: &Path) -> (usize, usize) {
    let (mut real, mut found) = (0, 0);
    for function in Module::load(path).unwrap().functions().unwrap() {
        let trace = Simplifier::new(Profile::default()).trace(function).unwrap();
        let heir = |it: crate::trace::Departure| match it.fate {
            Fate::MergedInto(heir) | Fate::BypassedFor(heir) => Some((it.block.0, heir.0)),
            Fate::Deleted => None,
        };
        let heirs: FxHashMap<_, _> = trace.lineage().filter_map(heir).collect();
        let [old, new] = [trace.before(), trace.after()].map(|f| f.listing());
        real += old.blocks.iter().filter(|block| heirs.contains_key(&block.id)).count();
        for Departure { block, heir, .. } in departures(&old, &new) {
            let truth = successors(Some(block), |it| heirs.get(it).copied()).last();
            assert_eq!(truth, Some(heir), "block {block} of {} in {path:?}", old.name);
            found += 1;
        }
    }
    (real, found)
}

#[test]
#[ignore = "needs the corpus, like the test above"]
fn departures_on_the_corpus() {
    let folder = std::env::var_os("CORPUS").expect("CORPUS names a folder of bitcode");
    let scores = files(folder.as_ref(), "bc").into_iter().map(|path| score_departures(&path));
    let (real, found) = scores.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    println!("{found} of {real} merged or bypassed blocks are found");
    assert!(2 * found > real);
}

#[test]
fn departures_in_the_examples_are_those_of_the_steps() {
    let examples = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples"), "ll");
    assert!(examples.iter().map(|path| score_departures(path).1).sum::<usize>() > 0);
}

/// Each departure between two bodies, by labels.
fn ends(before: &str, after: &str) -> Vec<String> {
    let mut follower = Follower::default();
    let [old, new] = [before, after].map(|body| {
        follower.follow(listing(body));
        follower.latest().clone()
    });
    let label = |id| &old.blocks.iter().find(|block| block.id == id).unwrap().label;
    let words = |it: Departure| format!("{} {:?} {}", label(it.block), it.way, label(it.heir));
    departures(&old, &new).into_iter().map(words).collect()
}

#[test]
fn a_block_has_an_heir_only_if_its_code_or_its_edges_are_found_there() {
    let (call, end) = ("call void @g()\n", "end:\n ret void");
    let fork = "top:\n br i1 %0, label %a, label %end\n";
    let row = format!("{fork}a:\n {call} br label %b\nb:\n call void @h()\n br label %end\n{end}");
    let joined = format!("{fork}a:\n {call} call void @h()\n br label %end\n{end}");
    assert_eq!(ends(&row, &joined), ["b Merged a"]);
    // Jump threading keeps the lower block.
    assert_eq!(ends(&row, &joined.replace("%a", "%b").replace("a:", "b:")), ["a Merged b"]);
    assert!(ends(&row, &format!("{fork}a:\n {call} unreachable\n{end}")).is_empty());

    let other = format!("c:\n {call} br label %end\n{end}");
    let bare = format!("top:\n br i1 %0, label %a, label %c\na:\n br label %end\n{other}");
    let direct = format!("top:\n br i1 %0, label %end, label %c\n{other}");
    assert_eq!(ends(&bare, &direct), ["a Bypassed end"]);
    let threaded = format!("top:\n br i1 %0, label %c, label %end\n{other}");
    assert!(ends(&format!("{fork}a:\n br label %end\n{other}"), &threaded).is_empty());
    // The branch was folded, and the block died of that.
    let triangle = format!("{fork}a:\n br label %end\n{end}");
    assert!(ends(&triangle, &format!("top:\n br label %end\n{end}")).is_empty());
}

/// Machine code from blocks such as `3.then>4,5 CODE`.
fn machine(blocks: &[&str]) -> MachineFunction {
    let block = |text: &&str| {
        let (head, code) = text.split_once(' ').unwrap_or((text, ""));
        let (label, targets) = head.split_once('>').unwrap_or((head, ""));
        let targets = targets.split_terminator(',').map(|it| format!(" %bb.{it}"));
        let label = label.replace('@', " (%ir-block.") + if label.contains('@') { ")" } else { "" };
        format!("bb.{label}:\n  successors:{}\n  {code}\n", targets.collect::<String>())
    };
    machine_function("f", &blocks.iter().map(block).collect::<String>())
}

fn ids_after(follower: &mut Follower, blocks: &[&str]) -> Vec<u32> {
    follower.follow_machine_function(machine(blocks));
    follower.latest().blocks.iter().map(|block| block.id).collect()
}

#[test]
fn machine_blocks_of_different_ir_blocks_are_never_a_pair() {
    let follower = &mut Follower::default();
    let start = ["0.top>1,2 TEST", "1.a>3 INC", "2.b>3 INC", "3.end RET"];
    assert_eq!(ids_after(follower, &start), [0, 1, 2, 3]);
    assert_eq!(ids_after(follower, &["0.top>1,2 TEST", "1.b>2 INC", "2.end RET"]), [0, 2, 3]);
    assert_eq!(ids_after(follower, &["0.top>1,2 TEST", "1.c>2 INC", "2.end RET"]), [0, 4, 3]);
}

#[test]
fn like_blocks_that_split_edges_are_told_apart_by_their_neighbours() {
    let follower = &mut Follower::default();
    ids_after(follower, &["0.a>3,1 TEST", "3>2 MOV", "1.b>4,2 CMP", "4>2 MOV", "2.end RET"]);
    let turned = ["0.a>4,1 TEST", "1.b>3,2 CMP", "2.end RET", "3>2 MOV", "4>2 MOV"];
    assert_eq!(ids_after(follower, &turned), [0, 2, 4, 3, 1]);
}

#[test]
fn unnamed_blocks_are_followed_into_machine_code_only_if_the_graph_is_the_same() {
    let ir = "br i1 %0, label %2, label %3\n2:\n br label %3\n3:\n ret void";
    let selected = |blocks: &[&str]| {
        let mut follower = Follower::default();
        follower.follow(listing(ir));
        ids_after(&mut follower, blocks)
    };
    // Passes that a log leaves out have added instructions, and the branch takes two blocks.
    assert_eq!(selected(&["0@1>3,2", "3@1>1,2", "1@3>2", "2@5 RET"]), [0, 3, 1, 2]);
    assert_eq!(selected(&["0@1>1,2", "1@2 RET", "2@3>1"]), [0, 3, 4]);
}

/// Across the passes that change the list of blocks: how many blocks survive, how many are paired
/// rightly, and how many pairs are wrong.
///
/// With `-basic-block-address-map`, `llc` gives each block an id for life. No matcher reads it.
fn score_machine_code(module: &Path) -> [usize; 3] {
    let flags = ["-basic-block-address-map", "-print-changed=quiet", "-print-slotindexes=false"];
    let llc = Program::Llc.find().unwrap().job().arg(module).args(flags).args(["-o", "-"]);
    let log = String::from_utf8(llc.succeed().unwrap().stderr).unwrap();
    let (mut score, mut follower) = ([0; 3], Follower::default());
    let mut before: (&str, Vec<&str>, FxHashMap<&str, u32>) = Default::default();
    for dump in log.split("# Machine code for function ").skip(1) {
        let name = dump.split(':').next().unwrap();
        let headers: Vec<_> = dump.lines().filter(|line| line.starts_with("bb.")).collect();
        if name != before.0 {
            (follower, before) = Default::default();
        }
        follower.follow_machine_function(machine_function(name, dump));
        let truths = headers.iter().map(|it| it.rsplit_once("bb_id ").unwrap().1);
        let ids: FxHashMap<_, _> =
            truths.zip(follower.latest().blocks.iter().map(|it| it.id)).collect();
        let old_ids: FxHashSet<_> = before.2.values().collect();
        for (truth, id) in ids.iter().filter(|_| headers != before.1) {
            let expected = before.2.get(truth);
            score[0] += usize::from(expected.is_some());
            score[1] += usize::from(expected == Some(id));
            score[2] += usize::from(expected != Some(id) && old_ids.contains(id));
        }
        before = (name, headers, ids);
    }
    score
}

#[test]
#[ignore = "needs optimised modules: CORPUS=DIR cargo test --lib machine_code_of -- --ignored --nocapture"]
fn machine_code_of_the_corpus() {
    let folder = std::env::var_os("CORPUS").expect("CORPUS names a folder of modules");
    for path in files(folder.as_ref(), "ll") {
        let [survivors, right, wrong] = score_machine_code(&path);
        println!("| {} | {survivors} | {right} | {wrong} |", path.display());
        assert!(right * 100 >= survivors * 99 && wrong * 500 <= survivors);
    }
}
