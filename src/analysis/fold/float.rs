//! Arithmetic on `float` and `double`. What becomes of a NaN operand is left to the machine.

use std::cmp::Ordering;

use crate::analysis::prelude::*;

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
    parse(text)
}

pub fn parse(text: &str) -> Option<f64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(f64::from_bits),
        None => text.parse().ok(),
    }
}

/// `number` as the function's arithmetic sees an operand, or else as it leaves a result.
///
/// `"denormal-fp-math"="RESULTS,OPERANDS"` may flush subnormal numbers to zero.
fn flushed(f: &Function, ty: Type, number: f64, is_operand: bool) -> Option<f64> {
    let is_subnormal =
        if ty == SINGLE { (number as f32).is_subnormal() } else { number.is_subnormal() };
    let for_singles = f.attrs().get("\"denormal-fp-math-f32\"").filter(|_| ty == SINGLE);
    let modes = for_singles.or(f.attrs().get("\"denormal-fp-math\"")).unwrap_or("ieee");
    let (results, operands) = modes.split_once(',').unwrap_or((modes, modes));
    match if is_operand { operands } else { results } {
        mode if mode == "ieee" || !is_subnormal => Some(number),
        "preserve-sign" => Some(0_f64.copysign(number)),
        "positive-zero" => Some(0.0),
        _ => None,
    }
}

/// The number that arithmetic or a compare takes a constant for, if that is known.
pub fn input(f: &Function, value: Value) -> Option<f64> {
    flushed(f, f.type_of(value), number(value)?, true)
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

pub fn binary(f: &Function, op: BinaryOp, ty: Type, left: Value, right: Value) -> Option<Value> {
    let (a, b) = (input(f, left)?, input(f, right)?);
    // A `double` has so many more digits that rounding a `float` twice does no harm.
    let result = match op {
        FAdd => a + b,
        FSub => a - b,
        FMul => a * b,
        FDiv => a / b,
        _ => a % b,
    };
    if result.is_nan() && !a.is_nan() && !b.is_nan() {
        return Some(Constant::Number { ty, text: "0x7FF8000000000000".to_owned() }.into());
    }
    literal(ty, flushed(f, ty, result, false)?)
}

pub fn cast(f: &Function, op: CastOp, operand: Value, to: Type) -> Option<Value> {
    let int = || operand.as_int();
    match (op, to) {
        (FpExt | FpTrunc, _) => literal(to, number(operand)?),
        (SiToFp, SINGLE) => literal(to, (int()?.signed() as f32).into()),
        (UiToFp, SINGLE) => literal(to, (int()?.unsigned() as f32).into()),
        (SiToFp, _) => literal(to, int()?.signed() as f64),
        (UiToFp, _) => literal(to, int()?.unsigned() as f64),
        (FpToSi | FpToUi, Type::Int(width @ ..Int::MAX_WIDTH)) => {
            let whole = number(operand)?.trunc();
            let lowest = if op == FpToSi { -(2_f64.powi(width as i32 - 1)) } else { 0.0 };
            let fits = (lowest..lowest + 2_f64.powi(width as i32)).contains(&whole);
            Some(if fits {
                Int::from_signed(width, whole as i128).into()
            } else {
                f.dead_value(to)
            })
        }
        (BitCast, SINGLE) => literal(to, f32::from_bits(int()?.unsigned() as u32).into()),
        (BitCast, DOUBLE) => literal(to, f64::from_bits(int()?.unsigned() as u64)),
        (BitCast, Type::Int(32)) => {
            let single = number(operand).filter(|number| !number.is_nan())? as f32;
            Some(Value::int(32, single.to_bits().into()))
        }
        (BitCast, Type::Int(64)) => Some(Value::int(64, number(operand)?.to_bits().into())),
        _ => None,
    }
}

pub fn intrinsic(inst: &Inst) -> Option<Value> {
    let call = inst.call()?;
    let x = number(*call.args().first()?)?;
    let argument = |at: usize| number(call.args()[at]);
    // Which of two zeros a minimum gives, and what a NaN does, differs between the kinds.
    let rival = || argument(1).filter(|&y| x < y || y < x);
    let result = match call.intrinsic()?.split_once('.')?.0 {
        "fabs" => x.abs(),
        "copysign" => x.copysign(argument(1)?),
        "floor" => x.floor(),
        "ceil" => x.ceil(),
        "trunc" => x.trunc(),
        "round" => x.round(),
        "roundeven" => x.round_ties_even(),
        // The rest obey the rounding mode or raise flags, which `strictfp` code may look at.
        _ if call.has_attr("strictfp") => return None,
        "rint" | "nearbyint" => x.round_ties_even(),
        "sqrt" => x.sqrt(),
        "minnum" | "minimum" | "minimumnum" => x.min(rival()?),
        "maxnum" | "maximum" | "maximumnum" => x.max(rival()?),
        "fma" | "fmuladd" if inst.ty == SINGLE => {
            (x as f32).mul_add(argument(1)? as f32, argument(2)? as f32).into()
        }
        "fma" | "fmuladd" => x.mul_add(argument(1)?, argument(2)?),
        _ => return None,
    };
    literal(inst.ty, result)
}
