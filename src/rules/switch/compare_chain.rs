//! Reading `x == 1 || x == 5 || …`, or `x != 1 && x != 5 && …`, as a set of constants.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::equality_test::comparison;
use crate::analysis::pattern;
use crate::analysis::range::Range;
use crate::ir::{BinaryOp, Int, Predicate};
use crate::rules::prelude::*;

/// A compare such as `x < 3` counts as its constants only if there are at most this many.
const WIDEST_RANGE: u128 = 8;

pub struct Chain {
    pub subject: Value,
    /// If the subject is one of these, the chain gives `outcome`.
    pub constants: BTreeSet<Int>,
    /// True for a chain of `or`s, false for one of `and`s.
    pub outcome: bool,
    /// The one term that is not about the subject.
    pub unrelated: Option<Value>,
}

/// A term that decides the chain exactly when `subject` is one of `constants`.
struct Membership {
    subject: Value,
    constants: Vec<Int>,
}

impl Chain {
    pub fn read(f: &Function, condition: Value, cx: &Context) -> Verdict<Self> {
        let (op, _) = f.def(condition).and_then(pattern::logical_operation).shape()?;
        let outcome = op == BinaryOp::Or;
        let reading = |term| Membership::read(f, term, outcome, cx);

        // All terms but one must be about the subject, and so must two of any three.
        let sample = terms(f, condition, op, cx).take(3);
        let named: Vec<_> = sample.filter_map(reading).map(|member| member.subject).collect();
        let repeated = (1..named.len()).find(|&at| named[..at].contains(&named[at]));
        let subject = named[repeated.shape()?];

        let mut chain = Self { subject, constants: BTreeSet::new(), outcome, unrelated: None };
        let mut leftmost = subject;
        for term in terms(f, condition, op, cx) {
            let member = reading(term);
            leftmost = member.as_ref().map_or(leftmost, |member| member.subject);
            if let Some(member) = member.filter(|member| member.subject == subject) {
                chain.constants.extend(member.constants);
            } else if let Some(other) = chain.unrelated.replace(term) {
                return refusal!(
                    "neither {} nor {} compares {} with a few constants, and only one such term \
                    can be tested apart",
                    term,
                    other,
                    subject
                )
                .into();
            }
        }
        guard!(
            leftmost == subject || cx.dialect.switch.reads_chains_freely,
            "the chain is mostly about {}, but its first compare is of {}",
            subject,
            leftmost
        );
        Ok(chain)
    }
}

/// The leaves of the tree of `op`s under `root`, each once. They come from right to left, since
/// chains grow at the right: a long one that is of no use is given up at once.
fn terms(f: &Function, root: Value, op: BinaryOp, cx: &Context) -> impl Iterator<Item = Value> {
    let operands =
        if cx.dialect.switch.reads_chains_freely { pattern::logical } else { pattern::binary };
    let (mut pending, mut seen) = (vec![root], FxHashSet::default());
    // LLVM counts `a || a` as two compares, though only at the root.
    let may_repeat = move |value| value == root && cx.dialect.switch.reads_chains_freely;
    std::iter::from_fn(move || {
        loop {
            let value = pending.pop()?;
            let Some(pair) = operands(f, value, op) else { return Some(value) };
            pending.extend(
                pair.into_iter().filter(|&operand| seen.insert(operand) || may_repeat(value)),
            );
        }
    })
}

impl Membership {
    /// For which constants `term` is `outcome`.
    fn read(f: &Function, term: Value, outcome: bool, cx: &Context) -> Option<Self> {
        let negated = pattern::not(f, term).filter(|_| cx.dialect.switch.reads_chains_freely);
        let (term, outcome) = negated.map_or((term, outcome), |inner| (inner, !outcome));
        let (predicate, left, constant) = comparison(f, term, cx)?;
        if pattern::truth_of(f, term).is_some() {
            return Some(Self {
                subject: left,
                constants: vec![constant.with_bits(outcome.into())],
            });
        }
        match if outcome { predicate } else { predicate.inverse() } {
            Predicate::Eq => {
                let plain = || Self { subject: left, constants: vec![constant] };
                Some(Self::ignoring_a_bit(f, left, constant).unwrap_or_else(plain))
            }
            predicate => Self::in_range(f, left, Range::satisfying(predicate, constant)),
        }
    }

    /// `x & ~4 == 1` and `x | 4 == 5` are how InstCombine writes `x == 1 || x == 5`.
    fn ignoring_a_bit(f: &Function, masked: Value, constant: Int) -> Option<Self> {
        let (subject, bit, forced) = match with_constant(f, masked, BinaryOp::And) {
            Some((subject, mask)) => (subject, mask.with_bits(!mask.unsigned()).unsigned(), 0),
            None => {
                let (subject, mask) = with_constant(f, masked, BinaryOp::Or)?;
                (subject, mask.unsigned(), mask.unsigned())
            }
        };
        let constants = vec![constant, constant.with_bits(constant.unsigned() ^ bit)];
        (bit.is_power_of_two() && constant.unsigned() & bit == forced)
            .then_some(Self { subject, constants })
    }

    /// `x + -5 < 3` is how InstCombine writes `5 <= x && x < 8`.
    fn in_range(f: &Function, value: Value, range: Range) -> Option<Self> {
        let (subject, range) = match with_constant(f, value, BinaryOp::Add) {
            Some((subject, offset)) => (subject, range.shifted(offset.wrapping_neg())),
            None => (value, range),
        };
        (1..=WIDEST_RANGE)
            .contains(&range.len())
            .then(|| Self { subject, constants: range.members().collect() })
    }
}

fn with_constant(f: &Function, value: Value, op: BinaryOp) -> Option<(Value, Int)> {
    let [left, right] = pattern::binary(f, value, op)?;
    Some((left, right.as_int()?))
}
