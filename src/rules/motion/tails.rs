//! Reading the predecessors of a block side by side, from the bottom, in search of twins.

use rustc_hash::FxHashMap;

use super::{Sinking, twins};
use crate::ir::{BinaryOp, Constant, Use};
use crate::rules::prelude::*;
use crate::rules::shared::moving;

/// The ends of the blocks that jump to `join`, as far up as they could be merged.
pub struct Tails {
    pub join: BlockId,
    pub sources: Vec<BlockId>,
    /// Last first. Each holds one instruction of each source; the first of them is kept.
    pub rows: Vec<Vec<InstId>>,
    row_of: FxHashMap<InstId, usize>,
}

impl Tails {
    /// Refuses if not even the last instructions could be merged.
    pub fn of(f: &Function, join: BlockId, sources: Vec<BlockId>, cx: &Context) -> Verdict<Self> {
        let mut row: Vec<_> = sources.iter().map(|&source| f.terminator(source)).collect();
        let mut tails = Self { join, sources, rows: Vec::new(), row_of: FxHashMap::default() };
        loop {
            let above = row.iter().map(|&inst| f.previous_inst(inst)).collect::<Option<Vec<_>>>();
            match above.shape().and_then(|above| tails.check(f, &above, cx).map(|()| above)) {
                Ok(above) => row = above,
                Err(miss) if tails.rows.is_empty() => return Err(miss),
                Err(_) => return Ok(tails),
            }
            tails.row_of.extend(row.iter().map(|&inst| (inst, tails.rows.len())));
            tails.rows.push(row.clone());
        }
    }

    fn check(&self, f: &Function, row: &[InstId], cx: &Context) -> Verdict<()> {
        let (first, inst) = (row[0], &f[row[0]]);
        let is_pinned = inst.is_phi()
            || inst.op.is_pad()
            || matches!(inst.op, Op::Alloca { .. })
            || inst.ty == Type::Token;
        shape!(!is_pinned && row.iter().all(|&twin| f[twin].op.keyword() == inst.op.keyword()));
        if let Some(call) = inst.call() {
            // Different functions are never merged into an indirect call.
            let merges_callees = cx.dialect.motion.sinking == Sinking::Thorough
                && row.iter().all(|&twin| twins::is_indirect_call(&f[twin]));
            shape!(
                merges_callees
                    || row.iter().all(|&twin| f[twin].operands.last() == inst.operands.last())
            );
            guard!(
                !call.is_inline_asm(),
                "{} is inline assembly, whose constraints a phi may not meet",
                first
            );
        }
        row.iter().try_for_each(|&twin| twins::check_mergeable(f, twin))?;
        shape!(row.iter().all(|&twin| twins::is_same_operation(f, first, twin, cx)));
        let are_used_alike = match cx.dialect.motion.sinking {
            Sinking::Thorough => self.are_used_alike(f, row),
            Sinking::Cautious => {
                f.use_count(first) <= 1 && (self.are_used_alike(f, row) || are_used_at_home(f, row))
            }
        };
        guard!(are_used_alike, "{} and its twins are used in different ways", first);
        if cx.dialect.motion.sinking == Sinking::Cautious {
            guard!(
                !row.iter().any(|&twin| accesses_alloca(f, twin)),
                "{} accesses an `alloca`, which is left for `sroa`",
                first
            );
        }
        differing_operands(f, row).try_for_each(|index| check_phi_fits(f, row, index, cx))
    }

    /// Whether the results only meet in phis of the join, or as the same operand of a later row.
    fn are_used_alike(&self, f: &Function, row: &[InstId]) -> bool {
        let is_matched = |Use { user, index }| match self.row_of.get(&user) {
            Some(&later) => self.rows[later]
                .iter()
                .zip(row)
                .all(|(&user, &twin)| f[user].operands[index] == twin.into()),
            None => {
                f.phi_in(user.into(), self.join).is_some()
                    && f[user].incoming_block(index) == self.sources[0]
                    && self
                        .sources
                        .iter()
                        .zip(row)
                        .all(|(&source, &twin)| f.incoming_value(user, source) == twin.into())
            }
        };
        row.iter().all(|&twin| f.use_count(twin) == f.use_count(row[0]))
            && f.uses(row[0]).all(is_matched)
    }

    /// Keeps the rows that are worth their phis. Refuses if none is.
    pub fn keep_profitable(&mut self, f: &Function, cx: &Context) -> Verdict<()> {
        let all = self.rows.len();
        let check = |at: usize, sinking: usize| match cx.dialect.motion.sinking {
            Sinking::Thorough => self.check_new_phis(f, &self.rows[at], sinking),
            Sinking::Cautious => self.check_estimated_phis(f, &self.rows[at]),
        };
        let mut count = (0..all).find(|&at| check(at, all).is_err()).unwrap_or(all);
        if count < all && cx.dialect.motion.sinking == Sinking::Thorough {
            // What stays behind needs a phi after all, which may tip the balance for the rows below.
            count = (0..count)
                .rev()
                .fold(count, |count, at| if check(at, count).is_ok() { count } else { at });
        }
        if count == 0 {
            check(0, all).and_then(|()| check(0, 0))?;
        }
        self.rows.truncate(count);
        Ok(())
    }

