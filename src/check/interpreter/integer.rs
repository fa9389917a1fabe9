//! Integer arithmetic, comparisons, casts and intrinsics.

use super::choice::{Computed, Fault, Spread};
use super::machine::Machine;
use super::memory::ObjectId;
use super::value::{Scalar, mask, signed, upwards};
use super::{Going, Stop};
use crate::ir::{BinaryOp, CastOp, Flags, Predicate};

pub fn poison_if(is_broken: bool, why: &'static str) -> Result<(), Fault> {
    if is_broken { Err(Fault::Poison(why)) } else { Ok(()) }
}

/// The wrapped sum, difference or product, and whether it overflows as unsigned and as signed.
pub fn wrapping(op: BinaryOp, a: u128, b: u128, width: u32) -> (u128, bool, bool) {
    let (x, y) = (signed(a, width), signed(b, width));
    let ((bits, carries), exact) = match op {
        BinaryOp::Add => (a.overflowing_add(b), x.checked_add(y)),
        BinaryOp::Sub => (a.overflowing_sub(b), x.checked_sub(y)),
        _ => (a.overflowing_mul(b), x.checked_mul(y)),
    };
    (bits & mask(width), carries || bits > mask(width), exact != Some(signed(bits, width)))
}

fn binary(op: BinaryOp, flags: Flags, a: u128, b: u128, width: u32) -> Computed {
    use BinaryOp::*;
    let (x, y) = (signed(a, width), signed(b, width));
    match op {
        UDiv | SDiv | URem | SRem if b == 0 => return Err(Fault::Undefined("it divides by zero")),
        SDiv | SRem if y == -1 && a == 1 << (width - 1) => {
            return Err(Fault::Undefined("it divides the least integer by -1"));
        }
        Shl | LShr | AShr => poison_if(b >= width.into(), "it shifts by the width or more")?,
        _ => {}
    }
    let (bits, wraps, overflows) = match op {
        Add | Sub | Mul => wrapping(op, a, b, width),
        Shl => (a << b, (a << b & mask(width)) >> b != a, signed(a << b, width) >> b != x),
        LShr => (a >> b, false, false),
        AShr => ((x >> b) as u128, false, false),
        UDiv => (a / b, false, false),
        SDiv => ((x / y) as u128, false, false),
        URem => (a % b, false, false),
        SRem => ((x % y) as u128, false, false),
        And => (a & b, false, false),
        Or => (a | b, false, false),
        _ => (a ^ b, false, false),
    };
    if !flags.is_empty() {
        let is_inexact = || match op {
            UDiv => !a.is_multiple_of(b),
            SDiv => x % y != 0,
            _ => a & mask(b as u32) != 0,
        };
        poison_if(flags.contains(Flags::NUW) && wraps, "it wraps, in spite of `nuw`")?;
        poison_if(flags.contains(Flags::NSW) && overflows, "it overflows, in spite of `nsw`")?;
        poison_if(flags.contains(Flags::EXACT) && is_inexact(), "it is not `exact`")?;
        poison_if(flags.contains(Flags::DISJOINT) && a & b != 0, "its bits are not `disjoint`")?;
    }
    Ok(bits & mask(width))
}

fn binary_spread(op: BinaryOp, flags: Flags, a: Scalar, b: Scalar, width: u32) -> Spread {
    use BinaryOp::*;
    let all = mask(width);
    let is_shift = matches!(op, Shl | LShr | AShr);
    // For these, each bit of the result comes from one place in the operands.
    let moved = |x: u128, y: u128| match op {
        And => Some((x | y) & (a.bits | x) & (b.bits | y)),
        Or => Some((x | y) & (!a.bits | x) & (!b.bits | y)),
        Xor => Some(x | y),
        Shl if b.loose == 0 => Some(x << b.bits),
        LShr if b.loose == 0 => Some(x >> b.bits),
        _ => None,
    };
    let zeros = |of: Scalar| (of.bits | of.loose).trailing_zeros();
    let scaled = |x: Scalar, y: Scalar| upwards(x.loose).checked_shl(zeros(y)).unwrap_or(0);
    let loose = moved(a.loose, b.loose).unwrap_or_else(|| match op {
        Add | Sub => upwards(a.loose | b.loose),
        Mul => scaled(a, b) | scaled(b, a),
        AShr if b.loose == 0 => (signed(a.loose, width) >> b.bits) as u128,
        _ => all,
    });
    let is_free = matches!(op, Add | Sub) && (a.undef == all || b.undef == all);
    let may_be_zero = b.bits & !b.loose == 0;
    Spread {
        loose: loose & all,
        undef: moved(a.undef, b.undef).unwrap_or(if is_free { all } else { 0 }) & all,
        may_be_poison: !flags.is_empty() || is_shift && b.bits | b.loose >= width.into(),
        may_be_undefined: match op {
            UDiv | URem => may_be_zero,
            SDiv | SRem => may_be_zero || b.bits | b.loose == all,
            _ => false,
        },
    }
}

