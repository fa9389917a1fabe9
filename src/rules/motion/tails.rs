//! Sinking: the same instruction at the end of every predecessor becomes one copy in the join.
//!
//! A *row* is one instruction from each predecessor that jumps to the join, at the same distance
//! from its end. Instructions that do the same operation, whatever their operands, are *twins*:
//! more than for hoisting, since here a phi can supply an operand that differs.
//!
//! ```text
//! then:  %a = add %x, 1    else:  %b = add %y, 1    <- row 1       join:  %s = phi %x, %y
//!        store %a, %p             store %b, %p      <- row 0   ⇒          %a = add %s, 1
//!        br join                  br join                                 store %a, %p
//! ```
//!
//! An operand that differs within a row needs a *new phi* (`%x` and `%y`), unless it comes from a
//! row that sinks too (`%a` and `%b`).
//!
//! Rows sink from the bottom and without gaps, so each crosses nothing but a jump. Every path runs
//! the same operations on the same values in the same order, which is why even a store or a call
//! may sink. If other edges enter the join, they must not run that code, so it sinks into a new
//! block that only the jumps lead to.
//!
//! `sink-common-code` needs the option `sink-common-insts`. It sinks the rows that pass, in turn:
//! 1. the shape: [`jumping_predecessors`], and [`check_twins`] for each row;
//! 2. safety: [`Tails::check_used_alike`] for each row, and [`check_phi_allowed`] for each operand;
//! 3. profit: [`check_keeps_fast_constant`] for each operand, then [`Tails::keep_profitable`],
//!    which allows one new phi for each row, or any number where the join is cold.
//!
//! [`crate::rules`] explains the guards, and LLVM's words.

use super::prelude::*;
use super::twins::{differing_operands, operands_at};

/// How many blocks, from the join on, are searched for the end of the program.
const LOOK_AHEAD: usize = 8;

/// The rows that can sink into `join`.
pub struct Tails {
    pub join: BlockId,
    pub predecessors: Vec<BlockId>,
    /// Lowest first. Each is in the order of `predecessors`, and its first twin is the one kept.
    pub rows: Vec<Vec<InstId>>,
    row_of: FxHashMap<InstId, usize>,
}

/// The blocks that end in a jump to `join`. It takes two, each with code, and none `join` itself.
pub fn jumping_predecessors(f: &Function, join: BlockId) -> Verdict<Vec<BlockId>> {
    shape!(f.incoming_count(join) >= 2);
    let jumping = || f.predecessors(join).filter(|&block| f.terminator_op(block) == Op::Jump);
    let has_code = |block| f.previous_inst(f.terminator(block)).is_some_and(|it| !f[it].is_phi());
    shape!(jumping().all(|block| block != join && has_code(block)));
    Some(jumping().collect::<Vec<_>>()).filter(|blocks| blocks.len() >= 2).shape()
}

impl Tails {
    /// Climbs until a row fails `check`, which is also given the rows below. Misses if row 0 fails.
    pub fn scan(
        f: &Function,
        join: BlockId,
        predecessors: Vec<BlockId>,
        check: impl Fn(&Self, &[InstId]) -> Verdict<()>,
    ) -> Verdict<Self> {
        let jumps: Vec<_> = predecessors.iter().map(|&block| f.terminator(block)).collect();
        let mut tails = Self { join, predecessors, rows: Vec::new(), row_of: FxHashMap::default() };
        loop {
            let below = tails.rows.last().unwrap_or(&jumps);
            let row: Option<Vec<_>> = below.iter().map(|&inst| f.previous_inst(inst)).collect();
            match row.shape().and_then(|row| check(&tails, &row).map(|()| row)) {
                Ok(row) => {
                    tails.row_of.extend(row.iter().map(|&twin| (twin, tails.rows.len())));
                    tails.rows.push(row);
                }
                Err(miss) if tails.rows.is_empty() => return Err(miss),
                Err(_) => return Ok(tails),
            }
        }
    }

    /// Refuses a row whose results one instruction could not supply.
    pub fn check_used_alike(&self, f: &Function, row: &[InstId]) -> Verdict<()> {
        safety!(self.are_used_alike(f, row), "{} and its twins are used in different ways", row[0]);
        Ok(())
    }

