//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.

pub use super::*;

pub const DIALECT_22: Dialect = Dialect {
    keeps_calls_and_volatiles: false,
    marks_calls_nounwind: true,
    pads_ignore_lifetimes: true,
};

pub const DIALECT_9: Dialect = Dialect {
    keeps_calls_and_volatiles: true,
    marks_calls_nounwind: false,
    pads_ignore_lifetimes: false,
};
