//! Which bits of a value are known, from how it is computed and from what is assumed of it.

use super::assumptions::edge_condition;
use super::bits::{Bits, low_bits};
use super::prelude::*;
use super::value_range;

impl Query<'_> {
    /// LLVM's `computeKnownBits`, for an integer of up to 128 bits.
    pub fn known_bits(self, value: Value) -> Option<Bits> {
        let width = self.f.type_of(value).small_int_width()?;
        if let Some(int) = value.as_int() {
            return Some(Bits::exactly(int));
        }
        let unknown = Bits::unknown(width);
        let declared = value_range::declared(self.f, value).into_iter().map(Bits::of_range);
        let mut bits = declared.reduce(Bits::or_else).unwrap_or(unknown);
        if let Some(deeper) = self.deeper() {
            let computed = value.as_inst().and_then(|inst| match self.f[inst].op {
                Op::Phi => deeper.bits_of_phi(inst, width),
                _ => deeper.bits_of_operation(&self.f[inst], width),
            });
            bits = bits.and_also(computed.unwrap_or(unknown));
            for condition in self.assumptions_about(value) {
                bits = bits.and_also(deeper.bits_given(value, width, condition, true));
            }
        }
        Some(if bits.is_contradictory() { unknown } else { bits })
    }

    pub(super) fn bits_of_operation(self, inst: &Inst, width: u32) -> Option<Bits> {
        let f = self.f;
        let operand = |at: usize| self.known_bits(inst.operands[at]);
        Some(match inst.op {
            Op::Binary(Mul) if inst.operands[0] == inst.operands[1] => {
                // A square is 0 or 1 modulo 4, unless `undef` is two numbers at once.
                let (root, is_square) = (operand(0)?, poison::is_never_undef(f, inst.operands[0]));
                let product = root.binary(Mul, inst.flags, root);
                let is_positive = is_square && inst.flags.contains(Flags::NSW);
                product
                    .with(if is_square { 2 } else { 0 }, 0)
                    .with_sign(is_positive.then_some(false))
            }
            Op::Binary(op) => operand(0)?.binary(op, inst.flags, operand(1)?),
            Op::Cast(ZExt) if inst.flags.contains(Flags::NNEG) => {
                operand(0)?.with_sign(Some(false)).resized(width, false)
            }
            Op::Cast(ZExt | Trunc | BitCast) => operand(0)?.resized(width, false),
            Op::Cast(SExt) => operand(0)?.resized(width, true),
            Op::Cast(PtrToInt) => {
                let align = pointers::declared_alignment(f, inst.operands[0])?;
                Bits::unknown(width).with((align - 1).into(), 0)
            }
            Op::Select => {
                let arm = |at, outcome| {
                    self.bits_when(inst.operands[at], Some((inst.operands[0], outcome)))
                };
                arm(1, true)?.or_else(arm(2, false)?)
            }

            Op::Freeze if poison::is_never_poison(f, inst.operands[0]) => operand(0)?,
            Op::ExtractValue(path) if path[..] == [0] => {
                let call = f.def(inst.operands[0])?;
                let (op, _) = pattern::checked_arithmetic(call)?;
                let [left, right] = [0, 1].map(|at| self.known_bits(call.operands[at]));
                left?.binary(op, Flags::empty(), right?)
            }
            _ => self.bits_of_call(inst, width)?,
        })
    }

    fn bits_of_call(self, inst: &Inst, width: u32) -> Option<Bits> {
        let (call, unknown) = (inst.call()?, Bits::unknown(width));
        let Some(name) = call.intrinsic().and_then(|name| name.split('.').next()) else {
            return self
                .known_bits(pointers::returned_argument(inst)?)
                .filter(|bits| bits.width == width);
        };
        let argument = |at: usize| self.known_bits(*call.args().get(at)?);
        let first = argument(0).filter(|bits| bits.width == width)?;
        let most_zeros = width - u32::from(call.args().get(1) == Some(&Value::bool(true)));
        Some(match name {
            "ctpop" => unknown.at_most(first.max().count_ones().into()),
            "cttz" => unknown.at_most(first.ones.trailing_zeros().min(most_zeros).into()),
            "ctlz" => unknown
                .at_most((first.ones << (128 - width)).leading_zeros().min(most_zeros).into()),
            "umax" => first.greater(argument(1)?),
            "umin" => first.not().greater(argument(1)?.not()).not(),
            "smax" => first.biased().greater(argument(1)?.biased()).biased(),
            "smin" => first.biased().not().greater(argument(1)?.biased().not()).not().biased(),
            "abs" => unknown
                .with(low_bits(first.trailing_zeros()), 0)
                .with_sign((most_zeros < width).then_some(false)),
            "bswap" => {
                let swapped = |mask: u128| mask.swap_bytes() >> (128 - width);
                unknown.with(swapped(first.zeros), swapped(first.ones))
            }
            "fshl" | "fshr" => {
                let amount = (call.args()[2].as_int()?.unsigned() % u128::from(width)) as u32;
                let (up, low) =
                    (if name == "fshl" { amount } else { width - amount }, argument(1)?);
                let join =
                    |high: u128, low: u128| high.unbounded_shl(up) | low.unbounded_shr(width - up);
                unknown.with(join(first.zeros, low.zeros), join(first.ones, low.ones))
            }
            _ => return None,
        })
    }

    /// A phi's inputs are looked at only briefly, since they may lead round a loop.
    fn bits_of_phi(self, id: InstId, width: u32) -> Option<Bits> {
        let (f, phi) = (self.f, &self.f[id]);
        if let Some(bits) = self.bits_of_recurrence(id).filter(|bits| bits.unknown_count() < width)
        {
            return Some(bits);
        }
        if self.depth >= MAX_DEPTH || phi.operands.len() > WIDEST_PHI {
            return None;
        }
        let mut shared: Option<Bits> = None;
        for (value, source) in phi.entries().filter(|&(value, _)| value != id.into()) {
            let tests_it = |&(test, _): &(Value, bool)| {
                pattern::compare(f, test).and_then(|test| test.about(value)).is_some()
            };
            let condition = edge_condition(f, source, f.block_of(id)).filter(tests_it);
            let bits = self.shallow().at(f.terminator(source)).bits_when(value, condition)?;
            shared = Some(shared.map_or(bits, |shared| shared.or_else(bits)));
            if shared == Some(Bits::unknown(width)) {
                break;
            }
        }
        shared
    }

    /// Of `x = phi [start], [x OP step]`: what `start` has and no step can spoil.
    fn bits_of_recurrence(self, id: InstId) -> Option<Bits> {
        let (f, phi) = (self.f, &self.f[id]);
        let update = |at: usize| {
            let next = f.def(phi.operands[at]).filter(|next| matches!(next.op, Op::Binary(_)))?;
            let step = pattern::other_than(id.into(), [next.operands[0], next.operands[1]])?;
            Some((1 - at, next, step))
        };
        let (entry, next, step) =
            (phi.operands.len() == 2).then(|| update(0).or_else(|| update(1)))??;
        // The step may differ from round to round, so nothing assumed of one round counts.
        let anywhere = Self { context: None, ..self };
        let start =
            self.at(f.terminator(phi.incoming_block(entry))).known_bits(phi.operands[entry])?;
        let (unknown, leads) = (Bits::unknown(start.width), next.operands[0] == id.into());
        match next.op {
            Op::Binary(Shl) if leads => Some(unknown.with(low_bits(start.trailing_zeros()), 0)),
            Op::Binary(LShr | UDiv | URem) if leads => Some(unknown.at_most(start.max())),
            Op::Binary(op @ (Add | Sub | And | Or | Mul)) => {
                let step = anywhere.known_bits(step)?;
                let zeros = low_bits(start.trailing_zeros().min(step.trailing_zeros()));
                let keeps_sign =
                    op == Add && next.flags.contains(Flags::NSW) && step.sign() == start.sign();
                Some(unknown.with(zeros, 0).with_sign(start.sign().filter(|_| keeps_sign)))
            }
            _ => None,
        }
    }

    /// The bits of `value` where a condition is known to have an outcome.
    fn bits_when(self, value: Value, known: Option<(Value, bool)>) -> Option<Bits> {
        let bits = self.known_bits(value)?;
        let Some((condition, outcome)) = known.filter(|_| self.precision.learns_from_conditions)
        else {
            return Some(bits);
        };
        let narrowed = bits.and_also(self.bits_given(value, bits.width, condition, outcome));
        // An `undef` can pass the test as one number and then be used as another.
        let is_steady = || self.f.def(condition).is_some() && !self.may_waver(value, condition);
        Some(if narrowed != bits && !narrowed.is_contradictory() && is_steady() {
            narrowed
        } else {
            bits
        })
    }

    /// Branching on `undef` is undefined, so only a select leaves room for doubt.
    fn may_waver(self, value: Value, condition: Value) -> bool {
        let branch = self.context.map(|inst| &self.f[inst]).filter(|inst| inst.op == Op::Branch);
        branch.is_none_or(|branch| branch.operands[0] != condition)
            && !poison::is_never_undef(self.f, value)
    }

    /// What `condition` having `outcome` tells of `value`, and nothing else.
    fn bits_given(self, value: Value, width: u32, condition: Value, outcome: bool) -> Bits {
        let (f, unknown) = (self.f, Bits::unknown(width));
        if condition == value || pattern::cast(f, condition, Trunc) == Some(value) {
            let is_whole = pattern::truth_of(f, condition).is_some();
            let (bit, rest) = (u128::from(outcome), if is_whole { !1 } else { 0 });
            return unknown.with(bit ^ 1 | rest, bit);
        }
        if let Some(compare) = pattern::compare(f, condition) {
            return self.bits_given_compare(value, compare.giving(outcome)).unwrap_or(unknown);
        }
        let Some(deeper) = self.deeper().filter(|_| f.type_of(condition) == Type::BOOL) else {
            return unknown;
        };
        if let Some(inner) = pattern::not(f, condition) {
            return deeper.bits_given(value, width, inner, !outcome);
        }
        let Some((op, parts)) = f.def(condition).and_then(pattern::logical_operation) else {
            return unknown;
        };
        let [a, b] = parts.map(|part| deeper.bits_given(value, width, part, outcome));
        if (op == And) == outcome { a.and_also(b) } else { a.or_else(b) }
    }

    fn bits_given_compare(self, value: Value, compare: Compare) -> Option<Bits> {
        let (f, constant) = (self.f, compare.right.as_int()?);
        let range = Range::satisfying(compare.predicate, constant);
        if compare.left == value {
            return Some(Bits::of_range(range));
        }
        let with = |op| pattern::other_than(value, pattern::binary(f, compare.left, op)?);
        let mask_of = |op| Some(with(op)?.as_int().map(Int::unsigned));
        let shift = |op| {
            let [shifted, amount] = pattern::binary(f, compare.left, op)?;
            let amount = u32::try_from(amount.as_int()?.unsigned()).ok()?;
            (shifted == value && amount < constant.width()).then_some(amount)
        };
        if let Some(offset) = with(Add).and_then(Value::as_int) {
            return Some(Bits::of_range(range.shifted(offset.wrapping_neg())));
        }
        let (unknown, known) = (Bits::unknown(constant.width()), Bits::exactly(constant));
        let Bits { zeros, ones, .. } = known;
        match compare.predicate {
            Eq => None
                .or_else(|| Some(unknown.with(zeros & mask_of(And)?.unwrap_or(0), ones)))
                .or_else(|| Some(unknown.with(zeros, ones & !mask_of(Or)?.unwrap_or(u128::MAX))))
                .or_else(|| shift(Shl).map(|by| unknown.with(zeros >> by, ones >> by)))
                .or_else(|| {
                    shift(LShr).or(shift(AShr)).map(|by| unknown.with(zeros << by, ones << by))
                }),
            Ne => mask_of(And)?
                .filter(|bit| ones == 0 && bit.is_power_of_two())
                .map(|bit| unknown.with(0, bit)),
            // An `and` only clears bits, and an `or` only sets them.
            Ugt | Uge => with(And).and(Some(unknown.at_least(range.bounds(false)?.0.unsigned()))),
            Ult | Ule => with(Or).and(Some(unknown.at_most(range.bounds(false)?.1.unsigned()))),
            _ => None,
        }
    }
}
