//! The costs of plain instructions on x86-64. Vectors are priced as with SSE2, register by register.

use super::{BASIC, CostModel, Costs, EXPENSIVE, FREE};
use crate::analysis::pattern;
use crate::ir::{BinaryOp, CastOp, FloatType, Inst, Op, OtherOp, Predicate, Type, Value};

/// A type as the code generator sees it: so many registers, with lanes of such a width.
#[derive(Debug, Clone, Copy)]
pub(super) struct Registers {
    pub count: u32,
    pub lane: u32,
}

impl Registers {
    /// The figure for lanes of 8, 16, 32 and 64 bits, for all the registers.
    pub fn times(self, by_lane: [u32; 4]) -> u32 {
        self.count * by_lane[self.lane.ilog2() as usize - 3]
    }
}

impl Costs<'_> {
    pub(super) fn registers(self, ty: Type) -> Registers {
        let bits = self.f.facts().layout().width(ty.scalar()).unwrap_or(8).next_power_of_two();
        let (count, lane) = match ty {
            Type::Vector(vector) => {
                let all = bits.max(8).saturating_mul(vector.len.next_power_of_two());
                (all.div_ceil(self.target.vector_width()), bits.clamp(8, 64))
            }
            Type::Int(_) => {
                let widest = self.target.register_width().into();
                (bits.div_ceil(widest), bits.clamp(8, widest))
            }
            _ => (1, bits.clamp(8, 64)),
        };
        Registers { count: count.min(1 << 16) as u32, lane: lane as u32 }
    }

    pub(super) fn x86_binary(self, op: BinaryOp, ty: Type, right: Option<Value>) -> u32 {
        use BinaryOp::*;
        let constant = right.and_then(pattern::uniform_int);
        let is_power = constant.is_some_and(|int| int.unsigned().is_power_of_two());
        let is_negated_power =
            constant.is_some_and(|int| int.wrapping_neg().unsigned().is_power_of_two());
        let sum = |ops: &[BinaryOp]| {
            let shift = |op| matches!(op, Shl | LShr | AShr);
            ops.iter().map(|&op| self.x86_binary(op, ty, right.filter(|_| shift(op)))).sum()
        };
        match op {
            Mul if is_power => sum(&[Shl]),
            Mul if is_negated_power => sum(&[Shl, Sub]),
            UDiv if is_power => sum(&[LShr]),
            URem if is_power => sum(&[And]),
            SDiv if is_power => sum(&[AShr, LShr, Add, AShr]),
            SRem if is_power => sum(&[AShr, LShr, Add, AShr, Mul, Sub]),
            UDiv | SDiv | URem | SRem | FRem => EXPENSIVE,
            _ if ty.is_vector() => self.x86_vector_binary(op, ty, constant.is_some()),
            FDiv if !matches!(ty, Type::Float(FloatType::Float | FloatType::Double)) => EXPENSIVE,
            Mul if self.size_only => self.registers(ty).count,
            Mul => self.registers(ty).times([1, 1, 1, 2]),
            And | Or | Xor if self.size_only => self.registers(ty).count,
            _ => BASIC,
        }
    }

    fn x86_vector_binary(self, op: BinaryOp, ty: Type, by_constant: bool) -> u32 {
        use BinaryOp::*;
        let has = |feature| self.target.has(feature);
        self.registers(ty).times(match op {
            Add | Sub if !has("avx") => [1, 1, 1, 2],
            Mul if has("avx2") => [12, 1, 2, 8],
            Mul if has("sse4.1") => [12, 1, 1, 10],
            Mul => [12, 1, 7, 10],
            Shl | LShr if by_constant => [3, 1, 1, 1],
            AShr if by_constant => [6, 1, 1, 6],
            Shl | LShr if has("avx2") => [16, 8, 3, 1],
            AShr if has("avx2") => [30, 8, 3, 5],
            Shl => [28, 23, 12, 7],
            LShr => [30, 31, 19, 7],
            AShr => [54, 31, 19, 16],
            _ => [1; 4],
        })
    }

    pub(super) fn x86_select(self, ty: Type) -> u32 {
        let blend = if self.target.has("sse4.1") { 2 } else { 3 };
        match ty {
            Type::Float(FloatType::Float | FloatType::Double) | Type::Vector(_) => {
                self.registers(ty).count * if self.target.has("avx512f") { 1 } else { blend }
            }
            _ => self.registers(ty).count,
        }
    }

    pub(super) fn x86_compare(self, predicate: Predicate, ty: Type, right: Value) -> u32 {
        use Predicate::*;
        let registers = self.registers(ty);
        if !ty.is_vector() {
            return registers.count;
        }
        // Only `eq` and `sgt` exist. A constant can be adjusted ahead of time to suit them.
        let fix_ups = match predicate {
            Eq | Sgt | Slt => 0,
            Ne | Sge | Sle => u32::from(!right.is_constant()),
            Ult | Ugt => 2 - u32::from(right.is_constant()),
            Ule | Uge => 1,
        };
        let widest = if self.target.has("sse4.2") { 2 } else { 5 };
        registers.times([1, 1, 1, widest].map(|cost| cost + fix_ups))
    }

    pub(super) fn x86_float_compare(self, predicate: &str, ty: Type) -> u32 {
        let takes_two = ty.is_vector() && matches!(predicate, "one" | "ueq");
        let count = self.registers(ty).count;
        if takes_two && !self.target.has("avx") { 2 * count + 1 } else { count }
    }

    pub(super) fn x86_cast(self, op: CastOp, operand: Value, to: Type) -> u32 {
        use CastOp::*;
        let from = self.f.type_of(operand);
        let has_tables = self.model == CostModel::Tables;
        let is_free = match (op, from, to) {
            (Trunc, Type::Int(_), _) | (AddrSpaceCast, ..) => true,
            (ZExt, Type::Int(32), Type::Int(64)) if self.target.register_width() == 64 => true,
            (ZExt | SExt, ..) if self.is_x86() && self.x86_extends_load(op, operand, to) => true,
            (ZExt | SExt, ..) if !self.is_x86() && self.risc_extends_load(operand, to) => true,
            (ZExt, Type::Int(17..=32), Type::Int(64..)) => {
                has_tables && self.target.register_width() == 64
            }
            (BitCast, Type::Vector(_), Type::Vector(_)) => {
                has_tables && self.registers(from).count == self.registers(to).count
            }
            _ => false,
        };
        let is_sse = |ty| matches!(ty, Type::Float(FloatType::Float | FloatType::Double));
        match (op, from) {
            _ if is_free => FREE,
            _ if !has_tables || !self.is_x86() => BASIC,
            // A narrow integer is widened first, which a load does for free.
            (SiToFp | UiToFp, Type::Int(8 | 16)) => 2 - u32::from(self.is_loaded(operand)),
            (SiToFp | UiToFp, Type::Int(_)) if is_sse(to) => self.registers(from).count,
            (FpToSi | FpToUi, _) if is_sse(from) => self.registers(to).count,
            _ => BASIC,
        }
    }

    /// Whether `operand` is a load that `movzx` or `movsx` can extend on the way.
    fn x86_extends_load(self, op: CastOp, operand: Value, to: Type) -> bool {
        let from = self.f.type_of(operand);
        let can_load = self.target.is_legal(from) || from == Type::BOOL && op == CastOp::ZExt;
        self.is_loaded(operand) && can_load && !to.is_vector() && self.target.is_legal(to)
    }

    pub(super) fn is_loaded(self, value: Value) -> bool {
        self.f.def(value).is_some_and(|inst| matches!(inst.op, Op::Load(_)))
    }

    pub(super) fn x86_other(self, op: OtherOp, inst: &Inst) -> u32 {
        let is_float = matches!(inst.ty.scalar(), Type::Float(_));
        let is_first_lane = inst.operands.last().is_some_and(|index| index.is_zero());
        let has_inserts = || self.target.has("sse4.1");
        match op {
            OtherOp::ExtractElement if is_float => u32::from(!is_first_lane),
            OtherOp::ExtractElement if is_first_lane || has_inserts() => BASIC,
            OtherOp::ExtractElement => 2,
            OtherOp::InsertElement if is_first_lane && inst.operands[0].is_undefined() => {
                u32::from(!is_float && !self.is_loaded(inst.operands[1]))
            }
            OtherOp::InsertElement if has_inserts() || is_float && is_first_lane => BASIC,
            OtherOp::InsertElement if is_float => {
                self.registers(inst.ty.scalar()).times([2, 2, 2, 1])
            }
            OtherOp::InsertElement => self.registers(inst.ty.scalar()).times([14, 1, 3, 2]),
            // Before SSSE3, narrow lanes cannot be shuffled at will.
            OtherOp::ShuffleVector if !self.target.has("ssse3") => {
                self.registers(inst.ty).times([13, 8, 1, 1])
            }
            _ => BASIC,
        }
    }
}
