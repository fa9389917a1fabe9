//! Whether some predecessors can be given a copy of a block, and where they may go from there.
//!
//! A value of the block then has two definitions. SimplifyCFG does not build the phis that would
//! join them again, so no path from the copy may lead to a use.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::effects;
use crate::rules::prelude::*;

/// The blocks from which a use of the block's values can be reached, each with such a value.
#[derive(Default)]
pub struct Liveness(FxHashMap<BlockId, InstId>);

impl Liveness {
    /// A value of the block that is still needed once control is in `target`.
    pub fn needed_in(&self, target: BlockId) -> Option<Value> {
        self.0.get(&target).map(|&inst| inst.into())
    }
}

/// What `condition` must be for `source` to go to `block`, if it branches on it.
pub fn outcome_on_edge(
    f: &Function,
    condition: Value,
    source: BlockId,
    block: BlockId,
) -> Option<bool> {
    let (tested, [on_true, on_false]) = f.branch(source)?;
    (tested == condition && on_true != on_false).then_some(on_true == block)
}

/// Refuses a block that is too large, or whose values are needed too widely.
pub fn check(f: &Function, block: BlockId, cx: &Context) -> Verdict<Liveness> {
    // The branch is not copied, and comes on top of the limit.
    let (size, limit) = (size(f, block, cx) as u64, cx.limit(Threshold::SmallBlockSize));
    if size > limit {
        let refusal =
            refusal!("{} has {} instructions to copy, and the limit is {}", block, size, limit);
        return refusal.unless(Remedy::Raise(Threshold::SmallBlockSize, size)).into();
    }
    liveness(f, block, cx)
}

fn size(f: &Function, block: BlockId, cx: &Context) -> usize {
    if !cx.dialect.branch.threading.counts_only_real_code {
        return f.insts(block).count() - 1;
    }
    // What feeds only assumptions, or nothing at all, never becomes machine code.
    let mut unreal = rustc_hash::FxHashSet::default();
    let mut size = 0;
    for inst in f.insts(block).rev().skip(1).take_while(|&inst| !f[inst].is_phi()) {
        let feeds_nothing_real = f.uses(inst).all(|found| unreal.contains(&found.user));
        if f[inst].is_intrinsic("assume")
            || feeds_nothing_real && !effects::has_side_effects(f, inst)
        {
            unreal.insert(inst);
        } else {
            size += 1;
        }
    }
    size
}

/// Walks backwards from each use outside the block, until it is back at the block.
fn liveness(f: &Function, block: BlockId, cx: &Context) -> Verdict<Liveness> {
    let limit = cx.limit(Threshold::JumpThreadingLiveBlocks);
    let mut live = Liveness::default();
    for (inst, user) in
        f.insts(block).flat_map(|inst| f.uses(inst).map(move |found| (inst, found.user)))
    {
        let (value, place) = (Value::Inst(inst), f.block_of(user));
        if place == block {
            guard!(
                !f[user].is_phi(),
                "{} comes round a loop into the phi {}",
                value,
                Value::Inst(user)
            );
            continue;
        }
        guard!(
            cx.dialect.branch.threading.follows_liveness,
            "{} is also needed in {}",
            value,
            place
        );
        let mut pending: SmallVec<[BlockId; 8]> = [place].into_iter().collect();
        while let Some(next) = pending.pop() {
            if next != block && !live.0.contains_key(&next) {
                live.0.insert(next, inst);
                guard!(
                    live.0.len() as u64 <= limit,
                    "the values of {} are needed across more blocks than the limit of {} (`max-jump-threading-live-blocks`)",
                    block,
                    limit
                );
                pending.extend(f.predecessors(next));
            }
        }
    }
    Ok(live)
}
