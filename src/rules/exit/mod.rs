//! Rules for the other terminators: returns, `unreachable`, `indirectbr` and exception handling.

/// How these rules differ between LLVM's versions.
#[derive(Debug)]
pub struct Dialect {}
