//! The blocks that stand in for a switch once it is a table.
//!
//! ```text
//!   row = x - first; row < len? ──no──▶ default
//!                │                        ▲
//!   switch.hole_check: mask has row? ──no─┘
//!                │
//!   switch.lookup: read each column ──▶ join
//! ```

use super::plan::Plan;
use crate::analysis::{fold, pattern};
use crate::ir::{BinaryOp, Flags, Predicate};
use crate::rules::prelude::*;
use crate::rules::shared::builder::Builder;
use crate::rules::switch::switch_inst::{SwitchInst, remove_entries, slot_weights, weigh};

/// The narrowest mask. Each is a power of two wide, which targets handle best.
const NARROWEST_MASK: u32 = 8;

impl Plan {
    pub fn build(&self, f: &mut Function, cx: &Context) {
        let (SwitchInst { block, default, width, .. }, join) =
            (self.picker.switch, self.picker.join);
        let dialect = &cx.dialect.switch.lookup;
        let case_targets: Vec<_> = f.successors(block).skip(1).collect();
        let weights = slot_weights(f, block).filter(|_| cx.dialect.switch.passes_weights_on);
        let echoes = self.echoes_of_range_check(f);
        let row = self.row(f, cx);

        let hole_check = self.needs_mask.then(|| self.add_block(f, "switch.hole_check"));
        let lookup = self.add_block(f, "switch.lookup");
        let next = hole_check.unwrap_or(lookup);
        if self.needs_range_check {
            let in_range = Builder::before_exit(f, block).compare(
                Predicate::Ult,
                row,
                Value::int(width, self.len),
                "",
            );
            f.set_branch(block, in_range, [next, default]);
            for (compare, agrees) in echoes {
                let outcome = if agrees {
                    in_range
                } else {
                    Builder::before_exit(f, block).not(in_range, "inverted.cmp")
                };
                f.replace_all_uses(compare, outcome);
            }
        } else {
            f.set_jump(block, next);
        }
        if let Some(hole_check) = hole_check {
            let is_case = self.test_mask(&mut Builder::before_exit(f, hole_check), row);
            f.set_branch(hole_check, is_case, [lookup, default]);
            f.add_predecessor(default, hole_check, block);
        }
        if let (Some(weights), Some(check)) =
            (weights, hole_check.or(self.needs_range_check.then_some(block)))
        {
            weigh(f, f.terminator(check), &[weights[1..].iter().sum(), weights[0]]);
        }

        let results: Vec<_> =
            self.columns.iter().map(|column| column.read(f, lookup, row, dialect)).collect();
        if let Some(returned) = returned_phi(f, join).filter(|_| dialect.returns_early) {
            let ret =
                Inst::void(Op::Ret, [results[returned]]).located_like(&f[f.terminator(lookup)]);
            f.replace_terminator(lookup, ret, []);
        } else {
            f.set_jump(lookup, join);
            f.phi_list(join)
                .into_iter()
                .zip(results)
                .for_each(|(phi, result)| f.add_entry(phi, result, lookup));
        }
        if !self.needs_range_check {
            remove_entries(f, default, block);
        }
        case_targets.into_iter().for_each(|target| f.remove_predecessor(target, block));
    }

    /// A block in front of the join, with a stand-in for its terminator.
    fn add_block(&self, f: &mut Function, name: &str) -> BlockId {
        let block = f.add_block(name, Some(self.picker.join));
        let switch = &f[f.terminator(self.picker.switch.block)];
        f.terminate(block, Inst::void(Op::Unreachable, []).located_like(switch), []);
        block
    }

    /// Adds the code that finds the row of the switched value.
    fn row(&self, f: &mut Function, cx: &Context) -> Value {
        let SwitchInst { block, subject, .. } = self.picker.switch;
        if self.first.is_zero() {
            return subject;
        }
        let cannot_overflow =
            self.is_exhaustive && self.first.with_bits(self.len - 1).signed() >= 0;
        let flags = if cannot_overflow && cx.dialect.switch.lookup.flags_arithmetic {
            Flags::NSW
        } else {
            Flags::empty()
        };
        Builder::before_exit(f, block).flagged(
            BinaryOp::Sub,
            flags,
            subject,
            self.first.into(),
            "switch.tableidx",
        )
    }

    /// Whether `row` is that of a case, by a constant with a bit for each.
    fn test_mask(&self, code: &mut Builder, row: Value) -> Value {
        let width = (self.len as u32).next_power_of_two().max(NARROWEST_MASK);
        let mask = self.cases.iter().fold(0, |mask, (value, _)| mask | 1 << self.row_of(*value));
        let distance = code.resize(row, Type::Int(width), "switch.maskindex");
        let shifted =
            code.binary(BinaryOp::LShr, Value::int(width, mask), distance, "switch.shifted");
        code.resize(shifted, Type::Int(1), "switch.lobit")
    }

    /// The compares in the join that only ask whether a phi's constant came from a case, as the
    /// range check will. Each comes with whether it is true, or false, when that check is true.
    fn echoes_of_range_check(&self, f: &Function) -> Vec<(InstId, bool)> {
        let (block, join) = (self.picker.switch.block, self.picker.join);
        let is_from_switch =
            |source| source == block || f.unique_predecessor(source) == Some(block);
        let Some(default) = &self.default else { return Vec::new() };
        if self.has_holes() || !f.predecessors(join).all(is_from_switch) {
            return Vec::new();
        }
        let echo = |column: usize, user: InstId| {
            let compare = pattern::Compare::of(&f[user])
                .filter(|compare| f.block_of(user) == join && compare.right.is_constant())?;
            let outcome = |result| {
                fold::constant(f, &Inst::new(f[user].op, Type::BOOL, [result, compare.right]))?
                    .as_bool()
            };
            let for_cases = !outcome(default[column])?;
            self.cases
                .iter()
                .all(|(_, row)| outcome(row[column]) == Some(for_cases))
                .then_some((user, for_cases))
        };
        let uses = f
            .phis(join)
            .enumerate()
            .flat_map(|(column, phi)| f.uses(phi).map(move |used| (column, used.user)));
        uses.filter_map(|(column, user)| echo(column, user)).collect()
    }
}

/// Which phi the block returns, if it does nothing else.
fn returned_phi(f: &Function, block: BlockId) -> Option<usize> {
    let ret = f.first_non_phi(block);
    f.phis(block).position(|phi| {
        f[ret].op == Op::Ret && f.sole_use(phi).is_some_and(|only| only.user == ret)
    })
}
