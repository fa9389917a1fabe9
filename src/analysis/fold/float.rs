//! Arithmetic on `float` and `double`. A result that is NaN is left to the machine.

use std::cmp::Ordering;

use crate::ir::{BinaryOp, CastOp, Constant, FLOAT_PREDICATES, FloatType, Function, Inst, Int};
use crate::ir::{Type, Value};

const EQUAL: u8 = 1;
const GREATER: u8 = 2;
const LESS: u8 = 4;
pub const UNORDERED: u8 = 8;

const SINGLE: Type = Type::Float(FloatType::Float);
const DOUBLE: Type = Type::Float(FloatType::Double);

/// The outcomes for which a predicate is true. LLVM numbers its predicates by them.
pub fn outcomes(predicate: &str) -> u8 {
    FLOAT_PREDICATES.iter().position(|known| *known == predicate).unwrap_or(0) as u8
}

/// The same outcomes, seen from the other operand.
pub fn swapped(outcomes: u8) -> u8 {
    outcomes & (EQUAL | UNORDERED) | (outcomes & GREATER) << 1 | (outcomes & LESS) >> 1
}

pub fn outcome(a: f64, b: f64) -> u8 {
    match a.partial_cmp(&b) {
        Some(Ordering::Equal) => EQUAL,
        Some(Ordering::Greater) => GREATER,
        Some(Ordering::Less) => LESS,
        None => UNORDERED,
    }
}

/// LLVM prints both types as a `double`, in decimal or as its bits.
pub fn number(value: Value) -> Option<f64> {
    let Constant::Number { ty: SINGLE | DOUBLE, text } = value.as_const()? else { return None };
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(f64::from_bits),
        None => text.parse().ok(),
    }
}

/// `number` rounded to `ty`, spelled as LLVM would: in decimal if six digits say it exactly.
pub fn literal(ty: Type, number: f64) -> Option<Value> {
    let number = match ty {
        _ if number.is_nan() => return None,
        SINGLE => f64::from(number as f32),
        DOUBLE => number,
        _ => return None,
    };
    let decimal = format!("{number:.5e}");
    let text = match decimal.split_once('e').filter(|_| decimal.parse() == Ok(number)) {
        Some((digits, exponent)) => format!("{digits}0e{:+03}", exponent.parse::<i32>().ok()?),
        None => format!("0x{:X}", number.to_bits()),
    };
    Some(Constant::Number { ty, text }.into())
}

pub fn binary(op: BinaryOp, ty: Type, left: Value, right: Value) -> Option<Value> {
    let (a, b) = (number(left)?, number(right)?);
    // A `double` has so many more digits that rounding a `float` twice does no harm.
    let result = match op {
        BinaryOp::FAdd => a + b,
        BinaryOp::FSub => a - b,
        BinaryOp::FMul => a * b,
        BinaryOp::FDiv => a / b,
        _ => a % b,
    };
    // Whether tiny numbers are flushed to zero depends on the function.
    let is_tiny = |x: f64| if ty == SINGLE { (x as f32).is_subnormal() } else { x.is_subnormal() };
    literal(ty, result).filter(|_| ![a, b, result].into_iter().any(is_tiny))
}

pub fn cast(f: &Function, op: CastOp, operand: Value, to: Type) -> Option<Value> {
    let int = || operand.as_int();
    match (op, to) {
        (CastOp::FpExt | CastOp::FpTrunc, _) => literal(to, number(operand)?),
        (CastOp::SiToFp, SINGLE) => literal(to, (int()?.signed() as f32).into()),
        (CastOp::UiToFp, SINGLE) => literal(to, (int()?.unsigned() as f32).into()),
        (CastOp::SiToFp, _) => literal(to, int()?.signed() as f64),
        (CastOp::UiToFp, _) => literal(to, int()?.unsigned() as f64),
        (CastOp::FpToSi | CastOp::FpToUi, Type::Int(width @ ..Int::MAX_WIDTH)) => {
            let whole = number(operand)?.trunc();
            let lowest = if op == CastOp::FpToSi { -(2_f64.powi(width as i32 - 1)) } else { 0.0 };
            let fits = (lowest..lowest + 2_f64.powi(width as i32)).contains(&whole);
            Some(if fits {
                Int::from_signed(width, whole as i128).into()
            } else {
                f.dead_value(to)
            })
        }
        (CastOp::BitCast, SINGLE) => literal(to, f32::from_bits(int()?.unsigned() as u32).into()),
        (CastOp::BitCast, DOUBLE) => literal(to, f64::from_bits(int()?.unsigned() as u64)),
        (CastOp::BitCast, Type::Int(32)) => {
            let single = number(operand).filter(|number| !number.is_nan())? as f32;
            Some(Value::int(32, single.to_bits().into()))
        }
        (CastOp::BitCast, Type::Int(64)) => Some(Value::int(64, number(operand)?.to_bits().into())),
        _ => None,
    }
}

pub fn intrinsic(inst: &Inst) -> Option<Value> {
    let call = inst.call()?;
    let x = number(*call.args().first()?)?;
    let result = match call.intrinsic()?.split_once('.')?.0 {
        "fabs" => x.abs(),
        "floor" => x.floor(),
        "ceil" => x.ceil(),
        "trunc" => x.trunc(),
        "round" => x.round(),
        "sqrt" => x.sqrt(),
        "copysign" => x.copysign(number(call.args()[1])?),
        _ => return None,
    };
    literal(inst.ty, result)
}
