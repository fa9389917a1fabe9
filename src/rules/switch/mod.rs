//! Rules for a block that ends in a switch, and for the tests that become one.

mod compare_chain;
mod compare_chain_to_switch;
mod compress_switch_range;
mod drop_impossible;
mod equality_test;
mod fold_compare_into_switch;
mod forward_switch_value;
pub mod llvm9;
mod lookup;
mod merge_duplicate_switch_arms;
mod merge_equality_tests;
mod power_of_two_switch_to_cttz;
mod resolve_test_from_predecessor;
mod results;
mod strip_switch_umin;
mod switch_inst;
mod switch_on_select_to_branch;
mod switch_range_to_compare;
mod switch_to_select;
mod three_way_compare_to_branch;

pub use compare_chain_to_switch::CompareChainToSwitch;
pub use compress_switch_range::CompressSwitchRange;
pub use drop_impossible::{DropImpossibleCases, DropImpossibleDefault};
pub use fold_compare_into_switch::FoldCompareIntoSwitch;
pub use forward_switch_value::ForwardSwitchValue;
pub use lookup::{SwitchToArithmetic, SwitchToLookupTable};
pub use merge_duplicate_switch_arms::MergeDuplicateSwitchArms;
pub use merge_equality_tests::MergeEqualityTests;
pub use power_of_two_switch_to_cttz::PowerOfTwoSwitchToCttz;
pub use resolve_test_from_predecessor::ResolveTestFromPredecessor;
pub use strip_switch_umin::StripSwitchUmin;
pub use switch_on_select_to_branch::SwitchOnSelectToBranch;
pub use switch_range_to_compare::SwitchRangeToCompare;
pub use switch_to_select::SwitchToSelect;
pub use three_way_compare_to_branch::ThreeWayCompareToBranch;

/// What most rules for switches need.
mod prelude {
    pub use super::equality_test::EqualityTest;
    pub use super::results::CaseResults;
    pub use super::switch_inst::{DENSE, FEWEST_CASES_FOR_JUMP_TABLE, SwitchInst, drop_cases};
    pub(crate) use crate::rules::prelude::*;
    pub use crate::rules::shared::missing::check_has_registers;
}
