//! Loads and stores: which are allowed, and how values become bytes.

use super::machine::Machine;
use super::memory::{Byte, NULL_PAGE, ObjectId, State};
use super::value::{Datum, Marks, Scalar, mask, member_count, member_types};
use super::{Going, Stop, undefined, unmodelled};
use crate::ir::{Access, Type};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Touch {
    Read,
    Write,
}

/// The pieces side by side, the lowest first. One poison piece spoils the whole.
pub fn joined(pieces: impl Iterator<Item = Scalar>, piece_width: u32) -> Scalar {
    let (mut whole, mut is_mixed, mut width) = (Scalar::default(), false, 0);
    for piece in pieces {
        if piece.is_poison() {
            return piece;
        }
        is_mixed |= width > 0 && piece.object != whole.object;
        whole.bits |= piece.bits << width;
        whole.undef |= piece.undef << width;
        whole.loose |= piece.loose << width;
        whole.marks |= piece.marks;
        whole.origin = whole.origin.or(piece.origin);
        whole.object = piece.object;
        width += piece_width;
    }
    if is_mixed { Scalar { object: ObjectId::NONE, loose: mask(width), ..whole } } else { whole }
}

impl Machine<'_> {
    /// The object and offset of an access, if it is allowed.
    pub(super) fn locate(
        &mut self,
        mut pointer: Scalar,
        size: u64,
        align: u64,
        touch: Touch,
    ) -> Going<(ObjectId, u64)> {
        let verb = if touch == Touch::Read { "reads" } else { "writes" };
        if let Some(flaw) = pointer.flaw() {
            let what = format!("it {verb} through a pointer that is {flaw}");
            return Err(Stop::Undefined(what, pointer.origin));
        }
        self.rely_on(pointer, "an address");
        if pointer.object == ObjectId::NONE {
            pointer.object = self.object_by_address(pointer.bits, verb)?;
        }
        let (object, offset) = (&self.memory[pointer.object], self.memory.offset(pointer));
        let label = &object.label;
        match (object.state, touch) {
            (State::Code, _) => return unmodelled(format!("the machine code of {label}")),
            (State::Unknown, _) => {
                return unmodelled(format!(
                    "the contents of {label}, which are external or too large"
                ));
            }
            (State::Dead, _) | (State::Dormant, Touch::Write) => {
                return undefined(format!("it {verb} {label} outside its lifetime"));
            }
            (State::Constant, Touch::Write) => {
                return undefined(format!("it writes to the constant {label}"));
            }
            _ => {}
        }
        if offset < 0 || offset.saturating_add(size.into()) > object.size.into() {
            let [size, whole] = [size, object.size].map(super::report::bytes);
            let what = format!("it {verb} {size} at offset {offset} of {label}, which has {whole}");
            return undefined(what);
        }
        if !pointer.bits.is_multiple_of(align.into()) {
            let what = format!("offset {offset} of {label} need not be aligned to {align} bytes");
            return undefined(what);
        }
        if align > object.align {
            self.doubt("the alignment of an address");
        }
        self.check_permission(pointer.object, touch)?;
        Ok((pointer.object, offset as u64))
    }

    fn object_by_address(&mut self, address: u128, verb: &str) -> Going<ObjectId> {
        if address < NULL_PAGE.into() && !self.is_null_valid() {
            return undefined(match address {
                0 => format!("it {verb} through a null pointer"),
                _ => format!("it {verb} at address {address}, where there is no object"),
            });
        }
        self.doubt("a pointer that was made from an integer");
        let found = self.memory.object_at(address);
        found.map_or_else(|| unmodelled(format!("the memory at address {address:#x}")), Ok)
    }

    pub(super) fn load(&mut self, pointer: Scalar, ty: Type, access: Access) -> Going<Datum> {
        self.check_size(ty)?;
        let (object, offset) = self.locate(pointer, self.size(ty)?, access.align, Touch::Read)?;
        if self.memory[object].state == State::Dormant {
            let poison = Scalar::poison(self.origin("it reads a variable outside its lifetime"));
            return self.filled(ty, &|_| poison);
        }
        let datum = self.decode(ty, object, offset)?;
        if self.memory[object].is_lent && datum.find(&|part| part.undef != 0).is_some() {
            let label = &self.memory[object].label;
            return unmodelled(format!("what an external function may have written to {label}"));
        }
        if access.volatile {
            self.record_volatile(Touch::Read, pointer, &datum, ty);
        }
        Ok(datum)
    }

    pub(super) fn store(
        &mut self,
        pointer: Scalar,
        datum: &Datum,
        ty: Type,
        access: Access,
    ) -> Going<()> {
        let (object, offset) = self.locate(pointer, self.size(ty)?, access.align, Touch::Write)?;
        self.before_write(object);
        match access.volatile {
            true => self.record_volatile(Touch::Write, pointer, datum, ty),
            false => self.record_store(Scalar { object, ..pointer }, datum, ty),
        }
        self.encode(datum, ty, object, offset)
    }

    /// A vector whose elements are not whole bytes lies in memory as one integer.
    fn packed(&self, ty: Type) -> Going<Option<Type>> {
        if !ty.is_vector() || self.width(ty.scalar())?.is_multiple_of(8) {
            return Ok(None);
        }
        Ok(Some(Type::Int(self.layout().width(ty).unwrap_or(0) as u32)))
    }

    pub(super) fn member_offset(&self, ty: Type, index: usize) -> Going<u64> {
        match ty {
            Type::Vector(vector) => Ok(self.size(vector.element)? * index as u64),
            Type::Array(array) => Ok(self.stride(array.element)? * index as u64),
            _ => self.known(self.layout().field_offset(ty, index), ty),
        }
    }

    pub(super) fn encode(&mut self, datum: &Datum, ty: Type, to: ObjectId, at: u64) -> Going<()> {
        if let Some(integer) = self.packed(ty)? {
            let whole = self.bitcast(datum, ty, integer)?;
            return self.encode(&whole, integer, to, at);
        }
        let Datum::One(mut scalar) = *datum else {
            if !ty.is_vector() {
                let padding = Scalar::undef(8, self.origin("it leaves padding"));
                let size = self.size(ty)? as usize;
                self.memory[to].bytes[at as usize..][..size].fill(padding.into());
            }
            for (index, (member, inner)) in datum.members().iter().zip(member_types(ty)).enumerate()
            {
                self.encode(member, inner, to, at + self.member_offset(ty, index)?)?;
            }
            return Ok(());
        };
        let (width, is_big_endian) = (self.width(ty)?, self.layout().is_big_endian());
        // What fills up the last byte is not specified.
        scalar.loose |= mask(width.next_multiple_of(8)) & !mask(width);
        let bytes = &mut self.memory[to].bytes[at as usize..][..width.div_ceil(8) as usize];
        for (byte, start) in bytes.iter_mut().zip((0..).step_by(8)) {
            *byte = scalar.slice(start, 8).into();
        }
        if is_big_endian {
            bytes.reverse();
        }
        Ok(())
    }

    fn decode(&mut self, ty: Type, from: ObjectId, at: u64) -> Going<Datum> {
        if let Some(integer) = self.packed(ty)? {
            let whole = self.decode(integer, from, at)?;
            return self.bitcast(&whole, integer, ty);
        }
        if member_count(ty).is_some() {
            return (member_types(ty).enumerate())
                .map(|(index, inner)| self.decode(inner, from, at + self.member_offset(ty, index)?))
                .collect();
        }
        let width = self.width(ty)?;
        let bytes = &self.memory[from].bytes[at as usize..][..width.div_ceil(8) as usize];
        let pieces = bytes.iter().map(|&byte: &Byte| Scalar::from(byte));
        let mut whole = match self.layout().is_big_endian() {
            true => joined(pieces.rev(), 8),
            false => joined(pieces, 8),
        };
        // No store of this type leaves such bits, and after any other the result is not defined.
        if whole.bits & !mask(width) != 0 {
            whole.marks |= Marks::MAYBE_POISON;
        }
        Ok(whole.slice(0, width).into())
    }

    /// `llvm.memcpy` and `llvm.memmove`, with the alignments of both pointers.
    pub(super) fn copy(
        &mut self,
        [to, from]: [(Scalar, u64); 2],
        size: u64,
        may_overlap: bool,
    ) -> Going<()> {
        let (source, start) = self.locate(from.0, size, from.1, Touch::Read)?;
        let (target, at) = self.locate(to.0, size, to.1, Touch::Write)?;
        if !may_overlap && source == target && (1..size).contains(&start.abs_diff(at)) {
            return undefined("the source and the destination overlap");
        }
        self.spend(size / 8)?;
        let mut bytes = self.memory[source].bytes[start as usize..][..size as usize].to_vec();
        if self.memory[source].state == State::Dormant {
            bytes.fill(Scalar::poison(self.origin("it reads outside a lifetime")).into());
        }
        self.before_write(target);
        self.memory[target].is_lent |= self.memory[source].is_lent;
        self.memory[target].bytes[at as usize..][..size as usize].copy_from_slice(&bytes);
        Ok(())
    }

    /// `llvm.memset`
    pub(super) fn fill(&mut self, to: (Scalar, u64), size: u64, byte: Scalar) -> Going<()> {
        let (target, at) = self.locate(to.0, size, to.1, Touch::Write)?;
        self.spend(size / 8)?;
        self.before_write(target);
        self.memory[target].bytes[at as usize..][..size as usize].fill(byte.into());
        Ok(())
    }
}
