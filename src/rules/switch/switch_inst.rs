//! Reading and editing a switch, for all the rules that work on one.

use rustc_hash::FxHashMap;

use crate::ir::{Int, Weights};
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
    pub subject: Value,
    pub width: u32,
    pub default: BlockId,
    pub case_count: usize,
}

impl SwitchInst {
    pub fn at(f: &Function, block: BlockId) -> Verdict<Self> {
        let (subject, default) = f.switch(block).shape()?;
        let width = f.type_of(subject).int_width().shape()?;
        let case_count = f.successor_count(block) - 1;
        shape!(width <= Int::MAX_WIDTH && case_count >= 2 && subject.as_int().is_none());
        Ok(Self { block, subject, width, default, case_count })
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
    pub fn has_live_default(self, f: &Function) -> bool {
        f.terminator_op(self.default) != Op::Unreachable || !f.is_empty(self.default)
    }

    /// Points the default at a new `unreachable`. The phis of the old one are left to the caller.
    pub fn give_dead_default(self, f: &mut Function) {
        let name = format!("{}.unreachabledefault", f.block_name(self.block).text());
        let dead_end = f.add_dead_end(&name, self.default);
        f.set_successor(self.block, 0, dead_end);
    }

    /// Whether the switched value fits one of the target's registers.
    pub fn fits_register(self, f: &Function) -> bool {
        self.width <= 64 && f.facts().layout().fits_in_register(self.width.into())
    }

    /// Whether the cases would be dense in a range of `len` values.
    pub fn is_dense_in(self, len: u128) -> bool {
        self.case_count as u128 * 100 >= len.saturating_mul(DENSE)
    }

    /// Switches on `subject` instead, in which each case is `renumbered`.
    pub fn renumber(self, f: &mut Function, subject: Value, renumbered: impl Fn(Int) -> u128) {
        let (switch, values): (_, Vec<_>) = (f.terminator(self.block), self.values(f).collect());
        f.set_operand(switch, 0, subject);
        for (value, slot) in values.into_iter().zip(1..) {
            f.set_operand(switch, slot, value.with_bits(renumbered(value)).into());
        }
    }
}

/// The weight of each slot of the block's terminator.
pub fn slot_weights(f: &Function, block: BlockId) -> Option<Vec<u64>> {
    let Weights { counts, .. } = f.weights(f.terminator(block))?;
    (counts.len() == f.successor_count(block)).then(|| counts.into_iter().map(u64::from).collect())
}

/// Gives `inst` these weights, scaled down to 32 bits.
pub fn weigh(f: &mut Function, inst: InstId, weights: &[u64]) {
    let heaviest = weights.iter().copied().max().unwrap_or(0);
    let excess = u32::BITS.saturating_sub(heaviest.leading_zeros());
    let counts = weights.iter().map(|weight| (weight >> excess) as u32).collect();
    f.set_weights(inst, Weights { counts, expected: false });
}

/// As [`weigh`], for a new instruction that is better left without weights than with only zeros.
pub fn weigh_unless_zero(f: &mut Function, inst: InstId, weights: &[u64]) {
    if weights.iter().any(|&weight| weight > 0) {
        weigh(f, inst, weights);
    }
}

/// Removes the cases for `values`, in that order, with their phi entries and their weights.
pub fn drop_cases(f: &mut Function, block: BlockId, values: &[Int], cx: &Context) {
    let switch = f.terminator(block);
    let mut slots: FxHashMap<Value, usize> = f.cases(block).map(|case| case.0).zip(1..).collect();
    // The weights are set aside, so that they are rewritten once and not for each case.
    let mut weights = slot_weights(f, block);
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
    match weights {
        Some(weights) if cx.dialect.switch.omits_even_weights => {
            weigh_unless_zero(f, switch, &weights)
        }
        Some(weights) => weigh(f, switch, &weights),
        None => {}
    }
}

/// The targets of the edges that `block` loses if it keeps just one to each of `kept`.
pub fn lost_edges(f: &Function, block: BlockId, kept: &[BlockId]) -> Vec<BlockId> {
    let mut lost: Vec<_> = f.successors(block).collect();
    for target in kept {
        if let Some(at) = lost.iter().position(|other| other == target) {
            lost.remove(at);
        }
    }
    lost
}

/// Ends `block` with a branch between two of its successors, or a jump if they are the same.
/// Phis lose the entries of its other edges, but stay even if one value is left.
pub fn narrow_to_branch(
    f: &mut Function,
    block: BlockId,
    condition: Value,
    targets @ [on_true, on_false]: [BlockId; 2],
    weights: Option<[u64; 2]>,
) {
    let kept = if on_true == on_false { &targets[..1] } else { &targets };
    let lost = lost_edges(f, block, kept);
    if on_true == on_false {
        f.set_jump(block, on_true);
    } else {
        let branch = f.set_branch(block, condition, targets);
        weigh_unless_zero(f, branch, &weights.unwrap_or_default());
    }
    lost.into_iter().for_each(|target| remove_entries(f, target, block));
}

/// For an edge that has gone: each phi of `target` loses an entry, and stays if it has any left.
pub fn remove_entries(f: &mut Function, target: BlockId, source: BlockId) {
    for phi in f.phi_list(target) {
        f.remove_entry_from(phi, source);
        if f[phi].operands.is_empty() {
            f.erase(phi);
        }
    }
}
