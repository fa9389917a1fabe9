//! Rules for the function as a whole: pruning what cannot run, and merging its exits.

mod merge_empty_returns;
mod remove_unreachable_blocks;
mod unify_function_exits;

pub use merge_empty_returns::MergeEmptyReturns;
pub use remove_unreachable_blocks::RemoveUnreachableBlocks;
pub use unify_function_exits::UnifyFunctionExits;

/// How these rules differ between LLVM's versions.
#[derive(Debug)]
pub struct Dialect {}
