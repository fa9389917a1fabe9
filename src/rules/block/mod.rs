//! Rules that are tried on every block, whatever its terminator.

mod fold_branch;
mod fold_constant_indirectbr;
mod fold_switch;
mod merge_into_predecessor;
mod remove_orphan_block;

pub use fold_branch::{FoldConstantBranch, FoldSameTargetBranch};
pub use fold_constant_indirectbr::FoldConstantIndirectBr;
pub use fold_switch::{DropCasesToDefault, FoldSingleTargetSwitch, SingleCaseSwitchToBranch};
pub use merge_into_predecessor::MergeIntoPredecessor;
pub use remove_orphan_block::RemoveOrphanBlock;

/// How these rules differ between LLVM's versions.
#[derive(Debug)]
pub struct Dialect {
    /// A block's address stops counting as taken once the last use of it has been folded away.
    pub forgets_unused_addresses: bool,
}
