//! Writing new instructions at one place. Like LLVM's `IRBuilder`, it folds those made of constants.

use crate::rules::prelude::*;

/// Each method gives the result, which is a constant if nothing had to be inserted.
///
/// The last argument names the result. An empty name gives it a number.
pub struct Builder<'f> {
    pub f: &'f mut Function,
    next: InstId,
    location: Option<Metadata>,
    folds: bool,
}

impl<'f> Builder<'f> {
    /// Writes before `next`, with its debug location.
    pub fn before(f: &'f mut Function, next: InstId) -> Self {
        let location = f[next].location().cloned();
        Self { f, next, location, folds: true }
    }

    /// Writes before the terminator of `block`, with its debug location.
    pub fn before_terminator(f: &'f mut Function, block: BlockId) -> Self {
        Self::before(f, f.terminator(block))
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

    fn insert(&mut self, mut inst: Inst) -> InstId {
        if self.location.is_some() {
            inst.metadata.set("dbg", self.location.clone());
        }
        self.f.insert_before(self.next, inst)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value, name: &str) -> Value {
        self.flagged(op, Flags::empty(), [left, right], name)
    }

    pub fn flagged(&mut self, op: BinaryOp, flags: Flags, pair: [Value; 2], name: &str) -> Value {
        let inst = Inst::new(Op::Binary(op), self.f.type_of(pair[0]), pair);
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

    /// `first && second` or `first || second`, in which poison in `second` counts only if `first`
    /// does not decide. That takes a select, unless `first` would then be poison as well.
    pub fn logical(&mut self, op: BinaryOp, first: Value, second: Value, name: &str) -> Value {
        match op {
            _ if poison::implies_poison(self.f, second, first) => {
                self.binary(op, first, second, name)
            }
            BinaryOp::And => self.select(first, second, Value::bool(false), name),
            _ => self.select(first, Value::bool(true), second, name),
        }
    }

    /// `value` itself, if it has that type already.
    pub fn cast(&mut self, op: CastOp, value: Value, to: Type, name: &str) -> Value {
        if self.f.type_of(value) == to {
            return value;
        }
        self.build(Inst::new(Op::Cast(op), to, [value]).named(name))
    }

    /// Truncates an integer, or extends it with zeros.
    pub fn resize(&mut self, value: Value, to: Type, name: &str) -> Value {
        let is_wider = self.f.type_of(value).int_width() > to.int_width();
        self.cast(if is_wider { CastOp::Trunc } else { CastOp::ZExt }, value, to, name)
    }

    /// A call of `llvm.INTRINSIC`, which is declared if need be. Its types are spelled: `cttz.i32`.
    pub fn intrinsic(
        &mut self,
        intrinsic: &str,
        result: Type,
        args: &[Value],
        name: &str,
    ) -> InstId {
        let params: Vec<_> = args.iter().map(|&arg| self.f.type_of(arg)).collect();
        let symbol = format!("llvm.{intrinsic}");
        let callee =
            self.f.add_global(symbol.as_str().into(), declaration(&symbol, result, &params));
        let params = params.into_iter().collect();
        let site = CallSite::plain(FunctionType { result, params, is_variadic: false });
        let operands = args.iter().copied().chain([callee]);
        self.insert(Inst::new(Op::Call(site.into()), result, operands).named(name))
    }
}

/// With the attributes that LLVM gives the intrinsics that rules call.
fn declaration(symbol: &str, result: Type, params: &[Type]) -> String {
    let mut params: Vec<_> = params.iter().map(Type::to_string).collect();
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
