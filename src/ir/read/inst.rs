//! Reading one instruction.

use internment::Intern;
use smallvec::SmallVec;

use super::types::{address_space, starts_type};
use super::{Cursor, Read, Reader};
use crate::ir::op::FLOAT_PREDICATES;
use crate::ir::{Access, BinaryOp, BlockId, CallSite, CastOp, Flags, Inst, Metadata, Op, OtherOp};
use crate::ir::{Predicate, Tail, Type, Value};

pub type Targets = SmallVec<[BlockId; 2]>;

/// An instruction that is being read, with the text that is left of it.
pub struct InstReader<'r, 'm> {
    pub reader: &'r mut Reader<'m>,
    pub text: Cursor<'m>,
    pub inst: Inst,
    targets: &'r mut Targets,
}

impl<'r, 'm> InstReader<'r, 'm> {
    /// `code` starts at the opcode. The successors are added to `targets`.
    pub fn read(reader: &'r mut Reader<'m>, code: &'m str, targets: &'r mut Targets) -> Read<Inst> {
        let inst = Inst::void(Op::Unreachable, []);
        let mut this = Self { reader, text: Cursor::new(code), inst, targets };
        this.inst.op = this.operation()?;
        this.attachments()?;
        Ok(this.inst)
    }

    fn operation(&mut self) -> Read<Op> {
        let mut keyword = self.text.word();
        let tail = match keyword {
            "tail" => Tail::May,
            "musttail" => Tail::Must,
            "notail" => Tail::Never,
            _ => Tail::Unmarked,
        };
        if tail != Tail::Unmarked && self.text.eat(" ") {
            keyword = self.text.word();
        }
        self.inst.flags = flags(&mut self.text);
        match keyword {
            "call" => Ok(Op::Call(Intern::new(CallSite { tail, ..self.call_site()? }))),
            "load" | "store" | "alloca" => self.memory(keyword),
            _ => self.terminator(keyword),
        }
    }

    fn attachments(&mut self) -> Read<()> {
        while self.text.eat(", !") {
            let kind = metadata_kind(self.text.word());
            self.text.expect(" ")?;
            let node = self.text.metadata()?;
            let node =
                node[1..].parse().map_or_else(|_| Metadata::Inline(node.into()), Metadata::Node);
            self.inst.metadata.set(kind, Some(node));
        }
        // After `gc.relocate` LLVM names the relocated values in a comment.
        if self.text.rest.is_empty() || self.text.at(" ; ") { Ok(()) } else { self.text.fail() }
    }

    /// `before`, a type and a value. Adds the operand and returns its type.
    pub fn operand(&mut self, before: &str) -> Read<Type> {
        self.text.expect(before)?;
        let (ty, value) = self.reader.typed_value(&mut self.text)?;
        self.inst.operands.push(value);
        Ok(ty)
    }

    fn operand_of_type(&mut self, before: &str, ty: Type) -> Read<()> {
        self.text.expect(before)?;
        self.inst.operands.push(self.reader.value(&mut self.text, ty)?);
        Ok(())
    }

    /// Two operands that share a type.
    fn pair(&mut self) -> Read<Type> {
        let ty = self.operand(" ")?;
        self.operand_of_type(", ", ty)?;
        Ok(ty)
    }

    pub fn type_after(&mut self, before: &str) -> Read<Type> {
        self.text.expect(before)?;
        self.reader.ty(&mut self.text)
    }

    fn computation(&mut self, keyword: &str) -> Read<Op> {
        let start = self.text;
        let (op, ty) = match keyword {
            "icmp" | "fcmp" => {
                self.text.expect(" ")?;
                let word = self.text.word();
                let op = match keyword {
                    "icmp" => Predicate::from_keyword(word).map(Op::ICmp),
                    _ => FLOAT_PREDICATES.into_iter().find(|known| *known == word).map(Op::FCmp),
                };
                (op, self.pair()?.with_scalar(Type::BOOL))
            }
            "getelementptr" => {
                let source = self.type_after(" ")?;
                let mut ty = self.operand(", ")?;
                while self.text.at(", ") && !self.text.at(", !") {
                    let index = self.operand(", ")?;
                    ty = if ty.is_vector() { ty } else { index.with_scalar(ty) };
                }
                (Some(Op::Gep(source)), ty)
            }
            "phi" => (Some(Op::Phi), self.phi()?),
            "select" => {
                self.operand(" ")?;
                self.operand(", ")?;
                (Some(Op::Select), self.operand(", ")?)
            }
            "freeze" => (Some(Op::Freeze), self.operand(" ")?),
            "fneg" => (Some(Op::FNeg), self.operand(" ")?),
            "extractvalue" => {
                let (whole, path) = (self.operand(" ")?, indices(&mut self.text)?);
                let member = path.iter().try_fold(whole, |ty, &index| ty.member(index as usize));
                (member.map(|_| Op::ExtractValue(path)), member.unwrap_or(whole))
            }
            "insertvalue" => {
                let whole = self.operand(" ")?;
                self.operand(", ")?;
                (Some(Op::InsertValue(indices(&mut self.text)?)), whole)
            }
            _ => {
                if let Some(op) = BinaryOp::from_keyword(keyword) {
                    (Some(Op::Binary(op)), self.pair()?)
                } else if let Some(op) = CastOp::from_keyword(keyword) {
                    self.operand(" ")?;
                    (Some(Op::Cast(op)), self.type_after(" to ")?)
                } else {
                    return self
                        .other(OtherOp::from_keyword(keyword).map_or_else(|| start.fail(), Ok)?);
                }
            }
        };
        self.inst.ty = ty;
        op.map_or_else(|| start.fail(), Ok)
    }

