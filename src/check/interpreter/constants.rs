//! The sizes of types, the values of constants, and the objects of globals.

use super::machine::Machine;
use super::memory::{Home, ObjectId, State};
use super::value::{Datum, Scalar, member_count, member_types};
use super::{Going, float, unmodelled};
use crate::ir::{Constant, DataLayout, FloatType, Global, GlobalKind, Int, Name, Type, Value};
use crate::text::unescaped_bytes;

/// The most scalars that one value may have.
const LARGEST_VALUE: u64 = 1 << 16;

fn scalar_count(ty: Type) -> u64 {
    match ty {
        Type::Vector(all) | Type::Array(all) => {
            scalar_count(all.element).max(1).saturating_mul(all.len)
        }
        Type::Struct(record) => {
            let add = |sum: u64, &field| {
                Some(sum.saturating_add(scalar_count(field))).filter(|&sum| sum <= LARGEST_VALUE)
            };
            record.fields.iter().try_fold(1, add).unwrap_or(u64::MAX)
        }
        _ => 1,
    }
}

impl<'a> Machine<'a> {
    pub(super) fn layout(&self) -> &'a DataLayout {
        self.program.main.facts().layout()
    }

    pub(super) fn known<T>(&self, answer: Option<T>, ty: Type) -> Going<T> {
        answer.map_or_else(|| unmodelled(format!("the type {ty}")), Ok)
    }

    /// Of a scalar.
    pub(super) fn width(&self, ty: Type) -> Going<u32> {
        match ty {
            Type::Int(width @ ..=Int::MAX_WIDTH) => Ok(width),
            Type::Ptr(0) => Ok(self.pointer_width),
            Type::Float(format) if format != FloatType::PpcFp128 => Ok(format.bits()),
            Type::Ptr(_) if self.layout().pointer_width(ty) == self.pointer_width => {
                Ok(self.pointer_width)
            }
            _ => self.known(None, ty),
        }
    }

    pub(super) fn size(&self, ty: Type) -> Going<u64> {
        self.known(self.layout().store_size(ty), ty)
    }

    pub(super) fn stride(&self, ty: Type) -> Going<u64> {
        self.known(self.layout().stride(ty), ty)
    }

    /// Refuses a type whose values cannot be held, and counts a large one as many steps.
    pub(super) fn check_size(&mut self, ty: Type) -> Going<()> {
        match ty {
            Type::Vector(vector) if vector.scalable => self.known(None, ty),
            _ if member_count(ty).is_none() => self.width(ty).map(drop),
            _ => match scalar_count(ty) {
                count @ ..=LARGEST_VALUE => self.spend(count),
                _ => unmodelled(format!("a value with more than {LARGEST_VALUE} members")),
            },
        }
    }

    /// A value whose scalars are all made by `scalar`, from their widths.
    pub(super) fn filled(&mut self, ty: Type, scalar: &impl Fn(u32) -> Scalar) -> Going<Datum> {
        if matches!(ty, Type::Void | Type::Token | Type::Metadata) {
            return Ok(Datum::void());
        }
        self.check_size(ty)?;
        match member_count(ty) {
            Some(_) => member_types(ty).map(|member| self.filled(member, scalar)).collect(),
            None => Ok(scalar(self.width(ty)?).into()),
        }
    }

    pub(super) fn constant(&mut self, value: Value, constant: &'static Constant) -> Going<Datum> {
        let ty = constant.ty();
        match constant {
            Constant::Int(int) => Ok(Scalar::exact(int.unsigned()).into()),
            Constant::Zero(_) | Constant::Metadata(_) => self.filled(ty, &|_| Scalar::default()),
            Constant::Undef(_) => {
                let origin = self.origin("it has `undef` as an operand");
                self.filled(ty, &|width| Scalar::undef(width, origin))
            }
            Constant::Poison(_) => {
                let origin = self.origin("it has `poison` as an operand");
                self.filled(ty, &|_| Scalar::poison(origin))
            }
            Constant::Global(global) => self.global(value, global).map(Datum::One),
            Constant::BlockAddress { .. } => self.code(value, constant.to_string()).map(Datum::One),
            Constant::Number { text, .. } => {
                self.width(ty)?;
                let bits =
                    if let Type::Float(format) = ty { float::literal(text, format) } else { None };
                Ok(Scalar::exact(self.known(bits, ty)?).into())
            }
            Constant::Aggregate { text, parts, .. } => {
                self.check_size(ty)?;
                match string(text) {
                    Some(bytes) => {
                        Ok(bytes.map(|byte| Datum::One(Scalar::exact(byte.into()))).collect())
                    }
                    None => (parts.iter().cycle().take(member_count(ty).unwrap_or(0)))
                        .map(|&part| self.operand(part))
                        .collect(),
                }
            }
            Constant::Expression { text, parts, .. } => {
                let f = &self.program.main;
                match f.operation_in_any_range(value) {
                    Some(inst) => self.evaluate(f, &inst),
                    None if text.starts_with("dso_local_equivalent") => self.operand(parts[0]),
                    None => unmodelled(format!("the constant `{text}`")),
                }
            }
            Constant::InlineAsm(_) => unmodelled("inline assembly"),
        }
    }

    pub(super) fn global_named(&mut self, name: &Name) -> Going<Scalar> {
        match self.program.main.facts().global(name) {
            Some(global) => Ok(self.operand(global)?.scalar()),
            None => unmodelled(format!("@{name}, which the module does not have")),
        }
    }

    /// The address of a function or a block.
    fn code(&mut self, value: Value, label: String) -> Going<Scalar> {
        if let Some(&known) = self.globals.get(&value) {
            return Ok(known);
        }
        // Rules may move a block's address to another block, so it tells nothing across runs.
        let home = if value.as_global().is_some() {
            Home::Outside(label.as_str().into())
        } else {
            Home::Local
        };
        let pointer = self.memory.allocate(home, label.into(), 0, 1, Default::default())?;
        let object = &mut self.memory[pointer.object];
        object.state = State::Code;
        object.may_share_address =
            value.as_global().is_none_or(|global| global.keywords.has("unnamed_addr"));
        self.globals.insert(value, pointer);
        self.code.insert(pointer.object, value);
        Ok(pointer)
    }

    /// A global gets its object when it is first named.
    fn global(&mut self, value: Value, global: &'static Global) -> Going<Scalar> {
        if let Some(&known) = self.globals.get(&value) {
            return Ok(known);
        }
        let label = format!("@{}", global.name);
        match global.kind {
            GlobalKind::Function { .. } => self.code(value, label),
            GlobalKind::Variable { contents, align } => {
                let align = align.unwrap_or_else(|| self.layout().align(contents));
                let size =
                    self.layout().stride(contents).filter(|&size| self.memory.has_room_for(size));
                let home = Home::Outside(label.as_str().into());
                let pointer = self.memory.allocate(
                    home,
                    label.into(),
                    size.unwrap_or(0),
                    align,
                    Default::default(),
                )?;
                let object = &mut self.memory[pointer.object];
                object.state = State::Unknown;
                object.is_private = global.has_any(&["internal", "private"]);
                object.may_share_address = global.keywords.has("constant");
                self.globals.insert(value, pointer);
                self.uninitialised.extend(size.map(|_| (global, contents, pointer.object)));
                self.initialise_globals().map(|()| pointer)
            }
            _ => match self.program.main.facts().aliasee(global) {
                Some(target) => Ok(self.operand(target)?.scalar()),
                None => unmodelled(format!("{label}, which the linker or loader resolves")),
            },
        }
    }

    /// From a list, since an initialiser may name a chain of globals too long for recursion.
    fn initialise_globals(&mut self) -> Going<()> {
        if std::mem::replace(&mut self.is_initialising, true) {
            return Ok(());
        }
        while let Some((global, contents, object)) = self.uninitialised.pop() {
            let is_constant = global.keywords.has("constant");
            let initializer = self.function().initializer(global);
            let given = self.setup.globals.iter().find(|(name, _)| *name == global.name);
            if let Some((name, input)) = given.filter(|_| !is_constant || initializer.is_none()) {
                let datum = self.admit(input, contents, &format!("*@{name}"))?;
                self.encode(&datum, contents, object, 0)?;
            } else if let Some(value) = initializer {
                self.lay_down(value, contents, object, 0)?;
            } else {
                continue;
            }
            self.memory[object].state = if is_constant { State::Constant } else { State::Live };
        }
        self.is_initialising = false;
        Ok(())
    }

    /// Writes an initialiser into an object of zeros, without making a value of the whole.
    fn lay_down(&mut self, value: Value, ty: Type, object: ObjectId, at: u64) -> Going<()> {
        match value.as_const() {
            _ if value.is_zero() => {}
            Some(Constant::Undef(_) | Constant::Poison(_)) => {
                let (label, size) = (self.memory[object].label.clone(), self.size(ty)? as usize);
                let origin = self.origin_outside(&label);
                let byte = if value.is_poison() {
                    Scalar::poison(origin)
                } else {
                    Scalar::undef(8, origin)
                };
                self.memory[object].bytes[at as usize..][..size].fill(byte.into());
            }
            Some(Constant::Aggregate { text, parts, .. }) if !ty.is_vector() => {
                let seats = self.memory[object].bytes[at as usize..].iter_mut();
                for (byte, seat) in string(text).into_iter().flatten().zip(seats) {
                    *seat = Scalar::exact(byte.into()).into();
                }
                for (index, (&part, inner)) in parts.iter().zip(member_types(ty)).enumerate() {
                    self.lay_down(part, inner, object, at + self.member_offset(ty, index)?)?;
                }
            }
            _ => {
                let datum = self.operand(value)?;
                self.encode(&datum, ty, object, at)?;
            }
        }
        Ok(())
    }
}

/// The bytes of `c"…"`.
fn string(text: &str) -> Option<impl Iterator<Item = u8>> {
    Some(unescaped_bytes(text.strip_prefix("c\"")?.strip_suffix('"')?))
}
