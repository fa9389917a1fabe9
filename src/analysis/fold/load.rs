//! Loads from globals that are constant.

use super::aggregate;
use crate::analysis::prelude::*;

/// The value of type `ty` at `address`.
pub fn load(f: &Function, address: Value, ty: Type) -> Option<Value> {
    let layout = f.facts().layout();
    let (base, offset) = through_aliases(f, address);
    let whole = f.facts().fixed_contents(base.as_global()?)?;
    let (offset, size) = (u64::try_from(offset).ok()?, layout.store_size(ty)?);
    if offset >= layout.stride(f.type_of(whole))? && !whole.is_zero() {
        return Some(f.dead_value(ty));
    }
    if offset.checked_add(size)? > pointers::variable_size(f, base)? {
        return None;
    }
    let mut holders = enclosing(f, whole, offset).take_while(|&(part, offset)| {
        layout.store_size(f.type_of(part)).is_some_and(|room| offset + size <= room)
    });
    let whole_member = holders.find_map(|(part, offset)| match part.as_const()? {
        Constant::Undef(_) => Some(Value::undef(ty)),
        Constant::Poison(_) => Some(Value::poison(ty)),
        Constant::Zero(_) => super::zero(ty),
        _ if offset != 0 => None,
        _ if f.type_of(part).is_ptr()
            && ty == Type::Int(layout.pointer_width(f.type_of(part)))
            && !layout.is_non_integral(f.type_of(part)) =>
        {
            super::constant(f, &Inst::new(Op::Cast(PtrToInt), ty, [part]))
        }
        _ => (f.type_of(part) == ty).then_some(part),
    });
    whole_member.or_else(|| from_bytes(f, whole, offset, ty))
}

/// The global that `address` is a constant distance from, and that distance.
fn through_aliases(f: &Function, address: Value) -> (Value, i128) {
    const MOST_ALIASES: usize = 8;
    let strip = |address| pointers::strip_offsets(f, address, Flags::empty());
    let behind = |&(alias, offset): &(Value, i128)| {
        let (base, further) = strip(f.facts().aliasee(alias.as_global()?)?);
        Some((base, offset.wrapping_add(further)))
    };
    std::iter::successors(Some(strip(address)), behind)
        .take(MOST_ALIASES)
        .last()
        .unwrap_or((address, 0))
}

/// What a load gives at any place in a constant that is all zeros.
pub fn load_anywhere(f: &Function, address: Value, ty: Type) -> Option<Value> {
    let contents =
        f.facts().fixed_contents(pointers::underlying_object(f, address).as_global()?)?;
    contents.is_zero().then(|| super::zero(ty))?
}

/// `whole`, its member at `offset`, that one's member and so on, each with the offset into it.
fn enclosing(f: &Function, whole: Value, offset: u64) -> impl Iterator<Item = (Value, u64)> {
    let layout = f.facts().layout();
    std::iter::successors(Some((whole, offset)), move |&(outer, offset)| {
        let (index, start) = match f.type_of(outer) {
            ty @ Type::Struct(record) => {
                let starts = (0..record.fields.len()).map_while(|at| layout.field_offset(ty, at));
                starts.enumerate().take_while(|&(_, start)| start <= offset).last()?
            }
            Type::Array(array) | Type::Vector(array) => {
                let stride = layout.stride(array.element)?;
                // The lanes of a vector have no padding.
                if f.type_of(outer).is_vector() && layout.width(array.element)? != 8 * stride {
                    return None;
                }
                (offset.checked_div(stride)? as usize, offset - offset % stride)
            }
            _ => return None,
        };
        Some((aggregate::member(outer, index)?, offset - start))
    })
}

/// Puts a number together from the bytes of the integers that it overlaps.
fn from_bytes(f: &Function, whole: Value, offset: u64, ty: Type) -> Option<Value> {
    let layout = f.facts().layout();
    let size = layout.store_size(ty).filter(|&size| size <= 16)?;
    let shift = |at: u64, size: u64| 8 * if layout.is_big_endian() { size - 1 - at } else { at };
    let byte = |offset| match enclosing(f, whole, offset).last()? {
        (part, _) if part.is_zero() || part.is_undefined() => Some(0),
        (part, at) => {
            let width = u32::try_from(layout.width(f.type_of(part))?)
                .ok()
                .filter(|width| width % 8 == 0)?;
            let bits = super::constant(f, &Inst::new(Op::Cast(BitCast), Type::Int(width), [part]));
            let (bits, size) = (bits?.as_int()?.unsigned(), u64::from(width / 8));
            // Padding is emitted as zeros.
            Some(if at < size { bits >> shift(at, size) & 0xFF } else { 0 })
        }
    };
    let bits =
        (0..size).try_fold(0, |bits, at| Some(bits | byte(offset + at)? << shift(at, size)))?;
    let cast = match ty {
        Type::Int(_) => return super::filled(ty, bits),
        Type::Float(_) => BitCast,
        Type::Ptr(_) if !layout.is_non_integral(ty) => IntToPtr,
        _ => return None,
    };
    super::constant(f, &Inst::new(Op::Cast(cast), ty, [Value::int(8 * size as u32, bits)]))
}
