//! Branch weights: how often each edge of a terminator, or each arm of a select, is taken.

use crate::rules::prelude::*;

/// The weight of each edge out of the block.
pub fn branch_weights(f: &Function, block: BlockId) -> Option<Vec<u64>> {
    let Weights { counts, .. } = f.weights(f.terminator(block))?;
    (counts.len() == f.successor_count(block)).then(|| counts.into_iter().map(u64::from).collect())
}

/// Gives `inst` these weights, halved until they fit in 32 bits.
pub fn weigh(f: &mut Function, inst: InstId, weights: &[u64]) {
    let heaviest = weights.iter().copied().max().unwrap_or(0);
    let excess = u32::BITS.saturating_sub(heaviest.leading_zeros());
    let counts = weights.iter().map(|weight| (weight >> excess) as u32).collect();
    f.set_weights(inst, Weights { counts, expected: false });
}

/// As [`weigh`], but weights that are all zero say nothing, and leave `inst` with none.
pub fn weigh_unless_zero(f: &mut Function, inst: InstId, weights: &[u64]) {
    match weights.iter().any(|&weight| weight > 0) {
        true => weigh(f, inst, weights),
        false => f.set_metadata(inst, "prof", None),
    }
}
