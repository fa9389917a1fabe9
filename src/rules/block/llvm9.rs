//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.

pub use super::*;
use crate::analysis::undefined::Reach;

pub const DIALECT_22: Dialect =
    Dialect { forgets_unused_addresses: true, undefined_uses: Reach::AllUses };

pub const DIALECT_9: Dialect =
    Dialect { forgets_unused_addresses: false, undefined_uses: Reach::MemoryAccesses };
