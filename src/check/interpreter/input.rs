//! What a run is given: its arguments, and what the world outside the module does.

use super::machine::Machine;
use super::memory::Home;
use super::value::{Datum, Scalar, mask, member_count, member_types};
use super::{Going, unmodelled};
use crate::ir::{Name, Type};

/// A value from outside. Its type is that of the parameter, result or variable that it is for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    /// An integer, the bits of a float, or an address with no object: 0 is `null`.
    Bits(u128),
    Poison,
    Undef,
    /// The members of a vector, array or struct.
    Members(Vec<Input>),
    /// A pointer to a new object with these bytes.
    Bytes(Vec<u8>),
    /// A pointer to a new object with these values, laid out as the fields of a struct.
    Object(Vec<(Type, Input)>),
    /// The value of an earlier argument, which is a pointer, plus so many bytes.
    Into {
        argument: usize,
        offset: i64,
    },
    /// A pointer plus so many bytes, which is how to get one that is not aligned.
    Past(Box<Input>, i64),
    /// The address of a variable or function of the module.
    Global(Name),
}

/// What a call of an external function does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    Returns(Input),
    /// An exception that matches catch-all clauses, and those that name this type information.
    Throws(Option<Name>),
}

#[derive(Debug, Clone, Default)]
pub struct Setup {
    pub arguments: Vec<Input>,
    /// For an external function: what its first call does, its second, and so on. The last answer
    /// repeats. A function that writes no memory always gives the first. Without any, it returns zero.
    pub answers: Vec<(Name, Vec<Answer>)>,
    /// What variables hold at the start, in place of their initialisers. Constants cannot be set.
    pub globals: Vec<(Name, Input)>,
    pub limits: Limits,
}

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Instructions.
    pub steps: u64,
    /// Calls within calls.
    pub depth: usize,
    /// Bytes, of all live objects and frames.
    pub memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 5_000_000, depth: 10_000, memory: 16 << 20 }
    }
}

impl Machine<'_> {
    /// `label` names the objects that it points to.
    pub(super) fn admit(&mut self, input: &Input, ty: Type, label: &str) -> Going<Datum> {
        match input {
            Input::Poison | Input::Undef => {
                let origin = self.origin_outside(label);
                self.filled(ty, &|width| match input {
                    Input::Poison => Scalar::poison(origin),
                    _ => Scalar::undef(width, origin),
                })
            }
            Input::Bits(bits) => self.filled(ty, &|width| Scalar::exact(bits & mask(width))),
            Input::Members(members) if member_count(ty) == Some(members.len()) => {
                (members.iter().zip(member_types(ty)).enumerate())
                    .map(|(at, (member, ty))| self.admit(member, ty, &format!("{label}.{at}")))
                    .collect()
            }
            Input::Bytes(bytes) if ty.is_ptr() => {
                let pointer = self.given_object(label, bytes.len() as u64)?;
                self.memory.initialise(pointer.object, bytes);
                Ok(pointer.into())
            }
            Input::Object(fields) if ty.is_ptr() => self.admit_object(fields, label),
            Input::Into { argument, offset } if ty.is_ptr() => {
                let Some(base) = self.arguments.get(*argument).map(Datum::scalar) else {
                    return unmodelled(format!("{label}, which points into a later argument"));
                };
                let bits = base.bits.wrapping_add(*offset as u128) & mask(self.width(ty)?);
                Ok(Scalar { bits, ..base }.into())
            }
            Input::Past(base, offset) if ty.is_ptr() => {
                let base = self.admit(base, ty, label)?.scalar();
                let bits = base.bits.wrapping_add(*offset as u128) & mask(self.width(ty)?);
                Ok(Scalar { bits, ..base }.into())
            }
            Input::Global(name) if ty.is_ptr() => self.global_named(name).map(Datum::One),
            _ => unmodelled(format!("the value given for {label}, which is not of type {ty}")),
        }
    }

    fn admit_object(&mut self, fields: &[(Type, Input)], label: &str) -> Going<Datum> {
        let (mut offsets, mut end) = (Vec::new(), 0_u64);
        for &(ty, _) in fields {
            let offset = end.next_multiple_of(self.layout().align(ty));
            offsets.push(offset);
            end = offset.saturating_add(self.stride(ty)?).min(u64::MAX / 2);
        }
        let pointer = self.given_object(label, end)?;
        for (at, ((ty, input), offset)) in fields.iter().zip(offsets).enumerate() {
            let datum = self.admit(input, *ty, &format!("{label}.{at}"))?;
            self.encode(&datum, *ty, pointer.object, offset)?;
        }
        Ok(pointer.into())
    }

    /// An object of zeros that belongs to the world outside.
    pub(super) fn given_object(&mut self, label: &str, size: u64) -> Going<Scalar> {
        /// Enough for any vector type.
        const ALIGN: u64 = 64;
        // Two versions of a function may name their parameters differently.
        let home = match self.frames.is_empty() && self.is_admitting_arguments {
            true => Home::Argument(self.memory.next_id()),
            false => Home::Outside(label.into()),
        };
        self.memory.allocate(home, label.into(), size, ALIGN, Default::default())
    }
}