    /// Whether all uses of the twins come in sets, each of which can become one use of the copy.
    pub fn are_used_alike(&self, f: &Function, row: &[InstId]) -> bool {
        let is_matched = |Use { user, index }| match self.row_of.get(&user) {
            // `sub %a, 1` and `sub 1, %b` do not match: the phis for their operands would need
            // `%a` and `%b` at the ends of the predecessors, which they are about to leave.
            Some(&lower) => {
                operands_at(f, &self.rows[lower], index).eq(row.iter().map(|&twin| twin.into()))
            }
            // The copy takes the place of `phi [%a, then], [%b, else]`. It could not take that of
            // `phi [%a, then], [0, else]`.
            None => {
                let mut entries = self.predecessors.iter().zip(row);
                f.phi_in(user.into(), self.join).is_some()
                    && f[user].incoming_block(index) == self.predecessors[0]
                    && entries.all(|(&block, &twin)| f.incoming_value(user, block) == twin.into())
            }
        };
        // With equal counts, the sets of the first twin's uses leave no use of another twin over.
        row.iter().all(|&twin| f.use_count(twin) == f.use_count(row[0]))
            && f.uses(row[0]).all(is_matched)
    }

    /// Keeps as many rows, from the bottom, as are each worth their new phis. Refuses if none is.
    pub fn keep_profitable(&mut self, f: &Function, cx: &Context) -> Verdict<()> {
        // Code on the way out of the program hardly ever runs, so `opt` does not mind the phis.
        if is_cold(f, self.join) {
            return Ok(());
        }
        // A row that stays holds back all above it. Its results then need phis after all, which
        // may make a row below it too dear in turn. So the rows are judged from the top down.
        let mut sinking = self.rows.len();
        for (at, row) in self.rows.iter().enumerate().rev() {
            if self.check_new_phis(f, row, sinking).is_err() {
                sinking = at;
            }
        }
        if sinking == 0 {
            // Row 0 has been refused, and this only fetches the reason. It is best if that holds
            // even were all rows above to sink.
            self.check_new_phis(f, &self.rows[0], self.rows.len())?;
            self.check_new_phis(f, &self.rows[0], 0)?;
        }
        self.rows.truncate(sinking);
        self.check_worth_a_block(f, cx)
    }

    /// Refuses a row that does not pay if the lowest `sinking` rows sink.
    fn check_new_phis(&self, f: &Function, row: &[InstId], sinking: usize) -> Verdict<()> {
        check_one_phi(row[0], self.new_phis(f, row, sinking).count())?;
        // A processor adds an offset within a load or store for free, but not across a phi.
        let is_computed_address = |index| {
            address_index(&f[row[0]]) == Some(index)
                && operands_at(f, row, index).any(|address| is_gep(f, address))
        };
        profit!(
            !self.new_phis(f, row, sinking).any(is_computed_address),
            "a phi would part {} from the `getelementptr` that it can be fused with",
            row[0]
        );
        Ok(())
    }

    /// The operands of `row` that need a new phi if the lowest `sinking` rows sink.
    pub fn new_phis(
        &self,
        f: &Function,
        row: &[InstId],
        sinking: usize,
    ) -> impl Iterator<Item = usize> {
        differing_operands(f, row)
            .filter(move |&index| !operands_at(f, row, index).all(|it| self.sinks(it, sinking)))
    }

    /// Whether `value` is in one of the lowest `sinking` rows.
    pub fn sinks(&self, value: Value, sinking: usize) -> bool {
        value.as_inst().and_then(|inst| self.row_of.get(&inst)).is_some_and(|&at| at < sinking)
    }

    /// Whether edges other than the jumps enter the join.
    pub fn needs_new_block(&self, f: &Function) -> bool {
        f.incoming_count(self.join) > self.predecessors.len()
    }

    /// A new block costs a jump. It is spent only on a row that cannot be speculated (run on paths
    /// that did not run it), such as a store or a call. While that row is in the predecessors, they
    /// cannot be flattened into selects; once it has sunk, they may be. Other rows are no obstacle.
    pub fn check_worth_a_block(&self, f: &Function, cx: &Context) -> Verdict<()> {
        let is_speculatable = |row: &Vec<InstId>| cx.query(f).is_speculatable(row[0]);
        profit!(
            !(self.needs_new_block(f) && self.rows.iter().all(is_speculatable)),
            "other edges enter {}, and {} is not worth a new block, as it could be speculated instead",
            self.join,
            self.rows[0][0]
        );
        Ok(())
    }
}

