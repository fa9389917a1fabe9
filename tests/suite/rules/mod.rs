//! Each rule on its fixtures in `examples/rules/`: alone, and within the whole pass beside `opt`.
//!
//! `cargo test if_to_select` runs one rule. `docs/testing.md` says how to write a fixture.

mod against_opt;
mod alone;
mod fixture;
mod forced;
mod refusals;

use std::collections::BTreeSet;

use crate::support::{cfglens, snapshot};
use fixture::Fixture;

fn check(test: &str) {
    let rule = test.replace('_', "-");
    let fixtures: Vec<_> = Fixture::all().filter(|fixture| fixture.rule() == rule).collect();
    assert!(!fixtures.is_empty(), "there is no examples/rules/{rule}.ll");
    for fixture in fixtures {
        let faults = against_opt::faults(&fixture);
        assert!(faults.is_empty(), "in {}.ll:\n{}", fixture.name, faults.join("\n"));
        snapshot("rules", &fixture.name, &alone::report(&fixture));
    }
}

#[test]
fn every_rule_and_every_fixture_has_its_test() {
    let table = cfglens(["rules"]).succeeds().stdout;
    let rules = table.lines().skip(1).filter_map(|row| row.split(' ').next()).map(str::to_owned);
    let names = rules.chain(Fixture::all().map(|fixture| fixture.rule().to_owned()));
    let mut untested: BTreeSet<_> = names.map(|name| name.replace('-', "_")).collect();
    untested.retain(|name| !TESTED.contains(&name.as_str()));
    assert!(untested.is_empty(), "add {untested:?} to the list in {}", file!());
}

macro_rules! a_test_for_each {
    ($($rule:ident)*) => {
        const TESTED: &[&str] = &[$(stringify!($rule)),*];

        $(#[test]
        fn $rule() {
            check(stringify!($rule));
        })*
    };
}

a_test_for_each! {
    bypass_empty_block
    bypass_empty_block_partly
    compare_chain_to_switch
    compress_switch_range
    cut_edge_into_undefined_behavior
    cut_edges_to_unreachable
    drop_cases_to_default
    drop_code_before_unreachable
    drop_duplicate_catch_handlers
    drop_impossible_cases
    drop_impossible_default
    duplicate_return
    fold_compare_into_phi
    fold_compare_into_switch
    fold_constant_branch
    fold_constant_indirectbr
    fold_implied_branch
    fold_repeated_condition
    fold_same_target_branch
    fold_single_target_switch
    forward_switch_value
    hoist_common_code
    hoist_common_records
    hoist_common_terminator
    if_to_select
    indirectbr_on_select_to_branch
    merge_bare_branch
    merge_cleanup_pads
    merge_compatible_invokes
    merge_conditional_stores
    merge_conditions
    merge_duplicate_phis
    merge_duplicate_switch_arms
    merge_empty_returns
    merge_equality_tests
    merge_identical_landing_pads
    merge_into_predecessor
    nested_branches_to_xor
    nounwind_invoke_to_call
    power_of_two_switch_to_cttz
    predicate_loads_stores
    prune_indirectbr_targets
    remove_empty_cleanup_pad
    remove_empty_landing_pad
    remove_orphan_block
    remove_unreachable_blocks
    repeated_condition_to_phi
    resolve_test_from_predecessor
    simplify_if_phi
    single_case_switch_to_branch
    sink_common_code
    speculate_block
    speculate_store
    strip_switch_umin
    switch_on_select_to_branch
    switch_range_to_compare
    switch_to_arithmetic
    switch_to_lookup_table
    switch_to_select
    thread_known_condition
    three_way_compare_to_branch
    truncate_after_noreturn
    truncate_at_undefined_behavior
    two_returns_to_select
    unify_function_exits
    widen_guard_branch
}
