//! Floating point, in software, so that results do not depend on the host.

use std::cmp::Ordering;

use rustc_apfloat::{Float, FloatConvert, Round, Status, ieee};

use super::choice::{Computed, Spread};
use super::integer::poison_if;
use super::machine::Machine;
use super::value::{Marks, Scalar, mask, signed};
use super::{Going, unmodelled};
use crate::ir::{CastOp, FLOAT_PREDICATES, Flags, FloatType, Type};

/// Evaluates `$body` with `$F` as the type for `$format`. No `ppc_fp128` gets as far as this.
macro_rules! in_format {
    ($format:expr, $F:ident => $body:expr) => {
        in_format!($format, $F, $body, Half Half, BFloat BFloat, Float Single, Double Double,
            X86Fp80 X87DoubleExtended, Fp128 Quad, PpcFp128 Quad)
    };
    ($format:expr, $F:ident, $body:expr, $($ours:ident $theirs:ident),*) => {
        match $format { $(FloatType::$ours => { type $F = ieee::$theirs; $body })* }
    };
}

/// Every format fits into this one exactly.
fn widened(bits: u128, format: FloatType) -> ieee::Quad {
    in_format!(format, F => F::from_bits(bits).convert(&mut false).value)
}

fn narrowed(wide: ieee::Quad, format: FloatType) -> u128 {
    in_format!(format, F => FloatConvert::<F>::convert(wide, &mut false).value.to_bits())
}

fn sign_bit(format: FloatType) -> u128 {
    1 << (format.bits() - 1)
}

fn quiet_bit(format: FloatType) -> u128 {
    in_format!(format, F => 1 << (F::PRECISION - 2))
}

/// A decimal number, `inf` or `nan`.
pub fn parse(text: &str, format: FloatType) -> Option<u128> {
    // The host's parser checks the syntax, and knows more spellings of the special values.
    let host: f64 = text.parse().ok()?;
    match text.contains(|c: char| c.is_ascii_digit()) {
        true => in_format!(format, F => text.parse::<F>().ok().map(F::to_bits)),
        false => Some(narrowed(widened(host.to_bits().into(), FloatType::Double), format)),
    }
}

/// A constant as LLVM prints it. Without a letter for its format, it is written as a `double`.
pub fn literal(text: &str, format: FloatType) -> Option<u128> {
    let hex = |digits| u128::from_str_radix(digits, 16).ok();
    let double = match text.strip_prefix("0x").map(|digits| (digits, digits.split_at(1))) {
        Some((_, ("H" | "R" | "K", digits))) => return hex(digits),
        Some((_, ("L", digits))) => return hex(digits).map(|halves| halves.rotate_left(64)),
        Some((digits, _)) => hex(digits)?,
        None => parse(text, FloatType::Double)?,
    };
    let wide = widened(double, FloatType::Double);
    Some(match format {
        FloatType::Double => double,
        // A conversion would make a signalling NaN quiet.
        FloatType::Float if wide.is_nan() => double >> 63 << 31 | double >> 29 & mask(31),
        _ => narrowed(wide, format),
    })
}

pub fn show(bits: u128, format: FloatType) -> String {
    let wide = widened(bits, format);
    let double = f64::from_bits(narrowed(wide, FloatType::Double) as u64);
    match format {
        _ if wide.is_nan() => "nan".into(),
        FloatType::X86Fp80 | FloatType::Fp128 if wide.is_finite() => {
            in_format!(format, F => F::from_bits(bits).to_string())
        }
        FloatType::Double => format!("{double:?}"),
        _ => format!("{:?}", double as f32),
    }
}

/// The number of the bit for its class in the mask of `llvm.is.fpclass`.
pub fn class(bits: u128, format: FloatType) -> u32 {
    in_format!(format, F => {
        let x = F::from_bits(bits);
        let size = [x.is_zero(), x.is_denormal(), x.is_normal()].iter().position(|&is| is);
        let size = size.unwrap_or(3) as u32;
        if x.is_nan() { (!x.is_signaling()).into() } else if x.is_negative() { 5 - size } else { 6 + size }
    })
}

/// An instruction or intrinsic whose operands and result have one format.
fn arithmetic<F: Float>(name: &str, x: &[u128]) -> Option<u128> {
    let [a, b, c] = [0, 1, 2].map(|at| F::from_bits(x.get(at).copied().unwrap_or(0)));
    let result = match name {
        "fadd" => (a + b).value,
        "fsub" => (a - b).value,
        "fmul" => (a * b).value,
        "fdiv" => (a / b).value,
        "frem" => a.c_fmod(b).value,
        "fma" => a.mul_add(b, c).value,
        "fmuladd" => ((a * b).value + c).value,
        "floor" => a.round_to_integral(Round::TowardNegative).value,
        "ceil" => a.round_to_integral(Round::TowardPositive).value,
        "trunc" => a.round_to_integral(Round::TowardZero).value,
        "round" => a.round_to_integral(Round::NearestTiesToAway).value,
        "rint" | "nearbyint" | "roundeven" => a.round_to_integral(Round::NearestTiesToEven).value,
        "minnum" | "maxnum" | "minimumnum" | "maximumnum" if a.is_nan() => b,
        "minnum" | "maxnum" | "minimumnum" | "maximumnum" if b.is_nan() => a,
        "minnum" | "minimum" | "minimumnum" => a.minimum(b),
        "maxnum" | "maximum" | "maximumnum" => a.maximum(b),
        // IEEE 754 fixes these to the last bit, so the host agrees with any target.
        "sqrt" if F::BITS == 32 => {
            F::from_bits(f32::from_bits(x[0] as u32).sqrt().to_bits().into())
        }
        "sqrt" if F::BITS == 64 => {
            F::from_bits(f64::from_bits(x[0] as u64).sqrt().to_bits().into())
        }
        _ => return None,
    };
    Some(if result.is_nan() { F::NAN } else { result }.to_bits())
}

