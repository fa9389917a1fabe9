//! The terminators that have only a rule or two each.

use crate::driver::stage::{Stage, Trial, stage};
use crate::rules::exit::*;

const UNREACHABLE: Stage =
    stage!(DropCodeBeforeUnreachable, CutEdgesToUnreachable => NextBlock).tried(Trial::Each);
const PRUNE_INDIRECTBR: Stage = stage!(PruneIndirectBrTargets => CarryOn);
const INDIRECTBR_ON_SELECT: Stage = stage!(IndirectBrOnSelectToBranch => Restart);
const CLEANUPS: Stage =
    stage!(RemoveEmptyLandingPad, MergeCleanupPads, RemoveEmptyCleanupPad => NextBlock);

pub const LLVM22: &[Stage] = &[UNREACHABLE, PRUNE_INDIRECTBR, INDIRECTBR_ON_SELECT, CLEANUPS];

pub const LLVM9: &[Stage] = &[
    stage!(DuplicateReturn, TwoReturnsToSelect => NextBlock),
    UNREACHABLE,
    PRUNE_INDIRECTBR,
    INDIRECTBR_ON_SELECT,
    CLEANUPS,
];

pub const DIALECT_22: Dialect = Dialect {
    keeps_calls_and_volatiles: false,
    marks_calls_nounwind: true,
    pads_ignore_lifetimes: true,
};

pub const DIALECT_9: Dialect = Dialect {
    keeps_calls_and_volatiles: true,
    marks_calls_nounwind: false,
    pads_ignore_lifetimes: false,
};
