//! Questions about a function. Nothing here changes one, or knows of rules.
//!
//! What depends on where it is asked, or on how much LLVM could work out, is a method of [`Query`].

mod assumptions;

pub mod bits;
mod captures;
pub mod cost;
mod dereferenceable;
pub mod effects;
mod escape;
pub mod fold;
mod implied;
mod known_bits;

mod memory_effects;
pub mod merged;
pub mod missing;
mod nonzero;
pub mod pattern;
pub mod pointers;
pub mod poison;
mod query;
pub mod range;
pub mod sign_bits;
mod simplify;
pub mod speculation;
pub mod target;
pub mod undefined;
pub mod value_range;
pub mod vocabulary;

pub use query::{Precision, Query};

/// The words in which analyses are written. Operators and predicates go by their bare names.
mod prelude {
    pub use smallvec::{SmallVec, smallvec};

    pub use super::pattern::Compare;
    pub(super) use super::query::{MAX_DEPTH, WIDEST_PHI};
    pub use super::range::Range;
    pub use super::{Query, effects, pattern, pointers, poison};
    pub use crate::ir::BinaryOp::*;
    pub use crate::ir::CastOp::*;
    pub use crate::ir::OtherOp::*;
    pub use crate::ir::Predicate::*;
    pub use crate::ir::*;
}

#[cfg(test)]
mod tests;
