//! Speculating the one arm of a triangle, whose join may have other predecessors too.
//!
//! The arm is left empty, with the same phi inputs as the head. `bypass-empty-block` and
//! `fold-same-target-branch` then remove it and the branch.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::if_shape::{
    If, check_inputs_are_defined, check_speculatable, is_probe, select_like_branch,
};
use crate::analysis::effects;
use crate::ir::Constant;
use crate::rules::prelude::*;
use crate::rules::shared::moving;

/// What becomes of the code of a triangle's arm.
pub struct Speculation {
    pub fork: If,
    pub arm: BlockId,
    /// What moves into the head, in order.
    pub moved: SmallVec<[InstId; 2]>,
    /// What is deleted instead.
    dropped: Vec<InstId>,
}

/// The triangle that `head` starts, and its arm.
pub fn below(f: &Function, head: BlockId) -> Option<(If, BlockId)> {
    let fork = If::below(f, head)?;
    Some((fork, fork.lone_arm()?))
}

pub fn first_store(f: &Function, arm: BlockId) -> Option<InstId> {
    f.body(arm).find(|&inst| matches!(f[inst].op, Op::Store(_)))
}

impl Speculation {
    /// Sorts the arm into the code that matters, and assumptions with whatever nothing else needs.
    pub fn of(f: &Function, fork: If, arm: BlockId, cx: &Context) -> Self {
        let (mut moved, mut dropped, mut needless) =
            (SmallVec::new(), Vec::new(), FxHashSet::default());
        for inst in f.insts(arm).rev().skip(1) {
            let is_unneeded = || {
                f.uses(inst).all(|used| needless.contains(&used.user))
                    && !effects::has_side_effects(f, inst)
            };
            if cx.dialect.motion.drops_needless_code
                && (is_unneeded() || is_probe(f, inst) || f[inst].is_intrinsic("assume"))
            {
                needless.insert(inst);
                dropped.push(inst);
            } else {
                moved.push(inst);
            }
        }
        moved.reverse();
        Self { fork, arm, moved, dropped }
    }

    /// Checks all that is asked of any speculated arm. The caller answers for the safety of
    /// `vouched_for`; `free` of those do not count towards the one instruction that may move.
    pub fn check(
        &self,
        f: &Function,
        vouched_for: &[InstId],
        free: usize,
        cx: &Context,
    ) -> Verdict<()> {
        let Self { fork, arm, ref moved, .. } = *self;
        let ordinary = moved.iter().copied().filter(|inst| !vouched_for.contains(inst));
        ordinary.clone().try_for_each(|inst| check_speculatable(f, inst, fork.head, cx))?;
        let needs_selects = f.phis(fork.join).any(|phi| differs(fork.inputs(f, phi)));
        shape!(needs_selects || !vouched_for.is_empty());

        let mut count = moved.len() - free;
        guard!(count <= 1, "{} has {} instructions, and only one is speculated", arm, count);
        ordinary.clone().try_for_each(|inst| check_cheap(f, inst, cx))?;
        for operand in operands_kept_up(f, fork.head, moved) {
            count += 1;
            guard!(
                count <= 1,
                "only {} needs {}, which could sink there and so counts as a second instruction",
                arm,
                operand
            );
        }
        if let Some(compare) =
            fork.condition.as_inst().filter(|&inst| matches!(f[inst].op, Op::FCmp(_)))
        {
            return refusal!(
                "a select on {} is thought too costly, as it compares floats",
                compare
            )
            .into();
        }
        fork.check_arms_are_likely_enough(f, cx)?;
        let phis_may_object = vouched_for.is_empty() || !cx.dialect.motion.stores_outweigh_phis;
        check_selects(f, fork, count, phis_may_object, cx)
    }

    /// The phis of the join that need a select.
    pub fn differing_phis(&self, f: &Function) -> Vec<InstId> {
        f.phis(self.fork.join).filter(|&phi| differs(self.fork.inputs(f, phi))).collect()
    }

