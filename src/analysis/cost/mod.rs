//! What instructions cost, in LLVM's units: 0 is free, 1 an addition, 4 a division.
//!
//! The figures are those that `opt -passes='print<cost-model>'` reports. For a target, an
//! instruction is [named](rows) and looked up. With none, it is priced by its [kind](coarse).

mod address;
mod calls;
mod coarse;
mod rows;
#[cfg(test)]
mod tests;

use super::target::Target;
use crate::analysis::prelude::*;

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

    /// Prices new selects and logic by size alone if the function is `minsize`.
    pub fn minding_minsize(self) -> Self {
        Self { size_only: self.f.attrs().has("minsize"), ..self }
    }

    fn has_tables(self) -> bool {
        self.model == CostModel::Tables && self.target.is_known()
    }

    pub fn inst(self, inst: InstId) -> u32 {
        let is_static = || self.f.block_of(inst) == self.f.entry();
        match self.f[inst].op {
            Op::Alloca { .. } if self.f[inst].operands[0].is_constant() && is_static() => FREE,
            _ => self.operation(&self.f[inst], inst.into()),
        }
    }

    /// Of a constant expression. Other constants are free.
    pub fn constant(self, value: Value) -> u32 {
        let expression = self.f.operation(value).filter(|_| value.is_constant());
        expression.map_or(FREE, |expression| self.operation(&expression, value))
    }

    /// Of a new select between two values of type `ty`. LLVM prices it as if each lane chose.
    pub fn select(self, ty: Type) -> u32 {
        self.new_inst(if ty.is_vector() { "select lanes" } else { "select" }, ty)
    }

    /// Of a new `and`, `or` or `xor` of two conditions.
    pub fn logic(self, op: BinaryOp) -> u32 {
        self.new_inst(op.keyword(), Type::BOOL)
    }

    /// Of a new `llvm.cttz` that is never given zero.
    pub fn trailing_zeros(self, ty: Type) -> u32 {
        self.new_inst("llvm.cttz poison", ty)
    }

    fn new_inst(self, row: &str, ty: Type) -> u32 {
        match (self.has_tables(), self.size_only) {
            (true, true) => self.target.cost(&format!("{row} size"), ty),
            (true, false) => self.target.cost(row, ty),
            (false, _) => BASIC,
        }
    }

    /// `result` is the value that `inst` computes, whose users may absorb it.
    fn operation(self, inst: &Inst, result: Value) -> u32 {
        match inst.op {
            Op::Phi | Op::Freeze => FREE,
            Op::ExtractValue(_) if self.model == CostModel::Tables => FREE,
            Op::Gep(source) => self.address(source, &inst.operands, result),
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.call(inst),
            Op::Cast(op) if self.changes_no_register(op, inst) => FREE,
            _ if !self.has_tables() => self.coarse(inst, result),
            _ => self.listed(inst, result),
        }
    }
}
