//! The primitive edits. Nothing else changes a function, so a list of them is a complete delta.
//! The methods that rules call, in [`instructions`] and [`control_flow`], are made of them.
//!
//! Each keeps use lists and the graph right, and is no larger than what it changes. Two move a whole
//! crowd of edges or phi entries, since each join of an else-if chain hands all it has to the next.

mod control_flow;
mod instructions;

pub use instructions::EditingStyle;

use smallvec::{SmallVec, smallvec};

use super::function::InstData;
use super::{
    Addition, Attachments, BlockId, Flags, Function, Inst, InstId, Name, Op, Record, Slot, Value,
};

/// The values of a phi, and their sources.
type Entries = (SmallVec<[Value; 4]>, SmallVec<[BlockId; 4]>);

/// A position for an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Before(InstId),
    /// After everything else in the block: the place of a terminator.
    End(BlockId),
}

/// What became of a block that is gone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It was deleted with its code.
    Deleted,
    /// Its code is now part of that block.
    MergedInto(BlockId),
    /// Its predecessors now go straight to that block.
    BypassedFor(BlockId),
}

#[derive(Debug, Clone)]
pub enum Edit {
    AddBlock {
        block: BlockId,
        name: Name,
        before: Option<BlockId>,
    },
    /// The block holds no instruction any more.
    RemoveBlock {
        block: BlockId,
        fate: Fate,
    },
    MoveBlock {
        block: BlockId,
        before: Option<BlockId>,
    },
    RenameBlock {
        block: BlockId,
        name: Name,
    },
    /// Every `blockaddress` of `block` now means `heir`. With none, no such address is left.
    MoveAddress {
        block: BlockId,
        heir: Option<BlockId>,
    },

    Insert {
        inst: InstId,
        data: Box<Inst>,
        place: Place,
        targets: SmallVec<[BlockId; 2]>,
    },
    /// A terminator takes its edges along.
    Move {
        inst: InstId,
        place: Place,
    },
    Remove {
        inst: InstId,
    },
    Rename {
        inst: InstId,
        name: Name,
    },
    SetOperand {
        inst: InstId,
        index: usize,
        value: Value,
    },
    Amend {
        inst: InstId,
        op: Op,
        flags: Flags,
        metadata: Box<Attachments>,
    },
    SetRecords {
        inst: InstId,
        records: Vec<Record>,
    },
    /// Debug records that name `inst` now mean `value`.
    Supersede {
        inst: InstId,
        value: Value,
    },

    AddEntry {
        phi: InstId,
        value: Value,
        source: BlockId,
    },
    /// An entry for each edge into `block`, with what `value` is along that edge.
    InheritEntries {
        phi: InstId,
        value: Value,
        block: BlockId,
    },
    /// The gap is closed by the last entry, or by shifting the later ones.
    RemoveEntry {
        phi: InstId,
        index: usize,
        keep_order: bool,
    },
    SetSource {
        phi: InstId,
        index: usize,
        source: BlockId,
    },

    SetSuccessor {
        block: BlockId,
        slot: usize,
        target: BlockId,
    },
    /// All edges into `block` now lead to `target`.
    MoveIncoming {
        block: BlockId,
        target: BlockId,
    },
    SwapSuccessors {
        block: BlockId,
    },
    AddCase {
        block: BlockId,
        value: Value,
        target: BlockId,
    },
    /// Of a switch or `indirectbr`. The last slot moves into the gap.
    RemoveSuccessor {
        block: BlockId,
        slot: usize,
    },

    AddGlobal(Box<Addition>),
}

/// How much a function has been edited.
#[derive(Debug, Clone, Copy, Default)]
pub struct EditCount {
    pub single: u64,
    /// The edges and phi entries that were moved in crowds.
    pub in_crowds: u64,
}

impl Function {
    /// Starts to count edits and, if asked, to keep them for [`Self::take_edits`].
    pub(crate) fn keep_journal(&mut self, keep: bool) {
        (self.journal, self.edit_count) = (keep.then(Vec::new), EditCount::default());
    }

    pub(crate) fn edit_count(&self) -> EditCount {
        self.edit_count
    }

    /// The edits since the last call.
    pub(crate) fn take_edits(&mut self) -> Vec<Edit> {
        // Splitting leaves the spare room with the journal, and not with every step.
        self.journal.as_mut().map(|journal| journal.split_off(0)).unwrap_or_default()
    }