    /// Moves the arm's code to the end of the head.
    pub fn move_code(&self, f: &mut Function, cx: &Context) {
        let (branch, jump) = (f.terminator(self.fork.head), f.terminator(self.arm));
        self.dropped.iter().for_each(|&inst| f.erase(inst));
        for &inst in self.moved.iter().chain([&jump]) {
            moving::drop_promises(f, inst, cx.dialect.precision);
            moving::drop_location(f, inst);
        }
        self.moved.iter().for_each(|&inst| f.move_inst(inst, Place::Before(branch)));
        // They would tell a debugger of assignments that may not have happened.
        f.set_records(jump, Vec::new());
    }

    /// Has the head choose each phi input, and pass it on by both of its ways to the join.
    pub fn select_inputs(&self, f: &mut Function) {
        let head = self.fork.head;
        for phi in self.differing_phis(f) {
            let select = select_like_branch(f, head, self.fork.inputs(f, phi)).named("spec.select");
            let select = f.insert_before(f.terminator(head), select);
            [head, self.arm]
                .into_iter()
                .for_each(|side| f.set_value_from(phi, side, select.into()));
        }
    }
}

fn differs([a, b]: [Value; 2]) -> bool {
    a != b
}

fn check_cheap(f: &Function, inst: InstId, cx: &Context) -> Verdict<()> {
    check_within_budget(cx.costs(f).inst(inst).into(), cx, |cost, budget| {
        refusal!("{} costs {}, the budget is {}", inst, cost, budget)
    })
}

fn check_within_budget(
    cost: u64,
    cx: &Context,
    word: impl FnOnce(u64, u64) -> Refusal,
) -> Verdict<()> {
    let budget = cx.limit(Threshold::PhiFolding);
    if cost <= budget {
        Ok(())
    } else {
        word(cost, budget).unless(Remedy::Raise(Threshold::PhiFolding, cost)).into()
    }
}

/// The instructions of the head that only `moved` needs. With the branch gone, they could no
/// longer be skipped.
fn operands_kept_up(f: &Function, head: BlockId, moved: &[InstId]) -> Vec<InstId> {
    let operands = moved.iter().flat_map(|&inst| &f[inst].operands);
    let mut kept: Vec<_> = operands.filter_map(|&operand| f.def_in(operand, head)).collect();
    kept.retain(|&inst| {
        !effects::has_side_effects(f, inst) && f.uses(inst).all(|used| moved.contains(&used.user))
    });
    kept.sort_unstable();
    kept.dedup();
    kept
}

/// `count` instructions are speculated already.
fn check_selects(
    f: &Function,
    fork: If,
    mut count: usize,
    phis_may_object: bool,
    cx: &Context,
) -> Verdict<()> {
    let mut cost = 0;
    for phi in f.phis(fork.join) {
        let inputs = fork.inputs(f, phi);
        if !differs(inputs) {
            continue;
        }
        if cx.dialect.motion.prices_selects {
            cost += u64::from(cx.costs(f).minding_minsize().select(f[phi].ty));
        }
        match check_inputs_are_defined(f, phi, inputs, cx)
            .and_then(|()| check_expressions(f, inputs, &mut count, cx))
        {
            Err(miss) if phis_may_object => return Err(miss),
            Err(_) => break,
            Ok(()) => {}
        }
    }
    check_within_budget(cost, cx, |cost, budget| {
        refusal!(
            "the selects for the phis of {} cost {}, the budget is {}",
            fork.join,
            cost,
            budget
        )
    })
}

/// A constant expression has to be computed too, so it counts as an instruction.
fn check_expressions(
    f: &Function,
    inputs: [Value; 2],
    count: &mut usize,
    cx: &Context,
) -> Verdict<()> {
    let is_expression =
        |input: &Value| matches!(input.as_const(), Some(Constant::Expression { .. }));
    let Some(expression) = inputs.into_iter().find(is_expression) else { return Ok(()) };
    *count += 1;
    guard!(*count <= 1, "the constant expression {} counts as a second instruction", expression);
    let cost: u32 = inputs.into_iter().map(|input| cx.costs(f).constant(input)).sum();
    check_within_budget(cost.div_ceil(2).into(), cx, |_, _| {
        refusal!("the constant expression {} costs too much", expression)
    })
}