/// Misses unless the row does one operation, of a kind that may move and be merged.
pub fn check_twins(f: &Function, row: &[InstId]) -> Verdict<()> {
    let (first, op) = (row[0], f[row[0]].op);
    // Phis and exception pads must start their block, an `alloca` is a stack slot of its own, and
    // no phi may carry a token, a value whose origin LLVM must always be able to see.
    let is_pinned = f[first].is_phi() || op.is_pad() || matches!(op, Op::Alloca { .. });
    shape!(!is_pinned && f[first].ty != Type::Token);
    shape!(row.iter().all(|&twin| f[twin].op.keyword() == op.keyword()));
    if f[first].call().is_some() {
        // A phi of `@f` and `@g` would turn direct calls into an indirect one, which is slower.
        shape!(have_one_callee(f, row) || row.iter().all(|&it| twins::is_indirect_call(&f[it])));
        twins::check_not_inline_asm(f, first)?;
    }
    row.iter().try_for_each(|&twin| twins::check_mergeable(f, twin))?;
    shape!(row.iter().all(|&twin| twins::is_same_operation(f, first, twin)));
    Ok(())
}

/// A call's last operand is its callee.
pub fn have_one_callee(f: &Function, calls: &[InstId]) -> bool {
    calls.iter().all(|&call| f[call].operands.last() == f[calls[0]].operands.last())
}

/// Refuses a row that differs in an operand which must not, or had better not, become a phi.
pub fn check_differing_operands(f: &Function, row: &[InstId]) -> Verdict<()> {
    differing_operands(f, row).try_for_each(|index| {
        check_phi_allowed(f, row, index)?;
        check_keeps_fast_constant(f, row[0], index)
    })
}

/// Some operands must be constants for the IR to be valid, such as the number of a struct's field.
pub fn check_phi_allowed(f: &Function, row: &[InstId], index: usize) -> Verdict<()> {
    safety!(
        moving::can_vary_operands(f, row, index),
        "{} differs from its twins in the operand {}, where no phi is allowed",
        row[0],
        f[row[0]].operands[index]
    );
    Ok(())
}

/// `udiv %x, 8` is a shift, and a `memcpy` of 8 bytes is one move. With a phi for the 8 they would
/// be a real division and a real call. As in `opt`, only the first twin is looked at,
/// so the order of the predecessors can matter.
pub fn check_keeps_fast_constant(f: &Function, inst: InstId, index: usize) -> Verdict<()> {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    let operand = f[inst].operands[index];
    let is_divisor = index == 1 && matches!(f[inst].op, Op::Binary(UDiv | SDiv | URem | SRem));
    let is_intrinsic = f[inst].call().is_some_and(|call| call.intrinsic().is_some());
    let is_fast = operand.is_constant() && (is_divisor || is_intrinsic);
    profit!(!is_fast, "{} would be slower with a phi in place of the constant {}", inst, operand);
    Ok(())
}

/// Each phi may become a move on every incoming edge, so two would cost more than one copy saves.
pub fn check_one_phi(inst: InstId, phis: usize) -> Verdict<()> {
    profit!(
        phis <= 1,
        "one copy of {} would need {} new phis, and only one is allowed",
        inst,
        phis
    );
    Ok(())
}

/// Whether the block leads straight to `unreachable` or to a JIT's exit into its interpreter.
fn is_cold(f: &Function, block: BlockId) -> bool {
    let deoptimizes = |block| {
        f.previous_inst(f.terminator(block))
            .is_some_and(|last| f[last].is_intrinsic("experimental.deoptimize"))
    };
    std::iter::successors(Some(block), |&block| f.unique_successor(block))
        .take(LOOK_AHEAD)
        .any(|block| f.terminator_op(block) == Op::Unreachable || deoptimizes(block))
}

/// Which operand of a load or store is the address.
pub fn address_index(inst: &Inst) -> Option<usize> {
    match inst.op {
        Op::Load(_) => Some(0),
        Op::Store(_) => Some(1),
        _ => None,
    }
}

fn is_gep(f: &Function, value: Value) -> bool {
    match value.as_const() {
        Some(Constant::Expression { text, .. }) => text.starts_with("getelementptr"),
        _ => f.def(value).is_some_and(|inst| matches!(inst.op, Op::Gep(_))),
    }
}
