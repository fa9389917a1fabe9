//! The test that matters most: steps are spoiled at random, and none that the interpreter can tell
//! from the original may be proved.
//!
//! `CFGLENS_MUTANTS=2000` asks for more than the usual few, and `CFGLENS_MUTANT_INPUTS` for other
//! modules than the rules' fixtures, as a list like `PATH`.

use std::path::PathBuf;

use fastrand::Rng;
use rayon::prelude::*;

use super::region::apply;
use super::solver::Solver;
use super::trial::Guesser;
use super::{Prover, Verdict};
use crate::check::interpreter::{Finding, Program, judge_any_choice};
use crate::ir::{Attr, BinaryOp, BlockId, CallSite, Edit, Flags, Function, Inst, InstId, Int};
use crate::ir::{Metadata, Op, Place, Predicate, Printer, Type, Value};
use crate::tools::z3::Z3;
use crate::{Module, Profile, Simplifier, Trace};

const OPTIONS: &str = "switch-range-to-icmp;switch-to-arithmetic;hoist-common-insts;\
    sink-common-insts;forward-switch-cond;switch-to-lookup;no-keep-loops";
/// In instructions.
const LARGEST_FUNCTION: usize = 120;
const TRIALS: usize = 150;

fn pick<T>(rng: &mut Rng, items: impl IntoIterator<Item = T>) -> Option<T> {
    rng.choice(items.into_iter().collect::<Vec<_>>())
}

fn instructions(f: &Function) -> impl Iterator<Item = InstId> {
    f.blocks().flat_map(|block| f.insts(block))
}

/// Makes one change in `block`, which may leave the function invalid.
fn mutate(f: &mut Function, block: BlockId, rng: &mut Rng) -> Option<()> {
    let id = pick(rng, f.insts(block))?;
    let is_movable = !f[id].is_phi() && !f[id].op.is_terminator() && !f[id].op.is_pad();
    match rng.u8(..12) {
        0..3 => change_operand(f, id, rng)?,
        3 | 4 => change_operation(f, id, rng)?,
        5 | 6 => add_claim(f, id, rng)?,
        7 | 8 => change_edge(f, block, rng)?,
        9 if is_movable => {
            let neighbours = f.predecessors(block).chain(f.successors(block)).chain([block]);
            let other = pick(rng, neighbours)?;
            let next = pick(rng, f.insts(other).filter(|&it| it != id && !f[it].is_phi()))?;
            f.move_inst(id, Place::Before(next));
        }
        10 if is_movable && f.use_count(id) == 0 => f.erase(id),
        11 if is_movable && f[id].ty == Type::Void => _ = f.insert_before(id, f[id].clone()),
        _ => return None,
    }
    Some(())
}

fn change_operand(f: &mut Function, id: InstId, rng: &mut Rng) -> Option<()> {
    let count = match (f[id].op, f[id].call()) {
        (_, Some(call)) if call.intrinsic().is_none() => call.args().len(),
        (Op::Switch | Op::Gep(_), _) => 1,
        (Op::Other(..) | Op::Alloca { .. }, _) | (_, Some(_)) => 0,
        _ => f[id].operands.len(),
    };
    let at = pick(rng, 0..count)?;
    let (old, ty) = (f[id].operands[at], f.type_of(f[id].operands[at]));
    let arguments = (0..f.arguments().len() as u32).map(Value::Arg);
    let values: Vec<_> = instructions(f).map(Value::Inst).chain(arguments).collect();
    let new = match (rng.u8(..8), old.as_int()) {
        _ if ty == Type::Token => return None,
        (0, _) => Value::undef(ty),
        (1, _) => Value::poison(ty),
        (2..6, Some(int)) => int.wrapping_add(int.with_bits(pick(rng, [1, !0])?)).into(),
        _ => pick(rng, values.into_iter().filter(|&it| f.type_of(it) == ty && it != old))?,
    };
    f.set_operand(id, at, new);
    Some(())
}

