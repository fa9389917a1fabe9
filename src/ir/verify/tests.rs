//! The check of what changed beside the check of the whole, on random edits, sound and unsound.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::Module;
use crate::driver::all_rules;
use crate::ir::{BinaryOp, Edit, Fate, Inst, Op, Place, Type, Weights};

const WORD: Type = Type::Int(32);

/// Makes one edit at random places. Those that keep phis right can still break dominance.
fn meddle(f: &mut Function, random: &mut Rng) -> Option<()> {
    let blocks: Vec<_> = f.blocks().collect();
    let insts: Vec<_> = f.blocks().flat_map(|block| f.insts(block)).collect();
    let words = insts.iter().filter(|&&inst| f[inst].ty == WORD).map(|&inst| Value::Inst(inst));
    let words: Vec<_> = words.chain([Value::int(32, 1)]).collect();
    let [block, other] = [(); 2].map(|()| blocks[random.usize(..blocks.len())]);
    let [inst, next] = [random.choice(&insts)?, random.choice(&insts)?].map(|inst| *inst);
    let word = words[random.usize(..words.len())];
    let (slot, index) =
        (random.choice(0..f.successor_count(block)), random.choice(0..f[inst].operands.len()));
    let (last, is_plain) = (f.insts(block).next_back()?, !f[inst].op.is_terminator());
    let (phi, first) = (f.phis(block).next(), f.body(block).next());
    let entry = phi.and_then(|phi| random.choice(0..f[phi].operands.len()));
    match random.u8(..27) {
        0..3 => _ = f.insert_before(next, Inst::new(Op::Binary(BinaryOp::Add), WORD, [word, word])),
        3 => {
            _ = f.insert_phi(
                block,
                Inst::phi(WORD, f.predecessors(block).map(|source| (word, source))),
            )
        }
        4..6 => _ = f.split_block(inst, ""),
        6..9 => {
            let target = f.jump_target(block)?;
            f.set_branch(block, Value::bool(true), [target, other]);
            for phi in f.phi_list(other) {
                f.add_incoming(phi, f[phi].incoming_value_for(block).unwrap_or(word), block);
            }
        }
        9 => f.set_successor(block, slot?, other),
        10 => f.set_operand(inst, index?, word),
        11 if is_plain && inst != next => f.move_inst(inst, Place::Before(next)),
        12 => f.apply(Edit::Remove { inst }),
        13 => f.add_incoming(phi?, word, other),
        14 => f.apply(Edit::RemoveEntry { phi: phi?, index: entry?, keep_order: random.bool() }),
        15 => f.set_source(phi?, entry?, other),
        16 => {
            let target = f.jump_target(block).filter(|&target| target != block)?;
            for phi in f.phi_list(target) {
                f[phi].incoming_value_for(block)?;
                let passed_on = f.remove_entry_from(phi, block);
                f.inherit_entries(phi, passed_on, block);
            }
            f.redirect_all(block, target);
        }
        17 if block != f.entry() => f.discard_block(block, Fate::Deleted),
        18 if f[last].op == Op::Switch => f.add_case(block, word, other, 1),
        19 if matches!(f[last].op, Op::Switch | Op::IndirectBr) => {
            f.apply(Edit::RemoveSuccessor { block, slot: slot.filter(|&slot| slot > 0)? })
        }
        20 if f.successor_count(block) == 2 => f.apply(Edit::SwapSuccessors { block }),
        21 => f.set_weights(last, Weights { counts: vec![1, 2], expected: false }),
        22 => f.move_block(block, Some(other)),
        23..25 => f.erase(first?),
        25 => _ = f.insert_before(next, Inst::void(Op::Unreachable, [])),
        _ => f.set_operand(phi?, entry?, word),
    }
    Some(())
}

#[test]
fn the_check_of_what_changed_finds_all_that_the_whole_check_finds() {
    let (mut random, mut complaints) = (Rng::with_seed(1), BTreeSet::new());
    for rule in all_rules() {
        let module = Module::parse(rule.name, rule.example).unwrap();
        let (mut f, mut verifier) = (module.function("example").unwrap(), Verifier::default());
        verifier.check(&mut f).unwrap();
        for _ in 0..150 {
            let (mut edited, mut follower) = (f.clone(), verifier.clone());
            // The second edit may mend what the first broke, but needs blocks that end properly.
            meddle(&mut edited, &mut random);
            if edited.blocks().all(|block| checks::block(&edited, block).is_ok()) && random.bool() {
                meddle(&mut edited, &mut random);
            }
            let verdict = edited.verify();
            assert_eq!(follower.check(&mut edited), verdict, "from\n{f}");
            match verdict {
                Ok(()) => (f, verifier) = (edited, follower),
                Err(complaint) => _ = complaints.insert(complaint),
            }
        }
    }
    for kind in [
        "has no terminator",
        "has code below a terminator",
        "has a phi below other code",
        "has a pad below other code",
        "is the entry, but has a predecessor",
        "leads to a block that is gone",
        "has a normal edge to a pad",
        "has operands or targets that do not fit it",
        "repeats a case",
        "has the wrong number of weights",
        "does not have one entry per incoming edge",
        "gets two values from one block",
        "uses an instruction that is gone",
        "uses a value whose definition does not dominate it",
    ] {
        assert!(complaints.iter().any(|complaint| complaint.contains(kind)), "never: {kind}");
    }
}

fn labelled<const N: usize>(f: &Function, labels: [&str; N]) -> [BlockId; N] {
    labels.map(|label| f.blocks().find(|&block| f.label(block) == label).unwrap())
}

#[test]
fn an_edge_around_a_definition_is_caught_at_a_use_that_no_edit_touched() {
    let mut f = Function::parse(
        "define i32 @f(i1 %c, i32 %x) {
        entry: br i1 %c, label %def, label %side
        side: br label %def
        def: %v = add i32 %x, 1 br label %between
        between: br label %use
        use: ret i32 %v }",
    );
    let ([side, between], mut verifier) = (labelled(&f, ["side", "between"]), Verifier::default());
    verifier.check(&mut f).unwrap();
    f.set_successor(side, 0, between);
    assert_eq!(
        verifier.check(&mut f).unwrap_err(),
        "`ret i32 %v` in %use uses a value whose definition does not dominate it"
    );
}

#[test]
fn a_change_that_bypassed_the_edits_is_caught_at_the_end() {
    let mut f = Function::parse("define i32 @f(i32 %x) { %v = add i32 %x, 1 ret i32 %v }");
    let (ret, mut verifier) = (f.terminator(f.entry()), Verifier::default());
    verifier.check(&mut f).unwrap();
    f.insts[ret.index()].inst.operands[0] = Value::Arg(0);
    assert!(verifier.finish(&mut f).unwrap_err().ends_with("has a stale use"));
}

#[test]
fn a_long_chain_is_merged_without_a_second_check_of_the_whole() {
    let links =
        (0..500).map(|n| format!("br label %b{n} b{n}: %v{} = xor i32 %v{n}, %top\n", n + 1));
    let mut f = Function::parse(&format!(
        "define i32 @f(i32 %v0) {{ entry: br label %head head: %top = add i32 %v0, 1 {} ret i32 %v500 }}",
        links.collect::<String>()
    ));
    let ([head], mut knowledge) = (labelled(&f, ["head"]), Knowledge::of(&f).unwrap());
    while let Some(next) = f.jump_target(head) {
        f.changes = Some(Box::default());
        f.merge_blocks(head, next);
        assert!(knowledge.vouches_for(&f, f.changes.as_ref().unwrap()), "at %{}", f.label(next));
    }
}
