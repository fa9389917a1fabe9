//! Rules for the other terminators: returns, `unreachable`, `indirectbr` and exception handling.

mod empty_cleanups;
mod indirectbr;
pub mod llvm9;
mod returns;
mod unreachable;

pub use empty_cleanups::{MergeCleanupPads, RemoveEmptyCleanupPad, RemoveEmptyLandingPad};
pub use indirectbr::{IndirectBrOnSelectToBranch, PruneIndirectBrTargets};
pub use returns::{DuplicateReturn, TwoReturnsToSelect};
pub use unreachable::{CutEdgesToUnreachable, DropCodeBeforeUnreachable};

/// How these rules differ between LLVM's versions.
#[derive(Debug)]
pub struct Dialect {
    /// Every call and volatile access before `unreachable` stays, even one that is sure to go on.
    pub keeps_calls_and_volatiles: bool,
    /// An `invoke` that could only unwind into `unreachable` becomes a `nounwind` call.
    pub marks_calls_nounwind: bool,
    /// A landing pad that only ends lifetimes counts as empty.
    pub pads_ignore_lifetimes: bool,
}
