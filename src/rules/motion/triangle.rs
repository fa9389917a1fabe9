//! Speculating the arm of a *triangle*: an if without an else, whose join may have other
//! predecessors too. To *speculate* code is to run it on a path that used to skip it.
//!
//! ```text
//! head:  br %c, arm, join                           head:  %a = add %x, 1
//! arm:   %a = add %x, 1                                    %s = select %c, %a, %x
//!        br join                                ⇒          br %c, arm, join
//! join:  phi [%a, arm], [%x, head], [0, other]      arm:   br join
//!                                                   join:  phi [%s, arm], [%s, head], [0, other]
//! ```
//!
//! The arm is left empty, and each phi gets the same value by both edges. `bypass-empty-block` and
//! `fold-same-target-branch` then remove the arm and the branch.
//!
//! Three rules do this. They differ in the *guarded* memory accesses, which could not be speculated
//! as they stand, and which the rule makes harmless by its own means:
//! - `speculate-block` has none, and needs a phi to select for;
//! - `speculate-store` has one store, which writes the old value back where it used to be skipped;
//! - `predicate-loads-stores` has loads and stores that it masks with the condition.
//!
//! The shape is found by [`below`] and [`Speculation::of`]. Then come [`Speculation::check_safe`]
//! and [`Speculation::check_profitable`].

use super::if_shape::{self, is_expression};
use super::prelude::*;

/// What becomes of the code of a triangle's arm.
pub struct Speculation {
    pub fork: If,
    pub arm: BlockId,
    /// What moves into the head, in order.
    pub moved: SmallVec<[InstId; 2]>,
    /// What is deleted instead.
    dropped: Vec<InstId>,
    /// The accesses among `moved` whose safety the rule answers for.
    pub guarded: SmallVec<[InstId; 2]>,
    /// How many instructions count as speculated. A store does, but masked accesses do not.
    pub count: usize,
}

/// The triangle that `head` starts, and its arm. No other edge enters the arm.
pub fn below(f: &Function, head: BlockId) -> Option<(If, BlockId)> {
    let fork = If::below(f, head)?;
    Some((fork, fork.lone_arm()?))
}

pub fn first_store(f: &Function, arm: BlockId) -> Option<InstId> {
    f.body(arm).find(|&inst| matches!(f[inst].op, Op::Store(_)))
}

impl Speculation {
    pub fn new(fork: If, arm: BlockId, moved: SmallVec<[InstId; 2]>) -> Self {
        Self { fork, arm, count: moved.len(), moved, dropped: Vec::new(), guarded: SmallVec::new() }
    }

    /// Sorts the arm's code. An `assume` may be false on the other path, so it cannot move, but it
    /// is only a hint. It is dropped, and so is harmless code that nothing else needs.
    pub fn of(f: &Function, fork: If, arm: BlockId) -> Self {
        let (mut moved, mut dropped) = (SmallVec::new(), Vec::new());
        let mut is_dropped = FxHashSet::default();
        for inst in f.insts(arm).rev().skip(1) {
            let is_unneeded = f.uses(inst).all(|used| is_dropped.contains(&used.user))
                && !effects::has_side_effects(f, inst);
            if is_unneeded || is_probe(f, inst) || f[inst].is_intrinsic("assume") {
                is_dropped.insert(inst);
                dropped.push(inst);
            } else {
                moved.push(inst);
            }
        }
        moved.reverse();
        Self { dropped, ..Self::new(fork, arm, moved) }
    }

    /// Refuses code that may trap or has an effect, as in `if (n != 0) q = x / n`. A mere wrong
    /// value, even poison, does no harm on the path that skipped it, where no select chooses it.
    pub fn check_safe(&self, f: &Function, cx: &Context) -> Verdict<()> {
        self.unguarded().try_for_each(|inst| check_speculatable(f, inst, self.fork.head, cx))
    }

    fn unguarded(&self) -> impl Iterator<Item = InstId> {
        self.moved.iter().copied().filter(|inst| !self.guarded.contains(inst))
    }

