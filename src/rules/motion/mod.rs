//! Rules that move code between blocks.
//!
//! *Speculating* runs code on paths that did not run it, so that a branch can become a select.
//! *Hoisting* and *sinking* keep one copy of code that every path runs, above or below the fork.

mod hoist_common_code;
mod hoist_common_records;
mod hoist_common_terminator;
mod if_shape;
mod if_to_select;
pub mod llvm9;
mod lockstep;
mod merge_compatible_invokes;
mod merge_conditional_stores;
mod predicate_loads_stores;
mod simplify_if_phi;
mod sink_common_code;
mod speculate_block;
mod speculate_store;
mod speculation_cost;
mod tails;
mod triangle;
mod twins;

pub use hoist_common_code::HoistCommonCode;
pub use hoist_common_records::HoistCommonRecords;
pub use hoist_common_terminator::HoistCommonTerminator;
pub use if_to_select::IfToSelect;
pub use merge_compatible_invokes::MergeCompatibleInvokes;
pub use merge_conditional_stores::MergeConditionalStores;
pub use predicate_loads_stores::PredicateLoadsStores;
pub use simplify_if_phi::SimplifyIfPhi;
pub use sink_common_code::SinkCommonCode;
pub use speculate_block::SpeculateBlock;
pub use speculate_store::SpeculateStore;

use super::prelude::*;

/// How these rules differ between LLVM's versions.
#[derive(Debug)]
pub struct Dialect {
    /// Weights can forbid speculation, and a branch for merged stores gets weights of its own.
    pub heeds_weights: bool,
    /// Nothing is hoisted out of a block whose address is taken.
    pub minds_taken_addresses: bool,

    /// A phi at the join of an if becomes a constant if all of its bits are known.
    pub evaluates_phis: bool,
    /// Each input of an if's phis has its own budget, instead of one for the whole if.
    pub budgets_each_side: bool,
    /// A select with a constant counts as logic that an `i1` phi is kept for, and `not`s may not.
    pub knows_logical_selects: bool,
    /// A select takes over the fast-math flags of the phi that it stands in for.
    pub selects_inherit_flags: bool,
    /// Assumptions and unused code in a speculated block are deleted instead of counted.
    pub drops_needless_code: bool,
    /// The selects for a speculated block have a budget.
    pub prices_selects: bool,
    /// A store is speculated whatever the join's phis hold.
    pub stores_outweigh_phis: bool,
    /// A load from private memory shows that a store there is harmless.
    pub trusts_earlier_loads: bool,
    /// Instructions are the same despite commuted operands, or attributes that can be dropped.
    pub matches_loosely: bool,
    /// Hoisting looks past instructions that differ.
    pub skips_mismatches: bool,
    pub sinking: Sinking,
    /// The arms around merged stores are measured in instructions instead of by cost.
    pub counts_code_around_stores: bool,
    /// The condition of a merged store on a triangle's true edge is negated twice.
    pub negates_twice: bool,
}

/// What may sink, and when that is thought to pay.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sinking {
    /// Only instructions with at most one use that touch no `alloca`, past one conditional edge.
    /// New phis are estimated from the number of values that differ.
    Cautious,
    /// Any instructions whose uses match. New phis are counted, and some are avoided as costly.
    Thorough,
}

/// Refuses while one of `opt`'s hidden flags has the rule turned off.
fn check_turned_on(flag: Threshold, cx: &Context) -> Verdict<()> {
    match cx.limit(flag) {
        0 => refusal!("`{}` is off", flag.name()).unless(Remedy::Raise(flag, 1)).into(),
        _ => Ok(()),
    }
}
