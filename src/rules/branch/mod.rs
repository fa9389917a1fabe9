//! Rules for a block that ends in a conditional branch.

mod cascade;
mod fold_implied_branch;
pub mod llvm9;
mod merge_bare_branch;
mod merge_conditions;
mod nested_branches_to_xor;
mod premise;
mod repeated_condition;
mod thread_known_condition;
mod threadable;
mod widen_guard_branch;

pub use fold_implied_branch::FoldImpliedBranch;
pub use merge_bare_branch::MergeBareBranch;
pub use merge_conditions::MergeConditions;
pub use nested_branches_to_xor::NestedBranchesToXor;
pub use repeated_condition::FoldRepeatedCondition;
pub use thread_known_condition::ThreadKnownCondition;
pub use widen_guard_branch::WidenGuardBranch;

use super::{Shape, Verdict};

/// The first match among several candidates. If there is none, the first candidate says why.
fn first_match<T>(mut verdicts: impl Iterator<Item = Verdict<T>>) -> Verdict<T> {
    let first = verdicts.next().shape()?;
    first.or_else(|miss| verdicts.find(Result::is_ok).unwrap_or(Err(miss)))
}
