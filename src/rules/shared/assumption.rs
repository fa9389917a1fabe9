//! Cutting an edge that is never taken, without forgetting that it is not.

use super::builder::Builder;
use crate::ir::{BlockId, Function};

/// Makes the conditional branch of `block` a jump that avoids `never`, after an `assume` that says so.
/// The phis of `never` are left to the caller.
pub fn assume_not_taken(f: &mut Function, block: BlockId, never: BlockId) {
    let Some((condition, [on_true, on_false])) = f.branch(block) else { return };
    let mut builder = Builder::before_exit(f, block);
    let fact = if on_true == never { builder.not(condition, "") } else { condition };
    builder.assume(fact);
    f.set_jump(block, if on_true == never { on_false } else { on_true });
}
