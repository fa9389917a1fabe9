//! What instructions cost, in LLVM's units: 0 is free, 1 an addition, 4 a division.
//!
//! The figures are those that `opt -passes='print<cost-model>'` reports.

mod address;
mod intrinsics;
mod risc;
mod x86;

use super::pattern;
use super::target::{Machine, Target};
use crate::ir::{BinaryOp, CastOp, Function, Inst, InstId, Op, Type, Value};

pub const FREE: u32 = 0;
pub const BASIC: u32 = 1;
pub const EXPENSIVE: u32 = 4;

/// How instructions are priced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CostModel {
    /// By the target's tables of size and latency: LLVM 22's `getInstructionCost`.
    Tables,
    /// As free, basic or expensive, whatever the type: LLVM 9's `getUserCost`.
    Coarse,
}

/// The price list for one function.
#[derive(Debug, Clone, Copy)]
pub struct Costs<'f> {
    f: &'f Function,
    target: Target<'f>,
    model: CostModel,
    size_only: bool,
}

impl<'f> Costs<'f> {
    /// Prices by size and latency.
    pub fn new(f: &'f Function, model: CostModel) -> Self {
        Self { f, target: Target::of(f), model, size_only: false }
    }

    /// Prices by size alone if the function is `minsize`.
    pub fn minding_minsize(self) -> Self {
        Self { size_only: self.f.attrs().has("minsize"), ..self }
    }

    fn has_target(self) -> bool {
        self.target.machine != Machine::Unknown
    }

    fn is_x86(self) -> bool {
        self.target.machine == Machine::X86
    }

    /// The machine whose tables apply. The coarse model prices every machine as an unknown one.
    fn tables(self) -> Machine {
        if self.model == CostModel::Tables { self.target.machine } else { Machine::Unknown }
    }

    pub fn inst(self, inst: InstId) -> u32 {
        let is_static = || self.f.block_of(inst) == self.f.entry();
        match self.f[inst].op {
            Op::Alloca { .. } if self.f[inst].operands[0].is_constant() && is_static() => FREE,
            _ => self.operation(&self.f[inst]),
        }
    }

    /// Of a constant expression. Other constants are free.
    pub fn constant(self, value: Value) -> u32 {
        let expression = self.f.operation(value).filter(|_| value.is_constant());
        expression.map_or(FREE, |expression| self.operation(&expression))
    }

    /// Of a new select between two values of type `ty`.
    pub fn select(self, ty: Type) -> u32 {
        match self.tables() {
            Machine::X86 => self.x86_select(ty),
            Machine::Other => self.risc_select(ty),
            Machine::Unknown => BASIC,
        }
    }

    /// Of a new `and`, `or` or `xor`.
    pub fn logic(self, ty: Type) -> u32 {
        self.binary(BinaryOp::And, ty, None)
    }

    fn operation(self, inst: &Inst) -> u32 {
        let operand_type = || self.f.type_of(inst.operands[0]);
        match inst.op {
            Op::Phi | Op::Freeze => FREE,
            Op::ExtractValue(_) if self.model == CostModel::Tables => FREE,
            Op::Binary(op) => self.binary(op, inst.ty, Some(inst.operands[1])),
            Op::Cast(op) => self.cast(op, inst.operands[0], inst.ty),
            Op::Gep(source) => self.address(source, &inst.operands),
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.call(inst),
            Op::Store(_) if self.is_x86() => self.x86_store(inst.operands[1]),
            _ if self.tables() == Machine::Unknown => BASIC,
            _ if self.tables() == Machine::Other => self.risc_operation(inst),
            Op::Select if pattern::logical_operation(inst).is_some() => self.logic(inst.ty),
            Op::Select => self.x86_select(inst.ty),
            Op::ICmp(predicate) => self.x86_compare(predicate, operand_type(), inst.operands[1]),
            Op::FCmp(predicate) => self.x86_float_compare(predicate, operand_type()),
            Op::FNeg => self.x86_binary(BinaryOp::FSub, inst.ty, None),
            Op::Other(op, _) => self.x86_other(op, inst),
            _ => BASIC,
        }
    }

    fn binary(self, op: BinaryOp, ty: Type, right: Option<Value>) -> u32 {
        use BinaryOp::*;
        match op {
            _ if self.tables() == Machine::X86 => self.x86_binary(op, ty, right),
            UDiv | SDiv | URem | SRem | FDiv | FRem => EXPENSIVE,
            _ => BASIC,
        }
    }

    fn cast(self, op: CastOp, operand: Value, to: Type) -> u32 {
        let (layout, from) = (self.f.facts().layout(), self.f.type_of(operand));
        let legal_width = |ty: Type| ty.int_width().filter(|&width| layout.is_legal_width(width));
        let changes_no_register = match op {
            CastOp::BitCast => from == to,
            CastOp::Trunc => {
                layout.width(to).is_some_and(|bits| layout.is_legal_width(bits as u32))
            }
            CastOp::PtrToAddr => legal_width(to.scalar()).is_some(),
            CastOp::PtrToInt => legal_width(to.scalar()) >= Some(layout.pointer_width(from)),
            CastOp::IntToPtr => {
                legal_width(from.scalar()).is_some_and(|width| width <= layout.pointer_width(to))
            }
            _ => false,
        };
        match changes_no_register {
            true => FREE,
            false if self.has_target() => self.x86_cast(op, operand, to),
            false => BASIC,
        }
    }
}