    /// The single edits that would do the same as `edit`, if that moves a crowd.
    pub(crate) fn one_by_one(&self, edit: &Edit) -> Option<Vec<Edit>> {
        Some(match *edit {
            Edit::InheritEntries { phi, value, block } => {
                let (values, sources) = self.entries_through(block, value);
                let entries = values.into_iter().zip(sources);
                entries.map(|(value, source)| Edit::AddEntry { phi, value, source }).collect()
            }
            Edit::MoveIncoming { block, target } => self
                .incoming(block)
                .map(|Slot { block, index }| Edit::SetSuccessor { block, slot: index, target })
                .collect(),
            _ => return None,
        })
    }

    /// What `value` is along each edge into `block`, and where that edge starts.
    pub(crate) fn entries_through(&self, block: BlockId, value: Value) -> Entries {
        match self.phi_in(value, block) {
            Some(own) => {
                (SmallVec::from_slice(&self[own].operands), self[own].incoming_blocks().into())
            }
            None => {
                (smallvec![value; self.incoming_count(block)], self.predecessors(block).collect())
            }
        }
    }

    /// Tells of an edit that is about to be made.
    fn announce(&mut self, edit: &Edit) {
        match *edit {
            Edit::InheritEntries { block, .. } | Edit::MoveIncoming { block, .. } => {
                self.edit_count.in_crowds += self.incoming_count(block) as u64
            }
            _ => self.edit_count.single += 1,
        }
        if let Some(journal) = &mut self.journal {
            journal.push(edit.clone());
        }
        if let Some(mut changes) = self.changes.take() {
            changes.note(self, edit);
            self.changes = Some(changes);
        }
    }

    pub(crate) fn apply(&mut self, edit: Edit) {
        self.announce(&edit);
        match edit {
            Edit::AddBlock { name, before, .. } => {
                self.exchange_symbol(&Name::None, &name);
                self.push_block(name, before);
            }
            Edit::RemoveBlock { block, .. } => {
                self.exchange_symbol(&self.block_name(block).clone(), &Name::None);
                self.block_order.remove(&mut self.layout, block.0);
                self.blocks[block.index()].live = false;
                self.block_count -= 1;
            }
            Edit::MoveBlock { block, before } => {
                self.block_order.remove(&mut self.layout, block.0);
                self.block_order.insert(&mut self.layout, block.0, before.map(|next| next.0));
            }
            Edit::RenameBlock { block, name } => {
                self.exchange_symbol(&self.block_name(block).clone(), &name);
                self.blocks[block.index()].name = name;
            }
            Edit::MoveAddress { block, heir } => self.move_address(block, heir),

            Edit::Insert { inst, data, place, targets } => {
                self.insert_now(inst, *data, place, &targets)
            }
            Edit::Move { inst, place } => self.move_now(inst, place),
            Edit::Remove { inst } => self.remove_now(inst),
            Edit::Rename { inst, name } => {
                self.exchange_symbol(&self[inst].name.clone(), &name);
                self.inst_mut(inst).name = name;
            }
            Edit::SetOperand { inst, index, value } => self.write_operand(inst, index, value),
            Edit::Amend { inst, op, flags, metadata } => {
                let inst = self.inst_mut(inst);
                (inst.op, inst.flags, inst.metadata) = (op, flags, *metadata);
            }
            Edit::SetRecords { inst, records } => self.insts[inst.index()].records = records,
            Edit::Supersede { inst, value } => self.supersede(inst, value),

            Edit::AddEntry { phi, value, source } => {
                self.push_operand(phi, value);
                self.inst_mut(phi).sources.push(source);
            }
            Edit::InheritEntries { phi, value, block } => {
                let (values, sources) = self.entries_through(block, value);
                self.inst_mut(phi).operands.extend_from_slice(&values);
                self.inst_mut(phi).sources.extend(&sources);
                self.link_operands(phi);
            }
            Edit::RemoveEntry { phi, index, keep_order } => {
                self.remove_entry_now(phi, index, keep_order)
            }
            Edit::SetSource { phi, index, source } => self.inst_mut(phi).sources.set(index, source),

            Edit::SetSuccessor { block, slot, target } => {
                self.cfg.set_successor(block, slot, target)
            }
            Edit::MoveIncoming { block, target } => self.cfg.move_incoming(block, target),
            Edit::SwapSuccessors { block } => self.cfg.swap_successors(block),
            Edit::AddCase { block, value, target } => {
                self.push_operand(self.terminator(block), value);
                self.cfg.push_successor(block, target);
            }
            Edit::RemoveSuccessor { block, slot } => self.remove_successor_now(block, slot),

            Edit::AddGlobal(addition) => {
                self.added_names.insert(addition.name.clone());
                self.additions.push(*addition);
            }
        }
    }

