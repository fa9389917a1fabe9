//! SimplifyCFG has no general clean-up, but a rule that drops a condition also drops what fed only that.

use crate::rules::prelude::*;

/// Deletes `value` if nothing needs it, then whatever only it needed.
pub fn delete_if_dead(f: &mut Function, value: Value) {
    let mut suspects = vec![value];
    while let Some(suspect) = suspects.pop() {
        if let Some(inst) =
            suspect.as_inst().filter(|&inst| f.has_inst(inst) && effects::is_dead(f, inst))
        {
            suspects.extend_from_slice(&f[inst].operands);
            f.erase(inst);
        }
    }
}

/// Runs `change`, which gives `block` another terminator, then deletes the old condition if it is dead.
pub fn dropping_condition<T>(
    f: &mut Function,
    block: BlockId,
    change: impl FnOnce(&mut Function) -> T,
) -> T {
    let condition = f[f.terminator(block)].operands.first().copied();
    let result = change(f);
    // The change may have replaced the condition, if that was a phi which lost an entry.
    condition.into_iter().for_each(|condition| delete_if_dead(f, f.recorded_value(condition)));
    result
}

/// Deletes `block` if its last incoming edge has gone.
pub fn delete_if_orphan(f: &mut Function, block: BlockId) {
    if f.has_block(block) && f.incoming_count(block) == 0 {
        f.delete_blocks(&[block]);
    }
}