pub fn is_arithmetic(name: &str, format: FloatType) -> bool {
    in_format!(format, F => arithmetic::<F>(name, &[0]).is_some())
}

fn check_flags(flags: Flags, bits: u128, format: FloatType) -> Computed {
    if flags.intersects(Flags::NNAN | Flags::NINF) {
        let x = widened(bits, format);
        poison_if(flags.contains(Flags::NNAN) && x.is_nan(), "it meets a NaN, in spite of `nnan`")?;
        let is_broken = flags.contains(Flags::NINF) && x.is_infinite();
        poison_if(is_broken, "it meets an infinity, in spite of `ninf`")?;
    }
    Ok(bits)
}

fn spread(flags: Flags, width: u32) -> Spread {
    Spread::anywhere(width, flags.intersects(Flags::NNAN | Flags::NINF))
}

impl Machine<'_> {
    /// An operand of arithmetic, to which one quiet NaN is as good as another.
    fn number(&self, operand: Scalar, format: FloatType) -> Scalar {
        let mut operand = self.exposed(operand, format.bits());
        let payload = sign_bit(format) | (quiet_bit(format) - 1);
        if operand.loose != 0 && operand.loose & !payload == 0 && class(operand.bits, format) == 1 {
            (operand.loose, operand.undef) = (0, 0);
        }
        operand.tidied()
    }

    /// Whether the function may take this number for zero.
    fn may_flush(&self, bits: u128, format: FloatType) -> bool {
        let modes = ["\"denormal-fp-math\"", "\"denormal-fp-math-f32\""];
        matches!(class(bits, format), 4 | 7)
            && self.frames.last().is_some_and(|frame| {
                let mut modes = modes.iter().filter_map(|name| frame.function.attrs().get(name));
                modes.any(|mode| mode != "ieee,ieee")
            })
    }

    /// Marks the bits of a result that LLVM leaves open.
    fn loosened(
        &self,
        mut result: Scalar,
        to: FloatType,
        flags: Flags,
        (operands, from): (&[Scalar], FloatType),
    ) -> Scalar {
        let any =
            |classes: [u32; 2]| operands.iter().any(|x| classes.contains(&class(x.bits, from)));
        let may_flush = self.may_flush(result.bits, to)
            || operands.iter().any(|operand| self.may_flush(operand.bits, from));
        if may_flush
            || flags.intersects(Flags::REASSOC | Flags::ARCP | Flags::CONTRACT | Flags::AFN)
        {
            result.loose = mask(to.bits());
        } else if class(result.bits, to) <= 1 {
            let quiet = if any([0, 0]) { quiet_bit(to) } else { 0 };
            result.loose |= sign_bit(to) | quiet | (quiet_bit(to) - 1);
        } else if flags.contains(Flags::NSZ) && (any([5, 6]) || result.bits & !sign_bit(to) == 0) {
            result.loose |= sign_bit(to);
        }
        result
    }

    /// `name` must pass [`is_arithmetic`].
    pub(super) fn float_arithmetic(
        &mut self,
        name: &str,
        flags: Flags,
        operands: &[Scalar],
        format: FloatType,
    ) -> Going<Scalar> {
        let operands: Vec<_> = operands.iter().map(|&x| self.number(x, format)).collect();
        let exactly = |name, x: &[u128]| in_format!(format, F => arithmetic::<F>(name, x));
        let operation = |x: &[u128]| {
            x.iter().try_for_each(|&bits| check_flags(flags, bits, format).map(drop))?;
            check_flags(flags, exactly(name, x).unwrap_or(0), format)
        };
        let mut result = self.compute(&operands, || spread(flags, format.bits()), operation)?;
        let bits: Vec<_> = operands.iter().map(|operand| operand.bits).collect();
        let classes = || bits.iter().map(|&bits| class(bits, format));
        result.loose |= match name {
            "fmuladd" if exactly("fma", &bits) != Some(result.bits) => mask(format.bits()),
            "minnum" | "maxnum" if classes().any(|class| class == 0) => mask(format.bits()),
            "minnum" | "maxnum" if classes().all(|class| matches!(class, 5 | 6)) => {
                bits[0] ^ bits[1]
            }
            _ => 0,
        };
        Ok(self.loosened(result, format, flags, (&operands, format)))
    }

    /// `fneg`, `llvm.fabs` and `llvm.copysign`, which touch nothing but the sign.
    pub(super) fn float_sign(
        &mut self,
        name: &str,
        flags: Flags,
        operands: &[Scalar],
        format: FloatType,
    ) -> Going<Scalar> {
        let operands: Vec<_> = operands.iter().map(|&x| self.exposed(x, format.bits())).collect();
        let (sign, last) = (sign_bit(format), operands.len() - 1);
        let loose_sign = if name == "fabs" { 0 } else { operands[last].loose & sign };
        let loose = operands[0].loose & !sign | loose_sign;
        let result = self.compute(
            &operands,
            || Spread { loose, ..spread(flags, 0) },
            |x| {
                let new = match name {
                    "fneg" => !x[0],
                    "fabs" => 0,
                    _ => check_flags(flags, x[1], format)?,
                };
                check_flags(flags, x[0] & !sign | new & sign, format)
            },
        )?;
        let has_zero = flags.contains(Flags::NSZ) && operands.iter().any(|x| x.bits & !sign == 0);
        Ok(Scalar { loose: result.loose | if has_zero { sign } else { 0 }, ..result })
    }

    /// Fast-math flags on a `select`, `phi` or call.
    pub(super) fn float_flags(&mut self, flags: Flags, x: Scalar, format: FloatType) -> Scalar {
        match check_flags(flags, x.bits, format) {
            _ if x.is_poison() => x,
            Err(_) => Scalar::poison(self.origin("it breaks its promise of `nnan` or `ninf`")),
            Ok(bits) => {
                let is_zero =
                    flags.contains(Flags::NSZ) && bits & !x.loose & !sign_bit(format) == 0;
                let is_risky = x.loose != 0 && spread(flags, 0).may_be_poison;
                let marks = if is_risky { x.marks | Marks::MAYBE_POISON } else { x.marks };
                Scalar { loose: x.loose | if is_zero { sign_bit(format) } else { 0 }, marks, ..x }
            }
        }
    }

    pub(super) fn float_compare(
        &mut self,
        predicate: &str,
        flags: Flags,
        operands: [Scalar; 2],
        format: FloatType,
    ) -> Going<Scalar> {
        // A predicate's number has a bit for each outcome that makes it true.
        let outcomes = FLOAT_PREDICATES.iter().position(|known| *known == predicate).unwrap_or(0);
        let operands = operands.map(|operand| self.number(operand, format));
        let mut result = self.compute(
            &operands,
            || spread(flags, 1),
            |x| {
                let [a, b] = [check_flags(flags, x[0], format)?, check_flags(flags, x[1], format)?];
                let outcome = match widened(a, format).partial_cmp(&widened(b, format)) {
                    Some(Ordering::Equal) => 1,
                    Some(Ordering::Greater) => 2,
                    Some(Ordering::Less) => 4,
                    None => 8,
                };
                Ok((outcomes & outcome != 0).into())
            },
        )?;
        result.loose |= u128::from(operands.iter().any(|x| self.may_flush(x.bits, format)));
        Ok(result)
    }

    /// A cast from or to a float. One that `saturates` gives the nearest integer in place of poison.
    pub(super) fn float_cast(
        &mut self,
        (op, saturates): (CastOp, bool),
        flags: Flags,
        operand: Scalar,
        [from, to]: [Type; 2],
    ) -> Going<Scalar> {
        let (from_width, width) = (self.width(from)?, self.width(to)?);
        match (from, to) {
            (Type::Float(from), Type::Float(to)) => {
                let operands = [self.number(operand, from)];
                let operation =
                    |x: &[u128]| check_flags(flags, narrowed(widened(x[0], from), to), to);
                let result = self.compute(&operands, || spread(flags, width), operation)?;
                Ok(self.loosened(result, to, flags, (&operands, from)))
            }
            (Type::Float(from), _) => {
                let spread = || Spread::anywhere(width, !saturates);
                self.compute(&[self.number(operand, from)], spread, |x| {
                    let (wide, bits) = (widened(x[0], from), width as usize);
                    let integer = match op {
                        CastOp::FpToSi => wide.to_i128(bits).map(|value| value as u128),
                        _ => wide.to_u128(bits),
                    };
                    let is_outside = integer.status.contains(Status::INVALID_OP);
                    poison_if(is_outside && !saturates, "the number does not fit")?;
                    Ok(integer.value & mask(width))
                })
            }
            (_, Type::Float(to)) => {
                let spread = || Spread::anywhere(width, !flags.is_empty());
                self.compute(&[self.exposed(operand, from_width)], spread, |x| {
                    let value = signed(x[0], from_width);
                    let is_broken = flags.contains(Flags::NNEG) && value < 0;
                    poison_if(is_broken, "it is negative, in spite of `nneg`")?;
                    Ok(in_format!(to, F => match op {
                        CastOp::SiToFp => F::from_i128(value).value.to_bits(),
                        _ => F::from_u128(x[0]).value.to_bits(),
                    }))
                })
            }
            _ => unmodelled(format!("`{}` from {from} to {to}", op.keyword())),
        }
    }
}
