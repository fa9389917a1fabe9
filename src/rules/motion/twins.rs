//! Twins are instructions on different paths that one instruction can stand in for.

use crate::analysis::fold::float;
use crate::analysis::merged::metadata;
use crate::rules::prelude::*;
use crate::rules::shared::missing;

/// Intrinsics whose first two arguments may be exchanged.
const COMMUTATIVE: &[&str] = &[
    "smin",
    "smax",
    "umin",
    "umax",
    "minnum",
    "maxnum",
    "minimum",
    "maximum",
    "minimumnum",
    "maximumnum",
    "sadd",
    "uadd",
    "smul",
    "umul",
    "fma",
    "fmuladd",
];

/// A way to tell whether two operands are the same.
pub trait Equality: Fn(Value, Value) -> bool + Copy {}
impl<T: Fn(Value, Value) -> bool + Copy> Equality for T {}

/// Whether the two differ at most in their operands, and in flags and attributes that can be dropped.
pub fn is_same_operation(f: &Function, a: InstId, b: InstId) -> bool {
    let (a, b) = (&f[a], &f[b]);
    moving::common_operation(f, a, b).is_some() && a.metadata.get("mmra") == b.metadata.get("mmra")
}

/// Whether the two do the same operation on operands that are the `same`.
pub fn are_identical(f: &Function, a: InstId, b: InstId, same: impl Equality) -> bool {
    all_same(&f[a].operands, &f[b].operands, same) && is_same_operation(f, a, b)
}

/// Whether the two are identical, or compute the same from exchanged operands: `x < y` and `y > x`.
pub fn are_equivalent(f: &Function, a: InstId, b: InstId, same: impl Equality) -> bool {
    let are_commuted = || match (&f[a].operands[..], &f[b].operands[..]) {
        ([x, y, left @ ..], [u, v, right @ ..]) => {
            same(*x, *v) && same(*y, *u) && all_same(left, right, same) && commutes(&f[a], &f[b])
        }
        _ => false,
    };
    std::mem::discriminant(&f[a].op) == std::mem::discriminant(&f[b].op)
        && (are_identical(f, a, b, same) || are_commuted())
}

fn all_same(left: &[Value], right: &[Value], same: impl Equality) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(&x, &y)| same(x, y))
}

/// Whether `b` does to its first two operands what `a` does to them in the other order.
fn commutes(a: &Inst, b: &Inst) -> bool {
    match (a.op, b.op) {
        (Op::ICmp(a), Op::ICmp(b)) => a == b.swapped(),
        (Op::FCmp(a), Op::FCmp(b)) => float::outcomes(a) == float::swapped(float::outcomes(b)),
        (Op::Binary(op), other) => other == a.op && op.is_commutative(),
        (Op::Call(site), other) => {
            other == a.op
                && COMMUTATIVE.iter().any(|name| a.is_intrinsic(name))
                && site.params[0] == site.params[1]
        }
        _ => false,
    }
}

/// Refuses a call that must keep its own place in the graph.
pub fn check_mergeable(f: &Function, inst: InstId) -> Verdict<()> {
    moving::check_known(f, inst)?;
    let Some(call) = f[inst].call() else { return Ok(()) };
    missing::check_has_attributes(f, inst)?;
    safety!(!call.has_attr("nomerge"), "{} is marked `nomerge`", inst);
    let is_convergent = call.has_attr("convergent");
    safety!(!is_convergent, "{} is `convergent`: it matters which threads reach it together", inst);
    Ok(())
}

/// Assembly may demand that an operand be a literal.
pub fn check_not_inline_asm(f: &Function, call: InstId) -> Verdict<()> {
    let is_asm = f[call].call().is_some_and(|call| call.is_inline_asm());
    safety!(!is_asm, "{} is inline assembly, whose constraints a phi may not meet", call);
    Ok(())
}

/// Operand `index` of each twin.
pub fn operands_at(f: &Function, twins: &[InstId], index: usize) -> impl Iterator<Item = Value> {
    twins.iter().map(move |&twin| f[twin].operands[index])
}

/// The positions at which the twins do not all have the same operand.
pub fn differing_operands(f: &Function, twins: &[InstId]) -> impl Iterator<Item = usize> {
    let first = &f[twins[0]].operands;
    (0..first.len()).filter(|&index| operands_at(f, twins, index).any(|it| it != first[index]))
}

/// A phi that gives operand `index` of the twin whose block control comes from.
pub fn operand_phi(f: &Function, twins: &[InstId], index: usize) -> Inst {
    let entries = twins.iter().map(|&twin| (f[twin].operands[index], f.block_of(twin)));
    Inst::phi(f.type_of(f[twins[0]].operands[index]), entries)
}

/// Has the first twin stand in for the others, and deletes them.
pub fn merge_into_first(f: &mut Function, twins: &[InstId]) {
    for &twin in &twins[1..] {
        moving::absorb(f, twins[0], twin);
        f.replace(twin, twins[0].into());
    }
}

/// Whether the callee is only known when the program runs.
pub fn is_indirect_call(inst: &Inst) -> bool {
    inst.call().is_some_and(|call| call.callee().as_const().is_none())
}

/// Leaves the terminator `kept` only the attributes that `twin` has too.
pub fn share_attributes(f: &mut Function, kept: InstId, twin: InstId) {
    if let Some(common) = moving::common_operation(f, &f[kept], &f[twin]) {
        f.amend(kept, |op, _, _| *op = common);
    }
    // LLVM keeps all metadata of the first, though its range may not hold for the other's result.
    let ranges = f[kept].metadata.get("range").zip(f[twin].metadata.get("range"));
    f.set_metadata(kept, "range", ranges.and_then(|(a, b)| metadata::of_both(f, "range", a, b)));
}

/// The debug location for one instruction that stands in for all of `row`.
pub fn shared_location(f: &Function, row: &[InstId]) -> Option<Metadata> {
    let mut merged = Inst::void(Op::Jump, []).located_like(&f[row[0]]);
    for &twin in &row[1..] {
        let location = moving::merged_location(f, &f[twin], &merged);
        merged.metadata.set("dbg", location);
    }
    merged.location().cloned()
}
