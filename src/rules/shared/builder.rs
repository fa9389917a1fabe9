//! Writing new instructions at one place. Like LLVM's `IRBuilder`, it folds those made of constants.

use crate::analysis::{fold, poison};
use crate::ir::{
    Access, BinaryOp, BlockId, CallSite, CastOp, Flags, Function, FunctionType, Inst, InstId,
};
use crate::ir::{Metadata, Op, Place, Predicate, Type, Value};

/// Each method gives the result, which is a constant if nothing had to be inserted.
///
/// The last argument names the result. An empty name gives it a number.
pub struct Builder<'f> {
    pub f: &'f mut Function,
    place: Place,
    location: Option<Metadata>,
    folds: bool,
}

impl<'f> Builder<'f> {
    /// What it writes has no debug location.
    pub fn new(f: &'f mut Function, place: Place) -> Self {
        Self { f, place, location: None, folds: true }
    }

    /// Writes before `next`, with its debug location.
    pub fn before(f: &'f mut Function, next: InstId) -> Self {
        let location = f[next].location().cloned();
        Self::new(f, Place::Before(next)).located(location)
    }

    /// Writes before the terminator of `block`, with its debug location.
    pub fn before_exit(f: &'f mut Function, block: BlockId) -> Self {
        Self::before(f, f.terminator(block))
    }

    pub fn located(self, location: Option<Metadata>) -> Self {
        Self { location, ..self }
    }

    /// Writes even what is made of constants, as LLVM's `NoFolder` does.
    pub fn without_folding(self) -> Self {
        Self { folds: false, ..self }
    }

    /// Any instruction but a phi or a terminator: for those that need flags or metadata.
    pub fn build(&mut self, inst: Inst) -> Value {
        let is_foldable = self.folds && !matches!(inst.op, Op::Call(_) | Op::Freeze | Op::Load(_));
        let folded = if is_foldable { fold::constant(self.f, &inst) } else { None };
        folded.unwrap_or_else(|| self.insert(inst).into())
    }

    /// Inserts `inst` even if it could be folded.
    pub fn insert(&mut self, mut inst: Inst) -> InstId {
        if self.location.is_some() {
            inst.metadata.set("dbg", self.location.clone());
        }
        self.f.insert(self.place, inst)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value, name: &str) -> Value {
        self.flagged(op, Flags::empty(), left, right, name)
    }

    pub fn flagged(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        left: Value,
        right: Value,
        name: &str,
    ) -> Value {
        let inst = Inst::new(Op::Binary(op), self.f.type_of(left), [left, right]);
        self.build(inst.with_flags(flags).named(name))
    }

    /// The opposite of an `i1`.
    pub fn not(&mut self, condition: Value, name: &str) -> Value {
        self.binary(BinaryOp::Xor, condition, Value::bool(true), name)
    }

    pub fn compare(
        &mut self,
        predicate: Predicate,
        left: Value,
        right: Value,
        name: &str,
    ) -> Value {
        let ty = self.f.type_of(left).with_scalar(Type::BOOL);
        self.build(Inst::new(Op::ICmp(predicate), ty, [left, right]).named(name))
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value, name: &str) -> Value {
        self.build(Inst::new(Op::Select, self.f.type_of(yes), [condition, yes, no]).named(name))
    }

    /// `And` or `Or` as a select, so that poison in `second` counts only if `first` does not decide.
    pub fn logical(&mut self, op: BinaryOp, first: Value, second: Value, name: &str) -> Value {
        match op {
            BinaryOp::And => self.select(first, second, Value::bool(false), name),
            _ => self.select(first, Value::bool(true), second, name),
        }
    }

    /// As [`Self::logical`], but the plain operation where that lets no more poison through.
    pub fn join(&mut self, op: BinaryOp, first: Value, second: Value, name: &str) -> Value {
        if poison::implies_poison(self.f, second, first) {
            self.binary(op, first, second, name)
        } else {
            self.logical(op, first, second, name)
        }
    }

