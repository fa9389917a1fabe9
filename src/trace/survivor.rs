//! Why a block is still there when the rules have finished.

use crate::ir::{BlockId, InstId};
use crate::rules::{About, Part};

#[derive(Debug, Clone)]
pub struct Survivor {
    pub block: BlockId,
    /// What stands in the way of removing the block or its branch.
    pub obstacles: Vec<Obstacle>,
    /// What there is to say instead, exactly if there are no obstacles.
    pub plain_reason: Option<String>,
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
}
