//! Why a block is still there when the rules have finished.

use crate::ir::BlockId;
use crate::rules::About;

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
pub struct Obstacle {
    pub rule: &'static About,
    pub reason: String,
    /// The arguments that would lift it.
    pub remedy: Option<String>,
}