fn change_operation(f: &mut Function, id: InstId, rng: &mut Rng) -> Option<()> {
    use {BinaryOp::*, Predicate::*};
    let (ty, operands) = (f[id].ty, f[id].operands.clone());
    let (op, operands) = match (f[id].op, &operands[..]) {
        (Op::ICmp(_), all) => {
            (Op::ICmp(pick(rng, [Eq, Ne, Ult, Ule, Ugt, Slt, Sle, Sgt])?), all.into())
        }
        (Op::Binary(Mul | Shl), &[x, _]) if rng.bool() => (Op::Binary(Add), vec![x, x]),
        (Op::Binary(_), all) if ty.int_width().is_some() => (
            Op::Binary(pick(rng, [Add, Sub, Mul, And, Or, Xor, Shl, LShr, UDiv, SRem])?),
            all.into(),
        ),
        (Op::Select, &[c, a, b]) if b.as_bool() == Some(false) => (Op::Binary(And), vec![c, a]),
        (Op::Select, &[c, a, b]) if a.as_bool() == Some(true) => (Op::Binary(Or), vec![c, b]),
        (Op::Select, &[c, a, b]) => (Op::Select, vec![c, b, a]),
        (Op::Freeze, &[x]) => {
            f.replace(id, x);
            return Some(());
        }
        _ => return None,
    };
    let new = f.insert_before(id, Inst::new(op, ty, operands));
    f.replace(id, new.into());
    Some(())
}

fn add_claim(f: &mut Function, id: InstId, rng: &mut Rng) -> Option<()> {
    let flag = match f[id].op {
        Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl) => {
            pick(rng, [Flags::NSW, Flags::NUW])?
        }
        Op::Binary(BinaryOp::Or) => Flags::DISJOINT,
        Op::Binary(BinaryOp::LShr | BinaryOp::AShr | BinaryOp::UDiv) => Flags::EXACT,
        Op::ICmp(_) => Flags::SAMESIGN,
        Op::Gep(_) => Flags::INBOUNDS,
        Op::Load(_) => {
            let (kind, node) = match f[id].ty {
                Type::Int(width @ 2..=64) if rng.bool() => {
                    ("range", Metadata::Ranges([(Int::new(width, 0), Int::new(width, 2))].into()))
                }
                Type::Ptr(_) if rng.bool() => ("nonnull", Metadata::tuple(&[])),
                _ => ("noundef", Metadata::tuple(&[])),
            };
            f.set_metadata(id, kind, Some(node));
            return Some(());
        }
        op => {
            let mut site: CallSite = op.call_site()?.clone();
            let (attrs, name) = match pick(rng, &mut site.params) {
                Some(attrs) if rng.bool() => (attrs, "noundef"),
                _ => (&mut site.attrs, pick(rng, ["nounwind", "noreturn"])?),
            };
            *attrs = attrs.iter().cloned().chain([Attr::new(name)]).collect();
            f.amend(id, |op, _, _| *op = op.with_call_site(site));
            return Some(());
        }
    };
    f.amend(id, |_, flags, _| *flags |= flag);
    Some(())
}

fn change_edge(f: &mut Function, block: BlockId, rng: &mut Rng) -> Option<()> {
    let slot = pick(rng, 0..f.successor_count(block))?;
    match (rng.u8(..4), f.terminator_op(block)) {
        (0, Op::Branch) => f.swap_successors(block),
        (1, Op::Branch | Op::Switch) => f.fold_to_jump(block, f.successor(block, slot)),
        (2, Op::Jump | Op::Branch) => f.truncate_at(f.terminator(block)),
        (_, Op::Jump | Op::Branch | Op::Switch) => {
            let other =
                pick(rng, f.blocks().skip(1).filter(|&it| !f.has_phis(it) && !f.is_pad(it)))?;
            f.remove_predecessor_keeping_phis(f.successor(block, slot), block);
            f.set_successor(block, slot, other);
        }
        _ => return None,
    }
    Some(())
}

