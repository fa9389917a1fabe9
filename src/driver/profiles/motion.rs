//! The rules that move code have their rows among those for blocks, branches and switches.

use crate::driver::stage::{Stage, Trial, stage};
use crate::rules::Switch::{HoistCommonInsts, HoistLoadsStoresWithCondFaulting};
use crate::rules::motion::*;

/// Hoisting all of the code uncovers the terminators, which follow at once.
pub const HOIST: Stage =
    stage!(HoistCommonCode, HoistCommonTerminator => Restart).tried(Trial::Each);

pub const HOIST_RECORDS: Stage = stage!(HoistCommonRecords => CarryOn).needs(HoistCommonInsts);

pub const PREDICATE: Stage =
    stage!(PredicateLoadsStores => Restart).needs(HoistLoadsStoresWithCondFaulting);

pub const SPECULATE: Stage = stage!(SpeculateBlock, SpeculateStore => Restart);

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
