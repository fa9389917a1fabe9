//! Why a block is still there when the rules have finished.

use crate::ir::{BlockId, InstId};
use crate::rules::{About, Part};

#[derive(Debug, Clone)]
pub struct Survivor {
    pub block: BlockId,
    pub role: Role,
    /// What stands in the way of removing the block or its branch, the nearest miss first.
    pub obstacles: Vec<Obstacle>,
    /// What there is to say instead, exactly if there are no obstacles.
    pub plain_reason: Option<String>,
}

/// What a block's terminator is there for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The branch or switch of a loop's header or latch, by which the loop ends.
    LoopTest,
    /// A branch to a block that never returns, as after a failed assertion.
    Check,
    Branch,
    Switch,
    /// It chooses nothing.
    Plain,
}

/// A rule that nearly fired, and what stopped it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Obstacle {
    /// The rule.
    pub rule: &'static About,
    /// What stopped it, in words.
    pub reason: String,
    /// The part of its matcher that refused. None if the rule matched, and a setting held it back.
    pub part: Option<Part>,
    /// The command-line arguments that would lift it.
    pub remedy: Option<String>,
    /// The instructions that the reason names.
    pub(crate) culprits: Vec<InstId>,
    pub(crate) distance: Distance,
    /// Whether it is a neighbour's, on whose branch this block depends.
    pub(crate) is_borrowed: bool,
}

/// How far a rule is from firing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    /// Other settings would let it.
    Setting,
    Profit,
    Safety,
    Shape,
    /// It would have to speculate a call or a store.
    Effect,
    /// It has hardly more than the outline of its shape.
    Outline,
}

impl Obstacle {
    pub(crate) fn is_near_miss(&self) -> bool {
        self.distance < Distance::Effect
    }
}
