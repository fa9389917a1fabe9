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
use crate::rules::switch::prelude::*;

/// The narrowest mask. Each is a power of two wide, which targets handle best.
const NARROWEST_MASK: u32 = 8;

impl Plan {
    pub fn build(&self, f: &mut Function) {
        let weights = branch_weights(f, self.results.switch.block);
        self.replace_switch(f, weights, |f, lookup, row| {
            let mut code = Builder::before_terminator(f, lookup);
            let values = self.columns.iter().map(|column| column.read(&mut code, row)).collect();
            self.jump_to_join(f, lookup, values);
        });
    }

    /// Makes the checks, which get the switch's `weights`. `fill` gets the lookup block and the row.
    pub fn replace_switch(
        &self,
        f: &mut Function,
        weights: Option<Vec<u64>>,
        fill: impl FnOnce(&mut Function, BlockId, Value),
    ) {
        let SwitchInst { block, default, .. } = self.results.switch;
        let case_targets: Vec<_> = f.successors(block).skip(1).collect();
        let row = self.row(f);

        let hole_check = self.needs_mask.then(|| self.add_block(f, "switch.hole_check"));
        let lookup = self.add_block(f, "switch.lookup");
        let range_check = self.needs_range_check().then_some(block);
        match range_check {
            Some(_) => self.check_range(f, row, hole_check.unwrap_or(lookup)),
            None => _ = f.set_jump(block, hole_check.unwrap_or(lookup)),
        }
        if let Some(hole_check) = hole_check {
            let is_case = self.test_mask(&mut Builder::before_terminator(f, hole_check), row);
            f.set_branch(hole_check, is_case, [lookup, default]);
            f.add_predecessor(default, hole_check, block);
        }
        if let (Some(weights), Some(check)) = (weights, hole_check.or(range_check)) {
            weigh(f, f.terminator(check), &[weights[1..].iter().sum(), weights[0]]);
        }

        fill(f, lookup, row);
        if range_check.is_none() {
            remove_entries(f, default, block);
        }
        case_targets.into_iter().for_each(|target| f.remove_predecessor(target, block));
    }

    /// Ends `lookup`, which brings the join's phis these `values`.
    pub fn jump_to_join(&self, f: &mut Function, lookup: BlockId, values: Vec<Value>) {
        f.set_jump(lookup, self.results.join);
        for (phi, value) in f.phi_list(self.results.join).into_iter().zip(values) {
            f.add_incoming(phi, value, lookup);
        }
    }

    /// Replaces the switch by a branch. A value below the table has wrapped round to a large row,
    /// so one unsigned compare tests both ends.
    fn check_range(&self, f: &mut Function, row: Value, next: BlockId) {
        let SwitchInst { block, default, width, .. } = self.results.switch;
        let echoes = self.echoes_of_range_check(f);
        let len = Value::int(width, self.len);
        let in_range = Builder::before_terminator(f, block).compare(Predicate::Ult, row, len, "");
        f.set_branch(block, in_range, [next, default]);
        for (compare, agrees) in echoes {
            let mut code = Builder::before_terminator(f, block);
            let outcome = if agrees { in_range } else { code.not(in_range, "inverted.cmp") };
            f.replace_all_uses(compare, outcome);
        }
    }

    /// A block in front of the join, with a stand-in for its terminator.
    fn add_block(&self, f: &mut Function, name: &str) -> BlockId {
        let block = f.add_block(name, Some(self.results.join));
        let switch = &f[f.terminator(self.results.switch.block)];
        f.terminate(block, Inst::void(Op::Unreachable, []).located_like(switch), []);
        block
    }

    /// Adds the code that finds the row of the switched value.
    fn row(&self, f: &mut Function) -> Value {
        let SwitchInst { block, condition, .. } = self.results.switch;
        if self.first.is_zero() {
            return condition;
        }
        let mut code = Builder::before_terminator(f, block);
        code.flagged(
            BinaryOp::Sub,
            self.row_flags,
            [condition, self.first.into()],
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
        let (block, join) = (self.results.switch.block, self.results.join);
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
                let applied = Inst::new(f[user].op, Type::BOOL, [result, compare.right]);
                fold::constant(f, &applied)?.as_bool()
            };
            let for_cases = !outcome(default[column])?;
            let mut outcomes = self.cases.iter().map(|(_, row)| outcome(row[column]));
            outcomes.all(|it| it == Some(for_cases)).then_some((user, for_cases))
        };
        let echoes_of = |(column, phi)| f.uses(phi).filter_map(move |used| echo(column, used.user));
        f.phis(join).enumerate().flat_map(echoes_of).collect()
    }
}
