//! Local variables that are only loaded and stored whole. Nothing else can see one, so it is
//! followed like a value: its `alloca` stands for what it holds at the moment.

use rustc_hash::FxHashSet;

use super::metadata::promises;
use super::path::{Flow, Path, Side};
use super::value::Val;
use crate::ir::{Function, InstId, Op, Type, Use, Value};

pub type Variables = FxHashSet<InstId>;

pub fn find(f: &Function) -> Variables {
    f.insts(f.entry()).filter(|&id| is_variable(f, id)).collect()
}

fn is_variable(f: &Function, id: InstId) -> bool {
    let Op::Alloca { contents, align, marks } = f[id].op else { return false };
    let is_plain = |Use { user, index }| {
        let (how, ty) = match f[user].op {
            Op::Load(how) => (how, f[user].ty),
            Op::Store(how) if index == 1 => (how, f.type_of(f[user].operands[0])),
            _ => return false,
        };
        how.is_simple()
            && how.align <= align
            && ty == contents
            && promises(&f[user]).all(|(kind, _)| kind == "tbaa")
    };
    marks.is_empty() && f[id].operands[0].int_bits() == Some(1) && f.uses(id).all(is_plain)
}

impl Path<'_, '_> {
    /// The type of what an instruction stands for.
    pub fn type_held(&self, side: Side, id: InstId) -> Type {
        match self.f[side][id].op {
            Op::Alloca { contents, .. } if self.cuts.is_variable(side, id) => contents,
            _ => self.f[side][id].ty,
        }
    }

    /// Runs the instruction if it makes, reads or writes a variable, and says whether it did.
    pub fn use_variable(&mut self, side: Side, id: InstId, operands: &[Val]) -> Flow<bool> {
        let inst = &self.f[side][id];
        let variable =
            |at: usize| inst.operands[at].as_inst().filter(|&it| self.cuts.is_variable(side, it));
        let (holder, value) = match inst.op {
            Op::Alloca { contents, .. } if self.cuts.is_variable(side, id) => {
                (id, self.constant(side, Value::undef(contents)))
            }
            Op::Load(_) if variable(0).is_some() => {
                (id, self.receive_result(side, inst, operands[0])?)
            }
            Op::Store(_) => match variable(1) {
                Some(variable) => (variable, operands[0]),
                None => return Ok(false),
            },
            _ => return Ok(false),
        };
        self.sides[side].values.insert(holder, value);
        self.go_on_after(side, id);
        Ok(true)
    }
}
