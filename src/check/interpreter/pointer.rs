//! Computing and comparing addresses.

use super::Going;
use super::integer::wrapping;
use super::machine::Machine;
use super::memory::{ObjectId, State};
use super::value::{Marks, Scalar, mask, signed, upwards};
use crate::ir::{BinaryOp, Flags, Predicate, Type};

impl Machine<'_> {
    pub(super) fn exposed(&self, scalar: Scalar, width: u32) -> Scalar {
        self.memory.exposed(scalar, width, self.pointer_width)
    }

    /// Whether a comparison of two pointers comes out the same wherever their objects lie.
    pub(super) fn compare_alike_anywhere(
        &self,
        predicate: Predicate,
        [a, b]: [Scalar; 2],
        width: u32,
    ) -> bool {
        let is_inside = |pointer: Scalar, slack: i128| {
            self.memory.get(pointer.object).is_some_and(|object| {
                let size = i128::from(object.size).max((object.state == State::Code).into());
                (0..size + slack).contains(&self.memory.offset(pointer))
            })
        };
        let stands_alone = |pointer: Scalar| {
            let is_alive = |state| !matches!(state, State::Dead | State::Dormant);
            is_inside(pointer, 0) && is_alive(self.memory[pointer.object].state)
        };
        let is_null = |pointer: Scalar| pointer.object == ObjectId::NONE && pointer.bits == 0;
        let may_share = |pointer: Scalar| self.memory[pointer.object].may_share_address;
        if width != self.pointer_width || a.loose | b.loose != 0 || predicate.is_signed() {
            false
        } else if a.object == b.object {
            predicate.is_equality() || is_inside(a, 1) && is_inside(b, 1)
        } else if is_null(a) || is_null(b) {
            is_inside(a, 1) || is_inside(b, 1)
        } else {
            let are_apart = stands_alone(a) && stands_alone(b) && !(may_share(a) && may_share(b));
            predicate.is_equality() && are_apart
        }
    }

    /// One lane of a `getelementptr`. Each index comes with its width.
    pub(super) fn element_pointer(
        &mut self,
        (source, flags): (Type, Flags),
        (base, pointer_type): (Scalar, Type),
        indices: &[(Scalar, u32)],
    ) -> Going<Scalar> {
        let mut operands = std::iter::once(base).chain(indices.iter().map(|index| index.0));
        if let Some(poison) = operands.find(|operand| operand.is_poison()) {
            return Ok(poison);
        }
        let width = self.layout().index_width(pointer_type);
        let (mut pointer, mut ty, mut total) = (base, source, 0);
        for (position, &(index, index_width)) in indices.iter().enumerate() {
            let index = self.exposed(index, index_width);
            let (count, stride) = match ty {
                Type::Struct(_) if position > 0 => {
                    let offset = self.member_offset(ty, index.bits as usize)?;
                    ty = ty.member(index.bits as usize).unwrap_or(ty);
                    (1, offset)
                }
                _ => {
                    ty = if position > 0 { ty.member(0).unwrap_or(ty) } else { ty };
                    (signed(index.bits, index_width), self.stride(ty)?)
                }
            };
            let short = count as u128 & mask(width);
            let (offset, wraps, overflows) = wrapping(BinaryOp::Mul, short, stride.into(), width);
            let (sum, sum_wraps, sum_overflows) = wrapping(BinaryOp::Add, total, offset, width);
            let (address, carries, _) =
                wrapping(BinaryOp::Add, pointer.bits & mask(width), offset, width);
            let is_cut = signed(short, width) != count;
            let leaves_space = carries != (signed(offset, width) < 0);
            let moved = Scalar { bits: pointer.bits & !mask(width) | address, ..pointer };
            let is_free = index.undef == mask(index_width) && stride != 0;
            let leaves_object = offset != 0 && (self.is_outside(pointer) || self.is_outside(moved));
            if flags.contains(Flags::INBOUNDS)
                && (leaves_object || is_free && self.is_bounded(base))
            {
                return Ok(Scalar::poison(
                    self.origin("it leaves its object, in spite of `inbounds`"),
                ));
            }
            if flags.contains(Flags::NUSW) && (is_cut || overflows || sum_overflows || leaves_space)
                || flags.contains(Flags::NUW)
                    && (index.bits > mask(width) || wraps || sum_wraps || carries)
            {
                return Ok(Scalar::poison(self.origin("the address wraps, in spite of its flags")));
            }
            (pointer, total) = (moved, sum);
            pointer = unsettled_by(pointer, index, stride, width);
        }
        let is_sure = pointer.loose == 0 && (total == 0 || self.is_inside_known_bounds(pointer));
        if !flags.is_empty() && !is_sure {
            pointer.marks |= Marks::MAYBE_POISON;
        }
        Ok(pointer.tidied())
    }

    /// Whether the size of the pointer's object is known. Null counts as an object of no bytes.
    fn is_bounded(&self, pointer: Scalar) -> bool {
        match self.memory.get(pointer.object) {
            Some(object) => !matches!(object.state, State::Code | State::Unknown),
            None => pointer.bits == 0 && !self.is_null_valid(),
        }
    }

    fn is_outside(&self, pointer: Scalar) -> bool {
        let size = self.memory.get(pointer.object).map(|object| i128::from(object.size));
        self.is_bounded(pointer)
            && size.is_none_or(|size| !(0..=size).contains(&self.memory.offset(pointer)))
    }

    fn is_inside_known_bounds(&self, pointer: Scalar) -> bool {
        self.is_bounded(pointer) && !self.is_outside(pointer)
    }
}

/// The pointer, as unsettled as adding `index` times `stride` has left it.
fn unsettled_by(mut pointer: Scalar, index: Scalar, stride: u64, width: u32) -> Scalar {
    let scaled = |bits: u128| bits.checked_shl(stride.trailing_zeros()).unwrap_or(0) & mask(width);
    if stride != 0 {
        pointer.loose = upwards(pointer.loose | scaled(upwards(index.loose))) & mask(width);
    }
    // A carry spoils the freedom of single bits, but not that of all from some place up.
    if pointer.undef != mask(width) {
        let is_free = index.undef & mask(width) == mask(width) && stride != 0;
        pointer.undef = if is_free { scaled(u128::MAX) } else { 0 };
    }
    pointer.marks |= index.marks;
    Scalar { origin: pointer.origin.or(index.origin), ..pointer }
}
