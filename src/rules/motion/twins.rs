//! Twins are instructions on different paths that one instruction can stand in for.

use crate::analysis::merged::metadata;
use crate::ir::Metadata;
use crate::rules::prelude::*;
use crate::rules::shared::moving;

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

/// Whether the two differ at most in their operands' values, and in promises.
pub fn is_same_operation(f: &Function, a: InstId, b: InstId, cx: &Context) -> bool {
    let (a, b) = (&f[a], &f[b]);
    let is_same = a.op == b.op || cx.dialect.motion.matches_loosely;
    is_same
        && moving::common_operation(f, a, b).is_some()
        && a.metadata.get("mmra") == b.metadata.get("mmra")
}

/// Whether the two compute the same, when operands are compared by `same`.
pub fn are_identical(
    f: &Function,
    a: InstId,
    b: InstId,
    same: impl Fn(Value, Value) -> bool,
    cx: &Context,
) -> bool {
    if std::mem::discriminant(&f[a].op) != std::mem::discriminant(&f[b].op) {
        return false;
    }
    let (left, right) = (&f[a].operands[..], &f[b].operands[..]);
    let all_same = |left: &[Value], right: &[Value]| {
        left.len() == right.len() && left.iter().zip(right).all(|(&x, &y)| same(x, y))
    };
    if all_same(left, right) && is_same_operation(f, a, b, cx) {
        return true;
    }
    match (left, right) {
        ([x, y, left @ ..], [u, v, right @ ..]) if cx.dialect.motion.matches_loosely => {
            same(*x, *v) && same(*y, *u) && all_same(left, right) && is_mirror_image(&f[a], &f[b])
        }
        _ => false,
    }
}

/// Whether `b` does to its first two operands what `a` does to them in the other order.
fn is_mirror_image(a: &Inst, b: &Inst) -> bool {
    match (a.op, b.op) {
        (Op::ICmp(a), Op::ICmp(b)) => a == b.swapped(),
        (Op::FCmp(a), Op::FCmp(b)) => match b.split_at(1) {
            (order, "gt" | "ge") => a == format!("{order}l{}", &b[2..]),
            (order, "lt" | "le") => a == format!("{order}g{}", &b[2..]),
            _ => a == b,
        },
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
    guard!(!call.has_attr("nomerge"), "{} is marked `nomerge`", inst);
    guard!(
        !call.has_attr("convergent"),
        "{} is `convergent`: it matters which threads reach it together",
        inst
    );
    Ok(())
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
