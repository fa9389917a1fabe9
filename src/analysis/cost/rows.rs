//! The row of a target's table that prices an instruction.
//!
//! Its name is the operation, then each circumstance that makes a difference on some target:
//! `shl constant fused`. `scripts/targets/probes.py` has an example of each.

use super::{BASIC, Costs};
use crate::analysis::pointers::Step;
use crate::analysis::prelude::*;

/// Each of the words, for as long as they hold.
fn chain<const N: usize>(words: [(&str, bool); N]) -> String {
    words.iter().take_while(|word| word.1).flat_map(|word| [" ", word.0]).collect()
}

fn compare(predicate: Predicate, right: Value) -> String {
    let is_less = matches!(predicate, Slt | Sle | Ult | Ule);
    let listed = if is_less { predicate.swapped() } else { predicate };
    chain([(listed.keyword(), true), ("constant", right.is_constant())])
}

impl Costs<'_> {
    pub(super) fn listed(self, inst: &Inst, result: Value) -> u32 {
        if let Some((op, _)) = pattern::logical_operation(inst) {
            return self.target.cost(op.keyword(), inst.ty);
        }
        let first = inst.operands.first().map_or(inst.ty, |&first| self.f.type_of(first));
        let (circumstances, ty) = match inst.op {
            Op::Binary(op) => (self.binary(op, inst.operands[1], result), inst.ty),
            Op::ICmp(predicate) => (compare(predicate, inst.operands[1]), first),
            Op::FCmp(predicate) => (format!(" {predicate}"), first),
            Op::Cast(op) => (self.cast(op, inst, result), first),
            Op::Select => {
                let condition = self.f.def(inst.operands[0]).map(|def| def.op);
                let is_compared = matches!(condition, Some(Op::ICmp(_) | Op::FCmp(_)));
                (chain([("lanes", first.is_vector()), ("compared", is_compared)]), inst.ty)
            }
            // Those that split, join or interleave are not listed. Most take one instruction.
            Op::Other(ShuffleVector, _) if first != inst.ty => return BASIC,
            Op::Other(op, ref text) => (self.lanes(op, text, &inst.operands), first),
            _ => (String::new(), inst.ty),
        };
        self.target.cost(&format!("{}{circumstances}", inst.op.keyword()), ty)
    }

    fn binary(self, op: BinaryOp, right: Value, result: Value) -> String {
        let Some(constant) = pattern::uniform_int(right) else { return String::new() };
        // ARM's arithmetic can shift an operand on the way.
        let can_shift = |only: Use| {
            matches!(self.f[only.user].op, Op::Binary(Add | Sub | And | Or | Xor) | Op::ICmp(_))
        };
        let finer = match op {
            Shl | LShr | AShr => ("fused", self.f.sole_use(result).is_some_and(can_shift)),
            _ if constant.unsigned().is_power_of_two() => ("power", true),
            _ => ("negated-power", constant.wrapping_neg().unsigned().is_power_of_two()),
        };
        chain([("constant", true), finer])
    }

    fn cast(self, op: CastOp, cast: &Inst, result: Value) -> String {
        if op == BitCast && cast.ty.is_vector() {
            return " vector".into();
        }
        let is_scaled = matches!(op, ZExt | SExt)
            && self.f.uses(result).all(|used| self.can_extend(used, cast));
        format!(
            " {}{}{}",
            self.target.name_of(cast.ty.scalar()),
            chain([("loaded", self.is_loaded(cast.operands[0]))]),
            chain([("scaled", is_scaled)])
        )
    }

    /// Whether AArch64 could leave the `extension` to this user: a shift extends on the way.
    fn can_extend(self, Use { user, index }: Use, extension: &Inst) -> bool {
        let user = &self.f[user];
        match user.op {
            Op::Binary(Shl) => user.operands[1].as_int().is_some(),
            Op::Gep(source) => {
                let step = pointers::steps(self.f, source, &user.operands[1..=index]).last();
                matches!(step, Some(Some(Step::Scaled(by))) if (1..=4).contains(&by.trailing_zeros()))
            }
            Op::Cast(Trunc) => user.ty == self.f.type_of(extension.operands[0]),
            _ => false,
        }
    }

    fn lanes(self, op: OtherOp, text: &str, operands: &[Value]) -> String {
        match (op, operands) {
            (ShuffleVector, [_, second]) => chain([
                ("single", second.is_undefined()),
                ("splat", text.ends_with("zeroinitializer")),
            ]),
            (_, [.., index]) if !index.is_constant() => " variable".into(),
            (ExtractElement, [_, index]) => chain([("first", index.is_zero())]),
            (InsertElement, &[vector, lane, index]) => chain([
                ("first", index.is_zero()),
                ("fresh", vector.is_undefined()),
                ("loaded", self.is_loaded(lane)),
            ]),
            _ => String::new(),
        }
    }

    fn is_loaded(self, value: Value) -> bool {
        self.f.def(value).is_some_and(|inst| matches!(inst.op, Op::Load(_)))
    }
}
