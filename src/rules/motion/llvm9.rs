//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.
//!
//! None of these rules heeded branch weights or a block's taken address, and no select took over
//! the fast-math flags of its phi. Each variant says what else was different.

use super::if_shape::If;
use super::lockstep::Lockstep;
use super::merge_conditional_stores::{ConditionalStore, add_if_either, check_arithmetic};
use super::speculation_cost::{SpeculationCost, check_buries_no_logic, check_few_selects};
use super::tails::Tails;
use super::triangle::Speculation;
use super::twins::{differing_operands, operands_at};
pub use super::*;
use crate::rules::llvm9::{Llvm9, Variant};

pub type HoistCommonCode = Llvm9<super::HoistCommonCode>;
pub type HoistCommonTerminator = Llvm9<super::HoistCommonTerminator>;
pub type IfToSelect = Llvm9<super::IfToSelect>;
pub type MergeConditionalStores = Llvm9<super::MergeConditionalStores>;
pub type SimplifyIfPhi = Llvm9<super::SimplifyIfPhi>;
pub type SinkCommonCode = Llvm9<super::SinkCommonCode>;
pub type SpeculateBlock = Llvm9<super::SpeculateBlock>;
pub type SpeculateStore = Llvm9<super::SpeculateStore>;

impl Variant for super::HoistCommonCode {
    fn find_in_9(f: &Function, head: BlockId, cx: &Context) -> Verdict<Self> {
        let common = hoist_common_code::safe_rows(f, common_prefix(f, head, cx)?, cx)?;
        common.check_worth_hoisting(f, cx)?;
        Ok(Self(common))
    }
}

impl Variant for super::HoistCommonTerminator {
    fn find_in_9(f: &Function, head: BlockId, cx: &Context) -> Verdict<Self> {
        shape!(hoist_common_terminator::are_only_terminators_left(f, head));
        let common = common_prefix(f, head, cx)?;
        shape!(common.ends_alike(f) && has_identical_twins(f, &common));
        let differing = hoist_common_terminator::phis_to_select(f, &common, Reach::MemoryAccesses)?;
        common.check_worth_hoisting(f, cx)?;
        Ok(Self { common, differing })
    }

    fn rewrite_in_9(self, f: &mut Function, _: &Context) {
        self.hoist(f, |_| Flags::empty());
    }
}

/// Hoisting skipped no row.
fn common_prefix(f: &Function, head: BlockId, cx: &Context) -> Verdict<Lockstep> {
    let mut scan = Lockstep::at_top(f, head).shape()?;
    while !scan.is_at_terminator(f) && has_identical_twins(f, &scan) && scan.take_row(f, cx) {}
    Ok(scan)
}

/// Twins had the same attributes, and their operands in the same order.
fn has_identical_twins(f: &Function, scan: &Lockstep) -> bool {
    let (first, same) = (scan.current[0], |a, b| scan.will_be_same(a, b));
    let is_identical = |it| f[it].op == f[first].op && twins::are_identical(f, first, it, same);
    scan.current[1..].iter().copied().all(is_identical)
}

/// Cold code was no exception, and new phis were estimated rather than counted.
impl Variant for super::SinkCommonCode {
    fn find_in_9(f: &Function, join: BlockId, cx: &Context) -> Verdict<Self> {
        let predecessors = tails::jumping_predecessors(f, join)?;
        let other_edges = f.incoming_count(join) - predecessors.len();
        let mut tails = Tails::scan(f, join, predecessors, |below, row| check_row(f, below, row))?;
        let is_plain = |block| matches!(f.terminator_op(block), Op::Jump | Op::Branch | Op::Switch);
        let is_tried = other_edges <= 1 && f.predecessors(join).all(is_plain);
        profit!(is_tried, "besides jumps, only one edge of a branch or switch may enter {}", join);

        let check_phis = |row: &[InstId]| {
            let values = differing_operands(f, row).flat_map(|index| operands_at(f, row, index));
            let staying = values.filter(|&value| !tails.sinks(value, tails.rows.len())).count();
            tails::check_one_phi(row[0], staying.div_ceil(row.len()))
        };
        check_phis(&tails.rows[0])?;
        tails.rows.truncate(tails.rows.iter().take_while(|row| check_phis(row).is_ok()).count());
        tails.check_worth_a_block(f, cx)?;
        // Uses within a twin's own block were only compared when its row was about to sink.
        let used_alike = tails.rows.iter().take_while(|row| tails.are_used_alike(f, row)).count();
        shape!(used_alike > 0);
        tails.rows.truncate(used_alike);
        check_turned_on(Threshold::SinkCommon, cx)?;
        Ok(Self(tails))
    }
}

