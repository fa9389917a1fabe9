//! Where pointers point, and what their definitions promise.

use super::prelude::*;

/// How many casts and offsets are looked through.
const LONGEST_CHAIN: usize = 16;

/// Whether memory may lie at the null address of such a pointer.
pub fn is_null_valid(f: &Function, pointer: Type) -> bool {
    pointer.scalar() != Type::Ptr(0) || f.attrs().has("null_pointer_is_valid")
}

/// What one index of a `getelementptr` adds to the address.
#[derive(Debug, Clone, Copy)]
pub(super) enum Step {
    Bytes(i128),
    /// An unknown multiple of this.
    Scaled(u64),
}

/// The step for each index. `None` stands for one through a type of unknown size.
pub(super) fn steps(
    f: &Function,
    source: Type,
    indices: &[Value],
) -> impl Iterator<Item = Option<Step>> {
    let layout = f.facts().layout();
    let mut outer = None;
    indices.iter().map(move |&index| {
        let constant = pattern::uniform_int(index);
        if let Some(record @ Type::Struct(_)) = outer {
            let field = constant?.unsigned() as usize;
            outer = record.member(field);
            return Some(Step::Bytes(layout.field_offset(record, field)?.into()));
        }
        let element = outer.map_or(Some(source), |sequence| sequence.member(0))?;
        outer = Some(element);
        let stride = layout.stride(element)?;
        let bytes = |index: Int| Step::Bytes(index.signed().wrapping_mul(stride.into()));
        Some(constant.map_or(Step::Scaled(stride), bytes))
    })
}

/// How many bytes a `getelementptr` with constant indices adds.
pub(super) fn constant_offset(f: &Function, gep: &Inst) -> Option<Int> {
    let (Op::Gep(source), Type::Ptr(_)) = (gep.op, gep.ty) else { return None };
    let total = steps(f, source, &gep.operands[1..]).try_fold(0_i128, |sum, step| match step? {
        Step::Bytes(bytes) => Some(sum.wrapping_add(bytes)),
        Step::Scaled(_) => None,
    })?;
    let width = f.facts().layout().index_width(gep.ty);
    (width <= Int::MAX_WIDTH).then(|| Int::from_signed(width, total))
}

/// `pointer`, then what it is derived from by operations that `pass`, and so on.
fn origins(
    f: &Function,
    pointer: Value,
    pass: impl Fn(&Inst) -> bool,
) -> impl Iterator<Item = Value> {
    let before = move |&value: &Value| {
        let inst = f.operation(value).filter(|inst| pass(inst))?;
        inst.operands.first().copied().filter(|&operand| f.type_of(operand).is_ptr())
    };
    std::iter::successors(Some(pointer), before).take(LONGEST_CHAIN)
}

/// Whether all indices of a `getelementptr` are zero.
pub(super) fn stays_put(gep: &Inst) -> bool {
    gep.operands[1..].iter().all(|index| index.is_zero())
}

/// The same address without bitcasts and offsets of zero.
pub fn strip_casts(f: &Function, pointer: Value) -> Value {
    let adds_nothing = |inst: &Inst| match inst.op {
        Op::Gep(_) => inst.ty.is_ptr() && stays_put(inst),
        op => op == Op::Cast(BitCast),
    };
    origins(f, pointer, adds_nothing).last().unwrap_or(pointer)
}

/// Each address that `pointer` is a constant distance from, nearest first, with the step from it.
pub(super) fn offsets(
    f: &Function,
    pointer: Value,
    flags: Flags,
) -> impl Iterator<Item = (Value, i128)> {
    let back = move |derived: Value| {
        let inst = f.operation(derived).filter(|inst| inst.ty.is_ptr())?;
        let step = match inst.op {
            Op::Cast(BitCast) => 0,
            _ => constant_offset(f, &inst).filter(|_| inst.flags.contains(flags))?.signed(),
        };
        Some((inst.operands[0], step))
    };
    std::iter::successors(back(pointer), move |&(base, _)| back(base)).take(LONGEST_CHAIN)
}

/// The address that `pointer` is a constant distance from, by steps that have these flags.
pub fn strip_offsets(f: &Function, pointer: Value, flags: Flags) -> (Value, i128) {
    let steps = offsets(f, pointer, flags);
    steps.fold((pointer, 0), |(_, offset), (base, step)| (base, offset.wrapping_add(step)))
}

