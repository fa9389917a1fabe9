//! Reading one instruction.

use internment::Intern;
use smallvec::SmallVec;

use super::types::{address_space, starts_type};
use super::{Cursor, Read, Reader};
use crate::ir::op::FLOAT_PREDICATES;
use crate::ir::{Access, BinaryOp, BlockId, CallSite, CastOp, Flags, Inst, Metadata, Op, OtherOp};
use crate::ir::{Predicate, Tail, Type, Value};

pub type Targets = SmallVec<[BlockId; 2]>;

impl<'m> Reader<'m> {
    /// From the opcode on.
    pub(super) fn inst(&mut self, mut text: Cursor<'m>, targets: &mut Targets) -> Read<Inst> {
        let text = &mut text;
        let mut inst = Inst::void(Op::Unreachable, []);
        let mut keyword = text.word();
        let tail = match keyword {
            "tail" => Tail::May,
            "musttail" => Tail::Must,
            "notail" => Tail::Never,
            _ => Tail::Unmarked,
        };
        if tail != Tail::Unmarked && text.eat(" ") {
            keyword = text.word();
        }
        inst.flags = flags(text);
        inst.op = match keyword {
            "call" => Op::Call(Intern::new(CallSite { tail, ..self.call_site(text, &mut inst)? })),
            "load" | "store" | "alloca" => self.memory(keyword, text, &mut inst)?,
            "ret" | "br" | "switch" | "indirectbr" | "unreachable" => {
                self.plain_terminator(keyword, text, &mut inst, targets)?
            }
            "invoke" | "callbr" | "resume" | "cleanupret" | "catchret" | "catchswitch" => {
                self.exceptional_terminator(keyword, text, &mut inst, targets)?
            }
            _ => self.computation(keyword, text, &mut inst)?,
        };
        while text.eat(", !") {
            let kind = metadata_kind(text.word());
            text.expect(" ")?;
            let node = text.metadata()?;
            let node =
                node[1..].parse().map_or_else(|_| Metadata::Inline(node.into()), Metadata::Node);
            inst.metadata.set(kind, Some(node));
        }
        // After `gc.relocate` LLVM names the relocated values in a comment.
        if text.rest.is_empty() || text.at(" ; ") { Ok(inst) } else { text.fail() }
    }

    /// `before`, a type and a value. Adds the operand and returns its type.
    fn operand(&mut self, before: &str, text: &mut Cursor<'m>, inst: &mut Inst) -> Read<Type> {
        text.expect(before)?;
        let (ty, value) = self.typed_value(text)?;
        inst.operands.push(value);
        Ok(ty)
    }

    fn operand_of_type(
        &mut self,
        before: &str,
        ty: Type,
        text: &mut Cursor<'m>,
        inst: &mut Inst,
    ) -> Read<()> {
        text.expect(before)?;
        inst.operands.push(self.value(text, ty)?);
        Ok(())
    }

    /// Two operands that share a type.
    fn pair(&mut self, text: &mut Cursor<'m>, inst: &mut Inst) -> Read<Type> {
        let ty = self.operand(" ", text, inst)?;
        self.operand_of_type(", ", ty, text, inst)?;
        Ok(ty)
    }

    fn type_after(&mut self, before: &str, text: &mut Cursor<'m>) -> Read<Type> {
        text.expect(before)?;
        self.ty(text)
    }

