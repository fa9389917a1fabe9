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
pub(super) use switch_inst::narrow_to_branch;
pub use switch_on_select_to_branch::SwitchOnSelectToBranch;
pub use switch_range_to_compare::SwitchRangeToCompare;
pub use switch_to_select::SwitchToSelect;
pub use three_way_compare_to_branch::ThreeWayCompareToBranch;

/// How these rules differ between LLVM's versions.
#[derive(Debug)]
pub struct Dialect {
    /// `trunc nuw %x to i1` is read as `%x != 0`.
    pub reads_trunc_as_test: bool,
    /// A chain of compares may be joined by selects and hold negations, and may start with its
    /// unrelated term.
    pub reads_chains_freely: bool,
    /// The unrelated term of a chain is frozen before it is branched on.
    pub freezes_early_test: bool,
    /// A chain whose constants are consecutive becomes a range check instead of a switch.
    pub checks_chain_as_range: bool,
    /// A compare that is folded into a switch may feed a select.
    pub folds_compare_with_select: bool,
    /// A range of cases may wrap round, and a range of one is tested with `==`.
    pub finds_more_ranges: bool,
    /// A value that phis and selects pick from a few constants is known to be one of them.
    pub lists_possible_values: bool,
    /// A default that just one value can take becomes that value's case.
    pub names_last_value: bool,
    /// Several cases with one result may become a select.
    pub selects_for_groups: bool,
    /// One forwarded input is worth it if the phi already has the switched value.
    pub forwards_to_join_value: bool,
    /// What replaces a chain or a switch that picks constants inherits the weights.
    pub passes_weights_on: bool,
    /// Weights that favour no edge are dropped: a switch's if all are zero, a branch's if equal.
    pub omits_even_weights: bool,
    /// A rotation is one call of `llvm.fshl`, not two shifts and an `or`.
    pub rotates_by_intrinsic: bool,
    pub lookup: LookupDialect,
}

/// How lookup tables differ between LLVM's versions.
#[derive(Debug)]
pub struct LookupDialect {
    /// A table that fits a register may start at zero and grow, to spare the offset and the check.
    pub pads_small_tables: bool,
    /// A hole that is never read is poison, and needs no mask if the default is unreachable.
    pub leaves_holes_poison: bool,
    /// Arithmetic that cannot overflow says so with `nsw`, `nuw` and `nneg`.
    pub flags_arithmetic: bool,
    /// An array is indexed at the width of a pointer.
    pub widens_index: bool,
    /// An array may hold integers that are narrower than the target's registers.
    pub loads_narrow_integers: bool,
    /// Where arrays are ruled out, so are bitmaps and arithmetic.
    pub is_all_or_nothing: bool,
    /// If the result is only returned, the lookup returns it itself.
    pub returns_early: bool,
}
