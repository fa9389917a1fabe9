//! LLVM's `simplifyCondBranch`.

use crate::driver::stage::{Stage, Trial, stage};
use crate::rules::Switch::*;
use crate::rules::branch::*;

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
    // C1 C2 C3
    stage!(FoldImpliedBranch => Restart),
    stage!(MergeConditions => Restart).needs(SpeculateBlocks),
    // C6 C7 C8 C9 C10
    stage!(ThreadKnownCondition => Restart).tried(Trial::Repeatedly),
    // C15 goes before MergeBareBranch
    stage!(FoldRepeatedCondition, WidenGuardBranch, MergeBareBranch => Restart)
        .tried(Trial::PerPredecessor),
    // C15 across a diamond
    stage!(NestedBranchesToXor => Restart),
]);

pub const LLVM9: &[Stage] = &gated([
    // C1 C2 C3
    stage!(FoldImpliedBranch => Restart),
    stage!(MergeConditions => Restart),
    // C6 C7 C9 C10
    stage!(ThreadKnownCondition => Restart).tried(Trial::Repeatedly),
    // C15 goes before MergeBareBranch
    stage!(FoldRepeatedCondition, RepeatedConditionToPhi, MergeBareBranch => Restart)
        .tried(Trial::PerPredecessor),
    // C15 across a diamond
]);

pub const DIALECT_22: Dialect = Dialect {
    merging: Merging {
        guards_against_poison: true,
        spares_predictable_branches: true,
        weighs_all_selects: true,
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
        weighs_all_selects: false,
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
