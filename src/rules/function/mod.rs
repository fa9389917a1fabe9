//! Rules for the function as a whole: pruning what cannot run, and merging its exits.

mod drop_duplicate_catch_handlers;
pub mod llvm9;
mod merge_empty_returns;
mod nounwind_invoke_to_call;
mod remove_unreachable_blocks;
mod truncate;
mod unify_function_exits;

pub use drop_duplicate_catch_handlers::DropDuplicateCatchHandlers;
pub use merge_empty_returns::MergeEmptyReturns;
pub use nounwind_invoke_to_call::NounwindInvokeToCall;
pub use remove_unreachable_blocks::RemoveUnreachableBlocks;
pub use truncate::{TruncateAfterNoreturn, TruncateAtUndefinedBehavior};
pub use unify_function_exits::UnifyFunctionExits;
