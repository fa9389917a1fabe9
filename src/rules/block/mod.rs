//! Rules that are tried on every block, whatever its terminator.

mod cut_edge_into_undefined_behavior;
mod fold_branch;
mod fold_constant_indirectbr;
mod fold_switch;
pub mod llvm9;
mod merge_duplicate_phis;
mod merge_into_predecessor;
mod remove_orphan_block;

pub use cut_edge_into_undefined_behavior::CutEdgeIntoUndefinedBehavior;
pub use fold_branch::{FoldConstantBranch, FoldSameTargetBranch};
pub use fold_constant_indirectbr::FoldConstantIndirectBr;
pub use fold_switch::{DropCasesToDefault, FoldSingleTargetSwitch, SingleCaseSwitchToBranch};
pub use merge_duplicate_phis::MergeDuplicatePhis;
pub use merge_into_predecessor::MergeIntoPredecessor;
pub use remove_orphan_block::RemoveOrphanBlock;
