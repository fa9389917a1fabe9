//! Integers that are never zero, and pointers that are never null.

use super::assumptions::edge_condition;
use super::prelude::*;
use super::value_range;

impl Query<'_> {
    /// LLVM's `isKnownNonZero`, for an integer or a pointer.
    pub(super) fn is_nonzero(self, value: Value) -> bool {
        let f = self.f;
        let is_nonnull = || {
            pointers::is_declared_nonnull(f, value)
                || self.assumed_attribute(value, "nonnull").is_some()
        };
        if f.type_of(value).is_ptr() && is_nonnull() {
            return true;
        }
        let excludes_zero = |range: Range| !range.contains(range.first().with_bits(0));
        let promised = value_range::declared(f, value);
        let is_assumed = |condition| {
            let compare = pattern::compare(f, condition).and_then(|compare| compare.about(value));
            compare.is_some_and(|compare| rules_out_zero(compare.predicate, compare.right))
        };
        !promised.is_empty() && promised.into_iter().all(excludes_zero)
            || self.assumptions_about(value).into_iter().any(is_assumed)
            || self
                .deeper()
                .zip(f.operation(value))
                .is_some_and(|(deeper, inst)| deeper.gives_nonzero(value, &inst))
            || self.known_bits(value).is_some_and(|bits| bits.ones != 0)
    }

    fn gives_nonzero(self, value: Value, inst: &Inst) -> bool {
        let (f, has) = (self.f, |flags| inst.flags.intersects(flags));
        let operand = |at: usize| self.is_nonzero(inst.operands[at]);
        let width = |ty| f.facts().layout().width(ty);
        match inst.op {
            Op::Gep(_) => {
                let stays_valid =
                    inst.flags.contains(Flags::INBOUNDS) && !pointers::is_null_valid(f, inst.ty);
                let moves =
                    || pointers::constant_offset(f, inst).is_some_and(|bytes| !bytes.is_zero());
                (stays_valid || has(Flags::NUW)) && inst.ty.is_ptr() && (operand(0) || moves())
            }
            Op::Cast(ZExt | SExt) => operand(0),
            Op::Cast(BitCast) => inst.ty.is_ptr() && operand(0),
            Op::Cast(PtrToInt | IntToPtr) => {
                width(f.type_of(inst.operands[0])) <= width(inst.ty) && operand(0)
            }
            Op::Cast(Trunc) | Op::Binary(Shl) => has(Flags::NUW | Flags::NSW) && operand(0),
            Op::Binary(LShr | AShr | UDiv | SDiv) => has(Flags::EXACT) && operand(0),
            Op::Binary(Or) => operand(0) || operand(1),
            Op::Binary(Add) => has(Flags::NUW) && (operand(0) || operand(1)),
            Op::Binary(Mul) => has(Flags::NUW | Flags::NSW) && operand(0) && operand(1),
            Op::Select => operand(1) && operand(2),
            Op::Phi if self.depth < MAX_DEPTH && inst.operands.len() <= WIDEST_PHI => {
                self.is_nonzero_phi(value, inst)
            }
            _ if inst.is_intrinsic("umax") => operand(0) || operand(1),
            _ => pattern::extremum(inst).is_some() && operand(0) && operand(1),
        }
    }

    fn is_nonzero_phi(self, phi: Value, inst: &Inst) -> bool {
        let f = self.f;
        let Some(block) = phi.as_inst().map(|phi| f.block_of(phi)) else { return false };
        inst.entries().all(|(value, source)| {
            let tested = || {
                let (condition, outcome) = edge_condition(f, source, block)?;
                pattern::compare(f, condition)?.giving(outcome).about(value)
            };
            let tested = tested().filter(|_| self.precision.learns_from_conditions);
            value == phi
                || tested.is_some_and(|compare| rules_out_zero(compare.predicate, compare.right))
                || self.shallow().at(f.terminator(source)).is_nonzero(value)
        })
    }
}

/// Whether `0 PREDICATE other` is false.
fn rules_out_zero(predicate: Predicate, other: Value) -> bool {
    let by_range = |int: Int| !Range::satisfying(predicate, int).contains(int.with_bits(0));
    predicate == Ugt || predicate == Ne && other.is_zero() || other.as_int().is_some_and(by_range)
}
