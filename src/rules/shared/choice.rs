//! Branching on a select's condition instead of on its result.

use super::dead_code::dropping_condition;
use crate::ir::{BlockId, Function, Inst, Op, Value, Weights};

/// Replaces the terminator of `block`, which goes to one of `targets` as `condition` says.
/// A target that it has no edge to is never chosen. Phis keep their place, with fewer entries.
pub fn branch_on_choice(
    f: &mut Function,
    block: BlockId,
    condition: Value,
    targets: [BlockId; 2],
    weights: Option<[u32; 2]>,
) {
    let mut kept = Vec::new();
    for successor in f.successors(block).collect::<Vec<_>>() {
        if targets.contains(&successor) && !kept.contains(&successor) {
            kept.push(successor);
        } else {
            f.remove_predecessor_keeping_phis(successor, block);
        }
    }
    dropping_condition(f, block, |f| match kept[..] {
        [] => _ = f.replace_terminator(block, Inst::void(Op::Unreachable, []), []),
        [only] => _ = f.set_jump(block, only),
        _ => {
            let branch = f.set_branch(block, condition, targets);
            if let Some(counts) = weights.filter(|[yes, no]| yes != no) {
                f.set_weights(branch, Weights { counts: counts.into(), expected: false });
            }
        }
    });
}
