//! Addresses, and the objects whose size is known.

use super::path::{Flow, Path, SOURCE, Side};
use super::term::{FALSE, Symbol, TRUE, Term};
use super::value::{Val, int_width};
use crate::ir::{Attrs, BinaryOp, Flags, Global, GlobalKind, Inst, Op, Type, Value};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Storage {
    Local,
    Variable,
    /// Whatever an argument points into.
    Argument,
    /// Whatever a loaded or returned pointer points into.
    Other,
}

/// So many bytes from this address on can be read.
#[derive(Debug, Clone, Copy)]
pub struct Object {
    pub storage: Storage,
    pub address: Term,
    pub size: u64,
    pub align: u64,
    /// Of a constant, where they matter.
    pub contents: Option<Value>,
}

impl Object {
    pub fn is_apart_from(&self, other: &Self) -> bool {
        use Storage::*;
        matches!(
            (self.storage, other.storage),
            (Local | Variable, Local | Variable) | (Local, Argument) | (Argument, Local)
        )
    }
}

impl Path<'_, '_> {
    fn note_object(
        &mut self,
        pointer: Val,
        storage: Storage,
        size: Option<u64>,
        align: Option<u64>,
    ) {
        let (address, size, align) = (self.v[pointer].bits, size.unwrap_or(0), align.unwrap_or(1));
        self.objects.insert(
            self.v[pointer].origin,
            Object { storage, address, size, align, contents: None },
        );
        // These facts burden every question, and few need them.
        if self.effort.premises && matches!(storage, Storage::Local | Storage::Variable) {
            let is_misaligned = self.is_misaligned(address, align);
            let is_null =
                if self.is_null_invalid(pointer) { self.v.t.is(address, 0) } else { FALSE };
            let fact = self.v.t.neither(is_null, is_misaligned);
            // The address is new, so the fact contradicts no other.
            _ = self.v.t.assume(fact);
        }
    }

    pub fn note_argument(&mut self, value: Val, attrs: Attrs) {
        if self.v[value].ty.is_ptr() {
            let copied = attrs.get("byval").or(attrs.get("sret"));
            let copied = copied
                .and_then(|ty| self.v.layout.store_size(self.f[SOURCE].facts().read_type(ty)?));
            let size = attrs.number("dereferenceable").max(copied);
            self.note_object(value, Storage::Argument, size, attrs.number("align"));
        }
    }

    /// The unknown result of one of the source's instructions, before its promises are applied.
    pub fn result_of(&mut self, inst: &Inst) -> Val {
        if matches!(inst.op, Op::Alloca { .. } | Op::Freeze) {
            let symbol = self.v.t.fresh_symbol();
            let value = self.v.plain(symbol, inst.ty, None);
            if let Op::Alloca { contents, align, .. } = inst.op {
                let count = inst.operands[0].int_bits().and_then(|count| u64::try_from(count).ok());
                let size =
                    count.and_then(|count| self.v.layout.stride(contents)?.checked_mul(count));
                self.note_object(value, Storage::Local, size, Some(align));
            }
            return value;
        }
        let (value, facts) = (self.v.unknown(inst.ty), self.f[SOURCE].facts());
        let promised = |name| match inst.call() {
            Some(call) => call.result_attr(name)?.parse().ok(),
            None => super::metadata::number(facts, inst.metadata.get(name)?),
        };
        if let Some(size) = promised("dereferenceable").filter(|_| inst.ty.is_ptr()) {
            self.note_object(value, Storage::Other, Some(size), promised("align"));
        }
        value
    }

    pub fn address_of(&mut self, side: Side, global: &'static Global) -> Val {
        let (f, value) =
            (self.f[side], self.v.plain(Symbol::Global(&global.name), global.ty, None));
        let GlobalKind::Variable { contents, align } = global.kind else { return value };
        if global.has_any(&["extern_weak", "thread_local"]) {
            return value;
        }
        let align = align.unwrap_or_else(|| self.v.layout.align(contents));
        self.note_object(value, Storage::Variable, self.v.layout.store_size(contents), Some(align));
        let is_added =
            |side: Side| self.f[side].additions().iter().any(|it| it.name == global.name);
        let is_in_both =
            [side, 1 - side].map(|it| is_added(it) || self.f[it].facts().has_global(&global.name));
        if self.effort.premises || is_in_both != [true; 2] {
            let contents = match is_added(side) {
                true => f.initializer(global).filter(|_| global.keywords.has("constant")),
                false => f.facts().fixed_contents(global),
            };
            self.objects
                .entry(self.v[value].origin)
                .and_modify(|object| object.contents = contents);
        }
        value
    }

    fn is_null_invalid(&self, pointer: Val) -> bool {
        self.v[pointer].ty == Type::Ptr(0) && !self.f[SOURCE].attrs().has("null_pointer_is_valid")
    }

    /// The source reads, writes or calls through the pointer, or promises that it could.
    pub fn assume_points_to_memory(&mut self, pointer: Val) -> Flow {
        self.demand_well_defined(SOURCE, pointer, "")?;
        let is_null = self.v.t.is(self.v[pointer].bits, 0);
        let is_valid = if self.is_null_invalid(pointer) { self.v.t.not(is_null) } else { TRUE };
        self.assume(is_valid)
    }

