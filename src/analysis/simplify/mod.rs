//! Finding a value that already exists and can stand for an instruction: `x` for `x + 0`.
//!
//! This is the part of LLVM's InstSimplify that SimplifyCFG's results depend on.

mod binary;
mod compare;
mod select;

use super::fold;
use crate::analysis::prelude::*;

impl Query<'_> {
    /// LLVM's `simplifyInstruction`, for anything but a phi. `inst` need not be in the function.
    pub fn simplify(self, inst: &Inst) -> Option<Value> {
        self.by_identities(inst).or_else(|| {
            let width = inst.ty.small_int_width().filter(|_| self.precision.folds_known_bits)?;
            Some(self.deeper()?.bits_of_operation(inst, width)?.constant()?.into())
        })
    }

    fn by_identities(self, inst: &Inst) -> Option<Value> {
        let (f, operands) = (self.f, &inst.operands[..]);
        if let Some(constant) = fold::constant(f, inst) {
            return Some(constant);
        }
        match inst.op {
            Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_)
                if operands.iter().any(|operand| operand.is_undefined()) =>
            {
                fold::with_undefined(f, inst)
            }
            Op::Binary(op) => self.simplify_binary(op, inst).or_else(|| self.through_choice(inst)),
            Op::ICmp(_) => {
                let answer = self
                    .decide(Compare::of(inst)?)
                    .and_then(|answer| fold::filled(inst.ty, answer.into()));
                answer.or_else(|| self.compare_as_value(inst)).or_else(|| self.through_choice(inst))
            }
            Op::FCmp(_) => self.through_choice(inst),
            Op::Select => self.simplify_select(operands[0], operands[1], operands[2]),
            Op::Cast(op) => self.simplify_cast(op, inst),
            Op::Load(access) if !access.volatile => fold::load_anywhere(f, operands[0], inst.ty),
            Op::Freeze => poison::is_well_defined(f, operands[0]).then_some(operands[0]),
            Op::Gep(_) if operands[0].is_undefined() => {
                Some(operands[0]).filter(|&base| f.type_of(base) == inst.ty)
            }
            // Typed pointers made an offset of zero into a cast, which had to stay.
            Op::Gep(_) if self.precision.has_typed_pointers && operands.len() > 2 => None,
            Op::Gep(_) if pointers::stays_put(inst) => {
                pointers::constant_offset(f, inst).and(Some(operands[0]))
            }
            Op::ExtractValue(path) => self.inserted_member(operands[0], &path),
            Op::InsertValue(_) => operands[1].is_poison().then_some(operands[0]),
            _ => self.simplify_extremum(inst),
        }
    }

    /// The one value that all of a phi's entries bring, not counting itself and undefined ones.
    pub fn simplify_phi(self, id: InstId) -> Option<Value> {
        let (f, phi) = (self.f, &self.f[id]);
        let (mut common, mut has_undef, mut has_poison) = (None, false, false);
        for &value in phi.operands.iter().filter(|&&value| value != id.into()) {
            if value.is_undefined() {
                has_poison |= value.is_poison();
                has_undef |= !value.is_poison();
            } else if *common.get_or_insert(value) != value {
                return None;
            }
        }
        let Some(common) = common else {
            return Some(if has_undef { Value::undef(phi.ty) } else { f.dead_value(phi.ty) });
        };
        let is_available = !has_undef && !has_poison || self.is_available_everywhere(common);
        let is_no_worse =
            !has_undef || !self.precision.knows_poison || poison::is_never_poison(f, common);
        (is_available && is_no_worse).then_some(common)
    }

    /// All that can be told of dominance without a dominator tree.
    fn is_available_everywhere(self, value: Value) -> bool {
        let f = self.f;
        value.as_inst().is_none_or(|def| f.block_of(def) == f.entry() && !f[def].op.is_terminator())
    }

    /// The result, if it is the same whichever way a select or phi among the operands goes.
    fn through_choice(self, inst: &Inst) -> Option<Value> {
        const MOST_ENTRIES: usize = 64;
        /// Each level tries every entry of the one above, so this is kept lower than other depths.
        const DEEPEST: u32 = 3;
        let (f, deeper) = (self.f, self.deeper().filter(|_| self.depth < DEEPEST)?);
        let is_choice = |&at: &usize| {
            f.def(inst.operands[at]).is_some_and(|def| matches!(def.op, Op::Select | Op::Phi))
        };
        let at = (0..2).find(is_choice)?;
        let (chosen, other) = (inst.operands[at], inst.operands[1 - at]);
        let given = |query: Self, value| {
            let mut trial = Inst::new(inst.op, inst.ty, inst.operands.iter().copied());
            trial.operands[at] = value;
            query.by_identities(&trial)
        };
        let choice = f.def(chosen)?;
        if let (Op::Select, &[condition, yes, no]) = (choice.op, &choice.operands[..]) {
            let (if_yes, if_no) = (given(deeper, yes)?, given(deeper, no)?);
            let is_condition = if_yes.as_bool() == Some(true) && if_no.as_bool() == Some(false);
            return match (if_yes, if_no) {
                results if results == (yes, no) => Some(chosen),
                _ if is_condition => Some(condition),
                _ => (if_yes == if_no).then_some(if_yes),
            };
        }
        if choice.operands.len() > MOST_ENTRIES >> (2 * self.depth)
            || !self.is_available_everywhere(other)
        {
            return None;
        }
        let entries = choice.entries().filter(|&(value, _)| value != chosen);
        let mut results =
            entries.map(|(value, source)| given(deeper.at(f.terminator(source)), value));
        let first = results.next()?.filter(|&first| self.is_available_everywhere(first))?;
        results.all(|result| result == Some(first)).then_some(first)
    }

    /// A cast that undoes the one before it.
    fn simplify_cast(self, op: CastOp, inst: &Inst) -> Option<Value> {
        let (f, operand) = (self.f, inst.operands[0]);
        if op == BitCast && f.type_of(operand) == inst.ty {
            // A cast between typed pointers reads as one from `ptr` to `ptr`, but was not idle.
            return Some(operand)
                .filter(|_| !inst.ty.is_ptr() || !self.precision.has_typed_pointers);
        }
        let first = f.def(operand)?;
        let original =
            first.operands.first().copied().filter(|&value| f.type_of(value) == inst.ty)?;
        let width = |ty| f.facts().layout().width(ty);
        let is_undone = match (first.op, op) {
            (Op::Cast(ZExt | SExt), Trunc)
            | (Op::Cast(FpExt), FpTrunc)
            | (Op::Cast(BitCast), BitCast) => true,
            (Op::Cast(IntToPtr), PtrToInt) => width(inst.ty) <= width(first.ty),
            _ => false,
        };
        is_undone.then_some(original)
    }

    fn inserted_member(self, whole: Value, path: &[u32]) -> Option<Value> {
        const MOST_INSERTIONS: usize = 32;
        let insertions =
            std::iter::successors(self.f.def(whole), |inst| self.f.def(*inst.operands.first()?));
        for insertion in insertions.take(MOST_INSERTIONS) {
            let Op::InsertValue(inserted) = insertion.op else { break };
            if inserted.iter().zip(path).all(|(a, b)| a == b) {
                return (inserted[..] == *path).then_some(insertion.operands[1]);
            }
        }
        None
    }

    fn simplify_extremum(self, inst: &Inst) -> Option<Value> {
        let (predicate, [a, b]) = pattern::extremum(inst)?;
        let always_wins = |x, y| self.decide(Compare::new(predicate, x, y)) == Some(true);
        if always_wins(a, b) { Some(a) } else { always_wins(b, a).then_some(b) }
    }
}
