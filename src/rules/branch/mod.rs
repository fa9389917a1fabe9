//! Rules for a block that ends in a conditional branch.

/// How these rules differ between LLVM's versions.
#[derive(Debug)]
pub struct Dialect {}
