//! What differs between a function before and after one step, found by comparing them.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::liveness::Liveness;
use crate::ir::{BlockId, Edit, Function, InstId, Value};

pub type Set<T> = IndexSet<T, FxBuildHasher>;

/// Applies the edits, and returns every block whose code or edges they may have changed.
/// Nothing but an edit changes a function, so the other blocks need not be compared.
pub fn apply(f: &mut Function, edits: &[Edit]) -> Set<BlockId> {
    use Edit::*;
    let mut touched = Set::default();
    for edit in edits {
        match *edit {
            Insert { place, .. } => touched.extend([f.block_at(place)]),
            Move { inst, place } => touched.extend([f.block_of(inst), f.block_at(place)]),
            Remove { inst } | SetOperand { inst, .. } | Amend { inst, .. } => {
                touched.extend([f.block_of(inst)])
            }
            AddEntry { phi, .. }
            | InheritEntries { phi, .. }
            | RemoveEntry { phi, .. }
            | SetSource { phi, .. } => touched.extend([f.block_of(phi)]),
            SetSuccessor { block, .. }
            | SwapSuccessors { block }
            | AddCase { block, .. }
            | RemoveSuccessor { block, .. } => touched.extend([block]),
            MoveIncoming { block, .. } => touched.extend(f.predecessors(block)),
            AddBlock { .. }
            | RemoveBlock { .. }
            | MoveBlock { .. }
            | RenameBlock { .. }
            | MoveAddress { .. }
            | Rename { .. }
            | SetRecords { .. }
            | Supersede { .. }
            | AddGlobal(_) => {}
        }
        f.apply(edit.clone());
    }
    touched
}

pub struct Region<'f> {
    pub before: &'f Function,
    pub after: &'f Function,
    pub liveness: [Liveness<'f>; 2],
    /// Each removed value with what stands in its place. This is a guess, which the proof checks.
    pub replaced: Set<(InstId, Value)>,
    /// The blocks of both versions that differ in more than those replacements, if only in what
    /// they hand to a phi.
    pub changed: Set<BlockId>,
}

impl<'f> Region<'f> {
    pub fn new(before: &'f Function, after: &'f Function, touched: &Set<BlockId>) -> Self {
        let liveness = [before, after].map(Liveness::new);
        let mut region =
            Self { before, after, liveness, replaced: Set::default(), changed: Set::default() };
        let blocks = touched.iter().copied().filter(|&block| after.has_block(block));
        for inst in blocks.clone().flat_map(|block| after.insts(block)) {
            for (at, &new) in after[inst].operands.iter().enumerate() {
                let old = region.operand_before(inst, at).and_then(Value::as_inst);
                region
                    .replaced
                    .extend(old.filter(|&old| !after.has_inst(old)).map(|old| (old, new)));
            }
        }
        for block in blocks.filter(|&block| before.has_block(block)) {
            region.compare(block);
        }
        region.add_definitions_of_replacements();
        for (label, old) in before.addressed_blocks() {
            if let Some(old) =
                old.filter(|_| !after.addressed_blocks().any(|it| it == (label, old)))
            {
                region.add_predecessors(old);
            }
        }
        region
    }

    pub fn is_shared(&self, block: BlockId) -> bool {
        self.before.has_block(block) && self.after.has_block(block)
    }

    /// Whether a value is computed in the same block in both versions.
    pub fn has_stayed(&self, inst: InstId) -> bool {
        self.before.has_inst(inst) && self.before.block_of(inst) == self.after.block_of(inst)
    }

    /// What stood in the place of an operand of `after`.
    pub fn operand_before(&self, inst: InstId, at: usize) -> Option<Value> {
        let old = self.before.has_inst(inst).then(|| &self.before[inst])?;
        match old.is_phi() {
            true => old.incoming_value_for(self.after[inst].incoming_block(at)),
            false => old.operands.get(at).copied(),
        }
    }

    fn is_same_operand(&self, inst: InstId, at: usize) -> bool {
        let new = self.after[inst].operands[at];
        self.operand_before(inst, at).is_some_and(|old| {
            old == new || old.as_inst().is_some_and(|old| self.replaced.contains(&(old, new)))
        })
    }

    fn is_same_operation(&self, inst: InstId) -> bool {
        let (old, new) = (&self.before[inst], &self.after[inst]);
        (old.op, old.ty, old.flags, &old.metadata) == (new.op, new.ty, new.flags, &new.metadata)
    }

    fn compare(&mut self, block: BlockId) {
        let (before, after) = (self.before, self.after);
        let code = |f: &'f Function| f.insts_from(f.first_non_phi(block));
        let is_same = |inst: InstId| {
            let count = after[inst].operands.len();
            self.is_same_operation(inst)
                && before[inst].operands.len() == count
                && (0..count).all(|at| self.is_same_operand(inst, at))
        };
        if !(code(before).eq(code(after))
            && code(after).all(is_same)
            && before.successors(block).eq(after.successors(block)))
        {
            self.changed.insert(block);
        }
        if !(before.phis(block).eq(after.phis(block))
            && after.phis(block).all(|it| self.is_same_operation(it)))
        {
            return self.add_predecessors(block);
        }
        for phi in after.phis(block) {
            for (at, &source) in after[phi].incoming_blocks().iter().enumerate() {
                if self.is_shared(source) && !self.is_same_operand(phi, at) {
                    self.changed.insert(source);
                }
            }
        }
    }

    pub fn add_predecessors(&mut self, block: BlockId) {
        let sources = self.before.predecessors(block).chain(self.after.predecessors(block));
        let sources: Vec<_> = sources.filter(|&source| self.is_shared(source)).collect();
        self.changed.extend(sources);
    }

    /// A replacement that is computed anew while the old value lives on must be compared with it there.
    fn add_definitions_of_replacements(&mut self) {
        for (old, new) in self.replaced.clone() {
            let Some(new) = new.as_inst() else { continue };
            let home = self.after.block_of(new);
            if self.is_shared(home) && self.liveness[0].is_live(old, home) {
                match self.after[new].is_phi() {
                    true => self.add_predecessors(home),
                    false => _ = self.changed.insert(home),
                }
            }
        }
    }

    /// Whether code seems to have crossed the top of a block, which would be a poor place to cut.
    pub fn is_crossed(&self, block: BlockId) -> bool {
        let [old, new] = [self.before, self.after].map(|f| f.first_non_phi(block));
        let takes_code = |above| self.changed.contains(&above) && !self.has_sunk_into(above);
        let has_risen = old != new
            && !self.before[old].op.is_terminator()
            && self.before.unique_predecessor(block).is_some_and(takes_code);
        has_risen || self.has_sunk_into(block)
    }

    fn has_sunk_into(&self, block: BlockId) -> bool {
        let (before, first) = (self.before, self.after.first_non_phi(block));
        before.incoming_count(block) > 1
            && before.has_inst(first)
            && !self.has_stayed(first)
            && self.after.has_block(before.block_of(first))
    }
}
