//! Turning a panic, which is always a bug, into an error that names the rule at fault.

use std::cell::Cell;

use crate::rules::About;
use crate::{Result, error};

thread_local! {
    static CURRENT_RULE: Cell<Option<&'static About>> = const { Cell::new(None) };
}

pub(super) fn note_rule(rule: &'static About) {
    CURRENT_RULE.set(Some(rule));
}

pub(super) fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    CURRENT_RULE.set(None);
    error::catching_panics(work, || CURRENT_RULE.get().map_or("the driver", |rule| rule.name))
}
