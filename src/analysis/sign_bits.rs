//! How small a value is as a signed number, which its known bits cannot tell if its sign is unknown.

use super::prelude::*;

/// How many bits a constant needs as a signed number.
pub fn significant_bits_of(constant: Int) -> u32 {
    let value = constant.signed();
    129 - if value < 0 { value.leading_ones() } else { value.leading_zeros() }
}

impl Query<'_> {
    /// LLVM's `ComputeMaxSignificantBits`, for an integer of up to 128 bits.
    pub fn significant_bits(self, value: Value) -> Option<u32> {
        let bits = self.known_bits(value)?;
        let by_known_bits = bits.width + 1 - bits.sign_bits();
        let inst = self.f.def(value);
        let computed = inst.and_then(|inst| self.deeper()?.significant_bits_of_result(inst));
        Some(computed.map_or(by_known_bits, |computed| computed.clamp(1, by_known_bits)))
    }

    fn significant_bits_of_result(self, inst: &Inst) -> Option<u32> {
        const WIDEST_PHI: usize = 4;
        let operand = |at: usize| self.significant_bits(inst.operands[at]);
        let constant =
            || inst.operands[1].as_int().filter(|int| int.signed() >= 0).map(Int::unsigned);
        let amount = || u32::try_from(constant()?).ok();
        match inst.op {
            Op::Cast(SExt | Trunc) => operand(0),
            Op::Binary(AShr) => Some(operand(0)?.saturating_sub(amount().unwrap_or(0))),
            Op::Binary(Shl) => operand(0)?.checked_add(amount()?),
            Op::Binary(SDiv) => Some(operand(0)?.saturating_sub(constant()?.checked_ilog2()?)),
            Op::Binary(SRem) => {
                let largest = constant().and_then(|divisor| divisor.checked_sub(1));
                Some(operand(0)?.min(largest.map_or(u32::MAX, |rest| 129 - rest.leading_zeros())))
            }
            Op::Binary(And | Or | Xor) => Some(operand(0)?.max(operand(1)?)),
            // One less than a number that is not negative needs no more bits than that.
            Op::Binary(Add)
                if pattern::is_all_ones(inst.operands[1])
                    && self.known_bits(inst.operands[0])?.sign() == Some(false) =>
            {
                operand(0)
            }
            Op::Binary(Add | Sub) => Some(operand(0)?.max(operand(1)?) + 1),
            Op::Binary(Mul) => Some(operand(0)? + operand(1)?),
            Op::Select => Some(operand(1)?.max(operand(2)?)),
            Op::Phi if inst.operands.len() <= WIDEST_PHI => {
                let width = inst.ty.int_width()?;
                inst.entries().try_fold(1, |most, (value, source)| {
                    let there = self.at(self.f.terminator(source));
                    there
                        .significant_bits(value)
                        .filter(|&bits| bits < width)
                        .map(|bits| bits.max(most))
                })
            }
            _ if pattern::extremum(inst).is_some_and(|(order, _)| order.is_signed()) => {
                Some(operand(0)?.max(operand(1)?))
            }
            _ => None,
        }
    }
}
