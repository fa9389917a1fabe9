//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.

mod lookup;

use super::compare_chain::{Chain, Membership, leaves};
use super::drop_impossible::Possibilities;
use super::prelude::*;
use super::switch_inst::take_cases;
use super::switch_range_to_compare::sides;
use super::switch_to_select::{default_result, groups};
use crate::rules::llvm9::{Llvm9, Variant};

pub type CompareChainToSwitch = Llvm9<super::CompareChainToSwitch>;
pub type CompressSwitchRange = Llvm9<super::CompressSwitchRange>;
pub type DropImpossibleCases = Llvm9<super::DropImpossibleCases>;
pub type DropImpossibleDefault = Llvm9<super::DropImpossibleDefault>;
pub type FoldCompareIntoSwitch = Llvm9<super::FoldCompareIntoSwitch>;
pub type ForwardSwitchValue = Llvm9<super::ForwardSwitchValue>;
pub type MergeEqualityTests = Llvm9<super::MergeEqualityTests>;
pub type ResolveTestFromPredecessor = Llvm9<super::ResolveTestFromPredecessor>;
pub type SwitchOnSelectToBranch = Llvm9<super::SwitchOnSelectToBranch>;
pub type SwitchRangeToCompare = Llvm9<super::SwitchRangeToCompare>;
pub type SwitchToArithmetic = Llvm9<super::SwitchToArithmetic>;
pub type SwitchToLookupTable = Llvm9<super::SwitchToLookupTable>;
pub type SwitchToSelect = Llvm9<super::SwitchToSelect>;

/// A branch tests a value only with an `icmp`, not with `trunc nuw`.
fn equality_test(f: &Function, block: BlockId) -> Option<EqualityTest> {
    let is_compare = |condition| pattern::compare(f, condition).is_some();
    EqualityTest::at(f, block).filter(|_| f.branch(block).is_none_or(|it| is_compare(it.0)))
}

/// A switch whose remaining weights are all zero loses them.
fn drop_cases(f: &mut Function, block: BlockId, values: &[Int]) {
    if let Some(weights) = take_cases(f, block, values) {
        weigh_unless_zero(f, f.terminator(block), &weights);
    }
}

/// A chain has only plain `and`s or `or`s and compares, and the first compare names its value. It
/// always becomes a switch, without weights, and its extra term is not frozen.
impl Variant for super::CompareChainToSwitch {
    fn find_in_9(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let (condition, _) = f.branch(block).shape()?;
        let (op, _) = f.def(condition).and_then(pattern::logical_operation).shape()?;
        let outcome = op == BinaryOp::Or;
        let terms = || leaves(&[condition], |value| pattern::binary(f, value, op));
        let read =
            |term| pattern::compare(f, term).and_then(|_| Membership::read(f, term, outcome));
        let chain = Chain::of(terms, outcome, read)?;
        let leftmost = terms().filter_map(read).last().shape()?.compared;
        profit!(
            leftmost == chain.compared,
            "the chain is mostly about {}, but its first compare is of {}",
            chain.compared,
            leftmost
        );
        Self::if_worthwhile(f, block, chain)
    }

    fn rewrite_in_9(self, f: &mut Function, _: &Context) {
        let block = self.test_extra_first(f, |_, term| term);
        self.replace_branch(f, block, None);
    }

    /// There was no `freeze` yet.
    fn unsoundness_in_9(&self, f: &Function) -> Option<Sentence> {
        let extra =
            self.chain.extra.filter(|&it| !crate::analysis::poison::is_well_defined(f, it))?;
        Some(sentence!(
            "{} may be `undef` where the compares decide anyway, and a branch on it is then undefined",
            extra
        ))
    }
}

/// The rotation is two shifts and an `or`.
impl Variant for super::CompressSwitchRange {
    fn rewrite_in_9(self, f: &mut Function, _: &Context) {
        self.renumber(f, |code, value, [right, left]| {
            let high = code.binary(BinaryOp::LShr, value, right, "");
            let low = code.binary(BinaryOp::Shl, value, left, "");
            code.binary(BinaryOp::Or, high, low, "")
        });
    }
}

/// Only the value's bits are known, not the constants that it is picked from.
impl Variant for super::DropImpossibleCases {
    fn find_in_9(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let switch = SwitchInst::at(f, block)?;
        Possibilities::by_bits(f, switch, cx)?.impossible_cases(f, switch)
    }

    fn rewrite_in_9(self, f: &mut Function, _: &Context) {
        drop_cases(f, self.switch.block, &self.values);
    }
}

/// Only the value's bits are known, and a default that just one value takes stays.
impl Variant for super::DropImpossibleDefault {
    fn find_in_9(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let switch = SwitchInst::at(f, block)?;
        shape!(switch.has_reachable_default(f));
        shape!(Possibilities::by_bits(f, switch, cx)?.left_for_default(f, switch) == Some(0));
        Ok(Self { switch, last_value: None })
    }
}

/// No select may follow the compare.
impl Variant for super::FoldCompareIntoSwitch {
    fn find_in_9(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        shape!(f.insts(block).nth(2).is_none());
        Self::find(f, block, cx)
    }
}

/// A lone arm never pays.
impl Variant for super::ForwardSwitchValue {
    fn find_in_9(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let (direct, by_arm) = Self::candidates(f, block)?;
        direct.with_worthwhile(by_arm, |_, _| false)
    }
}

impl Variant for super::MergeEqualityTests {
    fn find_in_9(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        Self::reading(f, block, |block| equality_test(f, block))
    }
}

impl Variant for super::ResolveTestFromPredecessor {
    fn find_in_9(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        Self::reading(f, block, |block| equality_test(f, block))
    }

    fn rewrite_in_9(self, f: &mut Function, cx: &Context) {
        match self.impossible_cases() {
            Some(values) => drop_cases(f, self.test.block, values),
            None => self.rewrite(f, cx),
        }
    }
}

/// Weights that favour neither edge are dropped.
impl Variant for super::SwitchOnSelectToBranch {
    fn rewrite_in_9(self, f: &mut Function, _: &Context) {
        self.replace_switch(f, self.weights(f).filter(|[a, b]| a != b));
    }
}

/// A range cannot wrap round, and a range of one value is tested like any other.
impl Variant for super::SwitchRangeToCompare {
    fn find_in_9(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let switch = SwitchInst::at(f, block)?;
        Self::for_either(f, switch, &sides(f, switch).shape()?, [0, 1], None)
    }

    fn rewrite_in_9(self, f: &mut Function, _: &Context) {
        self.replace_switch(f, |f| self.range_check(f));
    }
}

/// No two cases may share a result, and the selects get no weights.
impl Variant for super::SwitchToSelect {
    fn find_in_9(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let results = CaseResults::at(f, block)?;
        let groups = groups(f, results)?;
        Self::for_two_cases(results, &groups, default_result(f, results)?)
    }

    fn rewrite_in_9(self, f: &mut Function, _: &Context) {
        self.replace_switch(f, None);
    }
}
