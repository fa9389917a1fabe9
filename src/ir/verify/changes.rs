//! What a run of edits may have broken. Each is noted just before it is made.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::{BlockId, Edit, Function, InstId, Slot, Use};

type Set<T> = IndexSet<T, FxBuildHasher>;

#[derive(Debug, Clone, Default)]
pub struct Changes {
    /// The blocks that came or went, or whose terminator or number of edges changed.
    pub exits: Set<BlockId>,
    /// The blocks all of whose incoming edges and phis need a look.
    entrances: Set<BlockId>,
    edges: Vec<Slot>,
    insts: Set<InstId>,
    /// Inserted or moved.
    placed: Set<InstId>,
    pub removed: Vec<InstId>,
    entries: Vec<Use>,
    edges_gained: FxHashMap<BlockId, Gains>,
    entries_gained: FxHashMap<InstId, Gains>,
    /// Something was done whose consequences are not traced here.
    pub are_odd: bool,
}

/// By source: how many more edges into a block, or entries of a phi, there are than before.
#[derive(Debug, Clone, Default, PartialEq)]
struct Gains(BTreeMap<BlockId, i32>);

impl Gains {
    fn add(&mut self, source: BlockId, gain: i32) {
        let sum = self.0.remove(&source).unwrap_or(0) + gain;
        self.0.extend((sum != 0).then_some((source, sum)));
    }
}

/// Noting.
impl Changes {
    pub fn note(&mut self, f: &Function, edit: &Edit) {
        match *edit {
            Edit::AddBlock { block, .. } | Edit::RemoveBlock { block, .. } => {
                self.exits.insert(block);
            }
            Edit::Insert { inst, ref data, place, ref targets } => {
                self.arrive(inst, data.op.is_pad(), f.block_at(place));
                self.gain_edges(f.block_at(place), targets.iter().copied(), 1);
                if data.op.is_terminator() {
                    self.exits.insert(f.block_at(place));
                }
            }
            Edit::Move { inst, place } => {
                let (from, to) = (f.block_of(inst), f.block_at(place));
                self.leave(f, inst);
                self.arrive(inst, f[inst].op.is_pad(), to);
                if f[inst].op.is_terminator() {
                    self.exits.insert(to);
                    self.gain_edges(to, f.successors(from), 1);
                    self.are_odd |= f.successor_count(to) > 0;
                }
            }
            Edit::Remove { inst } => {
                self.leave(f, inst);
                self.removed.push(inst);
            }
            Edit::SetOperand { inst, index, .. } if f[inst].is_phi() => {
                self.entries.push(Use { user: inst, index })
            }
            Edit::SetOperand { inst, .. } => _ = self.insts.insert(inst),
            Edit::Amend { inst, op, .. } => {
                self.insts.insert(inst);
                self.are_odd |= op.keyword() != f[inst].op.keyword();
            }

            Edit::AddEntry { phi, source, .. } => {
                self.gain_entry(phi, f[phi].operands.len(), source)
            }
            // A phi that at least doubles is checked whole, which is quicker than entry by entry.
            Edit::InheritEntries { phi, block, .. }
                if f.incoming_count(block) >= f[phi].operands.len() =>
            {
                self.insts.insert(phi);
            }
            Edit::InheritEntries { phi, value, block } => {
                let sources = f.entries_through(block, value).1.into_iter();
                sources
                    .zip(f[phi].operands.len()..)
                    .for_each(|(source, index)| self.gain_entry(phi, index, source));
            }
            Edit::RemoveEntry { phi, keep_order: true, .. } => _ = self.insts.insert(phi),
            Edit::RemoveEntry { phi, index, .. } => {
                self.lose_entry(f, phi, index);
                self.entries.push(Use { user: phi, index });
            }
            Edit::SetSource { phi, index, source } => {
                self.lose_entry(f, phi, index);
                self.gain_entry(phi, index, source);
            }

            Edit::SetSuccessor { block, slot, target } => {
                self.turn(f, Slot { block, index: slot }, target)
            }
            Edit::MoveIncoming { block, target }
                if f.incoming_count(block) >= f.incoming_count(target) =>
            {
                self.entrances.extend([block, target])
            }
            Edit::MoveIncoming { block, target } => {
                f.incoming(block).for_each(|slot| self.turn(f, slot, target))
            }
            Edit::SwapSuccessors { block } => _ = self.exits.insert(block),
            Edit::AddCase { block, target, .. } => self.gain_edges(block, [target], 1),
            Edit::RemoveSuccessor { block, slot } => {
                self.gain_edges(block, [f.successor(block, slot)], -1)
            }

            Edit::MoveBlock { .. }
            | Edit::RenameBlock { .. }
            | Edit::MoveAddress { .. }
            | Edit::Rename { .. }
            | Edit::SetRecords { .. }
            | Edit::Supersede { .. }
            | Edit::AddGlobal(_) => {}
        }
    }

