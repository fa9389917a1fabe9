//! Where a phi's values come from.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::{BlockId, Inst, Value};

/// The incoming blocks of a phi, indexed once there are many, so that no lookup scans them all.
#[derive(Debug, Clone, Default)]
pub(super) struct Sources {
    blocks: SmallVec<[BlockId; 4]>,
    index: Option<Box<Index>>,
}

#[derive(Debug, Clone)]
struct Index(BTreeSet<(BlockId, usize)>);

impl Sources {
    const INDEXED_FROM: usize = 32;

    pub fn blocks(&self) -> &[BlockId] {
        &self.blocks
    }

    pub fn push(&mut self, block: BlockId) {
        self.blocks.push(block);
        if let Some(index) = &mut self.index {
            index.0.insert((block, self.blocks.len() - 1));
        } else if self.blocks.len() >= Self::INDEXED_FROM {
            self.index = Some(Box::new(Index(self.blocks.iter().copied().zip(0..).collect())));
        }
    }

    pub fn pop(&mut self) {
        if let (Some(block), Some(index)) = (self.blocks.pop(), &mut self.index) {
            index.0.remove(&(block, self.blocks.len()));
        }
    }

    pub fn set(&mut self, at: usize, block: BlockId) {
        let old = std::mem::replace(&mut self.blocks[at], block);
        if let Some(index) = &mut self.index {
            index.0.remove(&(old, at));
            index.0.insert((block, at));
        }
    }

    fn first_from(&self, block: BlockId, start: usize) -> Option<usize> {
        match &self.index {
            Some(index) => {
                index.0.range((block, start)..=(block, usize::MAX)).next().map(|entry| entry.1)
            }
            None => Some(start + self.blocks[start..].iter().position(|&other| other == block)?),
        }
    }
}

/// Reading a phi. It has one entry per incoming edge, and parallel edges bring the same value.
impl Inst {
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (Value, BlockId)> + Clone + '_ {
        self.operands.iter().copied().zip(self.sources.blocks.iter().copied())
    }

    /// The block that each operand comes from.
    pub fn sources(&self) -> &[BlockId] {
        &self.sources.blocks
    }

    /// The block that operand `index` comes from.
    pub fn source(&self, index: usize) -> BlockId {
        self.sources.blocks[index]
    }

    /// The positions of the entries for `block`.
    pub fn entries_from(&self, block: BlockId) -> impl Iterator<Item = usize> + '_ {
        let first = self.sources.first_from(block, 0);
        std::iter::successors(first, move |&at| self.sources.first_from(block, at + 1))
    }

    /// The value that arrives from `block`, if that is a predecessor.
    pub fn value_from(&self, block: BlockId) -> Option<Value> {
        self.sources.first_from(block, 0).map(|at| self.operands[at])
    }
}
