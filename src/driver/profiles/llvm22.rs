//! SimplifyCFG in LLVM 22: every rule, in the order in which `opt` tries it.

use super::{Tables, gated};
use crate::analysis::Precision;
use crate::driver::stage::{Stage, Trial, stage};
use crate::ir::EditingStyle;
use crate::rules::Switch::{
    self, ForwardSwitchCond, HoistCommonInsts, HoistLoadsStoresWithCondFaulting, KeepLoops,
    SimplifyCondBranch, SinkCommonInsts, SpeculateBlocks, SwitchRangeToIcmp, SwitchToLookup,
};
use crate::rules::block::*;
use crate::rules::branch::*;
use crate::rules::function::*;
use crate::rules::jump::*;
use crate::rules::motion::*;
use crate::rules::switch::*;
use crate::rules::terminator::*;
use crate::rules::{Dialect, Options};

pub const TABLES: Tables = Tables {
    name: "llvm22",
    dialect: Dialect {
        editing: EditingStyle {
            keeps_phi_order: false,
            leaves_undef: false,
            renews_swapped_edges: false,
        },
        precision: Precision::LLVM22,
    },
    defaults: Options::of(&[KeepLoops, SpeculateBlocks, SimplifyCondBranch]),
    adjustable: Options::ALL,
    // markAliveBlocks
    on_reaching: &[
        stage!(TruncateAtUndefinedBehavior, TruncateAfterNoreturn, NounwindInvokeToCall, DropDuplicateCatchHandlers => CarryOn)
            .tried(Trial::Each),
        FOLD_TERMINATOR,
    ],
    after_walk: &[stage!(RemoveUnreachableBlocks => CarryOn)],
    merge_exits: &[stage!(UnifyFunctionExits => CarryOn).tried(Trial::Repeatedly)],
    // simplifyOnce
    every_block: &[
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
    ],
    // simplifyUncondBranch
    jump: &[
        stage!(BypassEmptyBlock, BypassEmptyBlockPartly => NextBlock),
        stage!(FoldCompareIntoSwitch => RestartIfInvited),
        stage!(MergeIdenticalLandingPads => NextBlock),
    ],
    // simplifyCondBranch
    branch: &gated([
        stage!(ResolveTestFromPredecessor, MergeEqualityTests => Restart),
        stage!(CompareChainToSwitch => NextBlock),
        stage!(FoldImpliedBranch => Restart),
        stage!(MergeConditions => Restart).needs(SpeculateBlocks),
        HOIST,
        HOIST_RECORDS,
        stage!(PredicateLoadsStores => Restart).needs(HoistLoadsStoresWithCondFaulting),
        stage!(SpeculateBlock, SpeculateStore => Restart).needs(SpeculateBlocks),
        stage!(ThreadKnownCondition => Restart).tried(Trial::Repeatedly),
        stage!(FoldRepeatedCondition, WidenGuardBranch, MergeConditionalStores, MergeBareBranch => Restart)
            .tried(Trial::PerPredecessor),
        stage!(MergeConditionalStores => Restart),
        stage!(NestedBranchesToXor => Restart),
    ]),
    // simplifySwitch
    switch: &[
        stage!(ResolveTestFromPredecessor, SwitchOnSelectToBranch, MergeEqualityTests => Restart),
        stage!(SwitchRangeToCompare => Restart).needs(SwitchRangeToIcmp),
        stage!(DropImpossibleCases, DropImpossibleDefault, ThreeWayCompareToBranch, SwitchToSelect => Restart),
        stage!(ForwardSwitchValue => Restart).needs(ForwardSwitchCond),
        stage!(SwitchToArithmetic => Restart).needs(Switch::SwitchToArithmetic),
        stage!(SwitchToArithmetic, SwitchToLookupTable => Restart).needs(SwitchToLookup),
        stage!(PowerOfTwoSwitchToCttz, CompressSwitchRange => Restart),
        HOIST,
        HOIST_RECORDS,
        stage!(MergeDuplicateSwitchArms, StripSwitchUmin => Restart),
    ],
    other_terminators: &[
        stage!(DropCodeBeforeUnreachable, CutEdgesToUnreachable => NextBlock).tried(Trial::Each),
        stage!(PruneIndirectBrTargets => CarryOn),
        stage!(IndirectBrOnSelectToBranch => Restart),
        stage!(RemoveEmptyLandingPad, MergeCleanupPads, RemoveEmptyCleanupPad => NextBlock),
    ],
};

pub const FOLD_TERMINATOR: Stage = stage!(
    FoldSameTargetBranch, FoldConstantBranch, FoldSingleTargetSwitch, DropCasesToDefault,
    SingleCaseSwitchToBranch, FoldConstantIndirectBr => CarryOn
)
.tried(Trial::Each);

/// Hoisting all of the code uncovers the terminators, which follow at once.
const HOIST: Stage = stage!(HoistCommonCode, HoistCommonTerminator => Restart).tried(Trial::Each);

const HOIST_RECORDS: Stage = stage!(HoistCommonRecords => CarryOn).needs(HoistCommonInsts);
