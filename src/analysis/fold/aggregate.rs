//! Taking constant vectors, arrays and structs apart, and putting them together.

use crate::ir::{Constant, Function, Inst, Type, Value};
use crate::text::unescaped_bytes;

/// Larger constants are not rebuilt member by member.
const MOST_MEMBERS: u64 = 256;

fn member_count(ty: Type) -> Option<u64> {
    match ty {
        Type::Vector(sequence) | Type::Array(sequence) => {
            Some(sequence.len).filter(|_| !sequence.scalable)
        }
        Type::Struct(record) => Some(record.fields.len() as u64),
        _ => None,
    }
}

pub fn member(whole: Value, index: usize) -> Option<Value> {
    let whole = whole.as_const()?;
    // A scalable vector has at least the lanes that its type names.
    let least = match whole.ty() {
        Type::Vector(vector) => Some(vector.len),
        ty => member_count(ty),
    };
    let ty = whole.ty().member(index).filter(|_| Some(index as u64) < least)?;
    match whole {
        Constant::Zero(_) => super::zero(ty),
        Constant::Undef(_) => Some(Value::undef(ty)),
        Constant::Poison(_) => Some(Value::poison(ty)),
        Constant::Aggregate { text, .. } if text.starts_with('c') => {
            Some(Value::int(8, unescaped_bytes(&text["c\"".len()..]).nth(index)?.into()))
        }
        Constant::Aggregate { text, parts, .. } => {
            parts.get(if text.starts_with("splat") { 0 } else { index }).copied()
        }
        _ => None,
    }
}

fn members(whole: Value) -> Option<Vec<Value>> {
    let count = member_count(whole.as_const()?.ty()).filter(|&count| count <= MOST_MEMBERS)?;
    (0..count as usize).map(|index| member(whole, index)).collect()
}

pub fn with_member(whole: Value, path: &[u32], new: Value) -> Option<Value> {
    let Some((&index, rest)) = path.split_first() else { return Some(new) };
    let mut parts = members(whole)?;
    let part = parts.get_mut(index as usize)?;
    *part = with_member(*part, rest, new)?;
    of_members(whole.as_const()?.ty(), parts)
}

fn is_zero(value: Value) -> bool {
    value.as_const().and_then(|constant| super::zero(constant.ty())) == Some(value)
}

/// A vector with one number in every lane.
pub fn splat(ty: Type, lane: Value) -> Value {
    match lane.as_const().filter(|_| !is_zero(lane)) {
        Some(number) => {
            let text = format!("splat ({} {number})", number.ty());
            Constant::Aggregate { ty, text, parts: vec![lane] }.into()
        }
        None => Constant::Zero(ty).into(),
    }
}

/// In the one spelling that LLVM would print, so that equal constants are the same value.
pub fn of_members(ty: Type, parts: Vec<Value>) -> Option<Value> {
    let first = *parts.first()?;
    let is_number = matches!(first.as_const()?, Constant::Int(_) | Constant::Number { .. });
    let (open, close) = match ty {
        _ if parts.iter().all(|&part| is_zero(part)) => return Some(Constant::Zero(ty).into()),
        _ if parts.iter().all(|part| part.is_poison()) => return Some(Value::poison(ty)),
        _ if parts.iter().all(|part| part.is_undef()) => {
            return Some(Value::undef(ty));
        }
        Type::Vector(_) if is_number && parts.iter().all(|&part| part == first) => {
            return Some(splat(ty, first));
        }
        Type::Vector(_) => ("<", ">"),
        Type::Struct(record) if record.packed => ("<{ ", " }>"),
        Type::Struct(_) => ("{ ", " }"),
        _ => ("[", "]"),
    };
    let listed = Value::typed_list(&parts)?;
    Some(Constant::Aggregate { ty, text: format!("{open}{listed}{close}"), parts }.into())
}

/// Folds an operation on vectors as one on each lane.
pub fn by_lanes(f: &Function, inst: &Inst) -> Option<Value> {
    let count = member_count(inst.ty).filter(|&count| count <= MOST_MEMBERS)?;
    let lane = |index| {
        let operands = inst.operands.iter().map(|&operand| member(operand, index));
        let operands: Vec<_> = operands.collect::<Option<_>>()?;
        super::constant(f, &Inst::new(inst.op, inst.ty.scalar(), operands))
    };
    of_members(inst.ty, (0..count as usize).map(lane).collect::<Option<_>>()?)
}
