//! LLVM's SimplifyCFG, redone in the open.

#![deny(unsafe_code)]

#[doc(hidden)]
pub mod cli;

mod analysis;

mod demangle;

mod driver;

mod error;

mod files;

mod ir;

mod listing;

mod llvm;

mod manual;

mod matching;
mod module;

mod parity;

mod pipeline;
mod rules;

mod trace;

mod tools;

mod render;

pub use driver::{Outcome, Profile, Simplifier};
pub use error::{Error, Result};
pub use ir::{BlockId, Function, InstId, Value};
pub use module::Module;
pub use rules::{About, Context, Fact, Miss, Refusal, Rule, Sentence, Shape, Verdict};
pub use trace::{Replay, Step, Trace};
