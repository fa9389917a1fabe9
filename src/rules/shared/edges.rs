//! Giving a block fewer edges out, or an edge a new target.

use crate::rules::prelude::*;

/// A new block that only jumps to itself.
pub fn add_endless_loop(f: &mut Function) -> BlockId {
    let block = f.add_block("infloop", None);
    f.terminate(block, Inst::void(Op::Jump, []), [block]);
    block
}

/// Makes the conditional branch of `block` a jump that avoids `never`, after an `assume` that says so.
/// The phis of `never` are left to the caller.
pub fn assume_not_taken(f: &mut Function, block: BlockId, never: BlockId) {
    let Some((condition, [on_true, on_false])) = f.branch(block) else { return };
    let mut builder = Builder::before_terminator(f, block);
    let fact = if on_true == never { builder.not(condition, "") } else { condition };
    builder.intrinsic("assume", Type::Void, &[fact], "");
    f.set_jump(block, if on_true == never { on_false } else { on_true });
}

/// Ends `block` with a branch between two of its successors, or a jump if they are the same.
/// Phis lose the entries of its other edges, but stay even if one value is left.
pub fn narrow_to_branch(
    f: &mut Function,
    block: BlockId,
    condition: Value,
    targets @ [on_true, on_false]: [BlockId; 2],
    weights: Option<[u64; 2]>,
) {
    let kept = if on_true == on_false { &targets[..1] } else { &targets };
    let lost = f.lost_edges(block, kept);
    if on_true == on_false {
        f.set_jump(block, on_true);
    } else {
        let branch = f.set_branch(block, condition, targets);
        weigh_unless_zero(f, branch, &weights.unwrap_or_default());
    }
    lost.into_iter().for_each(|target| remove_entries(f, target, block));
}

/// For an edge that has gone: each phi of `target` loses an entry, and stays if it has any left.
pub fn remove_entries(f: &mut Function, target: BlockId, source: BlockId) {
    for phi in f.phi_list(target) {
        f.remove_entry_from(phi, source);
        if f[phi].operands.is_empty() {
            f.erase(phi);
        }
    }
}
