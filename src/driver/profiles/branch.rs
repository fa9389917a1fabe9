//! LLVM's `simplifyCondBranch`.

use super::motion;
use crate::driver::stage::{Stage, Trial, stage};
use crate::rules::Switch::*;
use crate::rules::branch::*;
use crate::rules::motion::MergeConditionalStores;
use crate::rules::switch::{CompareChainToSwitch, MergeEqualityTests, ResolveTestFromPredecessor};

/// One option, or one attribute of the function, turns the whole section off.
const fn gated<const N: usize>(mut stages: [Stage; N]) -> [Stage; N] {
    let mut index = 0;
    while index < N {
        stages[index] = stages[index].needs(SimplifyCondBranch).unless_fuzzing();
        index += 1;
    }
    stages
}

pub const LLVM22: &[Stage] = &gated([
    stage!(ResolveTestFromPredecessor, MergeEqualityTests => Restart),
    stage!(CompareChainToSwitch => NextBlock),
    stage!(FoldImpliedBranch => Restart),
    stage!(MergeConditions => Restart).needs(SpeculateBlocks),
    motion::HOIST,
    motion::HOIST_RECORDS,
motion::PREDICATE,
    motion::SPECULATE.needs(SpeculateBlocks),
    stage!(ThreadKnownCondition => Restart).tried(Trial::Repeatedly),
    stage!(FoldRepeatedCondition, WidenGuardBranch, MergeConditionalStores, MergeBareBranch => Restart)
        .tried(Trial::PerPredecessor),
    stage!(MergeConditionalStores => Restart),
    stage!(NestedBranchesToXor => Restart),
]);

pub const LLVM9: &[Stage] = &gated([
    stage!(ResolveTestFromPredecessor, MergeEqualityTests => Restart),
    stage!(CompareChainToSwitch => NextBlock),
    stage!(FoldImpliedBranch => Restart),
    stage!(MergeConditions => Restart),
    motion::HOIST,
    motion::SPECULATE,
    stage!(ThreadKnownCondition => Restart).tried(Trial::Repeatedly),
    stage!(FoldRepeatedCondition, RepeatedConditionToPhi, MergeConditionalStores, MergeBareBranch => Restart)
        .tried(Trial::PerPredecessor),
    stage!(MergeConditionalStores => Restart),
]);

pub const DIALECT_22: Dialect = Dialect {
    merging: Merging {
        guards_against_poison: true,
        spares_predictable_branches: true,
        weighs_selects_by_route: false,
        prices_copies: true,
        copies_any_code: true,
        copies_lose_location: true,
    },
    threading: Threading {
        learns_from_branches: true,
        shares_copies: true,
        follows_liveness: true,
        counts_only_real_code: true,
        spares_loop_headers: true,
    },
};

pub const DIALECT_9: Dialect = Dialect {
    merging: Merging {
        guards_against_poison: false,
        spares_predictable_branches: false,
        weighs_selects_by_route: true,
        prices_copies: false,
        copies_any_code: false,
        copies_lose_location: false,
    },
    threading: Threading {
        learns_from_branches: false,
        shares_copies: false,
        follows_liveness: false,
        counts_only_real_code: false,
        spares_loop_headers: false,
    },
};