/// The function before a step, and the edits of that step with one more change.
fn mutant(trace: &Trace, rng: &mut Rng) -> Option<(Function, Function, Vec<Edit>)> {
    let (number, mut replay) = (rng.usize(..trace.steps().len()), trace.replay());
    (0..number).for_each(|_| _ = replay.advance());
    let (before, mut after) = (replay.function().clone(), replay.function().clone());
    after.keep_journal(true);
    let touched = apply(&mut after, trace.steps()[number].edits());
    let is_anywhere = rng.u8(..4) == 0;
    let block = pick(rng, after.blocks().filter(|it| is_anywhere || touched.contains(it)))?;
    mutate(&mut after, block, rng)?;
    let edits = after.take_edits();
    after.verify().ok().map(|()| (before, after, edits))
}

/// By other guesses than the prover makes.
fn can_be_told_apart(f: [&Function; 2], seed: u64) -> bool {
    let ([before, after], mut guesser) = (f.map(Program::new), Guesser::new(f, seed));
    let mut steps = 0;
    (0..TRIALS).any(|trial| {
        guesser.rarity = [0, 8, 3][trial % 3];
        let Some(setup) = guesser.next().setup(f[0]).filter(|_| steps < 10_000) else {
            return false;
        };
        let runs = judge_any_choice(&before, &after, &setup);
        steps += runs.before.steps;
        matches!(runs.finding, Finding::Wrong(_))
    })
}

fn traces() -> Vec<Trace> {
    let paths: Vec<PathBuf> = match std::env::var_os("CFGLENS_MUTANT_INPUTS") {
        Some(list) => std::env::split_paths(&list).collect(),
        None => vec![concat!(env!("CARGO_MANIFEST_DIR"), "/examples/rules").into()],
    };
    let simplifier = Simplifier::new(Profile::Llvm22).options(OPTIONS).unwrap();
    let files = paths.iter().flat_map(|path| crate::input::files_in(path).unwrap());
    let functions = files.flat_map(|file| Module::load(file).unwrap().functions().unwrap());
    let small = functions.filter(|f| instructions(f).count() <= LARGEST_FUNCTION);
    small.map(|f| simplifier.trace(f).unwrap()).filter(|it| !it.steps().is_empty()).collect()
}

/// For a mutant that is wrong, whether the prover has refuted it.
fn judge(traces: &[Trace], prover: &Prover, seed: u64) -> Option<bool> {
    let rng = &mut Rng::with_seed(seed);
    let (before, after, edits) = mutant(&traces[rng.usize(..traces.len())], rng)?;
    let verdict = prover.steps(&before, [&edits[..]]).remove(0);
    let is_refuted = matches!(verdict, Verdict::Refuted { .. });
    if !is_refuted && !can_be_told_apart([&before, &after], seed) {
        return None;
    }
    let [old, new] = [&before, &after].map(|f| Printer::new(f).function().take());
    assert!(verdict.gravity() > 0, "seed {seed}: proved as a step:\n{old}\n{new}");
    let mut solver = Solver::new(prover.z3.as_ref());
    solver.start_afresh(super::QUESTIONS_FOR_STEP);
    let as_pair = super::pair::prove([&before, &after], &mut solver);
    assert!(as_pair.is_err(), "seed {seed}: proved as a pair:\n{old}\n{new}");
    Some(is_refuted)
}

#[test]
fn no_wrong_step_is_proved_and_most_are_refuted() {
    const BATCH: u64 = 200;
    let wanted = std::env::var("CFGLENS_MUTANTS").map_or(100, |count| count.parse().unwrap());
    let (traces, prover) = (traces(), Prover::new(Some(Z3::find().unwrap())));
    let (mut wrong, mut seeds) = (Vec::new(), 0);
    while wrong.len() < wanted {
        let batch = (seeds..seeds + BATCH).into_par_iter();
        wrong.par_extend(batch.filter_map(|seed| judge(&traces, &prover, seed)));
        seeds += BATCH;
        let refuted = wrong.iter().filter(|&&it| it).count();
        println!("{} wrong mutants: none proved, {refuted} refuted", wrong.len());
    }
    assert!(wrong.iter().filter(|&&it| it).count() * 10 >= wrong.len() * 8);
}