    fn computation(&mut self, keyword: &str, text: &mut Cursor<'m>, inst: &mut Inst) -> Read<Op> {
        let start = *text;
        let (op, ty) = match keyword {
            "icmp" | "fcmp" => {
                text.expect(" ")?;
                let word = text.word();
                let op = match keyword {
                    "icmp" => Predicate::from_keyword(word).map(Op::ICmp),
                    _ => FLOAT_PREDICATES.into_iter().find(|known| *known == word).map(Op::FCmp),
                };
                (op, self.pair(text, inst)?.with_scalar(Type::BOOL))
            }
            "getelementptr" => {
                let source = self.type_after(" ", text)?;
                let mut ty = self.operand(", ", text, inst)?;
                while text.at(", ") && !text.at(", !") {
                    let index = self.operand(", ", text, inst)?;
                    ty = if ty.is_vector() { ty } else { index.with_scalar(ty) };
                }
                (Some(Op::Gep(source)), ty)
            }
            "phi" => (Some(Op::Phi), self.phi(text, inst)?),
            "select" => {
                self.operand(" ", text, inst)?;
                self.operand(", ", text, inst)?;
                (Some(Op::Select), self.operand(", ", text, inst)?)
            }
            "freeze" => (Some(Op::Freeze), self.operand(" ", text, inst)?),
            "fneg" => (Some(Op::FNeg), self.operand(" ", text, inst)?),
            "extractvalue" => {
                let (whole, path) = (self.operand(" ", text, inst)?, indices(text)?);
                let member = path.iter().try_fold(whole, |ty, &index| ty.member(index as usize));
                (member.map(|_| Op::ExtractValue(path)), member.unwrap_or(whole))
            }
            "insertvalue" => {
                let whole = self.operand(" ", text, inst)?;
                self.operand(", ", text, inst)?;
                (Some(Op::InsertValue(indices(text)?)), whole)
            }
            _ => match (
                BinaryOp::from_keyword(keyword),
                CastOp::from_keyword(keyword),
                OtherOp::from_keyword(keyword),
            ) {
                (Some(op), ..) => (Some(Op::Binary(op)), self.pair(text, inst)?),
                (_, Some(op), _) => {
                    self.operand(" ", text, inst)?;
                    (Some(Op::Cast(op)), self.type_after(" to ", text)?)
                }
                (.., Some(op)) => return self.other(op, text, inst),
                _ => (None, Type::Void),
            },
        };
        inst.ty = ty;
        op.map_or_else(|| start.fail(), Ok)
    }

    fn phi(&mut self, text: &mut Cursor<'m>, inst: &mut Inst) -> Read<Type> {
        let ty = self.type_after(" ", text)?;
        text.expect(" ")?;
        while text.eat("[ ") || text.eat(", [ ") {
            self.operand_of_type("", ty, text, inst)?;
            text.expect(", ")?;
            inst.sources.push(self.block(text)?);
            text.expect(" ]")?;
        }
        Ok(ty)
    }

    fn other(&mut self, op: OtherOp, text: &mut Cursor<'m>, inst: &mut Inst) -> Read<Op> {
        let start = *text;
        // The mask of a shuffle looks like an operand, but is part of the operation.
        let most = if op == OtherOp::ShuffleVector { 2 } else { usize::MAX };
        let template = self.template(text, most, |rest| rest.at(", !"))?;
        inst.ty = match (op, &template.types[..]) {
            (OtherOp::Fence, _) => Type::Void,
            (OtherOp::CatchPad | OtherOp::CleanupPad, _) => Type::Token,
            (OtherOp::ExtractElement, [vector, ..]) => vector.scalar(),
            (OtherOp::ShuffleVector, [vector, _, mask]) => mask.with_scalar(vector.scalar()),
            (OtherOp::InsertElement | OtherOp::LandingPad, [ty, ..])
            | (OtherOp::AtomicRmw | OtherOp::VaArg, [_, ty]) => *ty,
            (OtherOp::CmpXchg, [_, ty, _]) => {
                let (spelling, fields) = (format!("{{ {ty}, i1 }}"), vec![*ty, Type::BOOL]);
                Type::structure(spelling, fields, false)
            }
            _ => return start.fail(),
        };
        inst.operands = template.values;
        Ok(Op::Other(op, Intern::new(template.text)))
    }

    fn memory(&mut self, keyword: &str, text: &mut Cursor<'m>, inst: &mut Inst) -> Read<Op> {
        if keyword == "alloca" {
            let marks = self.attrs_until(text, starts_type)?;
            let contents = self.type_after(" ", text)?;
            if text.at(", align ") {
                inst.operands.push(Value::int(32, 1));
            } else {
                self.operand(", ", text, inst)?;
            }
            text.expect(", align ")?;
            let align = text.number()?;
            let has_space = text.at(", addrspace(") && text.eat(",");
            inst.ty = Type::Ptr(if has_space { address_space(text)?.unwrap_or(0) } else { 0 });
            return Ok(Op::Alloca { contents, align, marks });
        }
        let (is_atomic, volatile) = (text.eat(" atomic"), text.eat(" volatile"));
        if keyword == "load" {
            inst.ty = self.type_after(" ", text)?;
        } else {
            self.operand(" ", text, inst)?;
        }
        self.operand(", ", text, inst)?;
        let start = *text;
        while text.eat(" ") {
            text.attribute()?;
        }
        let atomic = is_atomic.then(|| Intern::from_ref(text.since(start).trim_start()));
        text.expect(", align ")?;
        let access = Access { align: text.number()?, volatile, atomic };
        Ok(if keyword == "load" { Op::Load(access) } else { Op::Store(access) })
    }

