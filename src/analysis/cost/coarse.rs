//! Prices by the kind of instruction alone: all of LLVM 9's, and LLVM 22's for no target.

use super::{BASIC, Costs, EXPENSIVE, FREE};
use crate::analysis::prelude::*;

impl Costs<'_> {
    pub(super) fn coarse(self, inst: &Inst, result: Value) -> u32 {
        match inst.op {
            Op::Binary(UDiv | SDiv | URem | SRem | FDiv | FRem) => EXPENSIVE,
            Op::Cast(op) if self.target.is_known() && self.is_absorbed(op, inst, result) => FREE,
            _ => BASIC,
        }
    }

    /// LLVM 9 asks the target only whether a plain integer changes its width for free.
    fn is_absorbed(self, op: CastOp, cast: &Inst, result: Value) -> bool {
        match (op, self.f.type_of(cast.operands[0])) {
            (Trunc, Type::Int(_)) => true,
            (ZExt | SExt, Type::Int(width)) => {
                width.is_power_of_two() && self.listed(cast, result) == FREE
            }
            _ => false,
        }
    }

    /// The casts that the data layout shows to be free.
    pub(super) fn changes_no_register(self, op: CastOp, cast: &Inst) -> bool {
        let (layout, from, to) =
            (self.f.facts().layout(), self.f.type_of(cast.operands[0]), cast.ty);
        let legal_width = |ty: Type| ty.int_width().filter(|&width| layout.is_legal_width(width));
        match op {
            BitCast => from == to,
            AddrSpaceCast => self.target.is_known(),
            Trunc if to.is_vector() && self.has_tables() => false,
            Trunc => layout.width(to).is_some_and(|bits| layout.is_legal_width(bits as u32)),
            PtrToAddr => legal_width(to.scalar()).is_some(),
            PtrToInt => legal_width(to.scalar()) >= Some(layout.pointer_width(from)),
            IntToPtr => {
                legal_width(from.scalar()).is_some_and(|width| width <= layout.pointer_width(to))
            }
            _ => false,
        }
    }
}
