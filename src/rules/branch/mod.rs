//! Rules for a block that ends in a conditional branch.

mod cascade;
mod fold_implied_branch;
pub mod llvm9;
mod merge_bare_branch;
mod merge_conditions;
mod nested_branches_to_xor;
mod repeated_condition;
mod thread_known_condition;
mod threadable;
mod widen_guard_branch;

pub use fold_implied_branch::FoldImpliedBranch;
pub use merge_bare_branch::MergeBareBranch;
pub use merge_conditions::MergeConditions;
pub use nested_branches_to_xor::NestedBranchesToXor;
pub use repeated_condition::{FoldRepeatedCondition, RepeatedConditionToPhi};
pub use thread_known_condition::ThreadKnownCondition;
pub use widen_guard_branch::WidenGuardBranch;

/// How these rules differ between LLVM's versions.
#[derive(Debug)]
pub struct Dialect {
    pub merging: Merging,
    pub threading: Threading,
}

/// How two branches in a row become one.
#[derive(Debug)]
pub struct Merging {
    /// Conditions are joined by a `select` where `and` or `or` would spread poison.
    pub guards_against_poison: bool,
    /// A branch that nearly always skips the one below it is left alone.
    pub spares_predictable_branches: bool,
    /// The weights of a select between a phi's inputs count only the runs that reach the phi.
    pub weighs_selects_by_route: bool,
    /// Copied code is priced by the target, and only for the predecessors that can take it.
    /// Otherwise each instruction counts once for every predecessor.
    pub prices_copies: bool,
    /// Any code that can be speculated may be copied, not only a tree that ends in the condition.
    pub copies_any_code: bool,
    /// Copied code loses its debug location, lest a debugger step into a test that the source skips.
    pub copies_lose_location: bool,
}

/// How predecessors that settle a branch are led past it.
#[derive(Debug)]
pub struct Threading {
    /// A predecessor settles a condition by branching on it, not only through a phi.
    pub learns_from_branches: bool,
    /// Predecessors with one outcome share a copy, and a lone one takes the copy in if it can.
    pub shares_copies: bool,
    /// The block's values may be used elsewhere, unless the chosen target leads there.
    pub follows_liveness: bool,
    /// Phis, and code that feeds only assumptions or nothing, do not add to a block's size.
    pub counts_only_real_code: bool,
    /// `keep-loops` protects loop headers from it.
    pub spares_loop_headers: bool,
}