    fn target(&mut self, before: &str, text: &mut Cursor<'m>, targets: &mut Targets) -> Read<()> {
        text.expect(before)?;
        text.expect("label ")?;
        targets.push(self.block(text)?);
        Ok(())
    }

    fn target_list(
        &mut self,
        open: &str,
        text: &mut Cursor<'m>,
        targets: &mut Targets,
    ) -> Read<()> {
        text.expect(open)?;
        while !text.eat("]") {
            text.eat(", ");
            self.target("", text, targets)?;
        }
        Ok(())
    }

    fn plain_terminator(
        &mut self,
        keyword: &str,
        text: &mut Cursor<'m>,
        inst: &mut Inst,
        targets: &mut Targets,
    ) -> Read<Op> {
        match keyword {
            "unreachable" => Ok(Op::Unreachable),
            "ret" if text.eat(" void") => Ok(Op::Ret),
            "ret" => self.operand(" ", text, inst).map(|_| Op::Ret),
            "br" if text.at(" label ") => self.target(" ", text, targets).map(|()| Op::Jump),
            "br" => {
                self.operand(" ", text, inst)?;
                self.target(", ", text, targets)?;
                self.target(", ", text, targets)?;
                Ok(Op::Branch)
            }
            "switch" => {
                self.operand(" ", text, inst)?;
                self.target(", ", text, targets)?;
                text.expect(" [")?;
                while !text.eat("\n  ]") {
                    self.operand("\n    ", text, inst)?;
                    self.target(", ", text, targets)?;
                }
                Ok(Op::Switch)
            }
            _ => {
                self.operand(" ", text, inst)?;
                self.target_list(", [", text, targets)?;
                Ok(Op::IndirectBr)
            }
        }
    }

    fn exceptional_terminator(
        &mut self,
        keyword: &str,
        text: &mut Cursor<'m>,
        inst: &mut Inst,
        targets: &mut Targets,
    ) -> Read<Op> {
        match keyword {
            "invoke" | "callbr" => {
                let site = Intern::new(self.call_site(text, inst)?);
                text.skip_blanks();
                self.target("to ", text, targets)?;
                if keyword == "invoke" {
                    self.target(" unwind ", text, targets).map(|()| Op::Invoke(site))
                } else {
                    self.target_list(" [", text, targets).map(|()| Op::CallBr(site))
                }
            }
            "resume" => self.operand(" ", text, inst).map(|_| Op::Resume),
            "catchret" => {
                self.operand_of_type(" from ", Type::Token, text, inst)?;
                self.target(" to ", text, targets).map(|()| Op::CatchRet)
            }
            "cleanupret" => {
                self.operand_of_type(" from ", Type::Token, text, inst)?;
                self.unwind_target(text, targets).map(|_| Op::CleanupRet)
            }
            _ => {
                inst.ty = Type::Token;
                self.operand_of_type(" within ", Type::Token, text, inst)?;
                self.target_list(" [", text, targets)?;
                let has_unwind_target = self.unwind_target(text, targets)?;
                targets.rotate_right(has_unwind_target.into());
                Ok(Op::CatchSwitch { has_unwind_target })
            }
        }
    }

    fn unwind_target(&mut self, text: &mut Cursor<'m>, targets: &mut Targets) -> Read<bool> {
        if text.eat(" unwind to caller") {
            Ok(false)
        } else {
            self.target(" unwind ", text, targets).map(|()| true)
        }
    }
}

fn flags(text: &mut Cursor) -> Flags {
    let (mut flags, mut ahead) = (Flags::empty(), *text);
    // No flag starts like the commonest types, which spares them the search.
    while ahead.eat(" ") && !ahead.at("ptr") && !ahead.at("i3") && !ahead.at("i6") {
        let word = ahead.word();
        let Some((_, flag)) = Flags::KEYWORDS.iter().find(|(keyword, _)| *keyword == word) else {
            break;
        };
        flags |= *flag;
        *text = ahead;
    }
    flags
}

fn indices(text: &mut Cursor) -> Read<Intern<Vec<u32>>> {
    let mut path = Vec::new();
    while !text.at(", !") && text.eat(", ") {
        path.push(text.number()?);
    }
    Ok(Intern::new(path))
}

fn metadata_kind(kind: &str) -> &'static str {
    let common = ["dbg", "tbaa", "noundef", "noalias", "alias.scope"]
        .into_iter()
        .find(|known| *known == kind);
    common.unwrap_or_else(|| Intern::<String>::from_ref(kind).as_ref())
}
