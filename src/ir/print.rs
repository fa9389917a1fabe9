//! Printing a function the way LLVM does.

use std::fmt::{Display, Write};

use super::{
    Access, BlockId, Call, CallSite, Flags, Function, Inst, InstId, Name, Op, Record, Tail, Type,
    Value,
};

/// Where LLVM starts the comment after a label.
const COMMENT_COLUMN: usize = 50;
/// The number of operands from which an instruction is too long to quote.
pub const LARGE: usize = 24;
const CONTINUATION: &str = "\n          ";

/// Builds up the text of parts of one function.
pub struct Printer<'f> {
    f: &'f Function,
    /// The numbers of unnamed instructions and blocks, where those are made consecutive.
    numbers: Option<(Vec<u32>, Vec<u32>)>,
    out: String,
}

impl<'f> Printer<'f> {
    /// Unnamed values keep the numbers that they have had all along, so that steps can be compared.
    pub fn new(f: &'f Function) -> Self {
        Self { f, numbers: None, out: String::new() }
    }

    /// Unnamed values are numbered in order, as LLVM's parser demands.
    pub fn renumbering(f: &'f Function) -> Self {
        let (mut insts, mut blocks) = (vec![0; f.inst_id_bound()], vec![0; f.block_id_bound()]);
        let mut next = f
            .arguments()
            .iter()
            .filter(|argument| matches!(argument.name, Name::Number(_)))
            .count() as u32;
        let mut number = |name: &Name, seat: &mut u32| {
            *seat = next;
            next += u32::from(matches!(name, Name::Number(_)));
        };
        for block in f.blocks() {
            number(f.block_name(block), &mut blocks[block.index()]);
            f.insts(block).for_each(|inst| number(&f[inst].name, &mut insts[inst.index()]));
        }
        Self { f, numbers: Some((insts, blocks)), out: String::new() }
    }