/// Twins had one callee, the same attributes and at most one use, and touched no `alloca`.
/// A constant divisor could become a phi.
fn check_row(f: &Function, below: &Tails, row: &[InstId]) -> Verdict<()> {
    let (first, is_call) = (row[0], f[row[0]].call().is_some());
    shape!(!is_call || tails::have_one_callee(f, row));
    tails::check_twins(f, row)?;
    shape!(row.iter().all(|&twin| f[twin].op == f[first].op));
    let is_used_at_home =
        |&twin| f.sole_use(twin).is_some_and(|only| f.block_of(only.user) == f.block_of(twin));
    if !row.iter().all(is_used_at_home) {
        below.check_used_alike(f, row)?;
    }
    profit!(f.use_count(first) <= 1, "{} and its twins are used in different ways", first);
    if let Some(index) = tails::address_index(&f[first]) {
        let mut addresses = operands_at(f, row, index).filter_map(|address| f.def(address));
        let is_local = addresses.any(|address| matches!(address.op, Op::Alloca { .. }));
        profit!(!is_local, "{} accesses an `alloca`, which is left for `sroa`", first);
    }
    match is_call {
        true => tails::check_differing_operands(f, row),
        false => differing_operands(f, row).try_for_each(|at| tails::check_phi_allowed(f, row, at)),
    }
}

/// Each side had its own budget. Any binary operator counted as logic, and no select did.
impl Variant for super::IfToSelect {
    fn find_in_9(f: &Function, join: BlockId, cx: &Context) -> Verdict<Self> {
        let fork = if_to_select::if_joining_at(f, join)?;
        if_to_select::check_can_flatten(f, fork, cx)?;
        check_few_selects(f, fork)?;
        let mut cost = CostBySide::new(fork);
        f.phis(join).try_for_each(|phi| cost.add_phi(f, phi, cx))?;
        cost.check_budgets(f, cx)?;
        cost.total.check_covers_arms(f)?;
        check_buries_no_logic(f, fork, |inst| matches!(inst.op, Op::Binary(_)))?;
        Ok(Self(fork))
    }

    fn rewrite_in_9(self, f: &mut Function, cx: &Context) {
        if_to_select::flatten(f, self.0, |_| Flags::empty(), cx);
    }

    fn unsoundness_in_9(&self, f: &Function) -> Option<Sentence> {
        guessed_alignment(f, self.0)
    }
}

struct CostBySide {
    total: SpeculationCost,
    /// For each needed instruction, the entry of the phi, 0 or 1, that first needed it.
    sides: SmallVec<[usize; 8]>,
}

impl CostBySide {
    fn new(fork: If) -> Self {
        Self { total: SpeculationCost::new(fork), sides: SmallVec::new() }
    }

    fn add_phi(&mut self, f: &Function, phi: InstId, cx: &Context) -> Verdict<()> {
        for (side, &input) in f[phi].operands.iter().enumerate() {
            self.total.add_input(f, phi, input, cx)?;
            self.sides.resize(self.total.needed.len(), side);
        }
        Ok(())
    }

    fn check_budgets(&self, f: &Function, cx: &Context) -> Verdict<()> {
        let cost_of = |inst| u64::from(cx.costs(f).inst(inst));
        for side in 0..2 {
            let needed = self.total.needed.iter().zip(&self.sides);
            let mut code = needed.filter(|item| *item.1 == side).map(|item| *item.0);
            let Some(first) = code.next() else { continue };
            let rest: u64 = code.map(cost_of).sum();
            // The very first instruction could cost anything, if the rest of its side was free.
            let is_excused = self.sides[0] == side && rest == 0;
            if !is_excused || cx.limit(Threshold::SpeculateOneExpensiveInst) == 0 {
                check_arm_cost(f.block_of(first), cost_of(first) + rest, cx)?;
            }
        }
        Ok(())
    }
}

/// A pointer was taken to be aligned for its type, so a load from it could be speculated.
fn guessed_alignment(f: &Function, fork: If) -> Option<Sentence> {
    let query = Query::new(f, Precision::LLVM9).at(f.terminator(fork.head));
    query.load_of_guessed_alignment(fork.code(f)).map(moving::alignment_warning)
}

