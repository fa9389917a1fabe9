//! Where a phi's values come from.

use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use smallvec::SmallVec;

use super::{BlockId, Inst, Value};

/// The incoming blocks of a phi. Many of them are indexed, once lookups have scanned them a few times.
#[derive(Debug, Clone, Default)]
pub(super) struct Sources {
    blocks: SmallVec<[BlockId; 4]>,
    index: Option<Box<Index>>,
}

/// It is made late, since most large phis are only handed on to the next and never searched.
#[derive(Debug, Default)]
struct Index {
    scans: AtomicU32,
    positions: OnceLock<Positions>,
}

type Positions = BTreeSet<(BlockId, usize)>;

impl Clone for Index {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Sources {
    const INDEXED_FROM: usize = 32;
    const MOST_SCANS: u32 = 16;

    pub fn blocks(&self) -> &[BlockId] {
        &self.blocks
    }

    pub fn push(&mut self, block: BlockId) {
        self.extend(&[block]);
    }

    pub fn extend(&mut self, blocks: &[BlockId]) {
        let start = self.blocks.len();
        self.blocks.extend_from_slice(blocks);
        if blocks.len() > start {
            self.index = None;
        }
        if let Some(positions) = self.positions_mut() {
            positions.extend(blocks.iter().copied().zip(start..));
        } else if self.blocks.len() >= Self::INDEXED_FROM {
            self.index.get_or_insert_default();
        }
    }

    pub fn pop(&mut self) {
        let last = self.blocks.pop().map(|block| (block, self.blocks.len()));
        if let (Some(last), Some(positions)) = (last, self.positions_mut()) {
            positions.remove(&last);
        }
    }

    pub fn set(&mut self, at: usize, block: BlockId) {
        let old = std::mem::replace(&mut self.blocks[at], block);
        if let Some(positions) = self.positions_mut() {
            positions.remove(&(old, at));
            positions.insert((block, at));
        }
    }

    pub fn first_from(&self, block: BlockId, start: usize) -> Option<usize> {
        match self.positions() {
            Some(positions) => {
                positions.range((block, start)..=(block, usize::MAX)).next().map(|entry| entry.1)
            }
            None => Some(start + self.blocks[start..].iter().position(|&other| other == block)?),
        }
    }

    fn positions(&self) -> Option<&Positions> {
        let Index { scans, positions } = self.index.as_deref()?;
        positions.get().or_else(|| {
            let is_due = scans.fetch_add(1, Ordering::Relaxed) >= Self::MOST_SCANS;
            is_due.then(|| positions.get_or_init(|| self.blocks.iter().copied().zip(0..).collect()))
        })
    }

    fn positions_mut(&mut self) -> Option<&mut Positions> {
        self.index.as_mut()?.positions.get_mut()
    }
}

/// Reading a phi. It has one entry per incoming edge, and parallel edges bring the same value.
impl Inst {
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (Value, BlockId)> + Clone + '_ {
        self.operands.iter().copied().zip(self.sources.blocks.iter().copied())
    }

    /// The block that each operand comes from.
    pub fn incoming_blocks(&self) -> &[BlockId] {
        &self.sources.blocks
    }

    /// The block that operand `index` comes from.
    pub fn incoming_block(&self, index: usize) -> BlockId {
        self.sources.blocks[index]
    }

    /// The positions of the entries for `block`.
    pub fn entries_from(&self, block: BlockId) -> impl Iterator<Item = usize> + '_ {
        let first = self.sources.first_from(block, 0);
        std::iter::successors(first, move |&at| self.sources.first_from(block, at + 1))
    }

    /// The value that arrives from `block`, if that is a predecessor.
    pub fn incoming_value_for(&self, block: BlockId) -> Option<Value> {
        self.sources.first_from(block, 0).map(|at| self.operands[at])
    }
}
