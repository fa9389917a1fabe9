//! Whether knowing one condition settles another, as `x < 5` settles `x < 10` and `x == 7`.

use super::fold::{self, float};
use super::prelude::*;

/// The ways in which two integers can be related and make the comparison true, one bit each.
fn outcomes(compare: Compare) -> u8 {
    // "Below" is in unsigned order; where the signs differ, signed order says the opposite.
    let [equal, below, above, below_across, above_across] = [1, 2, 4, 8, 16];
    let or_equal = if fold::holds_if_equal(compare.predicate) { equal } else { 0 };
    or_equal
        | match compare.predicate {
            Eq => 0,
            Ne => below | above | below_across | above_across,
            Ult | Ule => below | below_across,
            Ugt | Uge => above | above_across,
            Slt | Sle => below | above_across,
            Sgt | Sge => above | below_across,
        }
}

/// The outcomes in which neither comparison is poison.
fn defined_outcomes(known: Compare, asked: Compare) -> u8 {
    if known.same_sign || asked.same_sign { 0b111 } else { 0b11111 }
}

/// The answer, if the possible outcomes all give the same one.
fn verdict(possible: u8, wanted: u8) -> Option<bool> {
    if possible & !wanted == 0 { Some(true) } else { (possible & wanted == 0).then_some(false) }
}

/// Both comparisons with an operand that they share on the left. If they share both, a constant
/// stands on the right.
fn aligned(mut known: Compare, mut asked: Compare) -> (Compare, Compare) {
    if asked.right == known.left {
        asked = asked.swapped();
    }
    if known.right == asked.left {
        known = known.swapped();
    }
    if known.right == asked.right && (known.left != asked.left || known.left.is_constant()) {
        return (known.swapped(), asked.swapped());
    }
    (known, asked)
}

/// The comparison, and what else it can be read as where both sides have one sign.
fn readings(compare: Compare) -> impl Iterator<Item = Predicate> + Clone {
    let pairs = [(Ult, Slt), (Ule, Sle), (Ugt, Sgt), (Uge, Sge)];
    let twin = pairs
        .into_iter()
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .find(|pair| pair.0 == compare.predicate);
    [compare.predicate].into_iter().chain(twin.filter(|_| compare.same_sign).map(|pair| pair.1))
}

