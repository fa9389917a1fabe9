//! Comparisons whose outcome is known, or is one of the operands.

use crate::analysis::assumptions::entry_condition;
use crate::analysis::fold;
use crate::analysis::prelude::*;

impl Query<'_> {
    /// The outcome of a comparison, if it is always the same at the query's place.
    pub(super) fn decide(self, compare: Compare) -> Option<bool> {
        let compare = if compare.left.is_constant() { compare.swapped() } else { compare };
        if compare.left == compare.right {
            return Some(fold::holds_if_equal(compare.predicate));
        }
        self.decide_against_zero(compare)
            .or_else(|| self.decide_by_range(compare))
            .or_else(|| self.decide_by_operands(compare))
            .or_else(|| self.decide_by_addresses(compare))
            .or_else(|| self.decide_by_conditions(compare))
    }

    fn decide_against_zero(self, Compare { predicate, left, right, .. }: Compare) -> Option<bool> {
        let is_negative = || self.known_bits(left)?.sign();
        match predicate {
            _ if !right.is_zero() => None,
            Ult | Uge => Some(predicate == Uge),
            Eq | Ule | Ne | Ugt => self.is_nonzero(left).then_some(matches!(predicate, Ne | Ugt)),
            Slt | Sge => Some(is_negative()? == (predicate == Slt)),
            Sgt | Sle if is_negative()? => Some(predicate == Sle),
            Sgt | Sle => self.is_nonzero(left).then_some(predicate == Sgt),
        }
    }

    fn decide_by_range(self, Compare { predicate, left, right, .. }: Compare) -> Option<bool> {
        let (f, constant) = (self.f, right.as_int()?);
        let extended = |op, lowest: fn(u32) -> Int| {
            let narrow = f.type_of(pattern::cast(f, left, op)?).int_width()?;
            let first = Int::from_signed(constant.width(), lowest(narrow).signed());
            Some(Range::half_open(first, first.wrapping_add(first.with_bits(1 << narrow))))
        };
        let range = extended(ZExt, |width| Int::new(width, 0))
            .or_else(|| extended(SExt, Int::signed_min))
            .or_else(|| Self { context: None, ..self }.range(left))?;
        range.compare(predicate, Range::single(constant)).or_else(|| {
            let differs = predicate.is_equality() && !self.known_bits(left)?.allows(constant);
            differs.then_some(predicate == Ne)
        })
    }

    /// One side is computed from the other, as in `x & y <= x` or `x + 1 != x`.
    fn decide_by_operands(self, compare: Compare) -> Option<bool> {
        [compare, compare.swapped()].into_iter().find_map(
            |Compare { predicate, left, right, .. }| {
                let change = |op| pattern::other_than(right, pattern::binary(self.f, left, op)?);
                let signed = predicate.is_signed();
                match predicate {
                    Eq | Ne => {
                        let amount = change(Add).or_else(|| change(Xor))?;
                        self.is_nonzero(amount).then_some(predicate == Ne)
                    }
                    Ule | Sle | Ugt | Sgt => self
                        .is_at_most(left, right, signed)
                        .then_some(matches!(predicate, Ule | Sle)),
                    _ => None,
                }
            },
        )
    }

    /// Offsets from one pointer, or addresses inside different variables.
    fn decide_by_addresses(self, Compare { predicate, left, right, .. }: Compare) -> Option<bool> {
        let f = self.f;
        let ty = Some(f.type_of(left)).filter(|ty| ty.is_ptr() && !predicate.is_signed())?;
        let flags = if predicate.is_equality() { Flags::empty() } else { Flags::INBOUNDS };
        let [(a, a_offset), (b, b_offset)] =
            [left, right].map(|side| pointers::strip_offsets(f, side, flags));
        if a == b {
            let width = f.facts().layout().index_width(ty).min(Int::MAX_WIDTH);
            // Offsets are signed, though addresses are not.
            let biased =
                |offset| Int::from_signed(width, offset).wrapping_add(Int::signed_min(width));
            return Some(fold::compare_ints(predicate, biased(a_offset), biased(b_offset)));
        }
        let is_inside = |base, offset| {
            pointers::variable_size(f, base).is_some_and(|size| (0..size.into()).contains(&offset))
        };
        let are_apart = is_inside(a, a_offset)
            && is_inside(b, b_offset)
            && !(a.is_constant() && b.is_constant());
        (are_apart && predicate.is_equality()).then_some(predicate == Ne)
    }

    fn decide_by_conditions(self, compare: Compare) -> Option<bool> {
        let f = self.f;
        let block = f.block_of(self.context.filter(|_| self.precision.learns_from_conditions)?);
        let assumed =
            [compare.left, compare.right].into_iter().flat_map(|side| self.assumptions_about(side));
        let mut known = assumed.map(|condition| (condition, true)).chain(entry_condition(f, block));
        known.find_map(|(condition, outcome)| self.implied_compare(condition, outcome, compare))
    }

    /// `b != false` is `b`, and so is `zext(b) == 1`.
    pub(super) fn compare_as_value(self, inst: &Inst) -> Option<Value> {
        let (f, compare) = (self.f, Compare::of(inst)?);
        let compare = if compare.left.is_constant() { compare.swapped() } else { compare };
        let constant = compare.right.as_int()?;
        let (truth, when_true) = match f.def(compare.left).map(|def| (def.op, &def.operands[..])) {
            Some((Op::Cast(ZExt), &[narrow])) => (narrow, 1),
            Some((Op::Cast(SExt), &[narrow])) => (narrow, u128::MAX),
            _ => (compare.left, 1),
        };
        let holds =
            |bits| fold::compare_ints(compare.predicate, constant.with_bits(bits), constant);
        match (holds(when_true), holds(0)) {
            _ if f.type_of(truth) != Type::BOOL => None,
            (true, false) => Some(truth),
            (false, true) => pattern::not(f, truth),
            _ => None,
        }
    }
}