pub fn holds(predicate: Predicate, a: u128, b: u128, width: u32) -> bool {
    use Predicate::*;
    let order =
        if predicate.is_signed() { signed(a, width).cmp(&signed(b, width)) } else { a.cmp(&b) };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

/// Whether a comparison comes out the same for all values of the loose bits.
fn is_decided(predicate: Predicate, a: Scalar, b: Scalar, width: u32) -> bool {
    if predicate.is_equality() {
        return (a.bits ^ b.bits) & !(a.loose | b.loose) != 0;
    }
    let sign = if predicate.is_signed() { 1 << (width - 1) } else { 0 };
    let least = |of: Scalar| ((of.bits ^ sign) & !of.loose) ^ sign;
    let most = |of: Scalar| ((of.bits ^ sign) | of.loose) ^ sign;
    holds(predicate, least(a), most(b), width) == holds(predicate, most(a), least(b), width)
}

/// Takes the operands and their width.
type Intrinsic = fn(&[u128], u32) -> Computed;

/// An intrinsic on integers of one width, by the name after `llvm.`, with its number of operands.
pub fn intrinsic(name: &str) -> Option<(usize, Intrinsic)> {
    fn pick(x: &[u128], predicate: Predicate, width: u32) -> Computed {
        Ok(if holds(predicate, x[0], x[1], width) { x[0] } else { x[1] })
    }
    fn count(x: &[u128], zeros: u32) -> Computed {
        poison_if(x[0] == 0 && x[1] == 1, "its operand is zero").map(|()| zeros.into())
    }
    fn saturated(op: BinaryOp, x: &[u128], width: u32) -> Computed {
        let (bits, _, overflows) = wrapping(op, x[0], x[1], width);
        Ok(if overflows { mask(width - 1) + (x[0] >> (width - 1)) } else { bits })
    }
    /// The high half of `x[0]:x[1]`, shifted left.
    fn funnel(x: &[u128], by: u32, width: u32) -> Computed {
        let [high, low] = [x[0].checked_shl(by), x[1].checked_shr(width - by)];
        Ok((high.unwrap_or(0) | low.unwrap_or(0)) & mask(width))
    }
    Some(match name {
        "umin" => (2, |x, w| pick(x, Predicate::Ult, w)),
        "umax" => (2, |x, w| pick(x, Predicate::Ugt, w)),
        "smin" => (2, |x, w| pick(x, Predicate::Slt, w)),
        "smax" => (2, |x, w| pick(x, Predicate::Sgt, w)),
        "ucmp" => (2, |x, _| Ok(x[0].cmp(&x[1]) as i128 as u128)),
        "scmp" => (2, |x, w| Ok(signed(x[0], w).cmp(&signed(x[1], w)) as i128 as u128)),
        "abs" => (2, |x, w| {
            poison_if(x[0] == 1 << (w - 1) && x[1] == 1, "its operand is the least integer")?;
            Ok(signed(x[0], w).unsigned_abs())
        }),
        "ctpop" => (1, |x, _| Ok(x[0].count_ones().into())),
        "ctlz" => (2, |x, w| count(x, x[0].leading_zeros() - (128 - w))),
        "cttz" => (2, |x, w| count(x, x[0].trailing_zeros().min(w))),
        "bswap" => (1, |x, w| Ok(x[0].swap_bytes() >> (128 - w))),
        "bitreverse" => (1, |x, w| Ok(x[0].reverse_bits() >> (128 - w))),
        "fshl" => (3, |x, w| funnel(x, (x[2] % u128::from(w)) as u32, w)),
        "fshr" => (3, |x, w| funnel(x, w - (x[2] % u128::from(w)) as u32, w)),
        "uadd.sat" => (2, |x, w| Ok(x[0].saturating_add(x[1]).min(mask(w)))),
        "usub.sat" => (2, |x, _| Ok(x[0].saturating_sub(x[1]))),
        "sadd.sat" => (2, |x, w| saturated(BinaryOp::Add, x, w)),
        "ssub.sat" => (2, |x, w| saturated(BinaryOp::Sub, x, w)),
        _ => return None,
    })
}

impl Machine<'_> {
    pub(super) fn integer_binary(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        [mut a, mut b]: [Scalar; 2],
        width: u32,
    ) -> Going<Scalar> {
        use BinaryOp::*;
        if matches!(op, UDiv | SDiv | URem | SRem) {
            let may_overflow = matches!(op, SDiv | SRem) && b.bits | b.undef == mask(width);
            if b.is_poison() {
                return Err(Stop::Undefined("it divides by poison".into(), b.origin));
            } else if b.bits & !b.undef == 0 {
                let what = if b.undef == 0 { "zero" } else { "undef, which may be zero" };
                return Err(Stop::Undefined(format!("it divides by {what}"), b.origin));
            } else if a.is_poison() && may_overflow {
                return Err(Stop::Undefined("it divides poison by -1".into(), a.origin));
            } else if b.may_be_poison() || a.may_be_poison() && (may_overflow || b.loose != 0) {
                self.doubt("whether a division is defined");
            }
        }
        // The distance between two places in an object does not depend on where the object is.
        if op == Sub && a.object == b.object && width == self.pointer_width {
            (a.object, b.object) = (ObjectId::NONE, ObjectId::NONE);
        }
        let [a, b] = [a, b].map(|operand| self.exposed(operand, width));
        let spread = || binary_spread(op, flags, a, b, width);
        self.compute(&[a, b], spread, |x| binary(op, flags, x[0], x[1], width))
    }

    pub(super) fn integer_compare(
        &mut self,
        predicate: Predicate,
        flags: Flags,
        mut operands: [Scalar; 2],
        width: u32,
    ) -> Going<Scalar> {
        if !self.compare_alike_anywhere(predicate, operands, width) {
            operands = operands.map(|operand| self.exposed(operand, width));
        }
        let same_sign = flags.contains(Flags::SAMESIGN);
        let is_decided = || is_decided(predicate, operands[0], operands[1], width);
        let spread = || Spread::anywhere((!is_decided()).into(), same_sign);
        self.compute(&operands, spread, |x| {
            let signs_differ = (x[0] ^ x[1]) >> (width - 1) == 1;
            poison_if(same_sign && signs_differ, "the signs differ, in spite of `samesign`")?;
            Ok(holds(predicate, x[0], x[1], width).into())
        })
    }

    /// `trunc`, `zext` and `sext`. Any other `op` cuts off or adds zeros, as the widths demand.
    pub(super) fn resize(
        &mut self,
        op: CastOp,
        flags: Flags,
        operand: Scalar,
        [from, to]: [u32; 2],
    ) -> Going<Scalar> {
        if from == to {
            return Ok(operand);
        }
        let operand = self.exposed(operand, from);
        let resized = |bits| match op {
            CastOp::SExt => signed(bits, from) as u128 & mask(to),
            _ => bits & mask(to),
        };
        let spread = || Spread {
            loose: resized(operand.loose),
            undef: operand.undef & mask(if op == CastOp::SExt { from - 1 } else { to }),
            ..Spread::anywhere(to, !flags.is_empty())
        };
        self.compute(&[operand], spread, |x| {
            let (bits, value) = (resized(x[0]), signed(x[0], from));
            let broken = |flag, is_broken| flags.contains(flag) && is_broken;
            poison_if(broken(Flags::NNEG, value < 0), "it is negative, in spite of `nneg`")?;
            poison_if(broken(Flags::NUW, bits != x[0]), "it drops bits, in spite of `nuw`")?;
            let overflows = signed(bits, to) != value;
            poison_if(broken(Flags::NSW, overflows), "it overflows, in spite of `nsw`")?;
            Ok(bits)
        })
    }
}
