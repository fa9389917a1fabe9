//! What the input leaves unsaid, so that a refusal can name it as the cause.

use super::pointers;
use crate::ir::{ASSUMED, Function, GlobalKind, Inst, Op, Type, UNKNOWN_TYPE, Value};

/// Whether this calls a function whose attributes only stand in for missing ones.
pub fn lacks_callee(inst: &Inst) -> bool {
    inst.call().is_some_and(|call| call.callee_attrs().has(ASSUMED) && call.intrinsic().is_none())
}

/// Whether a load reads from a global that is not declared.
pub fn reads_unknown_global(f: &Function, load: &Inst) -> bool {
    let global = pointers::underlying_object(f, load.operands[0]).as_global();
    global.is_some_and(
        |it| matches!(it.kind, GlobalKind::Variable { contents, .. } if is_stand_in(contents)),
    )
}

/// Whether a load may be from memory of known size, but for a type that is not defined.
pub fn reads_through_unknown_type(f: &Function, load: &Inst) -> bool {
    let (pointer, layout) = (load.operands[0], f.facts().layout());
    let is_unknown = |ty: Type| layout.store_size(ty).is_none() && holds_stand_in(ty, 4);
    let object = pointers::underlying_object(f, pointer);
    let contents = match (f.def(object).map(|it| it.op), object.as_global().map(|it| &it.kind)) {
        (Some(Op::Alloca { contents, .. }), _)
        | (_, Some(&GlobalKind::Variable { contents, .. })) => Some(contents),
        _ => pointers::passed_type(f, object),
    };
    let step = |value: &Value| f.operation(*value).filter(|it| matches!(it.op, Op::Gep(_)));
    let mut steps = std::iter::successors(step(&pointer), |gep| step(&gep.operands[0])).take(16);
    let has_extent =
        contents.is_some() || pointers::declared(f, object, "dereferenceable").is_some();
    has_extent
        && (contents.into_iter().chain([load.ty]).any(is_unknown)
            || steps.any(|gep| matches!(gep.op, Op::Gep(source) if is_unknown(source))))
}

fn is_stand_in(ty: Type) -> bool {
    matches!(ty, Type::Other(name) if *name == UNKNOWN_TYPE)
}

fn holds_stand_in(ty: Type, depth: usize) -> bool {
    let holds = |member: &Type| depth > 0 && holds_stand_in(*member, depth - 1);
    match ty {
        Type::Struct(record) => record.fields.iter().rev().any(holds),
        Type::Array(array) => holds(&array.element),
        _ => is_stand_in(ty),
    }
}
