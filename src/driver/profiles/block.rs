//! The start of every visit: LLVM's `simplifyOnce`.

use crate::analysis::undefined::Reach;
use crate::driver::stage::{Stage, Trial, stage};
use crate::rules::Switch::*;
use crate::rules::block::*;
use crate::rules::motion::{IfToSelect, MergeCompatibleInvokes, SimplifyIfPhi, SinkCommonCode};

pub const FOLD_TERMINATOR: Stage = stage!(
    FoldSameTargetBranch, FoldConstantBranch, FoldSingleTargetSwitch, DropCasesToDefault,
    SingleCaseSwitchToBranch, FoldConstantIndirectBr => CarryOn
)
.tried(Trial::Each);

pub const LLVM22: &[Stage] = &[
    stage!(RemoveOrphanBlock => NextBlock),
    FOLD_TERMINATOR,
    stage!(MergeDuplicatePhis => CarryOn).tried(Trial::Repeatedly),
    stage!(CutEdgeIntoUndefinedBehavior => Restart),
    stage!(MergeIntoPredecessor => NextBlock),
    stage!(SinkCommonCode, MergeCompatibleInvokes => NextBlock).needs(SinkCommonInsts),
    stage!(SimplifyIfPhi, IfToSelect => NextBlock)
        .tried(Trial::Each)
        .needs(SpeculateBlocks)
        .at_join()
        .unless_fuzzing(),
];

pub const LLVM9: &[Stage] = &[
    stage!(RemoveOrphanBlock => NextBlock),
    FOLD_TERMINATOR,
    stage!(MergeDuplicatePhis => CarryOn).tried(Trial::Repeatedly),
    stage!(CutEdgeIntoUndefinedBehavior => CarryOn),
    stage!(MergeIntoPredecessor => NextBlock),
    stage!(SinkCommonCode => CarryOn).needs(SinkCommonInsts),
    stage!(SimplifyIfPhi, IfToSelect => CarryOn).tried(Trial::Each).at_join().unless_fuzzing(),
];

pub const BASIC: &[Stage] = &[
    stage!(RemoveOrphanBlock => NextBlock),
    FOLD_TERMINATOR,
    stage!(MergeIntoPredecessor => NextBlock),
];

pub const DIALECT_22: Dialect =
    Dialect { forgets_unused_addresses: true, undefined_uses: Reach::AllUses };

pub const DIALECT_9: Dialect =
    Dialect { forgets_unused_addresses: false, undefined_uses: Reach::MemoryAccesses };