    /// `value` itself, if it has that type already.
    pub fn cast(&mut self, op: CastOp, value: Value, to: Type, name: &str) -> Value {
        if self.f.type_of(value) == to {
            value
        } else {
            self.build(Inst::new(Op::Cast(op), to, [value]).named(name))
        }
    }

    /// Truncates an integer, or extends it with zeros.
    pub fn resize(&mut self, value: Value, to: Type, name: &str) -> Value {
        let is_wider = self.f.type_of(value).int_width() > to.int_width();
        self.cast(if is_wider { CastOp::Trunc } else { CastOp::ZExt }, value, to, name)
    }

    pub fn freeze(&mut self, value: Value, name: &str) -> Value {
        self.build(Inst::new(Op::Freeze, self.f.type_of(value), [value]).named(name))
    }

    /// `getelementptr inbounds`. The operands are the base, then the indices.
    pub fn element_address(&mut self, source: Type, operands: &[Value], name: &str) -> Value {
        let gep = Inst::new(Op::Gep(source), self.f.type_of(operands[0]), operands.iter().copied());
        self.build(gep.with_flags(Flags::INBOUNDS).named(name))
    }

    /// With the alignment that the ABI gives the type.
    pub fn load(&mut self, ty: Type, address: Value, name: &str) -> Value {
        let access = Access::simple(self.f.facts().layout().align(ty));
        self.build(Inst::new(Op::Load(access), ty, [address]).named(name))
    }

    pub fn assume(&mut self, condition: Value) -> InstId {
        self.intrinsic("assume", Type::Void, &[condition], "")
    }

    /// A call of `llvm.INTRINSIC`, which is declared if need be. Its types are spelled: `cttz.i32`.
    pub fn intrinsic(
        &mut self,
        intrinsic: &str,
        result: Type,
        args: &[Value],
        name: &str,
    ) -> InstId {
        let params: Vec<_> = args.iter().map(|&arg| self.f.type_of(arg).to_string()).collect();
        let symbol = format!("llvm.{intrinsic}");
        let declaration = declaration(&symbol, result, params);
        let callee = self.f.add_global(symbol.as_str().into(), declaration);
        let params = args.iter().map(|&arg| self.f.type_of(arg)).collect();
        let site = CallSite::plain(FunctionType { result, params, is_variadic: false });
        let operands = args.iter().copied().chain([callee]);
        self.insert(Inst::new(Op::Call(site.into()), result, operands).named(name))
    }
}

/// With the attributes that LLVM gives the intrinsics that rules call.
fn declaration(symbol: &str, result: Type, mut params: Vec<String>) -> String {
    let tame =
        |before: &str, after: &str| format!("nocallback {before}nofree nosync nounwind {after}");
    let mut mark = |index: usize, attr: &str| params[index] = format!("{} {attr}", params[index]);
    let attrs = match symbol.split('.').collect::<Vec<_>>()[1..] {
        ["trap"] => "cold noreturn nounwind memory(inaccessiblemem: write)".to_owned(),
        ["assume"] => {
            mark(0, "noundef");
            tame("", "willreturn memory(inaccessiblemem: write)")
        }
        ["masked", "load", ..] => {
            mark(0, "captures(none)");
            tame("", "willreturn memory(argmem: read)")
        }
        ["masked", "store", ..] => {
            mark(1, "captures(none)");
            tame("", "willreturn memory(argmem: write)")
        }
        ["cttz", _] => {
            mark(1, "immarg");
            tame("", "speculatable willreturn memory(none)")
        }
        // An older LLVM cannot read this attribute.
        _ if cfg!(feature = "llvm22") => {
            tame("nocreateundeforpoison ", "speculatable willreturn memory(none)")
        }
        _ => tame("", "speculatable willreturn memory(none)"),
    };
    format!("declare {result} @{symbol}({}) {attrs}", params.join(", "))
}
