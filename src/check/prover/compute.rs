//! What the instructions without effects compute, and when that is poison.

use smallvec::SmallVec;

use super::term::{FALSE, Symbol, TRUE, Term};
use super::value::{ORIGIN_WIDTH, Parts, Val, Values, has_members, int_width};
use crate::ir::{BinaryOp, CastOp, FLOAT_PREDICATES, Flags, Op, Predicate, Type};

impl Values<'_> {
    /// Fast-math flags are left to the caller, and so is the undefined behaviour of division.
    pub fn compute(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Val]) -> Val {
        let is_number = |ty: Type| int_width(ty).is_some() || ty.is_ptr();
        let are_numbers = is_number(ty) && operands.iter().all(|&it| is_number(self[it].ty));
        match (op, operands) {
            (Op::Select, &[condition, a, b]) if self[condition].ty == Type::BOOL => {
                self.select(condition, a, b)
            }
            (Op::Binary(op), &[a, b]) if are_numbers => self.binary(op, flags, a, b),
            (Op::ICmp(predicate), &[a, b]) if are_numbers => self.compare(predicate, flags, a, b),
            (Op::FCmp(predicate), &[a, b]) if ty == Type::BOOL => self.fcmp(predicate, a, b),
            (Op::Cast(CastOp::BitCast), &[a]) if self[a].ty == ty => a,
            (Op::Cast(cast @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)), &[a])
                if are_numbers =>
            {
                self.resize(cast, flags, ty, a)
            }
            (Op::Cast(CastOp::PtrToInt), &[a]) if are_numbers => {
                self.resize(CastOp::PtrToInt, flags, ty, a)
            }
            (Op::Cast(CastOp::IntToPtr), &[a]) if are_numbers => {
                let bits = self.t.resize(false, self[a].bits, self.width(ty));
                let pointer = self.opaque(Symbol::Operation(op, ty), flags, ty, operands);
                self.changed(pointer, |parts| parts.bits = bits)
            }
            _ => self.opaque(Symbol::Operation(op, ty), flags, ty, operands),
        }
    }

    /// An operation of which it is only known that equal operands give equal results.
    pub fn opaque(&mut self, symbol: Symbol, flags: Flags, ty: Type, operands: &[Val]) -> Val {
        let promises = u32::from((flags - Flags::FAST).bits());
        let is_scalar = !has_members(ty) && operands.iter().all(|&it| !has_members(self[it].ty));
        let spreads_poison = is_scalar && matches!(symbol, Symbol::Operation(..));
        let mut args: SmallVec<[Term; 8]> = SmallVec::new();
        for &operand in operands {
            let Parts { ty, bits, origin, poison, .. } = self[operand];
            let kind = Symbol::Operation(Op::Freeze, ty);
            args.extend([bits, origin, self.t.apply(kind, ORIGIN_WIDTH, &[])]);
            args.extend((!spreads_poison).then_some(poison));
        }
        // Flags decide which members of a vector are poison, and that is part of its bits.
        let flagged = self.t.number(ORIGIN_WIDTH, promises.into());
        args.extend(has_members(ty).then_some(flagged));
        let bits = self.t.apply(symbol, self.width(ty), &args);
        let mut parts = self.derive(symbol, ty, operands, bits);
        if !spreads_poison {
            // Its shape must not hide that an operand has become poison.
            let unique = self.t.fresh_symbol();
            let fresh = self.plain(unique, ty, Some(bits));
            (parts.shape, parts.poison) = (self[fresh].shape, FALSE);
        }
        if ty.is_ptr() {
            args.push(TRUE);
            parts.origin = self.t.apply(symbol, ORIGIN_WIDTH, &args);
        }
        let value = self.add(parts);
        if has_members(ty) || spreads_poison && promises == 0 && !makes_poison(symbol) {
            return value;
        }
        args.push(flagged);
        let mut broken = self.t.apply(symbol, 1, &args);
        if let (Symbol::Operation(Op::ExtractValue(_), _), &[whole]) = (symbol, operands) {
            let is_possible = self.holds_poison(whole);
            broken = self.t.and(is_possible, broken);
            broken = self.t.or(self[whole].poison, broken);
        }
        self.poison_if(value, ("operation", promises), broken)
    }

    pub fn select(&mut self, condition: Val, a: Val, b: Val) -> Val {
        if self[condition].shape & 1 == 1 {
            let opposite = self.negate(condition);
            return self.select(opposite, b, a);
        }
        let Parts { bits, poison, undef, .. } = self[condition];
        let [test, poison, undef] = [bits, poison, undef].map(|term| self.t.resolve(term));
        if test <= TRUE && undef == FALSE {
            let arm = if test == TRUE { a } else { b };
            let either = self.t.or(poison, self[arm].poison);
            return if poison == FALSE { arm } else { self.changed(arm, |it| it.poison = either) };
        }
        let (x, y) = (self[a].clone(), self[b].clone());
        let bits = self.t.ite(test, x.bits, y.bits);
        let symbol = Symbol::Operation(Op::Select, x.ty);
        let mut parts = self.derive(symbol, x.ty, &[condition, a, b], bits);
        let arm_poison = self.t.ite(test, x.poison, y.poison);
        let arm_undef = self.t.ite(test, x.undef, y.undef);
        let numbers = self.t.constant(x.bits).zip(self.t.constant(y.bits));
        let are_apart = numbers.is_some_and(|(x, y)| x != y) && [x.undef, y.undef] == [FALSE; 2];
        let condition_matters = if are_apart { TRUE } else { self.varies(parts.shape, undef) };
        parts.origin = self.t.ite(test, x.origin, y.origin);
        parts.poison = self.t.or(poison, arm_poison);
        parts.undef = self.t.ite(undef, condition_matters, arm_undef);
        parts.is_any = self.t.ite(test, x.is_any, y.is_any);
        // With a settled condition, only one arm is read.
        let arm_repeats = self.t.ite(test, x.repeats, y.repeats);
        if !parts.loose.is_empty() {
            parts.repeats = self.t.ite(undef, parts.repeats, arm_repeats);
        }
        let value = self.add(parts);
        self.poison_if(value, ("arm", 0), FALSE)
    }

    pub fn binary(&mut self, op: BinaryOp, flags: Flags, a: Val, b: Val) -> Val {
        use BinaryOp::*;
        let (ty, x, y) = (self[a].ty, self[a].bits, self[b].bits);
        if op == Xor && ty == Type::BOOL && y == TRUE && self.is_literal(b) {
            return self.negate(a);
        }
        let bits = self.t.binary(op, x, y);
        let mut parts = self.derive(Symbol::Operation(Op::Binary(op), ty), ty, &[a, b], bits);
        if ty == Type::BOOL && matches!(op, And | Or) {
            // A settled operand decides the result, or else leaves it to the other.
            for (one, other) in [(a, b), (b, a)] {
                let is_neutral = self.t.is(self[one].bits, (op == And).into());
                let passed_on = self.t.and(is_neutral, self[other].undef);
                parts.undef = self.t.ite(self[one].undef, parts.undef, passed_on);
            }
        }
        let mut value = self.add(parts);
        if matches!(op, Shl | LShr | AShr) {
            let fits = self.t.below(y, self.width(ty).into());
            if fits != TRUE || !self.is_literal(b) {
                let too_far = self.t.not(fits);
                value = self.poison_if(value, ("distance", 0), too_far);
            }
        }
        for flag in flags.iter() {
            let broken = self.breaks(op, flag, [x, y], bits);
            value = self.poison_if(value, ("flag", flag.bits().into()), broken);
        }
        value
    }

    fn is_literal(&self, value: Val) -> bool {
        self[value].poison == FALSE && self[value].undef == FALSE
    }

    fn breaks(&mut self, op: BinaryOp, flag: Flags, [x, y]: [Term; 2], result: Term) -> Term {
        use BinaryOp::*;
        let signed = flag == Flags::NSW;
        let (lost, nothing) = match op {
            Shl => (self.t.binary(if signed { AShr } else { LShr }, result, y), x),
            LShr | AShr => (self.t.binary(Shl, result, y), x),
            UDiv | SDiv | Or => {
                let rest = match op {
                    UDiv => URem,
                    SDiv => SRem,
                    _ => And,
                };
                (self.t.binary(rest, x, y), self.t.number(self.t.width(x), 0))
            }
            _ => return self.t.overflows(op, signed, x, y),
        };
        self.t.differ(lost, nothing)
    }

    /// All predicates come down to `eq`, `ult` and `slt`, so that opposites are seen to be so.
    pub fn compare(&mut self, predicate: Predicate, flags: Flags, a: Val, b: Val) -> Val {
        use Predicate::*;
        let (x, y) = (self[a].bits, self[b].bits);
        let bits = match predicate {
            Eq => self.t.equal(x, y),
            Ult | Slt => self.t.less(predicate == Slt, x, y),
            Ugt | Sgt => return self.compare(predicate.swapped(), flags, b, a),
            Ne | Uge | Ule | Sge | Sle => {
                let opposite = self.compare(predicate.inverse(), flags, a, b);
                return self.negate(opposite);
            }
        };
        let symbol = Symbol::Operation(Op::ICmp(predicate), Type::BOOL);
        let parts = self.derive(symbol, Type::BOOL, &[a, b], bits);
        let value = self.add(parts);
        if !flags.contains(Flags::SAMESIGN) {
            return value;
        }
        let (x, y) = (self.t.is_negative(x), self.t.is_negative(y));
        let broken = self.t.differ(x, y);
        self.poison_if(value, ("samesign", 0), broken)
    }

    fn fcmp(&mut self, predicate: &'static str, a: Val, b: Val) -> Val {
        let position = FLOAT_PREDICATES.iter().position(|&known| known == predicate).unwrap_or(0);
        if position >= FLOAT_PREDICATES.len() / 2 {
            let opposite = self.fcmp(FLOAT_PREDICATES[FLOAT_PREDICATES.len() - 1 - position], a, b);
            return self.negate(opposite);
        }
        let (predicate, operands) = match predicate {
            "ogt" => ("olt", [b, a]),
            "oge" => ("ole", [b, a]),
            _ => (predicate, [a, b]),
        };
        let symbol = Symbol::Operation(Op::FCmp(predicate), Type::BOOL);
        self.opaque(symbol, Flags::empty(), Type::BOOL, &operands)
    }

    fn resize(&mut self, cast: CastOp, flags: Flags, ty: Type, a: Val) -> Val {
        let x = self[a].bits;
        let bits = self.t.resize(cast == CastOp::SExt, x, self.width(ty));
        let mut parts = self.derive(Symbol::Operation(Op::Cast(cast), ty), ty, &[a], bits);
        if matches!(cast, CastOp::ZExt | CastOp::SExt) {
            parts.undef = self[a].undef;
        }
        let mut value = self.add(parts);
        for flag in flags.iter() {
            let broken = if flag == Flags::NNEG {
                self.t.is_negative(x)
            } else {
                let restored = self.t.resize(flag == Flags::NSW, bits, self.t.width(x));
                self.t.differ(restored, x)
            };
            value = self.poison_if(value, ("flag", flag.bits().into()), broken);
        }
        value
    }
}

/// Of the scalar operations that are not looked into: whether one can be poison without a flag.
fn makes_poison(symbol: Symbol) -> bool {
    use BinaryOp::{AShr, LShr, Shl};
    matches!(
        symbol,
        Symbol::Operation(
            Op::Cast(CastOp::FpToSi | CastOp::FpToUi) | Op::Binary(Shl | LShr | AShr),
            _
        )
    )
}