    /// The path that skipped the arm now pays for it. So it is given one cheap instruction at most,
    /// and a few selects. Each of the two has a budget, by default 2, where most instructions cost 1.
    pub fn check_profitable(&mut self, f: &Function, cx: &Context) -> Verdict<()> {
        self.check_one_cheap_instruction(f, cx)?;
        // If weights say that the arm is skipped 99% of the time, the branch is next to free.
        self.fork.check_arms_are_likely_enough(f, cx)?;
        let (join, mut cost) = (self.fork.join, 0);
        for phi in self.fork.differing_phis(f) {
            cost += u64::from(cx.costs(f).minding_minsize().select(f[phi].ty));
            match self.check_phi(f, phi, Reach::AllUses, cx) {
                Ok(()) => {}
                Err(miss) if self.guarded.is_empty() => return Err(miss),
                // To match `opt`: a guarded access overrules the phi, and later phis are not priced.
                Err(_) => break,
            }
        }
        cx.check_limit(cost, Threshold::PhiFolding, |budget| {
            refusal!(
                Profit,
                "the selects for the phis of {} cost {}, the budget is {}",
                join,
                cost,
                budget
            )
        })
    }

    pub fn check_one_cheap_instruction(&mut self, f: &Function, cx: &Context) -> Verdict<()> {
        let Self { arm, count, .. } = *self;
        profit!(count <= 1, "{} has {} instructions, and only one is speculated", arm, count);
        for inst in self.unguarded() {
            let cost = cx.costs(f).inst(inst).into();
            cx.check_limit(cost, Threshold::PhiFolding, |budget| {
                refusal!(Profit, "{} costs {}, the budget is {}", inst, cost, budget)
            })?;
        }
        for operand in self.sink_candidates(f) {
            self.count += 1;
            profit!(
                self.count <= 1,
                "only {} needs {}, which could sink there and so counts as a second instruction",
                arm,
                operand
            );
        }
        let Some(test) = self.fork.condition.as_inst() else { return Ok(()) };
        // Many targets have no cheap way to select on the result of an `fcmp`.
        let is_float = matches!(f[test].op, Op::FCmp(_));
        profit!(!is_float, "a select on {} is thought too costly, as it compares floats", test);
        Ok(())
    }

    /// The instructions of the head that only the arm needs. While there is a branch, a later pass
    /// can sink them into the arm. Without it they would always run, as if they were speculated.
    fn sink_candidates(&self, f: &Function) -> Vec<InstId> {
        let operands = self.moved.iter().flat_map(|&inst| &f[inst].operands);
        let mut found: Vec<_> = operands.filter_map(|&it| f.def_in(it, self.fork.head)).collect();
        found.retain(|&inst| {
            !effects::has_side_effects(f, inst)
                && f.uses(inst).all(|used| self.moved.contains(&used.user))
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Refuses a phi that is better off without a select.
    pub fn check_phi(
        &mut self,
        f: &Function,
        phi: InstId,
        reach: Reach,
        cx: &Context,
    ) -> Verdict<()> {
        let inputs = self.fork.inputs(f, phi);
        // A `null` that is sure to be loaded from lets another rule cut its edge altogether.
        if_shape::check_inputs_are_defined(f, phi, inputs, reach)?;
        // A constant such as `ptrtoint (ptr @g to i64)` is code too, which now runs on both paths.
        let Some(it) = inputs.into_iter().find(|&it| is_expression(it)) else { return Ok(()) };
        self.count += 1;
        profit!(self.count <= 1, "the constant expression {} counts as a second instruction", it);
        // The two inputs together may cost twice the budget.
        let cost: u32 = inputs.into_iter().map(|input| cx.costs(f).constant(input)).sum();
        cx.check_limit(cost.div_ceil(2).into(), Threshold::PhiFolding, |_| {
            refusal!(Profit, "the constant expression {} costs too much", it)
        })
    }

    /// Moves the arm's code to the end of the head.
    pub fn move_code(&self, f: &mut Function, cx: &Context) {
        let (branch, jump) = (f.terminator(self.fork.head), f.terminator(self.arm));
        self.dropped.iter().for_each(|&inst| f.erase(inst));
        for &inst in self.moved.iter().chain([&jump]) {
            // A promise such as `!noundef` may have held only under the condition.
            moving::drop_promises(f, inst, cx.dialect.precision);
            moving::drop_location(f, inst);
        }
        self.moved.iter().for_each(|&inst| f.move_inst(inst, Place::Before(branch)));
        // They would tell a debugger of assignments that may not have happened.
        f.set_records(jump, Vec::new());
    }

    /// Has the head choose each phi's value, and pass it on by both of its ways to the join.
    pub fn select_inputs(&self, f: &mut Function) {
        let head = self.fork.head;
        for phi in self.fork.differing_phis(f).collect::<Vec<_>>() {
            let select = select_like_branch(f, head, self.fork.inputs(f, phi)).named("spec.select");
            let select = f.insert_before(f.terminator(head), select).into();
            [head, self.arm].into_iter().for_each(|side| f.set_value_from(phi, side, select));
        }
    }
}
