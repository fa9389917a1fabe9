//! A function's history, kept as changes so that its size grows with the edits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cause, Refusal};
use crate::listing::{Block, Listing};

pub struct Timeline {
    pub(super) name: String,
    pub(super) frames: Vec<Frame>,
    pub(super) refusals: Vec<Refusal>,
    current: FxHashMap<u32, Block>,
}

pub(super) struct Frame {
    pub cause: Cause,
    pub changed: Vec<Block>,
    pub removed: Vec<u32>,
}

impl Timeline {
    /// Starts at `listing`, a frame that the page calls `title`.
    pub fn new(title: &str, listing: &Listing) -> Self {
        let mut timeline = Self {
            name: listing.name.clone(),
            frames: Vec::new(),
            refusals: Vec::new(),
            current: FxHashMap::default(),
        };
        timeline.push(Cause::Snapshot { title: title.to_owned() }, listing);
        timeline
    }

    /// Adds a frame given whole. Only what differs from the frame before is kept.
    pub fn push(&mut self, cause: Cause, listing: &Listing) {
        let kept: FxHashSet<u32> = listing.blocks.iter().map(|block| block.id).collect();
        let mut removed: Vec<u32> =
            self.current.keys().copied().filter(|id| !kept.contains(id)).collect();
        removed.sort_unstable();
        self.push_change(cause, &listing.blocks, removed);
    }

    /// Adds a frame given as the blocks that are new or may have changed, and those that are gone.
    pub fn push_change(&mut self, cause: Cause, touched: &[Block], removed: Vec<u32>) {
        let is_changed = |block: &&Block| self.current.get(&block.id) != Some(block);
        let changed: Vec<Block> = touched.iter().filter(is_changed).cloned().collect();
        self.current.extend(changed.iter().map(|block| (block.id, block.clone())));
        for id in &removed {
            self.current.remove(id);
        }
        self.frames.push(Frame { cause, changed, removed });
    }

    /// Says why the blocks of the last frame stayed.
    pub fn explain_survivors(&mut self, refusals: Vec<Refusal>) {
        self.refusals = refusals;
    }
}
