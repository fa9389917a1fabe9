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
    assert!(untested.is_empty(), "{untested:?} need a fixture, and `make rules`");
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

include!("list.rs");
