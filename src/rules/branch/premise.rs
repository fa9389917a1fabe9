//! What an edge out of a conditional branch tells the block that it leads to.

use crate::rules::prelude::*;

/// On the edge from `predecessor` to `block`, `condition` has this `outcome`.
#[derive(Clone, Copy)]
pub struct Premise {
    pub block: BlockId,
    pub predecessor: BlockId,
    pub condition: Value,
    pub outcome: bool,
}

impl Premise {
    /// `predecessor` must be one. If both its edges lead to `block`, they tell nothing.
    pub fn on_edge(f: &Function, predecessor: BlockId, block: BlockId) -> Option<Self> {
        let (condition, [on_true, on_false]) = f.branch(predecessor)?;
        let outcome = on_true == block;
        (on_true != on_false).then_some(Self { block, predecessor, condition, outcome })
    }

    /// That of the predecessor whose turn it is, if `block` branches on the same value again.
    pub fn repeated_by(f: &Function, block: BlockId, cx: &Context) -> Option<Self> {
        let (condition, _) = f.branch(block)?;
        let premise = Self::on_edge(f, cx.predecessor()?, block)?;
        (premise.condition == condition && condition.as_bool().is_none()).then_some(premise)
    }

    pub fn outcome_of(self, condition: Value) -> Option<bool> {
        (self.condition == condition).then_some(self.outcome)
    }

    pub fn need_not_test(self) -> Sentence {
        sentence!(
            "{} is entered only from {}, when {} is {}, so it need not test that again.",
            self.block,
            self.predecessor,
            self.condition,
            self.outcome
        )
    }
}