    /// Keeps the rows below the first whose results a single instruction could not supply.
    pub fn keep_used_alike(&mut self, f: &Function) {
        let count = self.rows.iter().take_while(|row| self.are_used_alike(f, row)).count();
        self.rows.truncate(count);
    }

    /// Whether `value` is in one of the last `count` rows.
    fn sinks(&self, value: Value, count: usize) -> bool {
        value.as_inst().and_then(|inst| self.row_of.get(&inst)).is_some_and(|&at| at < count)
    }

    /// Whether an operand sinks too, being among the last `count` rows, and so needs no phi in the end.
    pub fn sinks_whole(&self, f: &Function, row: &[InstId], index: usize, count: usize) -> bool {
        column(f, row, index).all(|value| self.sinks(value, count))
    }

    fn check_new_phis(&self, f: &Function, row: &[InstId], sinking: usize) -> Verdict<()> {
        let needs_phi = |&index: &usize| !self.sinks_whole(f, row, index, sinking);
        let phis: Vec<_> = differing_operands(f, row).filter(needs_phi).collect();
        guard!(
            phis.len() <= 1,
            "one copy of {} would need {} new phis, and only one is allowed",
            row[0],
            phis.len()
        );
        let splits_address = |index| {
            address_index(&f[row[0]]) == Some(index)
                && column(f, row, index).any(|value| is_gep(f, value))
        };
        guard!(
            !phis.into_iter().any(splits_address),
            "a phi would part {} from the `getelementptr` that it can be fused with",
            row[0]
        );
        Ok(())
    }

    fn check_estimated_phis(&self, f: &Function, row: &[InstId]) -> Verdict<()> {
        let values = differing_operands(f, row).flat_map(|index| column(f, row, index));
        let phis =
            values.filter(|&value| !self.sinks(value, self.rows.len())).count().div_ceil(row.len());
        guard!(
            phis <= 1,
            "one copy of {} would need {} new phis, and only one is allowed",
            row[0],
            phis
        );
        Ok(())
    }
}

/// Operand `index` of each instruction.
pub fn column(f: &Function, row: &[InstId], index: usize) -> impl Iterator<Item = Value> {
    row.iter().map(move |&twin| f[twin].operands[index])
}

/// The positions at which the instructions do not all have the same operand.
pub fn differing_operands(f: &Function, row: &[InstId]) -> impl Iterator<Item = usize> {
    (0..f[row[0]].operands.len()).filter(move |&index| differs_at(f, row, index))
}

fn differs_at(f: &Function, row: &[InstId], index: usize) -> bool {
    column(f, row, index).any(|value| value != f[row[0]].operands[index])
}

fn check_phi_fits(f: &Function, row: &[InstId], index: usize, cx: &Context) -> Verdict<()> {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    let (first, operand) = (row[0], f[row[0]].operands[index]);
    guard!(
        moving::can_vary_operands(f, row, index),
        "{} differs from its twins in the operand {}, where no phi is allowed",
        first,
        operand
    );
    let is_faster_with_constant = match f[first].op {
        Op::Binary(UDiv | SDiv | URem | SRem) => {
            index == 1 && cx.dialect.motion.sinking == Sinking::Thorough
        }
        _ => f[first].call().is_some_and(|call| call.intrinsic().is_some()),
    };
    guard!(
        !(operand.is_constant() && is_faster_with_constant),
        "{} would be slower with a phi in place of the constant {}",
        first,
        operand
    );
    Ok(())
}

fn are_used_at_home(f: &Function, row: &[InstId]) -> bool {
    row.iter()
        .all(|&twin| f.sole_use(twin).is_some_and(|only| f.block_of(only.user) == f.block_of(twin)))
}

fn address_index(inst: &Inst) -> Option<usize> {
    match inst.op {
        Op::Load(_) => Some(0),
        Op::Store(_) => Some(1),
        _ => None,
    }
}

fn accesses_alloca(f: &Function, inst: InstId) -> bool {
    let address = address_index(&f[inst]).and_then(|index| f.def(f[inst].operands[index]));
    address.is_some_and(|address| matches!(address.op, Op::Alloca { .. }))
}

fn is_gep(f: &Function, value: Value) -> bool {
    match value.as_const() {
        Some(Constant::Expression { text, .. }) => text.starts_with("getelementptr"),
        _ => f.def(value).is_some_and(|inst| matches!(inst.op, Op::Gep(_))),
    }
}
