//! Integer arithmetic at any width. Flags such as `nsw` are ignored: any result refines poison.

use std::cmp::Ordering;

use super::aggregate;
use crate::analysis::prelude::*;

/// `None` where the result is poison or the operation undefined.
pub fn binary(op: BinaryOp, a: Int, b: Int) -> Option<Int> {
    let (x, y) = (a.unsigned(), b.unsigned());
    let amount = || u32::try_from(y).ok().filter(|&amount| amount < a.width());
    Some(a.with_bits(match op {
        Add => x.wrapping_add(y),
        Sub => x.wrapping_sub(y),
        Mul => x.wrapping_mul(y),
        UDiv => x.checked_div(y)?,
        URem => x.checked_rem(y)?,
        SDiv | SRem if a == Int::signed_min(a.width()) && b.is_all_ones() => return None,
        SDiv => a.signed().checked_div(b.signed())? as u128,
        SRem => a.signed().checked_rem(b.signed())? as u128,
        Shl => x << amount()?,
        LShr => x >> amount()?,
        AShr => (a.signed() >> amount()?) as u128,
        And => x & y,
        Or => x | y,
        Xor => x ^ y,
        FAdd | FSub | FMul | FDiv | FRem => return None,
    }))
}

fn order(a: Int, b: Int, signed: bool) -> Ordering {
    if signed { a.signed().cmp(&b.signed()) } else { a.cmp(&b) }
}

pub fn compare(predicate: Predicate, a: Int, b: Int) -> bool {
    match order(a, b, predicate.is_signed()) {
        Ordering::Equal => holds_if_equal(predicate),
        Ordering::Less => matches!(predicate, Ne | Ult | Ule | Slt | Sle),
        Ordering::Greater => matches!(predicate, Ne | Ugt | Uge | Sgt | Sge),
    }
}

pub fn holds_if_equal(predicate: Predicate) -> bool {
    matches!(predicate, Eq | Ule | Uge | Sle | Sge)
}

/// Whether the true result of an addition, subtraction or multiplication does not fit.
fn overflows(op: BinaryOp, signed: bool, a: Int, b: Int) -> Option<bool> {
    let wrapped = binary(op, a, b)?;
    Some(match (op, signed) {
        (Add, true) => a.signed().checked_add(b.signed()) != Some(wrapped.signed()),
        (Sub, true) => a.signed().checked_sub(b.signed()) != Some(wrapped.signed()),
        (_, true) => a.signed().checked_mul(b.signed()) != Some(wrapped.signed()),
        (Add, false) => wrapped < a,
        (Sub, false) => a < b,
        (_, false) => a.unsigned().checked_mul(b.unsigned()) != Some(wrapped.unsigned()),
    })
}

fn saturated(op: BinaryOp, signed: bool, a: Int, b: Int) -> Option<Int> {
    let lowest = Int::signed_min(a.width());
    Some(match (overflows(op, signed, a, b)?, signed) {
        (false, _) => binary(op, a, b)?,
        (true, true) if a.signed() < 0 => lowest,
        (true, true) => a.with_bits(!lowest.unsigned()),
        (true, false) => a.with_bits(if op == Add { u128::MAX } else { 0 }),
    })
}

pub fn intrinsic(f: &Function, inst: &Inst) -> Option<Value> {
    let call = inst.call()?;
    let (name, _) = call.intrinsic()?.split_once(".i")?;
    let args: Vec<Int> = call.args().iter().map(|arg| arg.as_int()).collect::<Option<_>>()?;
    let (&a, b) = (args.first()?, args.get(1).copied());
    if let Some((predicate, _)) = pattern::extremum(inst) {
        return Some(if compare(predicate, a, b?) { a } else { b? }.into());
    }
    if let Some((op, signed)) = pattern::checked_arithmetic(inst) {
        let parts = vec![binary(op, a, b?)?.into(), Value::bool(overflows(op, signed, a, b?)?)];
        return aggregate::of_members(inst.ty, parts);
    }
    let (bits, width, signed) = (a.unsigned(), a.width(), name.starts_with('s'));
    let spare = Int::MAX_WIDTH - width;
    let is_excluded = |special: Int| a == special && b.is_some_and(|flag| !flag.is_zero());
    let result = match name {
        "ctlz" | "cttz" if is_excluded(a.with_bits(0)) => return Some(f.dead_value(inst.ty)),
        "abs" if is_excluded(Int::signed_min(width)) => return Some(f.dead_value(inst.ty)),
        "abs" => a.signed().unsigned_abs(),
        "ctpop" => bits.count_ones().into(),
        "ctlz" => (bits.leading_zeros() - spare).into(),
        "cttz" => bits.trailing_zeros().min(width).into(),
        "bswap" => bits.swap_bytes() >> spare,
        "bitreverse" => bits.reverse_bits() >> spare,
        "ucmp" | "scmp" => order(a, b?, signed) as i128 as u128,
        "uadd.sat" | "sadd.sat" => saturated(Add, signed, a, b?)?.unsigned(),
        "usub.sat" | "ssub.sat" => saturated(Sub, signed, a, b?)?.unsigned(),
        "fshl" | "fshr" => {
            let amount = (args.get(2)?.unsigned() % u128::from(width)) as u32;
            let up = if name == "fshl" { amount } else { width - amount };
            bits.unbounded_shl(up) | b?.unsigned().unbounded_shr(width - up)
        }
        "is.constant" => 1,
        _ => return None,
    };
    super::filled(inst.ty, result)
}
