//! Which values an integer can have: a range, or a short list of constants.

use super::prelude::*;
use super::range::step;

/// The range in the argument of `range(i8 0, 2)`.
pub fn parse_range(argument: &str) -> Option<Range> {
    let (width, bounds) = argument.strip_prefix('i')?.split_once(' ')?;
    let width = width.parse().ok().filter(|&width| width <= Int::MAX_WIDTH)?;
    let (first, end) = bounds.split_once(", ")?;
    let [first, end] = [first, end].map(|bound| Some(Int::from_signed(width, bound.parse().ok()?)));
    Some(Range::half_open(first?, end?))
}

/// The ranges in which `!range` or a `range` attribute puts a value; none if it has neither.
pub(super) fn declared(f: &Function, value: Value) -> SmallVec<[Range; 1]> {
    let listed = f.def(value).and_then(|inst| f.facts().ranges(inst.metadata.get("range")?));
    match listed {
        Some(listed) => {
            listed.into_iter().map(|(first, end)| Range::half_open(first, end)).collect()
        }
        None => f.attr_of(value, "range").and_then(parse_range).into_iter().collect(),
    }
}

/// The constants that `value` is chosen from by phis and selects, if there are at most `most`.
pub fn possible_constants(f: &Function, value: Value, most: usize) -> Option<Vec<Value>> {
    let (mut constants, mut choices): (_, SmallVec<[Value; 8]>) = (Vec::new(), SmallVec::new());
    let (mut pending, mut budget): (SmallVec<[Value; 8]>, _) = (smallvec![value], WIDEST_PHI);
    while let Some(value) = pending.pop() {
        if constants.contains(&value) || choices.contains(&value) {
            continue;
        }
        let inputs = match f.def(value) {
            Some(inst) if inst.op == Op::Select => &inst.operands[1..],
            Some(inst) if inst.is_phi() => &inst.operands[..],
            _ if constants.len() < most && (value.as_int().is_some() || value.is_undefined()) => {
                constants.push(value);
                continue;
            }
            _ => return None,
        };
        budget = budget.checked_sub(inputs.len())?;
        choices.push(value);
        pending.extend_from_slice(inputs);
    }
    Some(constants)
}

impl Query<'_> {
    /// LLVM's `computeConstantRange`, for an integer of up to 128 bits.
    ///
    /// It looks at the one operation that gives the value, not at what is known of its operands.
    pub fn range(self, value: Value) -> Option<Range> {
        let width = self.f.type_of(value).small_int_width()?;
        let full = Range::full(width);
        let Some(deeper) = self.deeper() else { return Some(full) };
        if let Some(int) = value.as_int() {
            return Some(Range::single(int));
        }
        let computed = self.f.def(value).and_then(|inst| match inst.op {
            Op::Binary(op) => range_of_binary(op, inst),
            Op::Select => {
                let either = deeper.range(inst.operands[1])?.union(deeper.range(inst.operands[2])?);
                Some(either.intersection(range_of_clamp(self.f, inst).unwrap_or(full)))
            }
            _ => range_of_intrinsic(inst, width),
        });
        let promised = declared(self.f, value).into_iter().reduce(Range::union);
        let assumed = self.assumptions_about(value).into_iter().filter_map(|condition| {
            let compare =
                pattern::compare(self.f, condition).filter(|compare| compare.left == value)?;
            Some(Range::allowed_by(compare.predicate, deeper.range(compare.right)?))
        });
        Some(computed.into_iter().chain(promised).chain(assumed).fold(full, Range::intersection))
    }
}

/// What one constant operand says of the result.
fn range_of_binary(op: BinaryOp, inst: &Inst) -> Option<Range> {
    let (left, right) = (inst.operands[0].as_int(), inst.operands[1].as_int());
    let constant = right.or(left)?;
    let (width, zero) = (constant.width(), constant.with_bits(0));
    let (all_ones, lowest) = (Int::all_ones(width), Int::signed_min(width));
    let (highest, is_negative) = (step(lowest, -1), constant.signed() < 0);
    let signed = |value: i128| Int::from_signed(width, value);
    let shift = || u32::try_from(constant.unsigned()).ok().filter(|&amount| amount < width);
    let (first, last) = match (op, right.is_some()) {
        (And, _) | (LShr | UDiv | URem, false) => (zero, constant),
        (Or, _) => (constant, all_ones),
        (Add, _) | (Shl, false) if inst.flags.contains(Flags::NUW) => (constant, all_ones),
        (Add, _) if inst.flags.contains(Flags::NSW) && is_negative => {
            (lowest, highest.wrapping_add(constant))
        }
        (Add, _) if inst.flags.contains(Flags::NSW) => (lowest.wrapping_add(constant), highest),
        (Sub, false) if inst.flags.contains(Flags::NUW) => (zero, constant),
        (Shl, true) => (zero, zero.with_bits(u128::MAX << shift()?)),
        (LShr, true) => (zero, zero.with_bits(all_ones.unsigned() >> shift()?)),
        (AShr, true) => (signed(lowest.signed() >> shift()?), signed(highest.signed() >> shift()?)),
        (AShr | SRem, false) if is_negative => (constant, zero),
        (AShr | SRem, false) => (zero, constant),
        (UDiv, true) => {
            (zero, zero.with_bits(all_ones.unsigned().checked_div(constant.unsigned())?))
        }
        (URem, true) => (zero, step(constant, -1)),
        (SDiv, true) if constant.signed() > 1 => (
            signed(lowest.signed() / constant.signed()),
            signed(highest.signed() / constant.signed()),
        ),
        (SRem, true) if !constant.is_zero() => {
            let largest = zero.with_bits(constant.signed().unsigned_abs() - 1);
            (largest.wrapping_neg(), largest)
        }
        _ => return None,
    };
    Some(Range::inclusive(first, last))
}

/// A minimum or maximum that is written as a select, such as `x < 0 ? 0 : x`.
fn range_of_clamp(f: &Function, select: &Inst) -> Option<Range> {
    let [condition, if_true, if_false] = select.operands[..].try_into().ok()?;
    let (free, limit, outcome) = match if_false.as_int() {
        Some(limit) => (if_true, limit, true),
        None => (if_false, if_true.as_int()?, false),
    };
    let kept_if = pattern::compare(f, condition)?.giving(outcome).about(free)?;
    let is_order = !kept_if.predicate.is_equality();
    (is_order && kept_if.right == limit.into())
        .then(|| Range::satisfying(kept_if.predicate, limit).union(Range::single(limit)))
}

fn range_of_intrinsic(inst: &Inst, width: u32) -> Option<Range> {
    if let Some((predicate, [left, right])) = pattern::extremum(inst) {
        return Some(Range::satisfying(predicate, right.as_int().or(left.as_int())?));
    }
    let (call, int) = (inst.call()?, |value| Int::from_signed(width, value));
    let spares_one = i128::from(call.args().get(1) == Some(&Value::bool(true)));
    match call.intrinsic()?.split('.').next()? {
        "ctpop" | "ctlz" | "cttz" => {
            Some(Range::inclusive(int(0), int(i128::from(width) - spares_one)))
        }
        "abs" => Some(Range::inclusive(int(0), step(Int::signed_min(width), -spares_one))),
        "ucmp" | "scmp" => Some(Range::inclusive(int(-1), int(1))),
        _ => None,
    }
}
