//! Editing edges, phis and blocks.
//!
//! A phi needs one entry per incoming edge. Each operation says whether it sees to that itself
//! or leaves it to its caller, who may be in the middle of a larger change.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::ir::query::the_only;
use crate::ir::{BlockId, Edit, Fate, Function, Inst, InstId, Name, Op, Place, Value, Weights};

/// Only the search for duplicate phis can see the order of entries, and keeping it takes time
/// in proportion to their number. Phis larger than this do not keep it.
const LARGEST_ORDERED_PHI: usize = 512;

/// Phi entries.
impl Function {
    /// The block's phis, in a list that outlives edits.
    pub(crate) fn phi_list(&self, block: BlockId) -> SmallVec<[InstId; 8]> {
        self.phis(block).collect()
    }

    /// Gives a phi its value for one more edge from `source`.
    pub fn add_incoming(&mut self, phi: InstId, value: Value, source: BlockId) {
        self.apply(Edit::AddEntry { phi, value, source });
    }

    /// Adds an entry for each edge into `block`, with what `value` is along that edge.
    pub(crate) fn inherit_entries(&mut self, phi: InstId, value: Value, block: BlockId) {
        self.apply(Edit::InheritEntries { phi, value, block });
    }

    pub(crate) fn remove_entry(&mut self, phi: InstId, index: usize) {
        let keep_order =
            self.style.keeps_phi_order && self[phi].operands.len() <= LARGEST_ORDERED_PHI;
        self.apply(Edit::RemoveEntry { phi, index, keep_order });
    }

    /// Removes the first entry for `source`, and returns its value.
    pub(crate) fn remove_entry_from(&mut self, phi: InstId, source: BlockId) -> Value {
        let index =
            self[phi].entries_from(source).next().expect("a phi has an entry for each predecessor");
        let value = self[phi].operands[index];
        self.remove_entry(phi, index);
        value
    }

    pub(crate) fn set_source(&mut self, phi: InstId, index: usize, source: BlockId) {
        self.apply(Edit::SetSource { phi, index, source });
    }

    /// Sets all the entries for `source`.
    pub(crate) fn set_value_from(&mut self, phi: InstId, source: BlockId, value: Value) {
        let entries: SmallVec<[usize; 4]> = self[phi].entries_from(source).collect();
        entries.into_iter().for_each(|index| self.set_operand(phi, index, value));
    }

    /// For one new edge from `new`: gives each phi of `block` the value that it gets from `model`.
    pub(crate) fn add_predecessor(&mut self, block: BlockId, new: BlockId, model: BlockId) {
        for phi in self.phi_list(block) {
            self.add_incoming(phi, self.incoming_value(phi, model), new);
        }
    }

    /// For one lost edge: each phi of `block` loses an entry, and goes if one value is left.
    pub fn remove_predecessor(&mut self, block: BlockId, lost: BlockId) {
        for phi in self.phi_list(block) {
            self.remove_entry_from(phi, lost);
            if let Some(value) = self.only_value(phi) {
                self.replace(phi, value);
            }
        }
    }

    /// For one lost edge: each phi of `block` loses an entry, and stays.
    pub(crate) fn remove_predecessor_keeping_phis(&mut self, block: BlockId, lost: BlockId) {
        for phi in self.phi_list(block) {
            self.remove_entry_from(phi, lost);
        }
    }

    /// Makes the phis of `block` expect from `new` all that they expected from `old`.
    pub(crate) fn rename_predecessor(&mut self, block: BlockId, old: BlockId, new: BlockId) {
        for phi in self.phi_list(block) {
            let entries: SmallVec<[usize; 4]> = self[phi].entries_from(old).collect();
            entries.into_iter().for_each(|index| self.set_source(phi, index, new));
        }
    }

    /// The one value that the phi can have, leaving itself aside.
    pub(crate) fn only_value(&self, phi: InstId) -> Option<Value> {
        let values = self[phi].operands.iter().copied().filter(|&value| value != phi.into());
        let is_empty = values.clone().next().is_none();
        if is_empty { Some(self.dead_value(self[phi].ty)) } else { the_only(values) }
    }

