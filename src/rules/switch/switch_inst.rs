//! Reading and editing a switch, for all the rules that work on one.

use super::prelude::check_has_registers;
use crate::rules::prelude::*;

/// The share of their range, in percent, that cases must fill for a table to pay.
pub const DENSE: u128 = 40;

/// A back end makes no jump table of fewer cases, so renumbering them would gain nothing.
pub const FEWEST_CASES_FOR_JUMP_TABLE: usize = 4;

/// A switch with a real choice: it has two cases or more, and is not on a literal.
#[derive(Clone, Copy)]
pub struct SwitchInst {
    pub block: BlockId,
    /// The value that is switched on.
    pub condition: Value,
    pub width: u32,
    pub default: BlockId,
    pub case_count: usize,
}

impl SwitchInst {
    pub fn at(f: &Function, block: BlockId) -> Verdict<Self> {
        let (condition, default) = f.switch(block).shape()?;
        let width = f.type_of(condition).small_int_width().shape()?;
        let case_count = f.successor_count(block) - 1;
        shape!(case_count >= 2 && condition.as_int().is_none());
        Ok(Self { block, condition, width, default, case_count })
    }

    pub fn cases(self, f: &Function) -> impl Iterator<Item = (Int, BlockId)> + Clone {
        f.cases(self.block).filter_map(|(value, target)| Some((value.as_int()?, target)))
    }

    pub fn values(self, f: &Function) -> impl Iterator<Item = Int> + Clone {
        self.cases(f).map(|(value, _)| value)
    }

    /// The slot that `value` takes, which is 0 for the default.
    pub fn slot_of(self, f: &Function, value: Int) -> usize {
        self.values(f).position(|case| case == value).map_or(0, |index| index + 1)
    }

    /// The least and the greatest case, as signed numbers.
    pub fn bounds(self, f: &Function) -> (Int, Int) {
        let least = self.values(f).min_by_key(|value| value.signed());
        least.zip(self.values(f).max_by_key(|value| value.signed())).expect("there are cases")
    }

    /// False for a default that holds only `unreachable`, which promises that it is never taken.
    pub fn has_reachable_default(self, f: &Function) -> bool {
        f.terminator_op(self.default) != Op::Unreachable || !f.is_empty(self.default)
    }

    /// Points the default at a new `unreachable`. The phis of the old one are left to the caller.
    pub fn make_default_unreachable(self, f: &mut Function) {
        let name = format!("{}.unreachabledefault", f.block_name(self.block).text());
        let dead_end = f.add_dead_end(&name, self.default);
        f.set_successor(self.block, 0, dead_end);
    }

    /// Whether the switched value fits one of the target's registers.
    pub fn fits_register(self, f: &Function) -> bool {
        self.width <= 64 && f.facts().layout().fits_in_register(self.width.into())
    }

    /// Arithmetic on a wider value takes several instructions, which may cost what a table saves.
    pub fn check_fits_register(self, f: &Function) -> Verdict<()> {
        check_has_registers(f)?;
        profit!(self.fits_register(f), "{} fits no register of the target", Type::Int(self.width));
        Ok(())
    }

    /// Whether the cases would be dense in a range of `len` values.
    pub fn is_dense_in(self, len: u128) -> bool {
        self.case_count as u128 * 100 >= len.saturating_mul(DENSE)
    }

    /// Switches on `condition` instead, in which each case is `renumbered`.
    pub fn renumber(self, f: &mut Function, condition: Value, renumbered: impl Fn(Int) -> u128) {
        let (switch, values): (_, Vec<_>) = (f.terminator(self.block), self.values(f).collect());
        f.set_operand(switch, 0, condition);
        for (value, slot) in values.into_iter().zip(1..) {
            f.set_operand(switch, slot, value.with_bits(renumbered(value)).into());
        }
    }
}

/// Removes the cases for `values`, in that order, with their phi entries and their weights.
pub fn drop_cases(f: &mut Function, block: BlockId, values: &[Int]) {
    if let Some(weights) = take_cases(f, block, values) {
        weigh(f, f.terminator(block), &weights);
    }
}

/// As [`drop_cases`], but leaves the switch without weights, and returns those of the edges that stay.
pub fn take_cases(f: &mut Function, block: BlockId, values: &[Int]) -> Option<Vec<u64>> {
    let switch = f.terminator(block);
    let mut slots: FxHashMap<Value, usize> = f.cases(block).map(|case| case.0).zip(1..).collect();
    // The weights are set aside, so that they are rewritten once and not for each case.
    let mut weights = branch_weights(f, block);
    f.set_metadata(switch, "prof", None);
    for &value in values {
        let slot = slots[&value.into()];
        f.remove_predecessor(f.successor(block, slot), block);
        f.remove_successor(block, slot);
        if let Some(&moved) = f[switch].operands.get(slot) {
            slots.insert(moved, slot);
        }
        if let Some(weights) = &mut weights {
            weights.swap_remove(slot);
        }
    }
    weights
}
