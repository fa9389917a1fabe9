//! Checking that a function is well formed, so that a faulty step is caught where it happens.
//!
//! Only the check of the whole function ever finds fault. Between two of those, a [`Verifier`] looks
//! at what each step changed, and asks for the next as soon as it cannot vouch for that.

mod changes;
mod checks;
mod dominance;
mod positions;
#[cfg(test)]
mod tests;

pub(super) use changes::Changes;
use checks::{Check, require};
use dominance::ChangingDominance;
use positions::Positions;

use super::{BlockId, Function, InstId, Printer, Use, Value};
use crate::graph::Dominators;

/// Checks a function again and again, each time at about the cost of the edits since the last.
#[derive(Clone, Default)]
pub struct Verifier(Option<Knowledge>);

/// What was learnt from the whole function, and has been kept true since.
#[derive(Clone)]
struct Knowledge {
    entry: BlockId,
    positions: Positions,
    dominators: ChangingDominance,
}

impl Verifier {
    /// Gives the same answer as [`Function::verify`].
    pub fn check(&mut self, f: &mut Function) -> Result<(), String> {
        let changes = f.changes.replace(Box::default());
        let is_vouched_for = (self.0.as_mut().zip(changes))
            .is_some_and(|(knowledge, changes)| knowledge.vouches_for(f, &changes));
        if !is_vouched_for {
            self.0 = None;
            self.0 = Some(Knowledge::of(f)?);
        }
        Ok(())
    }

    /// Stops following the edits, and checks the whole function once more if there were any.
    pub fn finish(self, f: &mut Function) -> Result<(), String> {
        f.changes.take().map_or(Ok(()), |_| f.verify())
    }
}

impl Function {
    /// Checks blocks, edges, phis, use lists, types and dominance. The error names the offender.
    pub(crate) fn verify(&self) -> Result<(), String> {
        Knowledge::of(self).map(drop)
    }
}

impl Knowledge {
    fn of(f: &Function) -> Result<Self, String> {
        for block in f.blocks() {
            checks::block(f, block)
                .map_err(|complaint| format!("block %{} {complaint}", f.label(block)))?;
        }
        let (dominance, positions) = (Dominators::new(f, f.entry()), Positions::of(f));
        for inst in f.blocks().flat_map(|block| f.insts(block)) {
            let checked = checks::inst(f, inst)
                .and_then(|()| checks::use_list(f, inst))
                .and_then(|()| check_operands(f, inst, &dominance, &positions));
            checked.map_err(|complaint| {
                let (code, label) =
                    (Printer::new(f).code(inst).take_line(), f.label(f.block_of(inst)));
                format!("`{code}` in %{label} {complaint}")
            })?;
        }
        Ok(Self { entry: f.entry(), positions, dominators: ChangingDominance::new(f, dominance) })
    }

    /// Whether the function, which was well formed before `changes`, is sure to be so still.
    fn vouches_for(&mut self, f: &Function, changes: &Changes) -> bool {
        let has_same_entry = f.blocks().next() == Some(self.entry);
        has_same_entry
            && !changes.are_odd
            && check_blocks(f, changes).and_then(|()| check_insts(f, changes)).is_ok()
            && self.are_definitions_available(f, changes)
    }

    fn are_definitions_available(&mut self, f: &Function, changes: &Changes) -> bool {
        self.positions.renew(f, changes.placed(f));
        let Some(in_doubt) = self.dominators.admit(f, changes.new_edges(f)) else { return false };
        let operands = changes.insts(f).flat_map(|user| operands_of(f, user));
        let uses = changes.placed(f).flat_map(|def| f.uses(def));
        operands.chain(uses).chain(changes.entries(f)).chain(in_doubt).all(|used| {
            let Value::Inst(def) = f[used.user].operands[used.index] else { return true };
            f.has_inst(def)
                && self.positions.are_in_order(f, def, used)
                && self.dominators.reaches(f, f.block_of(def), used)
        })
    }
}

fn operands_of(f: &Function, user: InstId) -> impl Iterator<Item = Use> {
    (0..f[user].operands.len()).map(move |index| Use { user, index })
}

fn check_operands(
    f: &Function,
    user: InstId,
    dominance: &Dominators<BlockId>,
    positions: &Positions,
) -> Check {
    for used in operands_of(f, user) {
        let Value::Inst(def) = f[user].operands[used.index] else { continue };
        require(f.has_inst(def), "uses an instruction that is gone")?;
        let place = f.block_of_use(used);
        let is_available =
            dominance.dominates(f.block_of(def), place) && positions.are_in_order(f, def, used);
        require(
            is_available || !dominance.contains(place),
            "uses a value whose definition does not dominate it",
        )?;
    }
    Ok(())
}

fn check_blocks(f: &Function, changes: &Changes) -> Check {
    for &block in &changes.exits {
        let is_bare = f.insts(block).next().is_none() && f.incoming_count(block) == 0;
        if f.has_block(block) { checks::end(f, block) } else { require(is_bare, "is gone") }?;
    }
    for inst in changes.placed(f) {
        require(f.has_block(f.block_of(inst)), "is in a block that is gone")?;
        [inst].into_iter().chain(f.next_inst(inst)).try_for_each(|inst| checks::place(f, inst))?;
    }
    checks::entry(f)?;
    changes.new_edges(f).try_for_each(|slot| checks::edge(f, slot))
}

fn check_insts(f: &Function, changes: &Changes) -> Check {
    changes.insts(f).try_for_each(|inst| checks::inst(f, inst))?;
    changes.placed(f).try_for_each(|inst| checks::use_list(f, inst))?;
    changes.entries(f).try_for_each(|entry| checks::phi_entry(f, entry))?;
    require(changes.removed.iter().all(|&inst| f.use_count(inst) == 0), "is still used")?;
    require(changes.do_phis_follow_edges(f), "has other entries than edges")
}
