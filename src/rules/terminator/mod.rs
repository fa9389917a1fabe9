//! Rules for the other terminators: `unreachable`, `indirectbr` and exception handling.

mod empty_cleanups;
mod indirectbr;
pub mod llvm9;
mod unreachable;

pub use empty_cleanups::{MergeCleanupPads, RemoveEmptyCleanupPad, RemoveEmptyLandingPad};
pub use indirectbr::{IndirectBrOnSelectToBranch, PruneIndirectBrTargets};
pub use unreachable::{CutEdgesToUnreachable, DropCodeBeforeUnreachable};