    fn phi(&mut self) -> Read<Type> {
        let ty = self.type_after(" ")?;
        self.text.expect(" ")?;
        while self.text.eat("[ ") || self.text.eat(", [ ") {
            self.operand_of_type("", ty)?;
            self.text.expect(", ")?;
            self.inst.sources.push(self.reader.block(&mut self.text)?);
            self.text.expect(" ]")?;
        }
        Ok(ty)
    }

    fn other(&mut self, op: OtherOp) -> Read<Op> {
        let start = self.text;
        // The mask of a shuffle looks like an operand, but is part of the operation.
        let most = if op == OtherOp::ShuffleVector { 2 } else { usize::MAX };
        let template = self.reader.template(&mut self.text, most, |rest| rest.at(", !"))?;
        self.inst.ty = match (op, &template.types[..]) {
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
        self.inst.operands = template.values;
        Ok(Op::Other(op, Intern::new(template.text)))
    }

    fn memory(&mut self, keyword: &str) -> Read<Op> {
        if keyword == "alloca" {
            let marks = self.reader.attrs_until(&mut self.text, starts_type)?;
            let contents = self.type_after(" ")?;
            if self.text.at(", align ") {
                self.inst.operands.push(Value::int(32, 1));
            } else {
                self.operand(", ")?;
            }
            self.text.expect(", align ")?;
            let align = self.text.number()?;
            let has_space = self.text.at(", addrspace(") && self.text.eat(",");
            self.inst.ty =
                Type::Ptr(if has_space { address_space(&mut self.text)?.unwrap_or(0) } else { 0 });
            return Ok(Op::Alloca { contents, align, marks });
        }
        let (is_atomic, volatile) = (self.text.eat(" atomic"), self.text.eat(" volatile"));
        if keyword == "load" {
            self.inst.ty = self.type_after(" ")?;
        } else {
            self.operand(" ")?;
        }
        self.operand(", ")?;
        let start = self.text;
        while self.text.eat(" ") {
            self.text.attribute()?;
        }
        let atomic = is_atomic.then(|| Intern::from_ref(self.text.since(start).trim_start()));
        self.text.expect(", align ")?;
        let access = Access { align: self.text.number()?, volatile, atomic };
        Ok(if keyword == "load" { Op::Load(access) } else { Op::Store(access) })
    }

    fn target(&mut self, before: &str) -> Read<()> {
        self.text.expect(before)?;
        self.text.expect("label ")?;
        self.targets.push(self.reader.block(&mut self.text)?);
        Ok(())
    }

    fn target_list(&mut self, open: &str) -> Read<()> {
        self.text.expect(open)?;
        while !self.text.eat("]") {
            self.text.eat(", ");
            self.target("")?;
        }
        Ok(())
    }

    /// Any other `keyword` is taken for a computation.
    fn terminator(&mut self, keyword: &str) -> Read<Op> {
        match keyword {
            "unreachable" => Ok(Op::Unreachable),
            "ret" if self.text.eat(" void") => Ok(Op::Ret),
            "ret" => self.operand(" ").map(|_| Op::Ret),
            "br" if self.text.at(" label ") => self.target(" ").map(|()| Op::Jump),
            "br" => {
                self.operand(" ")?;
                self.target(", ")?;
                self.target(", ")?;
                Ok(Op::Branch)
            }
            "switch" => {
                self.operand(" ")?;
                self.target(", ")?;
                self.text.expect(" [")?;
                while !self.text.eat("\n  ]") {
                    self.operand("\n    ")?;
                    self.target(", ")?;
                }
                Ok(Op::Switch)
            }
            "indirectbr" => {
                self.operand(" ")?;
                self.target_list(", [").map(|()| Op::IndirectBr)
            }
            "invoke" | "callbr" => {
                let site = Intern::new(self.call_site()?);
                self.text.skip_blanks();
                self.target("to ")?;
                if keyword == "invoke" {
                    self.target(" unwind ").map(|()| Op::Invoke(site))
                } else {
                    self.target_list(" [").map(|()| Op::CallBr(site))
                }
            }
            "resume" => self.operand(" ").map(|_| Op::Resume),
            "catchret" => {
                self.operand_of_type(" from ", Type::Token)?;
                self.target(" to ").map(|()| Op::CatchRet)
            }
            "cleanupret" => {
                self.operand_of_type(" from ", Type::Token)?;
                self.unwind_target().map(|_| Op::CleanupRet)
            }
            "catchswitch" => {
                self.inst.ty = Type::Token;
                self.operand_of_type(" within ", Type::Token)?;
                self.target_list(" [")?;
                let has_unwind_target = self.unwind_target()?;
                self.targets.rotate_right(has_unwind_target.into());
                Ok(Op::CatchSwitch { has_unwind_target })
            }
            _ => self.computation(keyword),
        }
    }

    fn unwind_target(&mut self) -> Read<bool> {
        if self.text.eat(" unwind to caller") {
            Ok(false)
        } else {
            self.target(" unwind ").map(|()| true)
        }
    }
}

fn flags(text: &mut Cursor) -> Flags {
    let (mut flags, mut ahead) = (Flags::empty(), *text);
    // No flag starts like the commonest types, which spares them the search.
    while ahead.eat(" ") && !ahead.at("ptr") && !ahead.at("i3") && !ahead.at("i6") {
        let Some(flag) = Flags::from_keyword(ahead.word()) else { break };
        flags |= flag;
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
    const COMMON: [&str; 5] = ["dbg", "tbaa", "noundef", "noalias", "alias.scope"];
    let common = COMMON.into_iter().find(|known| *known == kind);
    common.unwrap_or_else(|| Intern::<String>::from_ref(kind).as_ref())
}