impl Query<'_> {
    fn is_wide(self) -> bool {
        self.precision.implies_widely
    }

    /// LLVM's `isImpliedCondition`: the value of `asked` whenever `known` has `outcome`.
    pub fn implied(self, known: Value, outcome: bool, asked: Value) -> Option<bool> {
        let f = self.f;
        if known == asked {
            return Some(outcome);
        }
        let inst =
            f.def(asked).filter(|inst| inst.ty == Type::BOOL && f.type_of(known) == Type::BOOL)?;
        if let Some(compare) = self.as_compare(asked) {
            return self.implied_compare(known, outcome, compare);
        }
        let deeper = self.deeper().filter(|_| self.is_wide())?;
        if let Some(inner) = pattern::not(f, asked) {
            return deeper.implied(known, outcome, inner).map(|answer| !answer);
        }
        if let Op::FCmp(_) = inst.op {
            return self.by_any_part(known, outcome, &|part, outcome| {
                implied_float_compare(f, f.def(part)?, outcome, inst)
            });
        }
        // One true part settles an `or`, and one false part an `and`.
        [(Or, true), (And, false)].into_iter().find_map(|(op, decisive)| {
            let settles = |&part: &Value| deeper.implied(known, outcome, part) == Some(decisive);
            pattern::logical(f, asked, op)?.iter().any(settles).then_some(decisive)
        })
    }

    pub(super) fn implied_compare(
        self,
        known: Value,
        outcome: bool,
        asked: Compare,
    ) -> Option<bool> {
        self.by_any_part(known, outcome, &|part, outcome| {
            self.compare_settles(self.as_compare(part)?.giving(outcome), asked)
        })
    }

    fn as_compare(self, condition: Value) -> Option<Compare> {
        pattern::compare(self.f, condition).or_else(|| {
            let wide = pattern::truth_of(self.f, condition).filter(|_| self.is_wide())?;
            let width = self.f.type_of(wide).small_int_width()?;
            Some(Compare::new(Ne, wide, Value::int(width, 0)))
        })
    }

    /// Tries each condition that is known with `known`: both of a true `and`, or of a false `or`.
    fn by_any_part(
        self,
        known: Value,
        outcome: bool,
        settle: &dyn Fn(Value, bool) -> Option<bool>,
    ) -> Option<bool> {
        let (deeper, inner) =
            (self.deeper()?, pattern::not(self.f, known).filter(|_| self.is_wide()));
        let (known, outcome) = inner.map_or((known, outcome), |inner| (inner, !outcome));
        settle(known, outcome).or_else(|| {
            let op = if outcome { And } else { Or };
            let find = if self.is_wide() { pattern::logical } else { pattern::binary };
            find(self.f, known, op)?
                .iter()
                .find_map(|&part| deeper.by_any_part(part, outcome, settle))
        })
    }

    fn compare_settles(self, known: Compare, asked: Compare) -> Option<bool> {
        if self.f.type_of(known.left) != self.f.type_of(asked.left) {
            return None;
        }
        let (known, asked) = if self.is_wide() { aligned(known, asked) } else { (known, asked) };
        let constants = [known.right, asked.right].into_iter().filter_map(Value::as_int).count();
        if known.left == asked.left && constants >= if self.is_wide() { 1 } else { 2 } {
            let answer = self.settles_by_range(known, asked);
            if answer.is_some() || constants == 2 && self.is_wide() {
                return answer;
            }
        }
        if let Some(asked) = asked.about(known.left).filter(|asked| asked.right == known.right) {
            return verdict(outcomes(known) & defined_outcomes(known, asked), outcomes(asked));
        }
        let by_arithmetic =
            self.is_wide().then(|| self.settles_by_arithmetic(known, asked)).flatten();
        by_arithmetic.or_else(|| self.settles_by_order(known, asked))
    }

    /// `x < 5` and `x < 10`.
    fn settles_by_range(self, known: Compare, asked: Compare) -> Option<bool> {
        let anywhere = Self { context: None, ..self.shallow() };
        let (limit, other) = (anywhere.range(known.right)?, anywhere.range(asked.right)?);
        readings(known).find_map(|predicate| {
            let possible = Range::allowed_by(predicate, limit);
            readings(asked).find_map(|predicate| possible.compare(predicate, other))
        })
    }

    /// `a < b` and `c < d`, where `c <= a` and `b <= d`.
    fn settles_by_order(self, known: Compare, asked: Compare) -> Option<bool> {
        let predicate =
            readings(known).find(|&shared| readings(asked).any(|other| other == shared))?;
        let (known, asked) = match predicate {
            Ult | Ule | Slt | Sle => (known, asked),
            Ugt | Uge | Sgt | Sge if self.is_wide() => (known.swapped(), asked.swapped()),
            _ => return None,
        };
        let at_most = |low, high| self.is_at_most(low, high, predicate.is_signed());
        (at_most(asked.left, known.left) && at_most(known.right, asked.right)).then_some(true)
    }

    /// What a compare of `a` and `b` says of `a - b`, and the reverse; and when `a + b` wraps.
    fn settles_by_arithmetic(self, known: Compare, asked: Compare) -> Option<bool> {
        let f = self.f;
        let exact_difference = pattern::flagged(f, asked.left, Sub, Flags::NSW);
        if exact_difference == Some([known.left, known.right]) {
            let (order, limit) =
                (readings(known).find(|order| order.is_signed())?, asked.right.as_int()?);
            let answer = Range::satisfying(order, limit.with_bits(0))
                .compare(asked.predicate, Range::single(limit));
            return answer.filter(|&answer| answer == matches!(order, Slt | Sle));
        }
        let is_apart = known.predicate == Eq
            && known.right.as_int().is_some_and(|distance| !distance.is_zero());
        if is_apart
            && asked.predicate.is_equality()
            && let Some(terms) = pattern::binary(f, known.left, Sub)
        {
            let pointers = terms.map(|term| pattern::cast(f, term, PtrToInt).unwrap_or(term));
            let are_asked = |pair| pattern::other_than(asked.left, pair) == Some(asked.right);
            return (are_asked(terms) || are_asked(pointers)).then_some(asked.predicate == Ne);
        }
        let is_carry_test = |compare: Compare| matches!(compare.predicate, Ult | Uge);
        let sum = pattern::binary(f, known.left, Add).filter(|_| known.left == asked.left)?;
        let is_same_sum = pattern::other_than(known.right, sum) == Some(asked.right);
        (is_same_sum && is_carry_test(known) && is_carry_test(asked))
            .then_some(known.predicate == asked.predicate)
    }

    /// Whether `low <= high` follows from how one is computed from the other.
    pub(super) fn is_at_most(self, low: Value, high: Value, signed: bool) -> bool {
        let f = self.f;
        let no_wrap = if signed { Flags::NSW } else { Flags::NUW };
        let offset = |value| {
            let sum = pattern::flagged(f, value, Add, no_wrap)
                .or_else(|| pattern::flagged(f, value, Or, Flags::DISJOINT));
            sum.and_then(|[base, offset]| Some((base, offset.as_int()?)))
        };
        let is_gain =
            |amount: Value| !signed || amount.as_int().is_some_and(|int| int.signed() >= 0);
        let by_offsets = match (offset(low), offset(high)) {
            (_, Some((base, added))) if base == low => is_gain(added.into()),
            (Some((a, less)), Some((b, more))) if a == b && (self.is_wide() || !signed) => {
                if signed { less.signed() <= more.signed() } else { less <= more }
            }
            _ => false,
        };
        if low == high || by_offsets || !self.is_wide() {
            return low == high || by_offsets;
        }
        let grows = |op, flags| {
            let operands = pattern::flagged(f, high, op, flags);
            operands.and_then(|operands| pattern::other_than(low, operands)).is_some_and(is_gain)
        };
        let picks = |result, wanted, operand| {
            let extremum = pattern::extremum_in_any_form(f, result);
            extremum.is_some_and(|(order, operands)| order == wanted && operands.contains(&operand))
        };
        let shrinks = |op: BinaryOp| {
            pattern::binary(f, low, op)
                .is_some_and(|[a, b]| a == high || b == high && op.is_commutative())
        };
        let (least, most) = if signed { (Sle, Sge) } else { (Ule, Uge) };
        grows(Add, no_wrap)
            || grows(Or, Flags::empty())
            || picks(high, most, low)
            || picks(low, least, high)
            || !signed && [LShr, UDiv, And].into_iter().any(shrinks)
    }
}

