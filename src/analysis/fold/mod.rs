//! Computing the result of an operation whose operands are all constants.
//!
//! The instruction need not be in the function, so a rule can ask with operands of its choosing.

mod address;
mod aggregate;
pub mod float;
mod int;
mod load;

pub use int::compare as compare_ints;
pub(super) use int::holds_if_equal;
pub(super) use load::load_anywhere;

use crate::analysis::prelude::*;

/// The constant that `inst` gives, if its operands are constants and the answer can be written.
pub fn constant(f: &Function, inst: &Inst) -> Option<Value> {
    let operands = &inst.operands[..];
    if !operands.iter().all(|operand| operand.is_constant()) {
        return None;
    }
    let lane = || u32::try_from(operands.last()?.int_bits()?).ok();
    match inst.op {
        Op::Select if !f.type_of(operands[0]).is_vector() => select(operands),
        Op::Freeze => Some(operands[0]).filter(|&value| super::poison::is_well_defined(f, value)),
        Op::ExtractValue(path) => {
            path.iter().try_fold(operands[0], |whole, &at| aggregate::member(whole, at as usize))
        }
        Op::InsertValue(path) => aggregate::with_member(operands[0], &path, operands[1]),
        Op::Other(ExtractElement, _) => aggregate::member(operands[0], lane()? as usize),
        Op::Other(InsertElement, _) => aggregate::with_member(operands[0], &[lane()?], operands[1]),
        Op::Cast(BitCast) if f.type_of(operands[0]) == inst.ty => Some(operands[0]),
        Op::Cast(BitCast) if f.type_of(operands[0]).is_vector() => None,
        Op::Cast(BitCast) if is_int_of(operands[0], inst.ty.scalar()) => {
            Some(aggregate::splat(inst.ty, operands[0]))
        }
        Op::Call(_) if inst.call()?.has_attr("nobuiltin") => None,
        Op::Call(_) => int::intrinsic(f, inst).or_else(|| float::intrinsic(inst)),
        Op::Gep(_) => address::element(f, inst),
        Op::Load(access) if !access.volatile => load::load(f, operands[0], inst.ty),
        Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select => {
            if inst.ty.is_vector() { aggregate::by_lanes(f, inst) } else { scalar(f, inst) }
        }
        _ => None,
    }
}

fn is_int_of(value: Value, ty: Type) -> bool {
    value.as_int().is_some_and(|int| ty == Type::Int(int.width()))
}

fn scalar(f: &Function, inst: &Inst) -> Option<Value> {
    if inst.operands.iter().any(|operand| operand.is_undefined()) {
        return with_undefined(f, inst);
    }
    match (inst.op, &inst.operands[..]) {
        (Op::Binary(op), &[left, right]) => match left.as_int().zip(right.as_int()) {
            Some((a, b)) => Some(int::binary(op, a, b).map_or(f.dead_value(inst.ty), Value::from)),
            None => float::binary(f, op, inst.ty, left, right),
        },
        (Op::ICmp(predicate), &[left, right]) => match left.as_int().zip(right.as_int()) {
            Some((a, b)) => Some(Value::bool(int::compare(predicate, a, b))),
            None => address::compare(f, predicate, left, right).map(Value::bool),
        },
        (Op::FCmp(predicate), &[left, right]) => {
            let outcome = float::outcome(float::input(f, left)?, float::input(f, right)?);
            Some(Value::bool(outcome & float::outcomes(predicate) != 0))
        }
        (Op::FNeg, &[operand]) => float::literal(inst.ty, -float::number(operand)?),
        (Op::Cast(op), &[operand]) => cast(f, op, operand, inst),
        _ => None,
    }
}

fn cast(f: &Function, op: CastOp, operand: Value, inst: &Inst) -> Option<Value> {
    let width = || inst.ty.small_int_width();
    match op {
        Trunc | ZExt => Some(Value::int(width()?, operand.as_int()?.unsigned())),
        SExt => Some(Int::from_signed(width()?, operand.as_int()?.signed()).into()),
        PtrToInt | PtrToAddr | IntToPtr | AddrSpaceCast => address::cast(f, op, inst),
        _ => float::cast(f, op, operand, inst.ty),
    }
}

fn select(operands: &[Value]) -> Option<Value> {
    let &[condition, yes, no] = operands else { return None };
    match condition.as_bool() {
        Some(choice) => Some(if choice { yes } else { no }),
        None if condition.is_poison() => Some(Value::poison(yes.as_const()?.ty())),
        None if condition.is_undefined() => Some(if yes.is_undefined() { yes } else { no }),
        None => (yes == no).then_some(yes),
    }
}

/// The result when an operand is `undef` or poison. The other need not be a constant.
///
/// Poison spreads. For `undef`, whichever value gives the simplest result is chosen.
pub(super) fn with_undefined(f: &Function, inst: &Inst) -> Option<Value> {
    let (ty, operands) = (inst.ty, &inst.operands[..]);
    if operands.iter().any(|operand| operand.is_poison()) {
        return Some(Value::poison(ty));
    }
    let (undef, all_undef) =
        (Value::undef(ty), operands.iter().all(|operand| operand.is_undefined()));
    let is_odd =
        |value: &Value| pattern::uniform_int(*value).is_some_and(|int| int.unsigned() & 1 == 1);
    match inst.op {
        Op::Cast(ZExt | SExt | UiToFp | SiToFp) => zero(ty),
        Op::Binary(Xor) if all_undef => zero(ty),
        Op::Cast(_) | Op::FNeg | Op::Binary(Add | Sub | Xor) => Some(undef),

        Op::Binary(And | Or | Mul) if all_undef => Some(undef),
        Op::Binary(Mul) if operands.iter().any(is_odd) => Some(undef),
        Op::Binary(And | Mul) => zero(ty),
        Op::Binary(Or) => filled(ty, u128::MAX),
        Op::Binary(UDiv | SDiv | URem | SRem | Shl | LShr | AShr) => {
            if operands[1].is_undefined() {
                Some(f.dead_value(ty))
            } else {
                zero(ty)
            }
        }
        Op::ICmp(predicate) if predicate.is_equality() || all_undef => Some(undef),
        Op::ICmp(predicate) => filled(ty, int::holds_if_equal(predicate).into()),
        Op::FCmp(predicate) => {
            filled(ty, (float::outcomes(predicate) & float::UNORDERED != 0).into())
        }
        _ => None,
    }
}

/// Zero, `null` or `zeroinitializer`.
pub fn zero(ty: Type) -> Option<Value> {
    match ty {
        Type::Int(_) => filled(ty, 0),
        Type::Float(_) => float::literal(ty, 0.0),
        _ => Some(Constant::Zero(ty).into()),
    }
}

/// An integer with these low bits, or a vector with it in every lane.
pub fn filled(ty: Type, bits: u128) -> Option<Value> {
    let width = ty.scalar().small_int_width()?;
    let lane = Value::int(width, bits);
    Some(if ty.is_vector() { aggregate::splat(ty, lane) } else { lane })
}
