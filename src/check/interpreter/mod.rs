//! Runs a function on given arguments, as the LangRef says: with poison, `undef` and undefined behaviour.
//!
//! [`Program::run`] gives one [`Run`]. [`judge`] runs two versions of a function, and says whether
//! the second did what the first could not have.
//!
//! A run makes choices: for `undef`, `freeze`, the bits of a NaN and the addresses of objects. So
//! each value also says which of its bits another choice might change ([`value::Scalar`]), and
//! nothing is claimed from those.

mod access;
mod calls;
mod choice;
mod constants;
mod external;
mod float;
mod input;
mod integer;
mod intrinsics;
mod judge;
mod machine;
mod memory;
mod notation;
mod operations;
mod pointer;
mod promises;
mod record;
mod report;
#[cfg(test)]
mod tests;
mod value;

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use choice::Choice;
pub use input::{Answer, Input, Limits, Setup};
pub use judge::{Comparison, Finding, judge, judge_any_choice};
pub use record::Run;
pub use report::{Ending, Report, Site, Trips};

use crate::ir::{Function, Name};

/// One version of a function, with the rest of its module. It can be run many times.
#[derive(Debug)]
pub struct Program {
    main: Arc<Function>,
    /// The functions that runs have called so far; `None` for one without a body.
    callees: RefCell<FxHashMap<Name, Option<Arc<Function>>>>,
}

impl Program {
    /// Other functions and globals are those of the module that `function` was lifted from.
    pub fn new(function: &Function) -> Self {
        Self { main: Arc::new(function.clone()), callees: RefCell::default() }
    }

    pub fn run(&self, setup: &Setup, choice: &Choice) -> Run {
        machine::Machine::new(self, setup, choice).run()
    }

    fn body(&self, name: &Name) -> Option<Arc<Function>> {
        if *name == self.main.global().name {
            return Some(self.main.clone());
        }
        let lift = || self.main.sibling(name).map(Arc::new);
        self.callees.borrow_mut().entry(name.clone()).or_insert_with(lift).clone()
    }
}

/// Why a run cannot go on.
#[derive(Debug)]
enum Stop {
    /// Undefined behaviour, and the poison or `undef` that is to blame.
    Undefined(String, value::Origin),
    Unmodelled(String),
    Limit(String),
    /// In a call of a `noreturn` function outside the module.
    NeverReturns(String),
}

type Going<T> = Result<T, Stop>;

fn undefined<T>(what: impl Into<String>) -> Going<T> {
    Err(Stop::Undefined(what.into(), value::Origin::NONE))
}

fn unmodelled<T>(what: impl Into<String>) -> Going<T> {
    Err(Stop::Unmodelled(what.into()))
}