    /// Replaces each phi of a block with one predecessor by its value.
    pub(crate) fn resolve_phis(&mut self, block: BlockId) {
        for phi in self.phi_list(block) {
            // A phi that feeds itself has no value, and `erase` leaves poison for it.
            self.replace(phi, self[phi].operands[0]);
        }
    }
}

/// Terminators, with the phis of their targets kept right.
impl Function {
    /// Ends `block` with a jump to one of its successors, and drops its other edges.
    pub fn fold_to_jump(&mut self, block: BlockId, target: BlockId) {
        for lost in self.lost_edges(block, &[target]) {
            self.remove_predecessor(lost, block);
        }
        let old = &self[self.terminator(block)];
        // As in LLVM, only a two-way branch hands on its hints.
        let kept = match old.op {
            Op::Branch => old.metadata.only(&["dbg", "llvm.loop", "annotation"]),
            _ => old.metadata.only(&["dbg"]),
        };
        self.replace_terminator(block, Inst::void(Op::Jump, []).with_metadata(kept), [target]);
    }

    /// The targets of the edges that `block` loses if it keeps just one to each of `kept`.
    pub(crate) fn lost_edges(&self, block: BlockId, kept: &[BlockId]) -> SmallVec<[BlockId; 4]> {
        let mut lost: SmallVec<_> = self.successors(block).collect();
        for target in kept {
            if let Some(at) = lost.iter().position(|other| other == target) {
                lost.remove(at);
            }
        }
        lost
    }

    /// Replaces `inst` and all after it by `unreachable`.
    pub(crate) fn truncate_at(&mut self, inst: InstId) {
        let block = self.block_of(inst);
        let unreachable = Inst::void(Op::Unreachable, []).located_like(&self[inst]);
        let records = self.records(inst).to_vec();
        let doomed: Vec<_> = self.insts_from(inst).collect();
        for slot in 0..self.successor_count(block) {
            self.remove_predecessor(self.successor(block, slot), block);
        }
        doomed.into_iter().for_each(|inst| self.erase_with_records(inst));
        let terminator = self.terminate(block, unreachable, []);
        self.set_records(terminator, records);
    }
}

/// Terminators. The phis of their targets are left to the caller.
impl Function {
    /// Gives a new block its terminator.
    pub(crate) fn terminate(
        &mut self,
        block: BlockId,
        inst: Inst,
        targets: impl IntoIterator<Item = BlockId>,
    ) -> InstId {
        self.insert_with_targets(Place::End(block), inst, targets.into_iter().collect())
    }

    /// The new terminator inherits the old one's debug records and the uses of its result.
    pub(crate) fn replace_terminator(
        &mut self,
        block: BlockId,
        inst: Inst,
        targets: impl IntoIterator<Item = BlockId>,
    ) -> InstId {
        let old = self.terminator(block);
        let records = self.records(old).to_vec();
        self.apply(Edit::Remove { inst: old });
        let new = self.terminate(block, inst, targets);
        self.set_records(new, records);
        if self.use_count(old) > 0 {
            let heir = if self[new].ty == self[old].ty {
                new.into()
            } else {
                self.dead_value(self[old].ty)
            };
            self.replace_all_uses(old, heir);
        }
        new
    }

    /// Replaces the terminator by a jump with the same debug location. No phi is changed.
    pub fn set_jump(&mut self, block: BlockId, target: BlockId) -> InstId {
        let jump = Inst::void(Op::Jump, []).located_like(&self[self.terminator(block)]);
        self.replace_terminator(block, jump, [target])
    }

    /// Replaces the terminator by a conditional branch with the same debug location. No phi is changed.
    pub fn set_branch(
        &mut self,
        block: BlockId,
        condition: Value,
        targets: [BlockId; 2],
    ) -> InstId {
        let branch =
            Inst::void(Op::Branch, [condition]).located_like(&self[self.terminator(block)]);
        self.replace_terminator(block, branch, targets)
    }