    /// The object that a pointer comes from, and how far into it the pointer is.
    pub fn locate(&mut self, pointer: Val) -> Option<(Object, Term)> {
        let object = *self.objects.get(&self.v.t.resolve(self.v[pointer].origin))?;
        let (base, fixed) = self.v.t.split_offset(self.v[pointer].bits);
        let offset = self.v.t.binary(BinaryOp::Sub, base, object.address);
        let offset = self.v.t.binary_with(BinaryOp::Add, offset, fixed.unsigned());
        Some((object, self.v.t.resolve(offset)))
    }

    /// A `getelementptr` on scalars.
    pub fn element_address(
        &mut self,
        indexed: Type,
        flags: Flags,
        ty: Type,
        operands: &[Val],
    ) -> Option<Val> {
        let (&base, indices) = operands.split_first()?;
        let widths = [self.v.layout.index_width(ty), self.v.width(Type::Ptr(0))];
        if !ty.is_ptr() || widths != [self.v.width(ty); 2] {
            return None;
        }
        let strides = self.strides(indexed, indices)?;
        let (start, width) = (self.v[base].bits, self.v.width(ty));
        let mut offset = self.v.t.number(width, 0);
        for &(index, stride) in &strides {
            let step = self.v.t.binary_with(BinaryOp::Mul, index, stride.into());
            offset = self.v.t.binary(BinaryOp::Add, offset, step);
        }
        let (variable, fixed) = self.v.t.split_offset(offset);
        let address = self.v.t.binary(BinaryOp::Add, start, variable);
        let address = self.v.t.binary_with(BinaryOp::Add, address, fixed.unsigned());
        let mut parts =
            self.v.derive(Symbol::Operation(Op::Gep(indexed), ty), ty, operands, address);
        parts.origin = self.v[base].origin;
        let mut value = self.v.add(parts);
        let is_narrowed = indices.iter().any(|&index| self.v.width(self.v[index].ty) > width);
        let is_safe = if is_narrowed { FALSE } else { self.stays_inside(base, &strides) };
        // Whether a promise is broken depends on the steps that move the pointer.
        let mut args = vec![self.v[base].origin, start];
        for (at, &(index, stride)) in strides.iter().enumerate() {
            if self.v.t.is(index, 0) != TRUE || is_narrowed {
                let index = if is_narrowed { self.v[indices[at]].bits } else { index };
                args.extend([index, self.v.t.number(64, stride.into())]);
            }
        }
        for flag in
            [Flags::INBOUNDS, Flags::NUSW, Flags::NUW].into_iter().filter(|&it| flags.contains(it))
        {
            let promise = u32::from(flag.bits());
            let broken = self.v.t.apply(Symbol::Property("offset", promise, 0), 1, &args);
            let may_break = if args.len() == 2 { FALSE } else { self.v.t.not(is_safe) };
            let mut broken = self.v.t.and(may_break, broken);
            if flag == Flags::INBOUNDS
                && self.is_null_invalid(base)
                && self.v.t.is(start, 0) == TRUE
            {
                broken = self.v.t.differ(address, start);
            }
            value = self.v.poison_if(value, ("offset", promise), broken);
        }
        Some(value)
    }

    /// Each index, at the width of a pointer, with the bytes that it counts in.
    fn strides(&mut self, indexed: Type, indices: &[Val]) -> Option<Vec<(Term, u64)>> {
        let (layout, width) = (self.v.layout, self.v.width(Type::Ptr(0)));
        let (mut outer, mut strides) = (None::<Type>, Vec::new());
        for &index in indices {
            int_width(self.v[index].ty)?;
            let bits = self.v[index].bits;
            let (inner, stride) = match outer {
                Some(record @ Type::Struct(_)) => {
                    let field = self.v.t.constant(bits)?.unsigned() as usize;
                    let offset = self.v.t.number(width, layout.field_offset(record, field)?.into());
                    (record.member(field)?, (offset, 1))
                }
                Some(Type::Vector(_)) => return None,
                _ => {
                    let element = outer.map_or(Some(indexed), |array| array.member(0))?;
                    (element, (self.v.t.resize(true, bits, width), layout.stride(element)?))
                }
            };
            outer = Some(inner);
            strides.push(stride);
        }
        Some(strides)
    }

    /// That no step goes back, and all together stay within a known object.
    fn stays_inside(&mut self, base: Val, strides: &[(Term, u64)]) -> Term {
        let Some((object, mut offset)) = self.locate(base) else { return FALSE };
        let end = u128::from(object.size) + 1;
        if object.size == 0 || end >> (self.v.t.width(offset) - 2) != 0 {
            return FALSE;
        }
        let t = &mut self.v.t;
        let mut is_inside = t.below(offset, end);
        for &(index, stride) in strides {
            let is_small = t.below(index, u128::from(object.size / stride.max(1)) + 1);
            let step = t.binary_with(BinaryOp::Mul, index, stride.into());
            offset = t.binary(BinaryOp::Add, offset, step);
            let is_still_inside = t.below(offset, end);
            let both = t.and(is_small, is_still_inside);
            is_inside = t.and(is_inside, both);
        }
        is_inside
    }
}
