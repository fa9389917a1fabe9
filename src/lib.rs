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
//! | To | See |
//! |---|---|
//! | Simplify without recording | [`Simplifier::run`] |
//! | Ask why a rule did not fire | [`Simplifier::why_not`] |
//! | Compare with `opt`, or write a page | [`Simplifier::compare_with_opt`], [`Simplifier::page`] |
//! | Read and edit a function | [`Function`], [`Opcode`], [`Value`] |
//! | Find dominators or loops, or run `petgraph::algo` | [`graph`] |
//! | Add a rewrite, or write a whole pass | [`Rule`], `examples/own_rule.rs`, `examples/classic.rs` |
//!
//! `docs/architecture.md` is a map of the source.

#![deny(unsafe_code)]
#![warn(missing_docs)]

// The layers, each of which uses only those before it. `docs/architecture.md` gives their jobs.
mod demangle;
mod error;
mod files;
mod json;
mod terminal;

pub mod graph;

mod text;

mod ir;

// The pass. To see how it works, start with `rules`, then read `driver`.
mod analysis;

mod rules;

mod trace;

mod driver;

// From a file to functions, and back.
mod llvm;
mod tools;

mod module;

mod input;

// Beside the real LLVM.
mod check;
mod matching;
mod pipeline;

// Showing what happened.
mod manual;
mod render;

mod output;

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
