//! Whether some predecessors can be given a copy of a block, and where they may go from there.
//!
//! A value of the block then has two definitions. SimplifyCFG does not build the phis that would
//! join them again, so no path from the copy may lead to a use.

use crate::rules::prelude::*;
use crate::rules::shared::missing::check_has_attributes;

/// GPU threads that met at one `convergent` call would wait for each other at two. And a
/// `landingpad` can be copied along with its block, but the pad of a funclet is its identity.
pub fn check_safe_to_copy(f: &Function, block: BlockId) -> Verdict<()> {
    for inst in f.body(block) {
        check_has_attributes(f, inst)?;
        let is_funclet_pad = f[inst].op.is_pad() && !f[inst].op.is(OtherOp::LandingPad);
        let has = |attr| f[inst].has_attr(attr);
        let is_unique = is_funclet_pad || has("noduplicate") || has("convergent");
        safety!(!is_unique, "{} must not be copied", inst);
    }
    Ok(())
}

/// The copy makes the function larger by `size` instructions, to spare some paths one branch.
pub fn check_small(block: BlockId, size: usize, cx: &Context) -> Verdict<()> {
    cx.check_limit(size as u64, Threshold::SmallBlockSize, |limit| {
        refusal!(Profit, "{} has {} instructions to copy, and the limit is {}", block, size, limit)
    })
}

/// How many instructions a copy adds. Phis and the branch are not copied, and *ephemeral* code,
/// which feeds only assumptions or nothing at all, never becomes machine code.
pub fn size_of_copy(f: &Function, block: BlockId) -> usize {
    let mut ephemeral = FxHashSet::default();
    let mut size = 0;
    for inst in f.insts(block).rev().skip(1).take_while(|&inst| !f[inst].is_phi()) {
        let is_unneeded = f.uses(inst).all(|used| ephemeral.contains(&used.user));
        if f[inst].is_intrinsic("assume") || is_unneeded && !effects::has_side_effects(f, inst) {
            ephemeral.insert(inst);
        } else {
            size += 1;
        }
    }
    size
}

/// Calls `visit` with each instruction of `block` and each other block that uses it.
pub fn for_each_outside_use(
    f: &Function,
    block: BlockId,
    mut visit: impl FnMut(InstId, BlockId) -> Verdict<()>,
) -> Verdict<()> {
    for inst in f.insts(block) {
        for user in f.users(inst) {
            if f.block_of(user) != block {
                visit(inst, f.block_of(user))?;
            } else if f[user].is_phi() {
                // If the last trip round the loop went through the copy, the phi needs the copy's value.
                let [value, phi] = [inst, user].map(Value::Inst);
                refuse!(Safety, "{} comes round a loop into the phi {}", value, phi);
            }
        }
    }
    Ok(())
}

/// The blocks in which a value of the block is *live*, each with such a value: from there a use of
/// it can be reached without running the block again.
pub type LiveBlocks = FxHashMap<BlockId, InstId>;

/// Walks backwards from each use outside the block, until it is back at the block.
pub fn live_blocks(f: &Function, block: BlockId, cx: &Context) -> Verdict<LiveBlocks> {
    let limit = cx.limit(Threshold::JumpThreadingLiveBlocks);
    let mut live = FxHashMap::default();
    for_each_outside_use(f, block, |inst, place| {
        let mut pending: SmallVec<[BlockId; 8]> = [place].into_iter().collect();
        while let Some(next) = pending.pop() {
            if next != block && !live.contains_key(&next) {
                live.insert(next, inst);
                // Without a limit, each branch might cost a walk of the whole function.
                profit!(
                    live.len() as u64 <= limit,
                    "the values of {} are needed across more blocks than the limit of {} (`max-jump-threading-live-blocks`)",
                    block,
                    limit
                );
                pending.extend(f.predecessors(next));
            }
        }
        Ok(())
    })?;
    Ok(live)
}