/// The allocation that `pointer` points into, or the furthest that it can be traced.
pub fn underlying_object(f: &Function, pointer: Value) -> Value {
    let stays_inside = |inst: &Inst| match inst.op {
        Op::Gep(_) | Op::Cast(BitCast | AddrSpaceCast) => true,
        Op::Phi => inst.operands.len() == 1,
        _ => is_address_preserving(inst),
    };
    origins(f, pointer, stays_inside).last().unwrap_or(pointer)
}

/// The number in a node such as that of `!align`.
pub fn number_in(f: &Function, metadata: &Metadata) -> Option<u64> {
    let Metadata::Node(node) = *metadata else { return None };
    f.facts().members(node)?.next()?.strip_prefix("i64 ")?.parse().ok()
}

/// Whether an argument or a result has the attribute or the metadata called `name`.
pub(super) fn is_marked(f: &Function, value: Value, name: &str) -> bool {
    f.attr_of(value, name).is_some() || f.def(value).is_some_and(|inst| inst.metadata.has(name))
}

/// The number that an attribute or the metadata called `name` gives for an argument or a result.
pub(super) fn declared(f: &Function, pointer: Value, name: &str) -> Option<u64> {
    match f.def(pointer).filter(|inst| inst.call().is_none()) {
        Some(inst) => number_in(f, inst.metadata.get(name)?),
        None => f.attr_of(pointer, name)?.parse().ok(),
    }
}

/// The type of the memory that an argument passes by value or by reference.
pub(super) fn passed_type(f: &Function, pointer: Value) -> Option<Type> {
    let Value::Arg(_) = pointer else { return None };
    let kinds = ["byval", "sret", "byref", "inalloca", "preallocated"];
    f.facts().read_type(kinds.iter().find_map(|kind| f.attr_of(pointer, kind))?)
}

/// The least size of the variable that `pointer` is the address of.
pub(super) fn variable_size(f: &Function, pointer: Value) -> Option<u64> {
    let layout = f.facts().layout();
    if let Some(global) = pointer.as_global() {
        let GlobalKind::Variable { contents, .. } = global.kind else { return None };
        return layout.store_size(contents).filter(|_| !global.keywords.has("extern_weak"));
    }
    let alloca = f.def(pointer)?;
    let Op::Alloca { contents, .. } = alloca.op else { return None };
    match u64::try_from(alloca.operands[0].as_int()?.unsigned()).ok()? {
        1 => layout.least_store_size(contents),
        count => layout.stride(contents)?.checked_mul(count),
    }
}

/// The alignment that the definition of `pointer` promises, if it says.
pub(super) fn declared_alignment(f: &Function, pointer: Value) -> Option<u64> {
    if let Some(global) = pointer.as_global() {
        let GlobalKind::Variable { contents, align } = global.kind else { return None };
        let layout = f.facts().layout();
        // Another module's definition need only follow the ABI.
        let usual = || match global.is_strong_definition() {
            true => layout.preferred_align(contents),
            false => layout.align(contents),
        };
        return Some(align.unwrap_or_else(usual));
    }
    match f.def(pointer).map(|inst| inst.op) {
        Some(Op::Alloca { align, .. }) => Some(align),
        _ => declared(f, pointer, "align"),
    }
}

/// Whether the definition of `pointer` itself rules out null.
pub(super) fn is_declared_nonnull(f: &Function, pointer: Value) -> bool {
    let is_stack = |inst: &Inst| matches!((inst.op, inst.ty), (Op::Alloca { .. }, Type::Ptr(0)));
    let is_linked =
        |global: &Global| global.ty == Type::Ptr(0) && !global.keywords.has("extern_weak");
    let is_object =
        || declared(f, pointer, "dereferenceable").is_some() || passed_type(f, pointer).is_some();
    is_marked(f, pointer, "nonnull")
        || f.def(pointer).is_some_and(is_stack)
        || pointer.as_global().is_some_and(is_linked)
        || !is_null_valid(f, f.type_of(pointer)) && is_object()
}

/// The argument that a call is declared to give back.
pub(super) fn returned_argument(inst: &Inst) -> Option<Value> {
    let call = inst.call()?;
    let index = (0..call.args().len()).find(|&at| call.param_attr(at, "returned").is_some())?;
    Some(call.args()[index])
}

/// Whether this intrinsic gives the address that it is given, and keeps nothing of it.
pub(super) fn is_address_preserving(inst: &Inst) -> bool {
    ["launder.invariant.group", "strip.invariant.group"].iter().any(|name| inst.is_intrinsic(name))
}
