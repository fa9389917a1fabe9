//! Rules for a block that ends in a switch, and for the tests that become one.

/// How these rules differ between LLVM's versions.
#[derive(Debug)]
pub struct Dialect {}
