//! The intrinsics that the interpreter knows.

use super::choice::Spread;
use super::machine::Machine;
use super::memory::{Home, State};
use super::value::{Datum, Scalar, mask, member_count};
use super::{Going, float, integer, undefined, unmodelled};
use crate::ir::{BinaryOp, Call, CastOp, Flags, Function, Inst, Type, Value};

/// These tell the optimiser or a tool something, and do nothing.
const HINTS: [&str; 10] = [
    "dbg.",
    "donothing",
    "sideeffect",
    "prefetch",
    "pseudoprobe",
    "experimental.noalias.scope.decl",
    "invariant.start",
    "invariant.end",
    "var.annotation",
    "fake.use",
];

/// The name without its types: `uadd.sat` of `uadd.sat.v4i32`.
fn stem(mut name: &str) -> &str {
    let is_type = |part: &str| part.contains(|c: char| c.is_ascii_digit());
    while let Some((start, _)) = name.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        name = start;
    }
    name
}

impl Machine<'_> {
    pub(super) fn intrinsic(
        &mut self,
        f: &Function,
        inst: &Inst,
        call: Call,
        full_name: &str,
        x: &[Datum],
    ) -> Going<Datum> {
        let (name, ty) = (stem(full_name), inst.ty);
        let first = call.args().first().map_or(Type::Void, |&value| f.type_of(value));
        match name {
            "expect"
            | "expect.with.probability"
            | "ssa.copy"
            | "threadlocal.address"
            | "annotation"
            | "ptr.annotation"
            | "launder.invariant.group"
            | "strip.invariant.group" => {
                return Ok(x[0].clone());
            }
            "assume" => self.assume(call, x[0].scalar())?,
            "trap" | "ubsantrap" => return self.never_return(format!("@llvm.{name}")),
            "lifetime.start" | "lifetime.end" => self.mark_lifetime(name, x[x.len() - 1].scalar()),
            "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline" => {
                self.move_memory(name, call, x)?;
            }
            "stacksave" => return Ok(Scalar::exact(self.frame().allocas.len() as u128).into()),
            "stackrestore" => {
                let kept = self.settled(x[0].scalar(), "the saved stack")? as usize;
                let allocas = &mut self.frame_mut().allocas;
                let freed = allocas.split_off(kept.min(allocas.len()));
                freed.into_iter().for_each(|object| self.memory.free(object));
            }
            "eh.typeid.for" => {
                let name = call.args()[0].as_global().map(|global| global.name.clone());
                return Ok(Scalar::exact(self.type_id(name).into()).into());
            }
            // The optimiser may know better, so the answer is a choice.
            "is.constant" => return Ok(Scalar { loose: 1, ..Scalar::default() }.into()),
            "objectsize" => {
                let all = mask(self.width(ty)?);
                let unknown = if x[1].scalar().bits == 1 { 0 } else { all };
                return Ok(Scalar { loose: all, ..Scalar::exact(unknown) }.into());
            }
            _ if HINTS.iter().any(|hint| name.starts_with(hint)) => {}
            _ => return self.pure_intrinsic(name, inst.flags, x, [first, ty]),
        }
        self.filled(ty, &|_| Scalar::default())
    }

    fn pure_intrinsic(
        &mut self,
        name: &str,
        flags: Flags,
        x: &[Datum],
        [first, ty]: [Type; 2],
    ) -> Going<Datum> {
        let [from, to] = [first, ty].map(Type::scalar);
        if let Some(operation) = name.strip_suffix(".with.overflow") {
            return self.with_overflow(operation, x, first);
        } else if let Some(operation) = name.strip_prefix("vector.reduce.") {
            return self.reduce(operation, flags, x, first);
        }
        match (name, from) {
            ("fabs" | "copysign", Type::Float(format)) => {
                self.lanewise(ty, x, |m, x| m.float_sign(name, flags, x, format))
            }
            ("fptosi.sat" | "fptoui.sat", _) => {
                let op = if name == "fptosi.sat" { CastOp::FpToSi } else { CastOp::FpToUi };
                self.lanewise(ty, x, |m, x| m.float_cast((op, true), flags, x[0], [from, to]))
            }
            ("is.fpclass", Type::Float(format)) => self.lanewise(ty, x, |m, x| {
                m.compute(
                    x,
                    || Spread::anywhere(1, false),
                    |x| Ok(x[1] >> float::class(x[0], format) & 1),
                )
            }),
            (_, Type::Float(format)) if float::is_arithmetic(name, format) => {
                self.lanewise(ty, x, |m, x| m.float_arithmetic(name, flags, x, format))
            }
            (_, Type::Int(_)) if integer::intrinsic(name).is_some() => {
                let widths = [self.width(from)?, self.width(to)?];
                self.lanewise(ty, x, |m, x| m.integer_intrinsic(name, x, widths))
            }
            _ => unmodelled(format!("the intrinsic `llvm.{name}`")),
        }
    }

    /// `name` is `sadd`, `umul` or the like.
    fn with_overflow(&mut self, name: &str, x: &[Datum], ty: Type) -> Going<Datum> {
        let op = match &name[1..] {
            "add" => BinaryOp::Add,
            "sub" => BinaryOp::Sub,
            _ => BinaryOp::Mul,
        };
        let width = self.width(ty.scalar())?;
        let result = self.lanewise(ty, x, |m, x| m.binary(op, Flags::empty(), x, ty.scalar()))?;
        let overflow = self.lanewise(ty, x, |m, x| {
            let operands = [x[0], x[1]].map(|operand| m.exposed(operand, width));
            m.compute(
                &operands,
                || Spread::anywhere(1, false),
                |x| {
                    let (_, wraps, overflows) = integer::wrapping(op, x[0], x[1], width);
                    Ok(if name.starts_with('s') { overflows } else { wraps }.into())
                },
            )
        })?;
        Ok([result, overflow].into_iter().collect())
    }

    fn reduce(&mut self, name: &str, flags: Flags, x: &[Datum], first: Type) -> Going<Datum> {
        use BinaryOp::*;
        let (ty, width) = (first.scalar(), self.width(first.scalar())?);
        let op = [Add, Mul, And, Or, Xor, FAdd, FMul].into_iter().find(|op| op.keyword() == name);
        // A sum or product of floats has a start value before its vector.
        let start = member_count(first).is_none().then(|| x[0].scalar());
        let mut lanes = start.into_iter().chain(x[x.len() - 1].members().iter().map(Datum::scalar));
        let start = lanes.next().unwrap_or_default();
        let result = lanes.try_fold(start, |so_far, lane| match op {
            Some(op) => self.binary(op, flags, &[so_far, lane], ty),
            None => self.integer_intrinsic(name, &[so_far, lane], [width; 2]),
        });
        result.map(Datum::One)
    }

    fn assume(&mut self, call: Call, condition: Scalar) -> Going<()> {
        if self.settled(condition, "the assumption")? == 0 {
            return undefined("the assumption is false");
        }
        for (tag, values) in call.bundles() {
            let x: Vec<_> = self.operands(values)?.iter().map(Datum::scalar).collect();
            let holds = match (tag, &x[..]) {
                ("ignore" | "cold", _) => true,
                ("noundef", &[value]) => value.flaw().is_none(),
                ("nonnull", &[pointer]) => self.settled(pointer, "the pointer")? != 0,
                ("align", &[pointer, align]) => {
                    self.settled(pointer, "the pointer")?.is_multiple_of(align.bits.max(1))
                }
                ("dereferenceable", &[pointer, size]) => {
                    size.bits == 0 || self.is_dereferenceable(pointer, size.bits as u64)
                }
                _ => return unmodelled(format!("the assumption \"{tag}\"")),
            };
            if !holds {
                return undefined(format!("the assumption \"{tag}\" is false"));
            }
            x.into_iter().for_each(|operand| self.rely_on(operand, "an assumption"));
        }
        Ok(())
    }

    fn mark_lifetime(&mut self, name: &str, pointer: Scalar) {
        let fill = Scalar::undef(8, self.origin("nothing has been stored there since"));
        let is_on_stack = |state| matches!(state, State::Live | State::Dormant);
        if self
            .memory
            .get(pointer.object)
            .is_some_and(|it| it.home == Home::Local && is_on_stack(it.state))
        {
            let object = &mut self.memory[pointer.object];
            object.state = if name == "lifetime.start" { State::Live } else { State::Dormant };
            object.is_lent = false;
            object.bytes.fill(fill.into());
            self.record.steps += object.size / 64;
        }
    }

    fn move_memory(&mut self, name: &str, call: Call, x: &[Datum]) -> Going<()> {
        let size = self.settled(x[2].scalar(), "the length")?.try_into().unwrap_or(u64::MAX);
        let align =
            |index| call.param_attr(index, "align").and_then(|it| it.parse().ok()).unwrap_or(1);
        let [to, from] = [0, 1].map(|index| (x[index].scalar(), align(index)));
        if size == 0 {
            return Ok(());
        }
        match name.starts_with("memset") {
            true => self.fill(to, size, from.0)?,
            false => self.copy([to, from], size, name == "memmove")?,
        }
        if call.args().get(3).copied().and_then(Value::as_bool) == Some(true) {
            self.doubt("how a volatile copy accesses memory");
        }
        self.record_bulk_store(name, to.0, size);
        Ok(())
    }
}
