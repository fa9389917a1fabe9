//! What an instruction may still claim once it has moved, or once it stands for two.
//!
//! Flags, attributes and metadata are promises that held where the code was. Code that now runs
//! on more paths keeps only those that hold on all of them, or whose breach is harmless.

use crate::analysis::merged::{attributes, location, metadata};
use crate::analysis::poison::WELL_DEFINED;
use crate::analysis::vocabulary;
use crate::rules::prelude::*;

/// Metadata that at worst makes a result poison, or that promises nothing.
const HARMLESS: [&str; 7] =
    ["dbg", "DIAssignID", "annotation", "range", "nonnull", "align", "prof"];

/// Drops the metadata and attributes whose breach is undefined behaviour, from speculated code.
pub fn drop_promises(f: &mut Function, inst: InstId, precision: Precision) {
    let kept = if precision.knows_poison { &HARMLESS[..] } else { &HARMLESS[..2] };
    let weaken = |attrs: Attrs| attrs.filtered(|attr| !WELL_DEFINED.contains(&attr.name()));
    f.amend(inst, |op, _, metadata| {
        *metadata = metadata.only(kept);
        if let Some(site) = op.call_site() {
            let params = site.params.iter().copied().map(weaken).collect();
            *op =
                op.with_call_site(CallSite { result: weaken(site.result), params, ..site.clone() });
        }
    });
}

/// Why it is unsound to speculate a load whose pointer is not known to be aligned.
pub fn alignment_warning(load: InstId) -> Sentence {
    sentence!(
        "{} now always runs, and is undefined if its pointer is not aligned, which nothing promises",
        load
    )
}

/// Drops the debug location, which would show a line being run that the source does not run.
///
/// A call keeps line 0 of the function, since LLVM needs a location to inline it.
pub fn drop_location(f: &mut Function, inst: InstId) {
    if f[inst].location().is_some() {
        f.set_metadata(inst, "dbg", fallback_location(f, &f[inst]));
    }
}

fn fallback_location(f: &Function, inst: &Inst) -> Option<Metadata> {
    inst.call().filter(|call| call.intrinsic().is_none()).and_then(|_| location::nowhere(f))
}

/// The debug location for one instruction that does the work of both.
pub fn merged_location(f: &Function, a: &Inst, b: &Inst) -> Option<Metadata> {
    let (first, second) = (a.location(), b.location());
    let merged = first.zip(second).and_then(|(first, second)| location::merge(f, first, second));
    merged.or_else(|| first.or(second).and_then(|_| fallback_location(f, a)))
}

/// The operation that can do the work of both, whatever their operands. Calls lose the attributes
/// that they do not share, and have no common operation if one of those matters.
pub fn common_operation(f: &Function, a: &Inst, b: &Inst) -> Option<Op> {
    let mut pairs = a.operands.iter().zip(&b.operands);
    let has_same_shape = a.ty == b.ty
        && a.operands.len() == b.operands.len()
        && std::mem::discriminant(&a.op) == std::mem::discriminant(&b.op)
        && pairs.all(|(&x, &y)| f.type_of(x) == f.type_of(y));
    match a.op.call_site().zip(b.op.call_site()) {
        _ if !has_same_shape => None,
        _ if a.op == b.op => Some(a.op),
        sites => {
            sites.and_then(|(x, y)| attributes::merge(x, y)).map(|site| a.op.with_call_site(site))
        }
    }
}

/// Makes `kept` fit to stand for `other` too: in flags, attributes, metadata and debug location.
///
/// Neither is moved or deleted. They must have a [`common_operation`], or `kept` keeps its own.
pub fn absorb(f: &mut Function, kept: InstId, other: InstId) {
    let (a, b) = (&f[kept], &f[other]);
    let (common, shared) = (common_operation(f, a, b).unwrap_or(a.op), a.flags & b.flags);
    let mut merged = metadata::merge(f, a, b);
    merged.set("dbg", merged_location(f, a, b));
    f.amend(kept, |op, flags, metadata| (*op, *flags, *metadata) = (common, shared, merged));
}

/// Refuses to move, copy or merge an instruction that may have conditions which no rule checks.
pub fn check_known(f: &Function, inst: InstId) -> Verdict<()> {
    match vocabulary::unknown_in(&f[inst]) {
        Some(unknown) => refusal!(Safety, "{} {}", inst, unknown).unless_forced(),
        None => Ok(()),
    }
}

/// Whether a new phi or select may have this type.
pub fn can_be_chosen(ty: Type) -> bool {
    ty != Type::Metadata && !ty.is_token_like() && vocabulary::unknown_type(ty).is_none()
}

/// Whether a phi may stand for operand `index` of all these twins.
///
/// LLVM asks of the first alone, and so may give the `swifterror` slot of another to a phi.
pub fn can_vary_operands(f: &Function, twins: &[InstId], index: usize) -> bool {
    let variables = twins.iter().filter(|&&twin| !f[twin].operands[index].is_constant());
    twins[..1].iter().chain(variables).all(|&twin| can_vary_operand(f, twin, index))
}

/// Some operands must stay the constants or the variables that they are.
fn can_vary_operand(f: &Function, id: InstId, index: usize) -> bool {
    let (inst, operand) = (&f[id], f[id].operands[index]);
    let is_swift_error = match operand {
        Value::Arg(at) => f.arguments()[at as usize].attrs.has("swifterror"),
        _ => f.def(operand).is_some_and(
            |def| matches!(def.op, Op::Alloca { marks, .. } if marks.has("swifterror")),
        ),
    };
    let is_wrapped = inst.call().is_some_and(|call| call.param_attr(index, "metadata").is_some());
    let is_particular = inst.call().is_some_and(vocabulary::is_particular_about_operands);
    if !can_be_chosen(f.type_of(operand)) || is_swift_error || is_wrapped || is_particular {
        return false;
    }
    match (inst.op, inst.call()) {
        _ if operand.as_const().is_none() => true,
        (_, Some(call)) if call.is_inline_asm() => false,
        (_, Some(call)) if index + 1 == inst.operands.len() => call.intrinsic().is_none(),
        (_, Some(call)) => {
            let is_fixed = call.intrinsic().is_some() && call.site.ty.is_variadic;
            index < call.args().len() && !is_fixed && call.param_attr(index, "immarg").is_none()
        }
        (Op::Switch, _) => index == 0,
        (Op::Alloca { .. }, _) => f.block_of(id) != f.entry(),
        (Op::Gep(source), _) => !has_field_index(source, index),
        (op, _) => !op.is(OtherOp::LandingPad),
    }
}

/// Whether any of the first `count` indices picks the field of a struct.
fn has_field_index(source: Type, count: usize) -> bool {
    let outers = std::iter::successors(Some(source), |outer| outer.member(0));
    outers.take(count.saturating_sub(1)).any(|outer| matches!(outer, Type::Struct(_)))
}