    /// What has been printed since the last call.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.out)
    }

    /// As [`Self::take`], with the lines of a long instruction joined.
    pub fn take_line(&mut self) -> String {
        let text = self.take();
        if text.contains('\n') {
            text.lines().map(str::trim_start).collect::<Vec<_>>().join(" ")
        } else {
            text
        }
    }

    pub fn function(&mut self) -> &mut Self {
        let f = self.f;
        self.out.reserve(48 * f.inst_id_bound());
        self.text(&f.signature.header);
        for block in f.blocks() {
            self.heading(block);
            for inst in f.insts(block) {
                f.records(inst)
                    .iter()
                    .for_each(|record| _ = self.text("    ").record(record).text("\n"));
                self.text("  ").code(inst).show(&f[inst].metadata).text("\n");
            }
        }
        self.text("}\n")
    }

    fn heading(&mut self, block: BlockId) {
        let is_entry = block == self.f.entry();
        self.text("\n");
        if is_entry && matches!(self.f.block_name(block), Name::Number(_)) {
            return;
        }
        let start = self.out.len();
        self.show(self.label_of(block)).text(":");
        if !is_entry {
            let padding = COMMENT_COLUMN.saturating_sub(self.out.len() - start).max(1);
            self.out.extend(std::iter::repeat_n(' ', padding));
            self.text(if self.f.incoming_count(block) == 0 {
                "; No predecessors!"
            } else {
                "; preds = "
            });
            self.list(self.f.predecessors(block), |this, predecessor| this.block(predecessor));
        }
        self.text("\n");
    }

    /// The name under which the block is printed.
    pub fn label_of(&self, block: BlockId) -> Name {
        match (self.f.block_name(block), &self.numbers) {
            (Name::Number(_), Some((_, blocks))) => Name::Number(blocks[block.index()]),
            (name, _) => name.clone(),
        }
    }

    pub fn block(&mut self, block: BlockId) -> &mut Self {
        match self.f.block_name(block) {
            name @ Name::Text(_) => self.local(name),
            _ => self.local(&self.label_of(block)),
        }
    }

    /// Names and the commonest types make up most of the text, so they go round `fmt`.
    fn local(&mut self, name: &Name) -> &mut Self {
        match name.bare() {
            Some(text) => self.text("%").text(text),
            None => self.text("%").show(name),
        }
    }

    fn ty(&mut self, ty: Type) -> &mut Self {
        match ty {
            Type::Ptr(0) => self.text("ptr"),
            Type::Int(32) => self.text("i32"),
            Type::Int(64) => self.text("i64"),
            _ => self.show(ty),
        }
    }

    pub fn value(&mut self, value: Value) -> &mut Self {
        let f = self.f;
        match value {
            Value::Const(constant) => self.show(constant),
            Value::Arg(index) => self.local(&f.arguments()[index as usize].name),
            Value::Inst(inst) => match (&f[inst].name, &self.numbers) {
                (Name::Number(_), Some((insts, _))) => {
                    let number = insts[inst.index()];
                    self.text("%").show(number)
                }
                (name, _) => self.local(name),
            },
        }
    }

    pub fn record(&mut self, record: &Record) -> &mut Self {
        let f = self.f;
        self.fill(&record.template, record.values.iter().map(|&value| f.recorded_value(value)))
    }

    /// An instruction without its metadata.
    pub fn code(&mut self, id: InstId) -> &mut Self {
        let inst = &self.f[id];
        if inst.ty != Type::Void {
            self.value(id.into()).text(" = ");
        }
        self.text(match inst.op.call_site().map(|site| site.tail) {
            Some(Tail::May) => "tail ",
            Some(Tail::Must) => "musttail ",
            Some(Tail::Never) => "notail ",
            Some(Tail::Unmarked) | None => "",
        });
        self.text(inst.op.keyword()).flags(inst.flags);
        if let Some(call) = inst.call() {
            self.call(call, inst.ty);
        }
        self.operation(inst, self.f.block_of(id))
    }

    /// As [`Self::code`], but of a very large phi or switch only the start.
    pub fn abridged_code(&mut self, id: InstId, most_operands: usize) -> &mut Self {
        let inst = &self.f[id];
        match inst.op {
            Op::Phi if inst.operands.len() > most_operands => {
                self.value(id.into()).text(" = phi ").ty(inst.ty).text(" …")
            }
            Op::Switch if inst.operands.len() > most_operands => {
                self.text("switch ").typed(inst.operands[0]).text(", …")
            }
            _ => self.code(id),
        }
    }

    /// What follows the keyword and the flags, or the call.
    fn operation(&mut self, inst: &Inst, block: BlockId) -> &mut Self {
        let (f, operands) = (self.f, &inst.operands[..]);
        let target = |slot| f.successor(block, slot);
        match inst.op {
            Op::Binary(_) => self.pair(operands),
            Op::ICmp(predicate) => self.text(" ").text(predicate.keyword()).pair(operands),
            Op::FCmp(predicate) => self.text(" ").text(predicate).pair(operands),
            Op::Cast(_) => self.operands(operands).text(" to ").ty(inst.ty),
            Op::Phi => self.text(" ").ty(inst.ty).text(" ").list(
                inst.entries(),
                |this, (value, source)| {
                    this.text("[ ").value(value).text(", ").block(source).text(" ]")
                },
            ),
            Op::Gep(source) => self.text(" ").ty(source).text(",").operands(operands),
            Op::Load(access) => {
                self.marks(access).text(" ").ty(inst.ty).text(",").operands(operands).access(access)
            }
            Op::Store(access) => self.marks(access).operands(operands).access(access),
            Op::Alloca { contents, align, marks } => {
                self.show(marks).text(" ").show(contents);
                if operands[0].as_int() != Some(super::Int::new(32, 1)) {
                    self.text(",").operands(operands);
                }
                self.text(", align ").show(align);
                if let Type::Ptr(space @ 1..) = inst.ty {
                    self.text(",").address_space(space)
                } else {
                    self
                }
            }
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                self.operands(operands).text(", ").list(path.iter(), |this, index| this.show(index))
            }
            Op::Other(_, template) => self.fill(&template, operands.iter().copied()),
            Op::Call(_) | Op::Unreachable => self,

            Op::Ret if operands.is_empty() => self.text(" void"),
            Op::Jump => self.text(" ").target(target(0)),
            Op::Branch => {
                self.operands(operands).text(", ").list(f.successors(block), Self::target)
            }
            Op::Switch => {
                self.operands(&operands[..1]).text(", ").target(target(0)).text(" [");
                f.cases(block).for_each(|(value, to)| {
                    _ = self.text("\n    ").typed(value).text(", ").target(to)
                });
                self.text("\n  ]")
            }
            Op::IndirectBr => self.operands(operands).text(",").targets(block, 0),
            Op::Invoke(_) => self.text(CONTINUATION).text("to ").target(target(0)).unwind(block),
            Op::CallBr(_) => {
                self.text(CONTINUATION).text("to ").target(target(0)).targets(block, 1)
            }
            Op::CleanupRet => self.text(" from ").value(operands[0]).unwind(block),
            Op::CatchRet => self.text(" from ").value(operands[0]).text(" to ").target(target(0)),
            Op::CatchSwitch { has_unwind_target } => self
                .text(" within ")
                .value(operands[0])
                .targets(block, has_unwind_target.into())
                .unwind(block),
            _ => self.operands(operands),
        }
    }

    fn call(&mut self, call: Call, result: Type) {
        let (f, site) = (self.f, call.site);
        self.text(&site.convention).show(site.result);
        if let (true, Type::Ptr(space)) = (site.names_address_space, f.type_of(call.callee())) {
            self.address_space(space);
        }
        self.text(" ").ty(result).text(" ");
        if site.ty.is_variadic {
            self.text("(");
            site.ty.params.iter().for_each(|&param| _ = self.ty(param).text(", "));
            self.text("...) ");
        }
        self.value(call.callee()).text("(").list(
            call.args().iter().zip(&site.params),
            |this, (&value, attrs)| {
                if attrs.has(CallSite::WRAPPED_IN_METADATA) {
                    this.text("metadata ").typed(value)
                } else {
                    this.ty(f.type_of(value)).show(attrs).text(" ").value(value)
                }
            },
        );
        self.text(match (site.forwards_varargs, site.params.is_empty()) {
            (true, true) => "...)",
            (true, false) => ", ...)",
            (false, _) => ")",
        });
        match f.facts().group_number(site.attrs) {
            Some(group) => self.text(" #").show(group),
            None => self.show(site.attrs),
        };
        if !site.bundles.is_empty() {
            self.text(" [ ").list(call.bundles(), |this, (tag, operands)| {
                this.text("\"").text(tag).text("\"(");
                this.list(operands.iter().copied(), Self::typed).text(")")
            });
            self.text(" ]");
        }
    }

    fn flags(&mut self, flags: Flags) -> &mut Self {
        for (name, _) in flags.iter_names() {
            self.text(" ").out.extend(name.chars().map(|letter| letter.to_ascii_lowercase()));
        }
        self
    }

    fn marks(&mut self, access: Access) -> &mut Self {
        self.text(if access.atomic.is_some() { " atomic" } else { "" }).text(if access.volatile {
            " volatile"
        } else {
            ""
        })
    }

    fn access(&mut self, access: Access) -> &mut Self {
        access.atomic.iter().for_each(|ordering| _ = self.text(" ").text(ordering));
        self.text(", align ").show(access.align)
    }

    fn address_space(&mut self, space: u32) -> &mut Self {
        self.text(" addrspace(").show(space).text(")")
    }

    fn unwind(&mut self, block: BlockId) -> &mut Self {
        let target = self.f.unwind_slot(block).map(|slot| self.f.successor(block, slot));
        self.text(" unwind ");
        if let Some(target) = target { self.target(target) } else { self.text("to caller") }
    }

    fn targets(&mut self, block: BlockId, first_slot: usize) -> &mut Self {
        let targets = self.f.successors(block).skip(first_slot);
        self.text(" [").list(targets, Self::target).text("]")
    }

    fn target(&mut self, block: BlockId) -> &mut Self {
        self.text("label ").block(block)
    }

    fn pair(&mut self, operands: &[Value]) -> &mut Self {
        self.operands(&operands[..1]).text(", ").value(operands[1])
    }

    fn operands(&mut self, operands: &[Value]) -> &mut Self {
        self.text(" ").list(operands.iter().copied(), Self::typed)
    }

    pub fn typed(&mut self, value: Value) -> &mut Self {
        self.ty(self.f.type_of(value)).text(" ").value(value)
    }

    fn fill(&mut self, template: &str, mut values: impl Iterator<Item = Value>) -> &mut Self {
        for piece in template.split(Op::HOLE) {
            self.text(piece);
            values.next().into_iter().for_each(|value| _ = self.value(value));
        }
        self
    }

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (position, item) in items.into_iter().enumerate() {
            each(self.text(if position == 0 { "" } else { ", " }), item);
        }
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    pub fn show(&mut self, item: impl Display) -> &mut Self {
        write!(self.out, "{item}").expect("a string takes any text");
        self
    }
}

impl Display for Function {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&Printer::renumbering(self).function().take())
    }
}
