//! Constant addresses: those of globals, offsets from them, and integers cast to pointers.

use super::int;
use crate::analysis::prelude::*;

/// The address as a number, if it does not depend on where the linker puts anything.
fn absolute(f: &Function, pointer: Value) -> Option<Int> {
    let (layout, ty) = (f.facts().layout(), f.type_of(pointer));
    let width =
        Some(layout.pointer_width(ty)).filter(|&width| ty.is_ptr() && width <= Int::MAX_WIDTH)?;
    if pointer.is_zero() {
        return Some(Int::new(width, 0));
    }
    let cast = f.operation(pointer).filter(|cast| cast.op == Op::Cast(IntToPtr))?;
    let number = cast.operands[0].as_int().filter(|_| !layout.is_non_integral(ty))?;
    Some(Int::new(width, number.unsigned()))
}

pub fn cast(f: &Function, op: CastOp, inst: &Inst) -> Option<Value> {
    let operand = inst.operands[0];
    match (op, absolute(f, operand)) {
        (PtrToInt, Some(address)) => super::filled(inst.ty, address.unsigned()),
        (IntToPtr, _) if operand.is_zero() => super::zero(inst.ty),
        _ => inst.as_expression(),
    }
}

/// A `getelementptr`, in LLVM's canonical form: so many bytes from a base.
pub fn element(f: &Function, gep: &Inst) -> Option<Value> {
    let start = gep.operands[0];
    if gep.ty.is_ptr() && pointers::stays_put(gep) {
        return Some(start);
    }
    let added = pointers::constant_offset(f, gep)?;
    if added.is_zero() || start.is_undefined() {
        return Some(start);
    }
    let (base, earlier) = pointers::strip_offsets(f, start, Flags::empty());
    let offset = added.wrapping_add(Int::from_signed(added.width(), earlier));
    if let Some(address) = absolute(f, base).filter(|address| address.width() == offset.width()) {
        let number = address.wrapping_add(offset).into();
        return super::constant(f, &Inst::new(Op::Cast(IntToPtr), gep.ty, [number]));
    }
    let is_inside =
        pointers::variable_size(f, base).is_some_and(|size| offset.unsigned() <= size.into());
    let is_declared_inside = gep.flags.contains(Flags::INBOUNDS)
        && pointers::strip_offsets(f, start, Flags::INBOUNDS).0 == base;
    let mut flags = Flags::empty();
    flags.set(Flags::INBOUNDS, is_inside || is_declared_inside);
    flags.set(Flags::NUW, !flags.is_empty() && offset.signed() >= 0);
    let bytes = Inst::new(Op::Gep(Type::Int(8)), gep.ty, [base, offset.into()]).with_flags(flags);
    if offset.is_zero() { Some(base) } else { bytes.as_expression() }
}

pub fn compare(f: &Function, predicate: Predicate, left: Value, right: Value) -> Option<bool> {
    if left == right {
        return Some(int::holds_if_equal(predicate));
    }
    if let Some((a, b)) = absolute(f, left).zip(absolute(f, right)) {
        return Some(int::compare(predicate, a, b));
    }
    let [(a, a_offset), (b, b_offset)] =
        [left, right].map(|side| pointers::strip_offsets(f, side, Flags::INBOUNDS));
    let stand_in = |order: bool| Int::new(8, order.into());
    let (a, b) = match predicate {
        _ if predicate.is_signed() => return None,
        _ if a == b => (a_offset > b_offset, a_offset < b_offset),
        _ if right.is_zero() && is_surely_somewhere(f, a) => (true, false),
        _ if left.is_zero() && is_surely_somewhere(f, b) => (false, true),
        Eq | Ne if is_unique(f, a, a_offset) && is_unique(f, b, b_offset) => (true, false),
        _ => return None,
    };
    Some(int::compare(predicate, stand_in(a), stand_in(b)))
}

fn is_surely_somewhere(f: &Function, base: Value) -> bool {
    match base.as_const() {
        Some(Constant::Global(global)) => {
            global.kind != GlobalKind::Alias && pointers::is_declared_nonnull(f, base)
        }
        other => matches!(other, Some(Constant::BlockAddress { .. })),
    }
}

/// Whether no other global can have this address.
fn is_unique(f: &Function, base: Value, offset: i128) -> bool {
    let Some(global) = base.as_global() else { return false };
    let is_inside = match global.kind {
        GlobalKind::Variable { .. } => pointers::variable_size(f, base) > Some(0),
        GlobalKind::Function { .. } | GlobalKind::IFunc => true,
        GlobalKind::Alias => false,
    };
    is_inside
        && offset == 0
        && !global.keywords.has("unnamed_addr")
        && !f.facts().is_interposable(global)
}
