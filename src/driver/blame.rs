//! Turning a panic, which is always a bug, into an error that names the rule at fault.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::rules::About;
use crate::{Error, Result};

thread_local! {
    static CURRENT_RULE: Cell<Option<&'static About>> = const { Cell::new(None) };
}

pub(super) fn note_rule(rule: &'static About) {
    CURRENT_RULE.set(Some(rule));
}

pub(super) fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    CURRENT_RULE.set(None);
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let culprit = CURRENT_RULE.get().map_or("the driver", |rule| rule.name);
        Err(Error::internal(format!("{culprit} failed: {}", crate::error::panic_message(&*panic))))
    })
}