    pub(crate) fn set_successor(&mut self, block: BlockId, slot: usize, target: BlockId) {
        self.apply(Edit::SetSuccessor { block, slot, target });
    }

    /// Points every edge from `block` to `old` at `new`. No phi is changed.
    pub fn redirect(&mut self, block: BlockId, old: BlockId, new: BlockId) {
        self.slots_between(block, old)
            .into_iter()
            .for_each(|slot| self.set_successor(block, slot, new));
    }

    /// Points every edge into `old` at `new`, and its address too. No phi is changed.
    pub fn redirect_all(&mut self, old: BlockId, new: BlockId) {
        self.apply(Edit::MoveIncoming { block: old, target: new });
        if self.is_address_taken(old) {
            self.apply(Edit::MoveAddress { block: old, heir: Some(new) });
        }
    }

    /// Swaps a conditional branch's targets, and their weights.
    pub(crate) fn swap_successors(&mut self, block: BlockId) {
        self.apply(Edit::SwapSuccessors { block });
        if self.style.renews_swapped_edges {
            (0..2).for_each(|slot| self.set_successor(block, slot, self.successor(block, slot)));
        }
        self.change_weights(self.terminator(block), |counts| counts.reverse());
    }

    /// Adds a case to a switch. If that has weights, the case gets `weight`.
    pub(crate) fn add_case(&mut self, block: BlockId, value: Value, target: BlockId, weight: u32) {
        self.apply(Edit::AddCase { block, value, target });
        self.change_weights(self.terminator(block), |counts| counts.push(weight));
    }

    /// Removes a case of a switch, with its weight, or a target of an `indirectbr`.
    /// The last one moves into its slot.
    pub(crate) fn remove_successor(&mut self, block: BlockId, slot: usize) {
        self.apply(Edit::RemoveSuccessor { block, slot });
        self.change_weights(self.terminator(block), |counts| _ = counts.swap_remove(slot));
    }

    /// Does nothing to an instruction without weights.
    pub(crate) fn change_weights(&mut self, inst: InstId, change: impl FnOnce(&mut Vec<u32>)) {
        if let Some(mut weights) = self.weights(inst) {
            change(&mut weights.counts);
            self.set_weights(inst, weights);
        }
    }

    pub(crate) fn set_weights(&mut self, inst: InstId, weights: Weights) {
        self.set_metadata(inst, "prof", Some(weights.into()));
    }
}

/// Blocks.
impl Function {
    /// A block with no instruction yet, in front of `before` or at the end.
    pub(crate) fn add_block(&mut self, name: &str, before: Option<BlockId>) -> BlockId {
        let (block, name) = (BlockId(self.blocks.len() as u32), self.vacant_name(name));
        self.apply(Edit::AddBlock { block, name, before });
        block
    }

    /// A new block that is only `unreachable`, in front of `before`.
    pub(crate) fn add_dead_end(&mut self, name: &str, before: BlockId) -> BlockId {
        let block = self.add_block(name, Some(before));
        self.terminate(block, Inst::void(Op::Unreachable, []), []);
        block
    }

    pub(crate) fn move_block(&mut self, block: BlockId, before: Option<BlockId>) {
        if before != Some(block) {
            self.apply(Edit::MoveBlock { block, before });
        }
    }

    pub(crate) fn rename_block(&mut self, block: BlockId, name: &str) {
        if self.block_name(block).text() != name {
            let name = self.vacant_name(name);
            self.apply(Edit::RenameBlock { block, name });
        }
    }

    /// For a block whose last `blockaddress` has gone.
    pub(crate) fn forget_address(&mut self, block: BlockId) {
        self.apply(Edit::MoveAddress { block, heir: None });
    }

