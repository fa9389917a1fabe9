//! The identities of arithmetic and logic.

use crate::analysis::fold::{self, float};
use crate::analysis::pattern::other_than;
use crate::analysis::prelude::*;

impl Query<'_> {
    pub(super) fn simplify_binary(self, op: BinaryOp, inst: &Inst) -> Option<Value> {
        let (left, right) = (inst.operands[0], inst.operands[1]);
        let one_way = |x, y| {
            self.by_constant(op, inst, x, y)
                .or_else(|| self.by_cancelling(op, inst.ty, x, y))
                .or_else(|| self.by_known_bits(op, inst.ty, x, y))
                .or_else(|| self.by_implication(op, x, y))
        };
        one_way(left, right).or_else(|| op.is_commutative().then(|| one_way(right, left))?)
    }

    /// `x + 0`, `x * 0`, `x & -1` and their kin.
    fn by_constant(self, op: BinaryOp, inst: &Inst, x: Value, y: Value) -> Option<Value> {
        let ty = inst.ty;
        let is_one = pattern::uniform_int(y).is_some_and(|int| int.unsigned() == 1);
        let is_float = |number: f64| float::number(y).map(f64::to_bits) == Some(number.to_bits());
        match op {
            Add | Sub | Or | Xor | Shl | LShr | AShr if y.is_zero() => Some(x),
            Mul | And if y.is_zero() => Some(y),
            UDiv | SDiv | URem | SRem if y.is_zero() => Some(self.f.dead_value(ty)),
            UDiv | SDiv | URem | SRem | Shl | LShr | AShr if x.is_zero() => Some(x),
            Mul | UDiv | SDiv if is_one => Some(x),
            URem | SRem if is_one => fold::zero(ty),
            And if pattern::is_all_ones(y) => Some(x),
            Or if pattern::is_all_ones(y) => Some(y),

            AShr if pattern::is_all_ones(x) => Some(x),
            FMul | FDiv if is_float(1.0) => Some(x),
            FAdd | FSub if inst.flags.contains(Flags::NSZ) && float::number(y) == Some(0.0) => {
                Some(x)
            }
            FAdd if is_float(-0.0) => Some(x),
            FSub if is_float(0.0) => Some(x),
            _ => None,
        }
    }

    /// `x - x`, `(a + y) - y`, `x & (x | a)` and their kin.
    fn by_cancelling(self, op: BinaryOp, ty: Type, x: Value, y: Value) -> Option<Value> {
        let f = self.f;
        let is_complement = pattern::not(f, x) == Some(y);
        // The rest of `x`, if that is `y INNER rest` with these flags.
        let rest = |inner, flags| other_than(y, pattern::flagged(f, x, inner, flags)?);
        let plain = |inner| rest(inner, Flags::empty());
        let before = |inner, flags| {
            pattern::flagged(f, x, inner, flags).filter(|[_, b]| *b == y).map(|[a, _]| a)
        };
        match op {
            And | Or if x == y => Some(x),
            Sub | Xor | URem | SRem | LShr | AShr if x == y => fold::zero(ty),
            UDiv | SDiv if x == y => fold::filled(ty, 1),
            And if is_complement => fold::zero(ty),
            Or | Xor | Add if is_complement => fold::filled(ty, u128::MAX),
            And => plain(Or).map(|_| y).or(plain(And).map(|_| x)),
            Or => plain(And).map(|_| y).or(plain(Or).map(|_| x)),
            Xor => plain(Xor),
            Add => before(Sub, Flags::empty()).or_else(|| {
                let ([a, added], taken) = (pattern::binary(f, x, Add)?, y.as_int()?);
                added.as_int()?.wrapping_add(taken).is_zero().then_some(a)
            }),
            Sub => plain(Add)
                .or_else(|| pattern::binary(f, y, Sub).filter(|[a, _]| *a == x).map(|[_, b]| b)),
            UDiv => rest(Mul, Flags::NUW),
            SDiv => rest(Mul, Flags::NSW),
            URem | SRem => before(op, Flags::empty()).map(|_| x),
            LShr => before(Shl, Flags::NUW),
            AShr => before(Shl, Flags::NSW),
            Shl => before(LShr, Flags::EXACT).or(before(AShr, Flags::EXACT)),
            _ => None,
        }
    }

    /// A mask that changes nothing, a shift that is too far, a divisor that is too large.
    fn by_known_bits(self, op: BinaryOp, ty: Type, x: Value, y: Value) -> Option<Value> {
        let f = self.f;
        match op {
            Shl | LShr | AShr => {
                let amount = self.known_bits(y)?;
                let is_all_sign = || op == AShr && self.significant_bits(x) == Some(1);
                // If it is not zero, an amount without these low bits is too large.
                let is_idle = amount.trailing_zeros() >= amount.width.next_power_of_two().ilog2();
                match amount.ones >= amount.width.into() {
                    true => Some(f.dead_value(ty)),
                    false => (is_idle || is_all_sign()).then_some(x),
                }
            }
            UDiv | URem => {
                let is_smaller = self.decide(Compare::new(Ult, x, y))?;
                is_smaller.then(|| if op == URem { Some(x) } else { fold::zero(ty) })?
            }
            SDiv | SRem => {
                let limit = y.as_int().filter(|limit| limit.signed() > 0)?;
                let holds = |predicate, limit: Int| {
                    self.decide(Compare::new(predicate, x, limit.into())) == Some(true)
                };
                let is_smaller = holds(Slt, limit) && holds(Sgt, limit.wrapping_neg());
                is_smaller.then(|| if op == SRem { Some(x) } else { fold::zero(ty) })?
            }
            // LLVM tries only the masks that a shift has made needless.
            And if [Shl, LShr].iter().any(|&shift| {
                pattern::binary(f, x, shift).is_some_and(|[_, by]| by.is_constant())
            }) =>
            {
                let mask = y.as_int().map(Int::unsigned)?;
                (self.known_bits(x)?.max() & !mask == 0).then_some(x)
            }
            _ => None,
        }
    }

    /// `x & y` or `x | y` of truth values, where `x` may settle `y`.
    fn by_implication(self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        // `y` matters only when `x` is this.
        let neutral = [(And, true), (Or, false)].into_iter().find(|row| row.0 == op)?.1;
        let settled = self.implied(x, neutral, y)?;
        Some(if settled == neutral { x } else { Value::bool(settled) })
    }
}
