//! What happens before and between the sweeps.

use super::block::FOLD_TERMINATOR;
use crate::driver::stage::{Stage, Trial, stage};
use crate::rules::function::*;

pub const ON_REACHING: &[Stage] = &[
    stage!(TruncateAtUndefinedBehavior, TruncateAfterNoreturn, NounwindInvokeToCall, DropDuplicateCatchHandlers => CarryOn)
        .tried(Trial::Each),
    FOLD_TERMINATOR,
];

pub const AFTER_WALK: &[Stage] = &[stage!(RemoveUnreachableBlocks => CarryOn)];

pub const UNIFY_EXITS: &[Stage] = &[stage!(UnifyFunctionExits => CarryOn).tried(Trial::Repeatedly)];

pub const MERGE_RETURNS: &[Stage] = &[stage!(MergeEmptyReturns => CarryOn)];

pub const DIALECT_22: Dialect = Dialect {
    traps_at_undefined_behavior: false,
    truncates_invokes: true,
    assumes_calls_end: false,
};

pub const DIALECT_9: Dialect = Dialect {
    traps_at_undefined_behavior: true,
    truncates_invokes: false,
    assumes_calls_end: true,
};
