//! Where the work of a block goes in a step, even if the block itself lingers until a later one.

use indexmap::IndexSet;

use super::Step;
use crate::ir::{BlockId, Edit, Function, InstId, Op, Place, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Transfer {
    pub from: BlockId,
    pub to: BlockId,
    /// The select that now makes the choice of which `from` was one side. Without one, code moved.
    pub select: Option<InstId>,
}

/// What must be noted of a function before a step is taken.
pub struct Transfers {
    moving: Vec<(InstId, BlockId)>,
    /// Each new select, with a block that only the select's own block leads to.
    arms: Vec<(InstId, BlockId)>,
}

impl Transfers {
    pub fn before(step: &Step, f: &Function) -> Self {
        let (mut moving, mut arms) = (Vec::new(), Vec::new());
        for edit in step.edits() {
            match *edit {
                Edit::Move { inst, .. } if f.has_inst(inst) => {
                    moving.push((inst, f.block_of(inst)))
                }
                Edit::Insert { inst, ref data, place, .. } if data.op == Op::Select => {
                    let sides = sides_of_choice(f, place, data.operands[0]);
                    arms.extend(sides.into_iter().map(|arm| (inst, arm)));
                }
                _ => {}
            }
        }
        Self { moving, arms }
    }

    pub fn after(self, f: &Function) -> IndexSet<Transfer> {
        let transfer = |(inst, from): (InstId, BlockId), select| {
            let to = f.has_inst(inst).then(|| f.block_of(inst)).filter(|&to| to != from)?;
            Some(Transfer { from, to, select })
        };
        let is_cut_off = |arm| !f.has_block(arm) || f.incoming_count(arm) == 0;
        let arms = self.arms.into_iter().filter(|&(_, arm)| is_cut_off(arm));
        let moves = self.moving.into_iter().filter_map(|it| transfer(it, None));
        moves.chain(arms.filter_map(|it| transfer(it, Some(it.0)))).collect()
    }
}

/// The successors of the block at `place` that have no other predecessor, if it chooses among them
/// by `condition` or by a switch.
fn sides_of_choice(f: &Function, place: Place, condition: Value) -> Vec<BlockId> {
    let block = match place {
        Place::Before(next) => f.has_inst(next).then(|| f.block_of(next)),
        Place::End(block) => f.has_block(block).then_some(block),
    };
    let chooses = |&block: &BlockId| {
        f.terminator_op(block) == Op::Switch || f.branch(block).is_some_and(|it| it.0 == condition)
    };
    let successors = block.filter(chooses).into_iter().flat_map(|block| f.successors(block));
    successors.filter(|&arm| f.unique_predecessor(arm).is_some()).collect()
}
