//! Entering and leaving the functions of the module, normally or by an exception.

use std::sync::Arc;

use super::machine::{Frame, Machine};
use super::memory::{Home, ObjectId};
use super::record::End;
use super::value::{Datum, Scalar};
use super::{Going, Stop, undefined, unmodelled};
use crate::ir::{Attrs, Function, GlobalKind, Inst, Name, Op, OtherOp, Type, Value};
use crate::text::tokens;

/// What a frame counts for in the limit on memory.
fn frame_size(f: &Function) -> u64 {
    4 * f.inst_id_bound() as u64
}

impl Machine<'_> {
    pub(super) fn start(&mut self) -> Going<()> {
        let (f, inputs) = (&self.program.main, &self.setup.arguments);
        if inputs.len() != f.arguments().len() {
            return unmodelled("a call with the wrong number of arguments");
        }
        for (parameter, input) in f.arguments().iter().zip(inputs) {
            let datum = self.admit(input, parameter.ty, &format!("%{}", parameter.name))?;
            self.arguments.push(datum);
        }
        self.is_admitting_arguments = false;
        for (parameter, datum) in f.arguments().iter().zip(&self.arguments) {
            let object = datum.scalar().object;
            if self.memory.get(object).is_some() {
                self.memory[object].is_private |= parameter.attrs.has("noalias");
                if parameter.attrs.has("dead_on_return") {
                    self.memory[object].home = Home::Local;
                }
            }
        }
        self.record.path.push(f.entry());
        self.enter(f.clone(), self.arguments.clone())
    }

    fn enter(&mut self, f: Arc<Function>, arguments: Vec<Datum>) -> Going<()> {
        if self.frames.len() >= self.setup.limits.depth {
            return Err(Stop::Limit(format!("its calls are nested {} deep", self.frames.len())));
        }
        self.memory.charge(frame_size(&f))?;
        self.spend(f.inst_id_bound() as u64 / 64)?;
        let (mut allocas, mut received) = (Vec::new(), Vec::new());
        for (parameter, datum) in f.arguments().iter().zip(arguments) {
            let role = || format!("the argument %{} of @{}", parameter.name, f.global().name);
            let mut datum = self.keep_attrs(datum, parameter.ty, parameter.attrs, &role)?;
            if let Some(copy) = self.copy_by_value(&datum, parameter.attrs, &parameter.name)? {
                allocas.push(copy.object);
                datum = copy.into();
            }
            received.push(datum);
        }
        let permissions = self.permissions(&f, &received, &allocas);
        let (at, results) =
            (f.first_inst(f.entry()), vec![Scalar::default().into(); f.inst_id_bound()]);
        self.frames.push(Frame {
            function: f,
            arguments: received,
            results,
            at,
            allocas,
            permissions,
        });
        Ok(())
    }

    fn copy_by_value(
        &mut self,
        pointer: &Datum,
        attrs: Attrs,
        name: &Name,
    ) -> Going<Option<Scalar>> {
        let ty = attrs.get("byval").and_then(|ty| self.program.main.facts().read_type(ty));
        let Some(ty) = ty else { return Ok(None) };
        let (size, label) = (self.stride(ty)?, format!("%{name}").into());
        let align = attrs.number("align").unwrap_or_else(|| self.layout().align(ty));
        let copy = self.memory.allocate(Home::Local, label, size, align, Default::default())?;
        self.copy([(copy, 1), (pointer.scalar(), 1)], size, false).map(|()| Some(copy))
    }

    pub(super) fn call(&mut self, f: &Function, inst: &Inst) -> Going<Option<End>> {
        let Some(call) = inst.call() else { return Ok(None) };
        let mut arguments = Vec::new();
        for (index, (&value, &attrs)) in call.args().iter().zip(&call.site.params).enumerate() {
            let (datum, role) =
                (self.operand(value)?, || format!("argument {} of the call", index + 1));
            arguments.push(self.keep_attrs(datum, f.type_of(value), attrs, &role)?);
        }
        if let Some(name) = call.intrinsic() {
            let result = self.intrinsic(f, inst, call, name, &arguments)?;
            return self.returned(result).map(|()| None);
        }
        let address = self.operand(call.callee())?.scalar();
        let Some(callee) = self.code_at(address)?.and_then(Value::as_global) else {
            return undefined("it calls what is not a function");
        };
        let Some(body) = self.program.body(&callee.name) else {
            return self.call_external(f, inst, call, callee, arguments);
        };
        let types = call.args().iter().map(|&value| f.type_of(value));
        let fits = matches!(&callee.kind, GlobalKind::Function { ty, .. }
            if ty.result == inst.ty && types.take(ty.params.len()).eq(ty.params.iter().copied()));
        if !fits {
            return unmodelled(format!(
                "a call of @{} with another type than its own",
                callee.name
            ));
        }
        self.enter(body, arguments).map(|()| None)
    }

    /// Ends the current call instruction.
    pub(super) fn returned(&mut self, result: Datum) -> Going<()> {
        let (f, at) = (self.frame().function.clone(), self.frame().at);
        let (inst, Some(call)) = (&f[at], f[at].call()) else { return Ok(()) };
        if call.has_attr("noreturn") {
            return undefined("the call returns, in spite of `noreturn`");
        }
        let result = self.keep_attrs(result, inst.ty, call.site.result, &|| "the result".into())?;
        let result = self.keep_metadata(result, inst)?;
        let result =
            if call.intrinsic().is_some() { result } else { self.with_float_flags(result, inst)? };
        self.proceed(result)
    }

    pub(super) fn leave(&mut self, value: Option<Value>) -> Going<Option<End>> {
        let f = self.frame().function.clone();
        if f.attrs().has("noreturn") {
            return undefined("it returns, in spite of `noreturn`");
        }
        let (result, ty) = match value {
            Some(value) => (self.operand(value)?, f.type_of(value)),
            None => (Datum::void(), Type::Void),
        };
        let result =
            self.keep_attrs(result, ty, f.global().result_attrs(), &|| "the result".into())?;
        self.check_returned(&f, &result);
        self.pop_frame();
        if self.frames.is_empty() {
            return Ok(Some(End::Returned(result, ty)));
        }
        self.returned(result).map(|()| None)
    }

    fn pop_frame(&mut self) {
        if let Some(frame) = self.frames.pop() {
            frame.allocas.iter().for_each(|&object| self.memory.free(object));
            self.memory.refund(frame_size(&frame.function));
        }
    }

    pub(super) fn resume(&mut self) -> Going<Option<End>> {
        self.unwind_frame()?;
        self.unwind()
    }

    fn unwind_frame(&mut self) -> Going<()> {
        if self.function().attrs().has("nounwind") {
            return undefined("an exception leaves the function, in spite of `nounwind`");
        }
        self.pop_frame();
        Ok(())
    }

    /// An exception comes out of the current call instruction.
    pub(super) fn unwind(&mut self) -> Going<Option<End>> {
        while let Some(frame) = self.frames.last() {
            let (f, at) = (frame.function.clone(), frame.at);
            if f[at].call().is_some_and(|call| call.has_attr("nounwind")) {
                return undefined("an exception leaves the call, in spite of `nounwind`");
            }
            if let Op::Invoke(_) = f[at].op {
                let target = f.successor(f.block_of(at), 1);
                let pad = &f[f.first_non_phi(target)];
                if let Some(selector) = self.selector(pad)? {
                    let exception = self.exception()?;
                    let yielded = [exception, Scalar::exact(selector.into())];
                    self.landed = yielded.into_iter().map(Datum::One).collect();
                    return self.jump(target).map(|()| None);
                }
            }
            self.unwind_frame()?;
        }
        Ok(Some(End::Unwound))
    }

    fn exception(&mut self) -> Going<Scalar> {
        match self.landed.scalar() {
            known if known.object != ObjectId::NONE => Ok(known),
            _ => self.given_object("exception", 64),
        }
    }

    /// The number of the clause that the exception matches; 0 for a cleanup; `None` to pass by.
    fn selector(&mut self, pad: &Inst) -> Going<Option<u32>> {
        let Op::Other(OtherOp::LandingPad, text) = pad.op else {
            return unmodelled(format!("`{}`", pad.op.keyword()));
        };
        if !matches!(pad.ty, Type::Struct(pair) if pair.fields == [Type::Ptr(0), Type::Int(32)]) {
            return self.known(None, pad.ty);
        }
        for &clause in &pad.operands {
            let name = clause.as_global().map(|global| global.name.clone());
            if clause.as_const().is_some_and(|clause| !clause.ty().is_ptr()) {
                return unmodelled("the `filter` of a `landingpad`");
            } else if name.is_none() || name == self.thrown {
                return Ok(Some(self.type_id(name)));
            }
        }
        Ok(tokens(&text).any(|token| token.text == "cleanup").then_some(0))
    }

    pub(super) fn type_id(&mut self, name: Option<Name>) -> u32 {
        self.type_ids.insert_full(name).0 as u32 + 1
    }
}
