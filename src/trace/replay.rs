//! Applying a trace's edits again, one step at a time.

use indexmap::IndexSet;

use super::diff::{BlockDiff, Excerpts};
use super::{Step, Trace};
use crate::ir::{BlockId, Edit, Function, InstId, Place};

/// A function on its way through the steps of a [`Trace`].
pub struct Replay<'t> {
    function: Function,
    remaining: std::slice::Iter<'t, Step>,
}

/// The blocks and instructions whose text or edges a step changes, those that come and go included.
#[derive(Default)]
pub struct Touched {
    pub blocks: IndexSet<BlockId>,
    pub insts: IndexSet<InstId>,
}

impl<'t> Replay<'t> {
    pub(super) fn new(trace: &'t Trace) -> Self {
        Self { function: trace.before.clone(), remaining: trace.steps.iter() }
    }

    /// The function after the steps taken so far.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// Takes the next step, and returns it.
    pub fn advance(&mut self) -> Option<&'t Step> {
        let step = self.remaining.next()?;
        step.edits.iter().for_each(|edit| self.function.apply(edit.clone()));
        Some(step)
    }

    /// Takes the next step, and returns it with its diff, which lists every block that it touched.
    pub(crate) fn advance_with_diff(&mut self) -> Option<(&'t Step, Vec<BlockDiff>)> {
        let touched = Touched::by(self.remaining.as_slice().first()?, &self.function);
        let before = Excerpts::of(&self.function, &touched);
        let step = self.advance()?;
        Some((step, before.diff(Excerpts::of(&self.function, &touched), &self.function)))
    }
}

impl Touched {
    /// `f` is as it was before the step.
    fn by(step: &Step, f: &Function) -> Self {
        let mut touched = Self::default();
        for edit in &step.edits {
            touched.add_edit(edit, f);
        }
        touched
    }

    fn add_edit(&mut self, edit: &Edit, f: &Function) {
        match *edit {
            Edit::AddBlock { block, .. }
            | Edit::RemoveBlock { block, .. }
            | Edit::MoveBlock { block, .. } => {
                self.blocks.insert(block);
            }
            Edit::RenameBlock { block, .. } => {
                self.blocks.insert(block);
                if f.has_block(block) {
                    let jumps = f.predecessors(block).map(|source| f.terminator(source));
                    let phis = f.successors(block).flat_map(|target| f.phis(target));
                    jumps.chain(phis).for_each(|inst| self.add_inst(inst, f));
                }
            }
            Edit::Insert { inst, place, .. } | Edit::Move { inst, place } => {
                self.add_inst(inst, f);
                // An instruction that is new itself has had its block noted already.
                if !matches!(place, Place::Before(next) if !f.has_inst(next)) {
                    self.blocks.insert(f.block_at(place));
                }
            }
            Edit::Rename { inst, .. } => {
                self.add_inst(inst, f);
                if f.has_inst(inst) {
                    f.uses(inst).for_each(|used| self.add_inst(used.user, f));
                }
            }
            Edit::Remove { inst }
            | Edit::SetOperand { inst, .. }
            | Edit::Amend { inst, .. }
            | Edit::SetRecords { inst, .. }
            | Edit::AddEntry { phi: inst, .. }
            | Edit::RemoveEntry { phi: inst, .. }
            | Edit::SetSource { phi: inst, .. } => self.add_inst(inst, f),
            Edit::SetSuccessor { block, .. }
            | Edit::SwapSuccessors { block }
            | Edit::AddCase { block, .. }
            | Edit::RemoveSuccessor { block, .. } => {
                if f.has_block(block) {
                    self.add_inst(f.terminator(block), f);
                }
            }
            Edit::MoveAddress { .. } | Edit::Supersede { .. } | Edit::AddGlobal(_) => {}
        }
    }

    fn add_inst(&mut self, inst: InstId, f: &Function) {
        self.insts.insert(inst);
        if f.has_inst(inst) {
            self.blocks.insert(f.block_of(inst));
        }
    }
}