/// Two float compares of the same operands, or of one operand with constants.
fn implied_float_compare(f: &Function, known: &Inst, outcome: bool, asked: &Inst) -> Option<bool> {
    let (Op::FCmp(known_predicate), Op::FCmp(asked_predicate)) = (known.op, asked.op) else {
        return None;
    };
    let possible = float::outcomes(known_predicate) ^ if outcome { 0 } else { 0b1111 };
    let wanted = float::outcomes(asked_predicate);
    let ([a, b], [c, d]) =
        ([0, 1].map(|at| known.operands[at]), [0, 1].map(|at| asked.operands[at]));
    if (a, b) == (c, d) {
        return verdict(possible, wanted);
    }
    if (a, b) == (d, c) {
        return verdict(possible, float::swapped(wanted));
    }
    // Both answers change only at the two constants, so the numbers around those stand for all.
    let (limit, other) = (float::input(f, b).filter(|_| a == c)?, float::input(f, d)?);
    let samples = [limit, other].into_iter().flat_map(|at| [at.next_down(), at, at.next_up()]);
    let samples =
        samples.chain([f64::NAN, 0.0]).filter(|&x| float::outcome(x, limit) & possible != 0);
    verdict(samples.fold(0, |seen, x| seen | float::outcome(x, other)), wanted)
}
