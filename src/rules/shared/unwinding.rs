//! Taking away the edge along which an exception leaves a block.

use crate::rules::prelude::*;

/// After this, an exception in `block` goes to the function's caller.
pub fn remove_unwind_edge(f: &mut Function, block: BlockId) {
    let Some(slot) = f.unwind_slot(block) else { return };
    if matches!(f.terminator_op(block), Op::Invoke(_)) {
        invoke_to_call(f, block);
        return;
    }
    f.remove_predecessor(f.successor(block, slot), block);
    let mut terminator = f[f.terminator(block)].clone();
    if let Op::CatchSwitch { has_unwind_target } = &mut terminator.op {
        *has_unwind_target = false;
    }
    let handlers: Vec<_> = f.successors(block).skip(1).collect();
    f.replace_terminator(block, terminator, handlers);
}

/// Replaces the `invoke` that ends `block` by a call and a jump, and returns the call.
pub fn invoke_to_call(f: &mut Function, block: BlockId) -> InstId {
    let (invoke, normal) = (f.terminator(block), f.successor(block, 0));
    f.remove_predecessor(f.successor(block, 1), block);
    let mut call: Inst = f[invoke].clone().named("");
    if let Op::Invoke(site) = call.op {
        call.op = Op::Call(site);
    }
    if let Some(Weights { counts, expected }) = f.weights(invoke) {
        // A call has one weight: how often it runs.
        let total = counts.into_iter().try_fold(0, u32::checked_add);
        call.metadata
            .set("prof", total.map(|total| Weights { counts: vec![total], expected }.into()));
    }
    let name = f[invoke].name.clone();
    let call = f.insert_before(invoke, call);
    f.replace_all_uses(invoke, call.into());
    f.set_jump(block, normal);
    f.inherit_name(call, name);
    call
}
