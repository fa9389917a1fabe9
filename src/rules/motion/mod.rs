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
pub use if_shape::If;
pub use if_to_select::IfToSelect;
pub use merge_compatible_invokes::MergeCompatibleInvokes;
pub use merge_conditional_stores::MergeConditionalStores;
pub use predicate_loads_stores::PredicateLoadsStores;
pub use simplify_if_phi::SimplifyIfPhi;
pub use sink_common_code::SinkCommonCode;
pub use speculate_block::SpeculateBlock;
pub use speculate_store::SpeculateStore;

use super::prelude::*;

/// What most rules that move code need.
mod prelude {
    pub use super::if_shape::{If, check_speculatable, is_probe, select_like_branch};
    pub use super::lockstep::Lockstep;
    pub use super::triangle::Speculation;
    pub(super) use super::{lockstep, triangle, twins};
    pub(crate) use crate::rules::prelude::*;
}

/// Refuses while one of `opt`'s hidden flags has the rule turned off.
fn check_turned_on(flag: Threshold, cx: &Context) -> Verdict<()> {
    cx.check_limit(1, flag, |_| refusal!(Profit, "`{}` is off", flag.name()))
}

fn check_arm_cost(arm: BlockId, cost: u64, cx: &Context) -> Verdict<()> {
    cx.check_limit(cost, Threshold::PhiFolding, |budget| {
        refusal!(Profit, "the code of {} costs {}, the budget is {}", arm, cost, budget)
    })
}

/// Refuses to move code up out of a block whose address is taken: a jump to that would miss it.
fn check_addresses_not_taken(f: &Function, arms: impl Iterator<Item = BlockId>) -> Verdict<()> {
    for arm in arms {
        safety!(!f.is_address_taken(arm), "the address of {} is taken", arm);
    }
    Ok(())
}
