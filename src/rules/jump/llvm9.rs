//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.

pub use super::*;

pub const DIALECT_22: Dialect = Dialect { limits_phi_growth: true, protects_loop_metadata: true };

pub const DIALECT_9: Dialect = Dialect { limits_phi_growth: false, protects_loop_metadata: false };
