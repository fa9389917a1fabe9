//! Applying a trace's edits again, one step at a time.

use indexmap::IndexSet;

use super::diff::{BlockDiff, Excerpts, Sign};
use super::{Step, Trace};
use crate::ir::{BlockId, Edit, Function, InstId, Place};

/// Of more edges than this that move together, a diff shows only the first few.
const LARGEST_WHOLE_CROWD: usize = 300;
const SHOWN_OF_CROWD: usize = 2;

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
    /// Each block that lost a crowd of edges, with how many of them are left out here.
    pub left_out: Vec<(BlockId, usize)>,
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

    /// Takes the next step, and returns it with every block that it touched, in order of ids.
    pub(crate) fn advance_with_blocks(&mut self) -> Option<(&'t Step, Vec<BlockId>)> {
        let touched = Touched::by(self.remaining.as_slice().first()?, &self.function, usize::MAX);
        Some((self.advance()?, touched.blocks.sorted_by(Ord::cmp).collect()))
    }

    /// Takes the next step, and returns it with its diff.
    pub(crate) fn advance_with_diff(&mut self) -> Option<(&'t Step, Vec<BlockDiff>)> {
        let touched =
            Touched::by(self.remaining.as_slice().first()?, &self.function, LARGEST_WHOLE_CROWD);
        let before = Excerpts::of(&self.function, &touched);
        let step = self.advance()?;
        let mut diffs = before.diff(Excerpts::of(&self.function, &touched), &self.function);
        diffs.extend(touched.left_out.iter().map(|&(block, edges)| {
            let line =
                format!("… and {edges} more edges into %{} likewise", self.function.label(block));
            BlockDiff { block, lines: vec![(Sign::Gap, line)] }
        }));
        Some((step, diffs))
    }
}

impl Touched {
    /// Those of a crowd whose only change is an edge may be left out.
    pub(super) fn insts_of(step: &Step, f: &Function) -> IndexSet<InstId> {
        Self::by(step, f, SHOWN_OF_CROWD).insts
    }

    /// `f` is as it was before the step.
    fn by(step: &Step, f: &Function, largest_crowd: usize) -> Self {
        let mut touched = Self::default();
        for edit in &step.edits {
            touched.add_edit(edit, f, largest_crowd);
        }
        touched
    }

    fn add_edit(&mut self, edit: &Edit, f: &Function, largest_crowd: usize) {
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
            | Edit::InheritEntries { phi: inst, .. }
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
            Edit::MoveIncoming { block, .. } if f.has_block(block) => {
                let mut shown = f.incoming_count(block);
                if shown > largest_crowd {
                    self.left_out.push((block, shown - SHOWN_OF_CROWD));
                    shown = SHOWN_OF_CROWD;
                }
                for source in f.predecessors(block).take(shown) {
                    self.add_inst(f.terminator(source), f);
                }
            }
            Edit::MoveIncoming { .. }
            | Edit::MoveAddress { .. }
            | Edit::Supersede { .. }
            | Edit::AddGlobal(_) => {}
        }
    }

    fn add_inst(&mut self, inst: InstId, f: &Function) {
        self.insts.insert(inst);
        if f.has_inst(inst) {
            self.blocks.insert(f.block_of(inst));
        }
    }
}
