//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.

pub use super::*;

pub const DIALECT_22: Dialect = Dialect {
    traps_at_undefined_behavior: false,
    truncates_invokes: true,
    assumes_calls_end: false,
};

pub const DIALECT_9: Dialect = Dialect {
    traps_at_undefined_behavior: true,
    truncates_invokes: false,
    assumes_calls_end: true,
};
