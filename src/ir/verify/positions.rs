//! Which of two instructions of a block comes first, without a walk from one to the other.

use std::iter::successors;

use crate::ir::{Function, InstId, Use};

/// The room left between neighbours, and how much of it one newcomer takes.
const ROOM: u64 = 1 << 32;
const SHARE: u64 = 1 << 16;

/// A number for each instruction. They grow down each block, and 0 means none yet.
#[derive(Clone)]
pub struct Positions(Vec<u64>);

impl Positions {
    pub fn of(f: &Function) -> Self {
        let mut positions = Self(vec![0; f.inst_id_bound()]);
        f.blocks().for_each(|block| positions.number(f.insts(block), 0, ROOM));
        positions
    }

    /// False if `used` is in the block of `def`, and not below it. A phi uses its value at the end.
    pub fn are_in_order(&self, f: &Function, def: InstId, Use { user, .. }: Use) -> bool {
        f[user].is_phi()
            || f.block_of(def) != f.block_of(user)
            || self.0[def.index()] < self.0[user.index()]
    }

    /// Numbers the instructions that were inserted or moved.
    pub fn renew(&mut self, f: &Function, placed: impl Iterator<Item = InstId> + Clone) {
        self.0.resize(f.inst_id_bound(), 0);
        placed.clone().for_each(|inst| self.0[inst.index()] = 0);
        for inst in placed {
            self.number_run_around(f, inst);
        }
    }

    fn number_run_around(&mut self, f: &Function, inst: InstId) {
        let is_new = |inst: &InstId| self.0[inst.index()] == 0;
        let upwards = successors(Some(inst), |&inst| f.previous_inst(inst));
        let Some(first) = upwards.take_while(is_new).last() else { return };
        let run: Vec<_> = f.insts_from(first).take_while(is_new).collect();
        let above = f.previous_inst(first).map_or(0, |above| self.0[above.index()]);
        let gap = f.next_inst(run[run.len() - 1]).map_or(ROOM, |below| {
            SHARE.min((self.0[below.index()] - above) / (run.len() as u64 + 1))
        });
        match gap {
            0 => self.number(f.insts(f.block_of(inst)), 0, ROOM),
            _ => self.number(run, above, gap),
        }
    }

    fn number(&mut self, insts: impl IntoIterator<Item = InstId>, above: u64, gap: u64) {
        insts.into_iter().zip(1..).for_each(|(inst, nth)| self.0[inst.index()] = above + nth * gap);
    }
}
