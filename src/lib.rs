//! LLVM's SimplifyCFG, redone in the open: small named rules, with every step explained and drawn.
//!
//! Load a [`Module`], take a [`Function`] from it, and give that to a [`Simplifier`]:
//!
//! ```
//! use cfglens::{Module, Profile, Simplifier};
//!
//! let module = Module::parse("example.ll", "
//!     define i32 @f() {
//!     entry:
//!       br i1 true, label %yes, label %no
//!     yes:
//!       ret i32 1
//!     no:
//!       ret i32 0
//!     }")?;
//! let trace = Simplifier::new(Profile::Basic).trace(module.function("f")?)?;
//!
//! let rules: Vec<_> = trace.steps().iter().map(|step| step.rule().name).collect();
//! assert_eq!(rules, ["fold-constant-branch", "remove-unreachable-blocks", "merge-into-predecessor"]);
//! assert!(module.print_with([trace.after()]).contains("entry:\n  ret i32 1\n}"));
//!
//! // Go through the steps again, and draw the function after each.
//! let mut replay = trace.replay();
//! while let Some(step) = replay.advance() {
//!     assert!(replay.function().to_svg(step.rule().name).contains("<svg"));
//! }
//! # Ok::<(), cfglens::Error>(())
//! ```
//!
//! [`Simplifier::run`] does the same work without recording it. To add a rewrite of your own,
//! implement [`Rule`], as `examples/own_rule.rs` does. `docs/architecture.md` is a map of the source.

#![deny(unsafe_code)]
#![warn(missing_docs)]

// From a file to functions, and back.
pub mod graph;
mod input;
mod ir;
mod llvm;
mod module;
mod text;

// The pass. To see how it works, start with `rules`, then read `driver`.
mod analysis;
mod driver;
mod rules;
mod trace;

// Showing what it did.

mod manual;
mod output;
mod render;

// Running the real LLVM, and comparing.
mod check;
mod matching;
mod pipeline;
mod tools;

mod demangle;
mod error;
mod faults;
mod files;
mod json;
mod terminal;

#[doc(hidden)]
pub mod cli;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzzing;

pub use check::parity::Agreement;
pub use driver::{Profile, Simplifier};
pub use error::{Error, Result};
pub use ir::{BlockId, Function, InstId, Opcode, Predicate, Value};
pub use module::Module;
pub use petgraph;
pub use rules::{About, Context, Fact, Miss, Part, Refusal, Rule, Sentence, Shape, Verdict};
pub use trace::{Obstacle, Outcome, Replay, Step, Trace};
