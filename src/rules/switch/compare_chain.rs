//! Reading `x == 1 || x == 5 || …`, or `x != 1 && x != 5 && …`, as a set of constants.

use std::collections::BTreeSet;

use super::equality_test::comparison;
use crate::rules::prelude::*;

/// A compare such as `x < 3` counts as its constants only if there are at most this many.
const WIDEST_RANGE: u128 = 8;

pub struct Chain {
    pub compared: Value,
    /// If the compared value is one of these, the chain gives `outcome`.
    pub constants: BTreeSet<Int>,
    /// True for a chain of `or`s, false for one of `and`s.
    pub outcome: bool,
    /// The one term that is not about the compared value.
    pub extra: Option<Value>,
}

/// A term that decides the chain exactly when `compared` is one of `constants`.
pub struct Membership {
    pub compared: Value,
    constants: Vec<Int>,
}

impl Chain {
    pub fn read(f: &Function, condition: Value) -> Verdict<Self> {
        let (op, operands) = f.def(condition).and_then(pattern::logical_operation).shape()?;
        let outcome = op == BinaryOp::Or;
        let terms = || leaves(&operands, |value| pattern::logical(f, value, op));
        Self::of(terms, outcome, |term| Membership::read(f, term, outcome))
    }

    pub fn of<Terms: Iterator<Item = Value>>(
        terms: impl Fn() -> Terms,
        outcome: bool,
        read: impl Fn(Value) -> Option<Membership>,
    ) -> Verdict<Self> {
        // All terms but one must be about the compared value, and so must two of any three.
        let named: Vec<_> = terms().take(3).filter_map(&read).map(|it| it.compared).collect();
        let repeated = (1..named.len()).find(|&at| named[..at].contains(&named[at]));
        let compared = named[repeated.shape()?];

        let mut chain = Self { compared, constants: BTreeSet::new(), outcome, extra: None };
        for term in terms() {
            if let Some(member) = read(term).filter(|member| member.compared == compared) {
                chain.constants.extend(member.constants);
            } else if let Some(other) = chain.extra.replace(term) {
                refuse!(
                    Shape,
                    "neither {} nor {} compares {} with a few constants, and only one such term \
                    can be tested apart",
                    term,
                    other,
                    compared
                );
            }
        }
        Ok(chain)
    }
}

/// The leaves under `roots`, each once unless it is two of the roots. They come from right to left,
/// since chains grow at the right: a long one that is of no use is given up at once.
pub fn leaves<Split: Fn(Value) -> Option<[Value; 2]>>(
    roots: &[Value],
    operands: Split,
) -> impl Iterator<Item = Value> + use<Split> {
    let (mut pending, mut seen) = (roots.to_vec(), FxHashSet::from_iter(roots.iter().copied()));
    std::iter::from_fn(move || {
        loop {
            let value = pending.pop()?;
            let Some(pair) = operands(value) else { return Some(value) };
            pending.extend(pair.into_iter().filter(|&operand| seen.insert(operand)));
        }
    })
}

impl Membership {
    /// For which constants `term` is `outcome`.
    pub fn read(f: &Function, term: Value, outcome: bool) -> Option<Self> {
        let negated = pattern::not(f, term);
        let (term, outcome) = negated.map_or((term, outcome), |inner| (inner, !outcome));
        let (predicate, left, constant) = comparison(f, term)?;
        if pattern::truth_of(f, term).is_some() {
            let constants = vec![constant.with_bits(outcome.into())];
            return Some(Self { compared: left, constants });
        }
        match if outcome { predicate } else { predicate.inverse() } {
            Predicate::Eq => {
                let plain = || Self { compared: left, constants: vec![constant] };
                Some(Self::ignoring_a_bit(f, left, constant).unwrap_or_else(plain))
            }
            predicate => Self::in_range(f, left, Range::satisfying(predicate, constant)),
        }
    }

    /// `x & ~4 == 1` and `x | 4 == 5` are how InstCombine writes `x == 1 || x == 5`.
    fn ignoring_a_bit(f: &Function, masked: Value, constant: Int) -> Option<Self> {
        let (compared, bit, forced) = match with_constant(f, masked, BinaryOp::And) {
            Some((compared, mask)) => (compared, mask.with_bits(!mask.unsigned()).unsigned(), 0),
            None => {
                let (compared, mask) = with_constant(f, masked, BinaryOp::Or)?;
                (compared, mask.unsigned(), mask.unsigned())
            }
        };
        let constants = vec![constant, constant.with_bits(constant.unsigned() ^ bit)];
        (bit.is_power_of_two() && constant.unsigned() & bit == forced)
            .then_some(Self { compared, constants })
    }

    /// `x + -5 < 3` is how InstCombine writes `5 <= x && x < 8`.
    fn in_range(f: &Function, value: Value, range: Range) -> Option<Self> {
        let (compared, range) = match with_constant(f, value, BinaryOp::Add) {
            Some((compared, offset)) => (compared, range.shifted(offset.wrapping_neg())),
            None => (value, range),
        };
        (1..=WIDEST_RANGE)
            .contains(&range.len())
            .then(|| Self { compared, constants: range.members().collect() })
    }
}

fn with_constant(f: &Function, value: Value, op: BinaryOp) -> Option<(Value, Int)> {
    let [left, right] = pattern::binary(f, value, op)?;
    Some((left, right.as_int()?))
}
