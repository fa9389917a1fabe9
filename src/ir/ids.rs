//! Typed indices into a function.

/// A block of one function. The order of ids says nothing about the order of blocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
pub struct BlockId(pub(crate) u32);

/// An instruction of one function.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
pub struct InstId(pub(crate) u32);

impl BlockId {
    /// A small number, for tables with a row per block.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl InstId {
    /// A small number, for tables with a row per instruction.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