    fn arrive(&mut self, inst: InstId, is_pad: bool, block: BlockId) {
        self.insts.insert(inst);
        self.placed.insert(inst);
        self.entrances.extend(is_pad.then_some(block));
    }

    fn leave(&mut self, f: &Function, inst: InstId) {
        let block = f.block_of(inst);
        self.entrances.extend(f[inst].op.is_pad().then_some(block));
        if f[inst].op.is_terminator() {
            self.exits.insert(block);
            self.gain_edges(block, f.successors(block), -1);
        }
    }

    fn gain_edges(
        &mut self,
        source: BlockId,
        targets: impl IntoIterator<Item = BlockId>,
        gain: i32,
    ) {
        for target in targets {
            self.exits.insert(source);
            self.edges_gained.entry(target).or_default().add(source, gain);
        }
    }

    fn turn(&mut self, f: &Function, slot: Slot, target: BlockId) {
        self.edges.push(slot);
        for (target, gain) in [(f.successor(slot.block, slot.index), -1), (target, 1)] {
            self.edges_gained.entry(target).or_default().add(slot.block, gain);
        }
    }

    fn gain_entry(&mut self, phi: InstId, index: usize, source: BlockId) {
        self.entries.push(Use { user: phi, index });
        self.entries_gained.entry(phi).or_default().add(source, 1);
    }

    fn lose_entry(&mut self, f: &Function, phi: InstId, index: usize) {
        self.entries_gained.entry(phi).or_default().add(f[phi].incoming_block(index), -1);
    }
}

/// Reading, once the edits are made. What is gone by then is left out.
impl Changes {
    pub fn new_edges(&self, f: &Function) -> impl Iterator<Item = Slot> {
        let leaving = self.exits.iter().flat_map(|&block| {
            (0..f.successor_count(block)).map(move |index| Slot { block, index })
        });
        let entering = self.entrances.iter().flat_map(|&block| f.incoming(block));
        let turned = self.edges.iter().filter(|slot| !self.exits.contains(&slot.block));
        leaving.chain(entering).chain(turned.copied())
    }

    pub fn placed(&self, f: &Function) -> impl Iterator<Item = InstId> + Clone {
        self.placed.iter().copied().filter(|&inst| f.has_inst(inst))
    }

    /// The instructions that need a look as a whole.
    pub fn insts(&self, f: &Function) -> impl Iterator<Item = InstId> {
        let terminators = self.exits.iter().filter_map(|&block| f.insts(block).next_back());
        let phis = self.entrances.iter().flat_map(|&block| f.phis(block));
        let others = terminators.chain(phis).filter(|inst| !self.insts.contains(inst));
        self.insts.iter().copied().filter(|&inst| f.has_inst(inst)).chain(others)
    }

    /// The changed entries of the other phis.
    pub fn entries(&self, f: &Function) -> impl Iterator<Item = Use> {
        self.entries.iter().copied().filter(|&Use { user, index }| {
            self.is_checked_by_entry(f, user) && index < f[user].operands.len()
        })
    }

    /// Whether each of those phis has gained and lost the same sources as its block.
    pub fn do_phis_follow_edges(&self, f: &Function) -> bool {
        let none = Gains::default();
        let phis = self.edges_gained.keys().flat_map(|&block| f.phis(block));
        let phis = phis.chain(self.entries_gained.keys().copied());
        phis.filter(|&phi| self.is_checked_by_entry(f, phi)).all(|phi| {
            self.entries_gained.get(&phi).unwrap_or(&none)
                == self.edges_gained.get(&f.block_of(phi)).unwrap_or(&none)
        })
    }

    fn is_checked_by_entry(&self, f: &Function, phi: InstId) -> bool {
        f.has_inst(phi) && !self.insts.contains(&phi) && !self.entrances.contains(&f.block_of(phi))
    }
}