    fn inst_mut(&mut self, inst: InstId) -> &mut Inst {
        &mut self.insts[inst.index()].inst
    }

    fn exchange_symbol(&mut self, old: &Name, new: &Name) {
        self.symbols.release(old);
        self.symbols.take(new);
        if let Name::Number(number) = new {
            self.next_number = self.next_number.max(number + 1);
        }
    }

    fn move_address(&mut self, block: BlockId, heir: Option<BlockId>) {
        self.blocks[block.index()].address_taken = false;
        if let Some(heir) = heir {
            self.blocks[heir.index()].address_taken = true;
            self.addresses
                .values_mut()
                .filter(|meant| **meant == block)
                .for_each(|meant| *meant = heir);
        }
    }

    pub(crate) fn block_at(&self, place: Place) -> BlockId {
        match place {
            Place::Before(next) => self.block_of(next),
            Place::End(block) => block,
        }
    }

    fn attach(&mut self, inst: InstId, place: Place) {
        let block = self.block_at(place);
        let next = if let Place::Before(next) = place { Some(next.0) } else { None };
        self.inst_order.insert(&mut self.blocks[block.index()].insts, inst.0, next);
        self.insts[inst.index()].block = block;
    }

    fn detach(&mut self, inst: InstId) {
        let block = self.block_of(inst);
        self.inst_order.remove(&mut self.blocks[block.index()].insts, inst.0);
    }

    fn insert_now(&mut self, inst: InstId, data: Inst, place: Place, targets: &[BlockId]) {
        let block = self.block_at(place);
        self.exchange_symbol(&Name::None, &data.name);
        self.insts.push(InstData::new(data, block));
        self.attach(inst, place);
        self.link_operands(inst);
        targets.iter().for_each(|&target| self.cfg.push_successor(block, target));
    }

    fn move_now(&mut self, inst: InstId, place: Place) {
        let from = self.block_of(inst);
        self.detach(inst);
        self.attach(inst, place);
        if self[inst].op.is_terminator() {
            self.cfg.move_successors(from, self.block_of(inst));
        }
    }

    fn remove_now(&mut self, inst: InstId) {
        (0..self[inst].operands.len()).rev().for_each(|index| self.unlink_operand(inst, index));
        if self[inst].op.is_terminator() {
            self.cfg.clear_successors(self.block_of(inst));
        }
        self.symbols.release(&self.insts[inst.index()].inst.name);
        self.detach(inst);
        let data = &mut self.insts[inst.index()];
        data.live = false;
        if data.inst.is_phi() {
            // Its entries may live on in the next phi, and the next, and must not be kept by each.
            (data.inst.operands, data.inst.sources, data.tickets) = Default::default();
        }
    }

    fn supersede(&mut self, inst: InstId, value: Value) {
        if let Value::Inst(heir) = value {
            // It is in use again, and a cycle of replacements would have no end.
            self.insts[heir.index()].replacement = None;
        }
        self.insts[inst.index()].replacement = Some(value);
    }

    fn write_operand(&mut self, inst: InstId, index: usize, value: Value) {
        self.unlink_operand(inst, index);
        self.inst_mut(inst).operands[index] = value;
        self.insts[inst.index()].tickets[index] = self.link_operand(inst, index);
    }

    fn push_operand(&mut self, inst: InstId, value: Value) {
        self.inst_mut(inst).operands.push(value);
        self.link_operands(inst);
    }

    fn pop_operand(&mut self, inst: InstId) {
        self.unlink_operand(inst, self[inst].operands.len() - 1);
        self.inst_mut(inst).operands.pop();
        self.insts[inst.index()].tickets.pop();
    }

    fn remove_entry_now(&mut self, phi: InstId, index: usize, keep_order: bool) {
        let last = self[phi].operands.len() - 1;
        let mut gap = index;
        while gap < last {
            let filler = if keep_order { gap + 1 } else { last };
            let (value, source) = (self[phi].operands[filler], self[phi].incoming_block(filler));
            self.write_operand(phi, gap, value);
            self.inst_mut(phi).sources.set(gap, source);
            gap = filler;
        }
        self.pop_operand(phi);
        self.inst_mut(phi).sources.pop();
    }

    fn remove_successor_now(&mut self, block: BlockId, slot: usize) {
        let (terminator, last) = (self.terminator(block), self.successor_count(block) - 1);
        if self[terminator].op == Op::Switch {
            self.write_operand(terminator, slot, self[terminator].operands[last]);
            self.pop_operand(terminator);
        }
        if slot < last {
            self.cfg.set_successor(block, slot, self.successor(block, last));
        }
        self.cfg.pop_successor(block);
    }
}
