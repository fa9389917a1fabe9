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

/// How these rules differ between LLVM's versions.
#[derive(Debug)]
pub struct Dialect {
    /// A store or `invoke` with undefined behaviour is replaced by a trap.
    pub traps_at_undefined_behavior: bool,
    /// The normal edge of a `noreturn` invoke is pointed at `unreachable`.
    pub truncates_invokes: bool,
    /// A call that only reads memory is taken to return, without `willreturn`.
    pub assumes_calls_end: bool,
}