/// A phi also went if all of its bits were known, and a value that may be poison replaced `undef`.
impl Variant for super::SimplifyIfPhi {
    fn find_in_9(f: &Function, join: BlockId, cx: &Context) -> Verdict<Self> {
        let fork = If::above(f, join).shape()?;
        shape!(check_few_selects(f, fork).is_ok());
        let known_constant =
            |phi| Some(cx.query(f).at(phi).known_bits(phi.into())?.constant()?.into());
        let simplify = |phi| {
            simplify_if_phi::only_input(f, phi, cx).or_else(|it| known_constant(phi).ok_or(it))
        };
        let mut cost = CostBySide::new(fork);
        let pay_for = |phi| cost.add_phi(f, phi, cx).and_then(|()| cost.check_budgets(f, cx));
        Self::scan(f, join, simplify, pay_for)
    }

    fn unsoundness_in_9(&self, f: &Function) -> Option<Sentence> {
        let (phi, value) = self.trivial.iter().copied().find(|&(phi, value)| {
            let has_undef = f[phi].operands.iter().any(|it| it.is_undef());
            has_undef && !value.is_undefined() && !poison::is_never_poison(f, value)
        })?;
        let phi = Value::Inst(phi);
        Some(sentence!("the `undef` input of {} becomes {}, which may be poison", phi, value))
    }
}

impl Variant for super::SpeculateBlock {
    fn find_in_9(f: &Function, head: BlockId, cx: &Context) -> Verdict<Self> {
        let (fork, arm) = triangle::below(f, head).shape()?;
        shape!(triangle::first_store(f, arm).is_none());
        speculate_whole_arm(f, fork, None, cx).map(Self)
    }

    fn unsoundness_in_9(&self, f: &Function) -> Option<Sentence> {
        guessed_alignment(f, self.0.fork)
    }
}

/// Only an earlier store showed that memory may be written.
impl Variant for super::SpeculateStore {
    fn find_in_9(f: &Function, head: BlockId, cx: &Context) -> Verdict<Self> {
        let (fork, arm) = triangle::below(f, head).shape()?;
        let store = triangle::first_store(f, arm).shape()?;
        speculate_store::check_simple(f, store)?;
        let earlier = speculate_store::earlier_store(f, head, store)?;
        let speculation = speculate_whole_arm(f, fork, Some(store), cx)?;
        check_turned_on(Threshold::HoistCondStores, cx)?;
        Ok(Self { speculation, store, earlier })
    }
}

/// No code was dropped, selects were free, and a store did not overrule a phi.
fn speculate_whole_arm(
    f: &Function,
    fork: If,
    store: Option<InstId>,
    cx: &Context,
) -> Verdict<Speculation> {
    let arm = fork.lone_arm().shape()?;
    let mut speculation = Speculation::new(fork, arm, f.phis(arm).chain(f.body(arm)).collect());
    speculation.guarded.extend(store);
    speculation.check_safe(f, cx)?;
    shape!(store.is_some() || fork.differing_phis(f).next().is_some());
    speculation.check_one_cheap_instruction(f, cx)?;
    for phi in fork.differing_phis(f) {
        speculation.check_phi(f, phi, Reach::MemoryAccesses, cx)?;
    }
    Ok(speculation)
}

/// An arm was measured in instructions, besides one for a store and any casts of pointers.
impl Variant for super::MergeConditionalStores {
    fn find_in_9(f: &Function, middle: BlockId, cx: &Context) -> Verdict<Self> {
        let found = Self::around(f, middle, cx)?;
        found.check_safe(f)?;
        let size = |inst: InstId| match f[inst].op {
            Op::Cast(CastOp::BitCast) if f[inst].ty.is_ptr() => Ok(0),
            Op::Store(_) => Ok(1),
            _ => check_arithmetic(f, inst).map(|()| 1),
        };
        let total = |arm| f.insts(arm).rev().skip(1).map(size).sum::<Verdict<u64>>();
        found.check_profitable(cx, |arm| Ok(total(arm)?.saturating_sub(1)))?;
        Ok(found)
    }

    fn rewrite_in_9(self, f: &mut Function, _: &Context) {
        let (end, value) = self.last_value(f);
        // The condition of a store on a triangle's true edge was negated twice.
        let is_roundabout = |it: ConditionalStore| it.fork.sides == [it.arm, it.fork.head];
        let (_, jump) = add_if_either(f, end, |at| {
            let once = [self.first, self.second].map(|store| match is_roundabout(store) {
                true => (at.not(store.fork.condition, ""), true),
                false => (store.ran(at), false),
            });
            once.map(|(condition, again)| if again { at.not(condition, "") } else { condition })
        });
        self.store_once(f, value, jump);
    }
}