    /// Deletes blocks that only they themselves lead to. The phis of other blocks are kept right.
    pub fn delete_blocks(&mut self, blocks: &[BlockId]) {
        let doomed: FxHashSet<_> = blocks.iter().copied().collect();
        for &block in blocks {
            for slot in 0..self.successor_count(block) {
                let successor = self.successor(block, slot);
                if !doomed.contains(&successor) {
                    self.remove_predecessor(successor, block);
                }
            }
            self.discard_block(block, Fate::Deleted);
        }
    }

    /// Removes a block and whatever is left in it, without a look at any phi.
    /// An unnamed heir takes its name.
    pub(crate) fn discard_block(&mut self, block: BlockId, fate: Fate) {
        while let Some(last) = self.blocks[block.index()].insts.last {
            self.erase_with_records(InstId(last));
        }
        self.apply(Edit::RemoveBlock { block, fate });
        if let Fate::MergedInto(heir) | Fate::BypassedFor(heir) = fate
            && let (Name::Number(_), name @ Name::Text(_)) =
                (self.block_name(heir), self.block_name(block))
        {
            self.apply(Edit::RenameBlock { block: heir, name: name.clone() });
        }
    }

    /// Appends `block` to `predecessor`, which must be its only one and lead nowhere else.
    pub fn merge_blocks(&mut self, predecessor: BlockId, block: BlockId) {
        self.resolve_phis(block);
        let jump = self.terminator(predecessor);
        self.prepend_records(self.first_inst(block), self.records(jump).to_vec());
        self.erase_with_records(jump);
        self.move_tail(self.first_inst(block), predecessor);
        self.discard_block(block, Fate::MergedInto(predecessor));
    }

    /// Moves `inst` and all after it into a new block, which the old one jumps to.
    pub fn split_block(&mut self, inst: InstId, name: &str) -> BlockId {
        let head = self.block_of(inst);
        let tail = self.add_block(name, self.next_block(head));
        self.move_tail(inst, tail);
        self.terminate(head, Inst::void(Op::Jump, []).located_like(&self[inst]), [tail]);
        tail
    }

    /// Moves `first` and all after it to the end of `to`, which has no terminator.
    fn move_tail(&mut self, first: InstId, to: BlockId) {
        let from = self.block_of(first);
        let mut next = Some(first);
        while let Some(inst) = next {
            next = self.next_inst(inst);
            self.move_with_records(inst, Place::End(to));
        }
        for slot in 0..self.successor_count(to) {
            self.rename_predecessor(self.successor(to, slot), from, to);
        }
    }

    /// Routes the edges from `predecessors` through a new block, named after `block` with `suffix`.
    /// It gets phis for the values on which they differ. `block` must not be a pad.
    pub(crate) fn split_predecessors(
        &mut self,
        block: BlockId,
        predecessors: &[BlockId],
        suffix: &str,
    ) -> BlockId {
        let funnel =
            self.add_block(&format!("{}{suffix}", self.block_name(block).text()), Some(block));
        let jump = Inst::void(Op::Jump, []).located_like(&self[self.first_non_phi(block)]);
        let jump = self.terminate(funnel, jump, [block]);
        predecessors.iter().for_each(|&predecessor| self.redirect(predecessor, block, funnel));

        for phi in self.phi_list(block) {
            let mut moved: Vec<_> =
                predecessors.iter().flat_map(|&source| self[phi].entries_from(source)).collect();
            moved.sort_unstable_by(|a, b| b.cmp(a));
            moved.dedup();
            let entries: Vec<_> = moved
                .iter()
                .map(|&at| (self[phi].operands[at], self[phi].incoming_block(at)))
                .collect();
            moved.into_iter().for_each(|index| self.remove_entry(phi, index));
            let value = match entries.first() {
                Some(&(first, _)) if entries.iter().all(|entry| entry.0 == first) => first,
                _ => {
                    let name = format!("{}.ph", self[phi].name.text());
                    self.insert_before(jump, Inst::phi(self[phi].ty, entries).named(&name)).into()
                }
            };
            self.add_incoming(phi, value, funnel);
        }
        funnel
    }
}
