//! Where a value may still be read. It costs no more than the value's live range, and is remembered.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{BlockId, Function, InstId};

pub struct Liveness<'f> {
    f: &'f Function,
    ranges: RefCell<FxHashMap<InstId, FxHashSet<BlockId>>>,
}

impl<'f> Liveness<'f> {
    pub fn new(f: &'f Function) -> Self {
        Self { f, ranges: RefCell::default() }
    }

    /// Whether a path from just after the phis of `block` reads the value before it is computed anew.
    pub fn is_live(&self, value: InstId, block: BlockId) -> bool {
        self.ranges.borrow_mut().entry(value).or_insert_with(|| self.range(value)).contains(&block)
    }

    pub fn range(&self, value: InstId) -> FxHashSet<BlockId> {
        let (f, home) = (self.f, self.f.block_of(value));
        let mut pending: Vec<_> = f.uses(value).map(|used| f.block_of_use(used)).collect();
        let mut range = FxHashSet::default();
        while let Some(block) = pending.pop() {
            if block != home && range.insert(block) {
                pending.extend(f.predecessors(block));
            } else if block == home && f[value].is_phi() {
                range.insert(home);
            }
        }
        range
    }
}
