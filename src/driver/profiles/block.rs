//! The start of every visit: LLVM's `simplifyOnce`.

use crate::driver::stage::{Stage, Trial, stage};
use crate::rules::block::*;

pub const FOLD_TERMINATOR: Stage = stage!(
    FoldSameTargetBranch, FoldConstantBranch, DropCasesToDefault, FoldSingleTargetSwitch,
    SingleCaseSwitchToBranch, FoldConstantIndirectBr => CarryOn
)
.tried(Trial::Each);

pub const LLVM22: &[Stage] = &[
    stage!(RemoveOrphanBlock => NextBlock),
    FOLD_TERMINATOR,
    stage!(MergeIntoPredecessor => NextBlock),
];

pub const LLVM9: &[Stage] = &[
    stage!(RemoveOrphanBlock => NextBlock),
    FOLD_TERMINATOR,
    stage!(MergeIntoPredecessor => NextBlock),
];

pub const BASIC: &[Stage] = &[
    stage!(RemoveOrphanBlock => NextBlock),
    FOLD_TERMINATOR,
    stage!(MergeIntoPredecessor => NextBlock),
];

pub const DIALECT_22: Dialect = Dialect { forgets_unused_addresses: true };

pub const DIALECT_9: Dialect = Dialect { forgets_unused_addresses: false };
