//! The commonest costs of AArch64, which stand in for those of any target but x86.

use super::{BASIC, Costs};
use crate::ir::{Inst, Op, Type, Value};

impl Costs<'_> {
    /// For what no other method prices.
    pub(super) fn risc_operation(self, inst: &Inst) -> u32 {
        match inst.op {
            Op::FCmp("one" | "ueq") => 2,
            Op::ICmp(_) => self.registers(self.f.type_of(inst.operands[0])).count,
            Op::Select => self.risc_select(inst.ty),
            Op::Load(_) => self.registers(inst.ty).count,
            _ => BASIC,
        }
    }

    /// Vectors are chosen between lane by lane.
    pub(super) fn risc_select(self, ty: Type) -> u32 {
        match ty {
            Type::Vector(vector) => 3 * vector.len.min(1 << 16) as u32,
            _ => self.registers(ty).count,
        }
    }

    /// Whether `operand` is a load that can extend on the way, although no register is that narrow.
    pub(super) fn risc_extends_load(self, operand: Value, to: Type) -> bool {
        let can_load = matches!(self.f.type_of(operand), Type::Int(1 | 8 | 16 | 32));
        let fits = to.int_width().is_some_and(|width| width <= self.target.register_width());
        self.is_loaded(operand) && can_load && fits
    }

    pub(super) fn risc_intrinsic(self, name: &str, ty: Type, args: &[Value]) -> u32 {
        let shifts_by_constant = args.last().is_some_and(|amount| amount.is_constant());
        self.registers(ty).times(match name {
            "ctpop" => [5, 5, 5, 4],
            "abs" | "umin" | "umax" | "smin" | "smax" | "copysign" => [2; 4],
            "fshl" | "fshr" if !shifts_by_constant => [7; 4],
            "fshl" | "fshr" | "bitreverse" => [2, 2, 1, 1],
            "uadd.sat" | "usub.sat" => [4, 4, 2, 2],
            "sadd.sat" | "ssub.sat" => [6, 6, 4, 4],
            "umul.with.overflow" | "smul.with.overflow" => [4, 4, 2, 3],
            _ if name.ends_with(".with.overflow") => [3, 3, 1, 1],
            "ucmp" | "scmp" => [4; 4],
            "sin" | "cos" | "exp" | "exp2" | "log" | "log2" | "log10" | "pow" => [10; 4],
            _ => [BASIC; 4],
        })
    }
}
