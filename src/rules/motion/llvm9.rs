//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.

pub use super::*;

pub const DIALECT_22: Dialect = Dialect {
    heeds_weights: true,
    minds_taken_addresses: true,

    evaluates_phis: false,
    budgets_each_side: false,
    knows_logical_selects: true,
    selects_inherit_flags: true,
    drops_needless_code: true,
    prices_selects: true,
    stores_outweigh_phis: true,
    trusts_earlier_loads: true,
    matches_loosely: true,
    skips_mismatches: true,
    sinking: Sinking::Thorough,
    counts_code_around_stores: false,
    negates_twice: false,
};

pub const DIALECT_9: Dialect = Dialect {
    heeds_weights: false,
    minds_taken_addresses: false,

    evaluates_phis: true,
    budgets_each_side: true,
    knows_logical_selects: false,
    selects_inherit_flags: false,
    drops_needless_code: false,
    prices_selects: false,
    stores_outweigh_phis: false,
    trusts_earlier_loads: false,
    matches_loosely: false,
    skips_mismatches: false,
    sinking: Sinking::Cautious,
    counts_code_around_stores: true,
    negates_twice: true,
};
