//! SimplifyCFG in LLVM 9. Each name is that version's variant of the rule, where it has one.

use super::{Tables, gated};
use crate::analysis::Precision;
use crate::driver::stage::{Stage, Trial, stage};
use crate::ir::EditingStyle;
use crate::rules::Switch::{
    ForwardSwitchCond, HoistCommonInsts, KeepLoops, SimplifyCondBranch, SinkCommonInsts,
    SpeculateBlocks, SwitchRangeToIcmp, SwitchToLookup,
};
use crate::rules::block::llvm9::*;
use crate::rules::branch::llvm9::*;
use crate::rules::function::llvm9::*;
use crate::rules::jump::llvm9::*;
use crate::rules::motion::llvm9::*;
use crate::rules::switch::llvm9::*;
use crate::rules::terminator::llvm9::*;
use crate::rules::{Dialect, Options};

pub const TABLES: Tables = Tables {
    name: "llvm9",
    dialect: Dialect {
        editing: EditingStyle { keeps_phi_order: true, leaves_undef: true, renews_swapped_edges: true },
        precision: Precision::LLVM9,
    },
    // What later became an option is always on.
    defaults: Options::of(&[KeepLoops, SpeculateBlocks, SimplifyCondBranch, HoistCommonInsts, SwitchRangeToIcmp]),
    adjustable: Options::of(&[KeepLoops, ForwardSwitchCond, SwitchToLookup, SinkCommonInsts]),
    on_reaching: &[
        stage!(TruncateAtUndefinedBehavior, TruncateAfterNoreturn, NounwindInvokeToCall, DropDuplicateCatchHandlers => CarryOn)
            .tried(Trial::Each),
        FOLD_TERMINATOR,
    ],
    after_walk: &[stage!(RemoveUnreachableBlocks => CarryOn)],
    merge_exits: &[stage!(MergeEmptyReturns => CarryOn)],
    every_block: &[
        stage!(RemoveOrphanBlock => NextBlock),
        FOLD_TERMINATOR,
        stage!(MergeDuplicatePhis => CarryOn).tried(Trial::Repeatedly),
        stage!(CutEdgeIntoUndefinedBehavior => CarryOn),
        stage!(MergeIntoPredecessor => NextBlock),
        stage!(SinkCommonCode => CarryOn).needs(SinkCommonInsts),
        stage!(SimplifyIfPhi, IfToSelect => CarryOn).tried(Trial::Each).at_join().unless_fuzzing(),
    ],
    jump: &[
        stage!(BypassEmptyBlock => NextBlock),
        stage!(FoldCompareIntoSwitch => RestartIfInvited),
        stage!(MergeIdenticalLandingPads => NextBlock),
        stage!(FoldCompareIntoPhi => RestartIfInvited).tried(Trial::Repeatedly),
    ],
    branch: &gated([
        stage!(ResolveTestFromPredecessor, MergeEqualityTests => Restart),
        stage!(CompareChainToSwitch => NextBlock),
        stage!(FoldImpliedBranch => Restart),
        stage!(MergeConditions => Restart),
        stage!(HoistCommonCode, HoistCommonTerminator => Restart).tried(Trial::Each),
        stage!(SpeculateBlock, SpeculateStore => Restart),
        stage!(ThreadKnownCondition => Restart).tried(Trial::Repeatedly),
        stage!(FoldRepeatedCondition, RepeatedConditionToPhi, MergeConditionalStores, MergeBareBranch => Restart)
            .tried(Trial::PerPredecessor),
        stage!(MergeConditionalStores => Restart),
    ]),
    switch: &[
        stage!(ResolveTestFromPredecessor, SwitchOnSelectToBranch, MergeEqualityTests => Restart),
        stage!(SwitchRangeToCompare => Restart),
        stage!(DropImpossibleCases, DropImpossibleDefault, SwitchToSelect => Restart),
        stage!(ForwardSwitchValue => Restart).needs(ForwardSwitchCond),
        stage!(SwitchToArithmetic, SwitchToLookupTable => Restart).needs(SwitchToLookup),
        stage!(CompressSwitchRange => Restart),
    ],
    other_terminators: &[
        stage!(DuplicateReturn, TwoReturnsToSelect => NextBlock),
        stage!(DropCodeBeforeUnreachable, CutEdgesToUnreachable => NextBlock).tried(Trial::Each),
        stage!(PruneIndirectBrTargets => CarryOn),
        stage!(IndirectBrOnSelectToBranch => Restart),
        stage!(RemoveEmptyLandingPad, MergeCleanupPads, RemoveEmptyCleanupPad => NextBlock),
    ],
};

const FOLD_TERMINATOR: Stage = stage!(
    FoldSameTargetBranch, FoldConstantBranch, FoldSingleTargetSwitch, DropCasesToDefault,
    SingleCaseSwitchToBranch, FoldConstantIndirectBr => CarryOn
)
.tried(Trial::Each);
