//! What it costs to compute an if's phis before its branch.

use smallvec::SmallVec;

use super::if_shape::{If, check_speculatable};
use crate::analysis::pattern;
use crate::analysis::target::Target;
use crate::rules::prelude::*;

/// All of a join's phis must become selects, and more than this many are thought worse than a branch.
const MOST_PHIS: usize = 3;

/// Refuses an if whose join has too many phis, or whose branch is too predictable.
pub fn check_worth_sizing_up(f: &Function, fork: If, cx: &Context) -> Verdict<()> {
    shape!(fork.condition.as_int().is_none() && f.def_in(fork.condition, fork.join).is_none());
    let phis = f.phis(fork.join).count();
    guard!(
        phis <= MOST_PHIS,
        "{} has {} phis, and at most {} become selects",
        fork.join,
        phis,
        MOST_PHIS
    );
    fork.check_arms_are_likely_enough(f, cx)
}

/// The instructions of the arms that some phis need, in the order in which they were found.
pub struct SpeculationCost {
    fork: If,
    /// Each with the entry of the phi, 0 or 1, that first needed it.
    items: indexmap::IndexMap<InstId, usize, rustc_hash::FxBuildHasher>,
}

impl SpeculationCost {
    pub fn new(fork: If) -> Self {
        Self { fork, items: Default::default() }
    }

    pub fn has(&self, inst: InstId) -> bool {
        self.items.contains_key(&inst)
    }

    /// Adds all that `phi` needs from the arms. Refuses if some of that cannot be speculated.
    pub fn add(&mut self, f: &Function, phi: InstId, cx: &Context) -> Verdict<()> {
        let deepest = cx.limit(Threshold::SpeculationDepth);
        let inputs = f[phi].operands.iter().enumerate().rev();
        let mut pending: SmallVec<[_; 8]> = inputs.map(|(side, &input)| (input, side, 0)).collect();
        while let Some((value, side, depth)) = pending.pop() {
            if depth == deepest {
                return refusal!(
                    "{} depends on a chain of {} or more instructions",
                    Value::Inst(phi),
                    deepest
                )
                .unless(Remedy::Raise(Threshold::SpeculationDepth, deepest + 1))
                .into();
            }
            let Some(inst) = value.as_inst() else { continue };
            let home = f.block_of(inst);
            shape!(home != self.fork.join);
            if self.fork.arms().any(|arm| arm == home) && !self.has(inst) {
                check_speculatable(f, inst, self.fork.head, cx)?;
                self.items.insert(inst, side);
                pending.extend(
                    f[inst].operands.iter().rev().map(|&operand| (operand, side, depth + 1)),
                );
            }
        }
        Ok(())
    }

    /// Refuses if the instructions cost too much. One alone may cost anything, since the code
    /// generator can put a branch round it again.
    pub fn check(&self, f: &Function, cx: &Context) -> Verdict<()> {
        if cx.dialect.motion.budgets_each_side {
            self.check_each_side(f, cx)
        } else {
            self.check_total(f, cx)
        }
    }

    fn check_total(&self, f: &Function, cx: &Context) -> Verdict<()> {
        let cost: u64 = self.items.keys().map(|&inst| price(f, inst, cx)).sum();
        let penalty = match f[f.terminator(self.fork.head)].metadata.has("unpredictable") {
            true => u64::from(Target::of(f).mispredict_penalty()),
            false => 0,
        };
        let bonus = if cx.is_on(Switch::SpeculateUnpredictables) { penalty } else { 0 };
        let budget = cx.limit(Threshold::TwoEntryPhiFolding).saturating_add(bonus);
        if cost <= budget || self.items.len() == 1 && allows_one_expensive(cx) {
            return Ok(());
        }
        let remedy = match bonus == 0 && cost <= budget + penalty {
            true => Remedy::Enable(Switch::SpeculateUnpredictables),
            false => Remedy::Raise(Threshold::TwoEntryPhiFolding, cost - bonus),
        };
        let arms: Vec<_> = self.fork.arms().collect();
        refusal!("the code of {} costs {}, the budget is {}", &arms[..], cost, budget)
            .unless(remedy)
            .into()
    }

    fn check_each_side(&self, f: &Function, cx: &Context) -> Verdict<()> {
        let budget = cx.limit(Threshold::PhiFolding);
        for side in 0..2 {
            let mine = || self.items.iter().filter(|item| *item.1 == side).map(|item| *item.0);
            let cost: u64 = mine().map(|inst| price(f, inst, cx)).sum();
            let first = self.items.first().filter(|item| *item.1 == side).map(|item| *item.0);
            let is_excused = |first| allows_one_expensive(cx) && price(f, first, cx) == cost;
            if let Some(inst) =
                mine().next().filter(|_| cost > budget && !first.is_some_and(is_excused))
            {
                return refusal!(
                    "the code of {} costs {}, the budget is {}",
                    f.block_of(inst),
                    cost,
                    budget
                )
                .unless(Remedy::Raise(Threshold::PhiFolding, cost))
                .into();
            }
        }
        Ok(())
    }
}

fn allows_one_expensive(cx: &Context) -> bool {
    cx.limit(Threshold::SpeculateOneExpensiveInst) != 0
}

/// Arithmetic that is only asked whether it overflows counts as one cheap test.
fn price(f: &Function, inst: InstId, cx: &Context) -> u64 {
    let asks_for_overflow = |user: InstId| {
        matches!(f[user].op, Op::ExtractValue(path) if *path == [1])
            && f.use_count(f[user].operands[0]) == 1
            && f.def(f[user].operands[0]).and_then(pattern::checked_arithmetic).is_some()
    };
    if !cx.dialect.motion.budgets_each_side {
        if asks_for_overflow(inst) {
            return 1;
        } else if f.sole_use(inst).is_some_and(|only| asks_for_overflow(only.user)) {
            return 0;
        }
    }
    cx.costs(f).inst(inst).into()
}
