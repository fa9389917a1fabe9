//! The rewrites of SimplifyCFG, one file per rule or close family.
//!
//! A rule is a type whose fields are the facts of one match. Its matcher, [`Rule::find`], cannot
//! change the function, and gives one of three answers: not this shape, refused for a reason, or a
//! match. "Why?" and "why not?" are put into words from those answers, so they cannot drift from
//! the code that decides.
//!
//! A matcher has three [parts](Part): the shape, why it is safe, and why it pays. Its guards are
//! written `shape!`, `safety!` and `profit!`, so a refusal says which part failed.
//! `--force` can take a matcher past the last two, and past any `unless_forced`.
//!
//! Rules know nothing of their order, of tracing or of output.
//!
//! | Word | Meaning |
//! |---|---|
//! | `opt` | LLVM's own optimiser, whose results we must match. |
//! | `undef` | Any value, and perhaps another at each use. |
//! | poison | The result of a broken promise, such as an `add nsw` that overflows. It infects what is computed from it, but not a `select` that does not choose it. To branch on it is undefined behaviour. It is worse than `undef`. |
//! | promise | A flag or piece of metadata, such as `nsw` or `!nonnull`, that may hold only where the instruction stands. |
//! | speculate | To run an instruction on paths that did not run it. |
//! | address taken | A `blockaddress` names the block, so a computed `goto` may enter it. |
//! | weights | How often each edge of a branch is taken, from a profile or `__builtin_expect`. |
//! | pad | The instruction with which a block starts that handles an exception. |
//! | record | Debug info that stands between instructions, and says where a variable is. |

/// An [`About`] whose example is `examples/rules/NAME.ll`.
macro_rules! about {
    (name: $name:literal, $($field:ident: $text:expr),* $(,)?) => {
        &$crate::rules::About {
            name: $name,
            $($field: $text,)*
            example: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/rules/", $name, ".ll")),
            source: file!(),
        }
    };
}

/// An enum of settings, each with the name that `opt` knows it by.
macro_rules! named {
    ($(#[$about:meta])* $setting:ident { $($variant:ident $name:literal,)* }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $setting { $($variant),* }

        impl $setting {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }
    };
}

/// Leaves the matcher with a [`refusal!`](crate::refusal), where no one condition makes a guard.
macro_rules! refuse {
    ($part:ident, $($reason:tt)*) => {
        return Err($crate::refusal!($part, $($reason)*).into())
    };
}

pub mod block;
mod block_kind;
pub mod branch;
mod context;
mod forcing;

pub mod function;
pub mod jump;
mod llvm9;
pub mod motion;
mod options;
mod sentence;
mod shared;
pub mod switch;
pub mod terminator;
mod thresholds;
mod verdict;

pub use block_kind::BlockKind;
pub use context::{Context, Dialect, LoopHeaders, Settings};

pub use forcing::Lifted;
pub use options::{Options, Switch};
pub use sentence::{Fact, Sentence};
pub use thresholds::{Threshold, Thresholds};
pub use verdict::{Miss, Part, Refusal, Remedy, Shape, Verdict};

use crate::ir::{BlockId, Function};

/// One rewrite. The fields of the implementing type are what its matcher found.
pub trait Rule: Sized {
    /// The rule's page in the manual.
    const ABOUT: &'static About;

    /// A trait of every block that matches. A run does not ask the matcher about the others.
    #[doc(hidden)]
    const NEEDS: BlockKind = BlockKind::ANY_BLOCK;

    /// Looks for the rule's shape at `block`, and checks its guards.
    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self>;

    /// What is about to happen to which blocks, and why that is allowed. `f` is not yet rewritten.
    fn explain(&self, f: &Function) -> Sentence;

    /// Makes the change. It must leave a valid function, and cannot decline any more.
    fn rewrite(self, f: &mut Function, cx: &Context);

    /// The blocks that would be merged, split or copied, or that code would move into or out of.
    /// The match is refused if one of them holds a barrier.
    fn reshaped_blocks(&self, _f: &Function) -> Vec<BlockId> {
        Vec::new()
    }

    /// Where the rewrite follows a known fault of LLVM's: what may go wrong.
    fn unsoundness(&self, _f: &Function) -> Option<Sentence> {
        None
    }

    /// Whether there is more to do at this block, for the few rules where that depends on the match.
    fn invites_revisit(&self) -> bool {
        false
    }
}

/// A rule's documentation. `cfglens rules` and the rule reference are both made from it.
#[derive(Debug)]
pub struct About {
    /// The name used in flags, traces and file names.
    pub name: &'static str,
    /// The function of LLVM that makes the same rewrite.
    pub llvm: &'static str,
    /// What the rule does, in one short sentence.
    pub summary: &'static str,
    /// Before and after, in plain text.
    pub picture: &'static str,
    /// Why the result means the same, and what the guards are for.
    pub soundness: &'static str,
    /// A module whose function `@example` fires the rule.
    pub example: &'static str,
    /// The file that defines the rule.
    pub source: &'static str,
}

/// The words in which rules are written: the IR, the common analyses, and the shared edits.
mod prelude {
    pub use indexmap::IndexSet;
    pub use rustc_hash::{FxHashMap, FxHashSet};
    pub use smallvec::SmallVec;

    pub use super::shared::builder::Builder;
    pub use super::shared::copying::Copier;
    pub use super::shared::dead_code::{delete_if_orphan, dropping_condition};
    pub use super::shared::edges::{
        add_endless_loop, assume_not_taken, narrow_to_branch, remove_entries,
    };
    pub use super::shared::moving;
    pub use super::shared::odds::Odds;
    pub use super::shared::unwinding::{invoke_to_call, remove_unwind_edge};
    pub use super::shared::weights::{branch_weights, weigh, weigh_unless_zero};
    pub(crate) use super::verdict::{profit, safety, shape};
    pub use super::{
        About, BlockKind, Context, Fact, Miss, Refusal, Remedy, Rule, Sentence, Shape, Switch,
        Threshold, Verdict,
    };
    pub use crate::analysis::range::Range;
    pub use crate::analysis::target::Target;
    pub use crate::analysis::undefined::Reach;
    pub use crate::analysis::{Precision, Query, effects, fold, pattern, poison};
    pub use crate::ir::*;
    pub(crate) use crate::{refusal, sentence};
}
