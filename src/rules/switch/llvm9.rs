//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.

pub use super::*;

pub const DIALECT_22: Dialect = Dialect {
    reads_trunc_as_test: true,
    reads_chains_freely: true,
    freezes_early_test: true,
    checks_chain_as_range: true,
    folds_compare_with_select: true,
    finds_more_ranges: true,
    lists_possible_values: true,
    names_last_value: true,
    selects_for_groups: true,
    forwards_to_join_value: true,
    passes_weights_on: true,
    omits_even_weights: false,
    rotates_by_intrinsic: true,
    lookup: LookupDialect {
        pads_small_tables: true,
        leaves_holes_poison: true,
        flags_arithmetic: true,
        widens_index: true,
        loads_narrow_integers: true,
        is_all_or_nothing: false,
        returns_early: false,
    },
};

pub const DIALECT_9: Dialect = Dialect {
    reads_trunc_as_test: false,
    reads_chains_freely: false,
    freezes_early_test: false,
    checks_chain_as_range: false,
    folds_compare_with_select: false,
    finds_more_ranges: false,
    lists_possible_values: false,
    names_last_value: false,
    selects_for_groups: false,
    forwards_to_join_value: false,
    passes_weights_on: false,
    omits_even_weights: true,
    rotates_by_intrinsic: false,
    lookup: LookupDialect {
        pads_small_tables: false,
        leaves_holes_poison: false,
        flags_arithmetic: false,
        widens_index: false,
        loads_narrow_integers: false,
        is_all_or_nothing: true,
        returns_early: true,
    },
};
