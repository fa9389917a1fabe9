//! Where poison and `undef` can come from, and where they go.
//!
//! `select a, b, false` hides poison in `b` when `a` is false, and `and a, b` does not. Rules that
//! join conditions ask here whether the plainer form will do.

use super::prelude::*;

/// How many instructions are searched for a use that poison would make undefined.
const LOOKAHEAD: usize = 32;
/// How many definitions deep one value's poison is traced to another's.
const TRACING_DEPTH: u32 = 2;

/// Attributes and metadata that make it undefined behaviour for a value to be poison or `undef`.
pub const WELL_DEFINED: [&str; 3] = ["noundef", "dereferenceable", "dereferenceable_or_null"];
/// Attributes and metadata that turn a value into poison if they are wrong about it.
const PROMISES: [&str; 4] = ["range", "nonnull", "align", "nofpclass"];

/// LLVM's `isGuaranteedNotToBePoison`.
pub fn is_never_poison(f: &Function, value: Value) -> bool {
    Search { f, poison: true, undef: false, budget: WIDEST_PHI }.is_clean(value, 0)
}

pub(super) fn is_never_undef(f: &Function, value: Value) -> bool {
    Search { f, poison: false, undef: true, budget: WIDEST_PHI }.is_clean(value, 0)
}

/// LLVM's `isGuaranteedNotToBeUndefOrPoison`.
pub fn is_well_defined(f: &Function, value: Value) -> bool {
    Search { f, poison: true, undef: true, budget: WIDEST_PHI }.is_clean(value, 0)
}

/// A search for poison, `undef` or both.
struct Search<'f> {
    f: &'f Function,
    poison: bool,
    undef: bool,
    budget: usize,
}

impl Search<'_> {
    fn is_clean(&mut self, value: Value, depth: u32) -> bool {
        if depth >= MAX_DEPTH || self.budget == 0 {
            return false;
        }
        self.budget -= 1;
        let f = self.f;
        match value.as_const() {
            Some(Constant::Poison(_)) => return !self.poison,
            Some(Constant::Undef(_)) => return !self.undef,
            Some(Constant::Aggregate { parts, .. }) => {
                return parts.iter().all(|&part| self.is_clean(part, depth + 1));
            }
            Some(Constant::Global(global)) => return is_object(global),
            Some(Constant::Expression { .. }) | None => {}
            Some(_) => return true,
        }
        let is_inherited = |inst: &Inst| {
            let is_source = if self.poison { can_create_poison(f, inst) } else { is_opaque(inst) };
            let mut inputs = inst.operands.iter().filter(|&&operand| operand != value);
            !is_source && inputs.all(|&operand| self.is_clean(operand, depth + 1))
        };
        is_declared_clean(f, value)
            || f.operation(value).as_deref().is_some_and(is_inherited)
            || is_surely_used(f, value, !self.undef)
    }
}

fn is_declared_clean(f: &Function, value: Value) -> bool {
    let origin = pointers::strip_casts(f, value);
    WELL_DEFINED.iter().any(|name| pointers::is_marked(f, value, name))
        || origin.as_global().is_some_and(is_object)
        || f.def(origin).is_some_and(|inst| matches!(inst.op, Op::Freeze | Op::Alloca { .. }))
}

/// An alias may stand for an expression that is poison.
fn is_object(global: &Global) -> bool {
    matches!(global.kind, GlobalKind::Function { .. } | GlobalKind::Variable { .. })
}

/// Whether the result may come from somewhere other than the operands.
fn is_opaque(inst: &Inst) -> bool {
    !inst.op.is_computation()
        && !inst.is_phi()
        && !inst.has_attr("nocreateundeforpoison")
        && !is_counting_intrinsic(inst)
}

/// These take a flag that says whether one special input gives poison.
fn is_counting_intrinsic(inst: &Inst) -> bool {
    ["ctlz", "cttz", "abs"].iter().any(|name| inst.is_intrinsic(name))
}

/// Whether the result can be poison though no operand is.
pub fn can_create_poison(f: &Function, inst: &Inst) -> bool {
    let harmless = Flags::FAST.difference(Flags::NNAN | Flags::NINF);
    let is_promised = |name: &&str| {
        inst.metadata.has(name) || inst.call().is_some_and(|call| call.result_attr(name).is_some())
    };
    let is_below = |at: usize, limit: u64| {
        pattern::uniform_int(inst.operands[at]).is_some_and(|int| int.unsigned() < limit.into())
    };
    let lanes = |ty| if let Type::Vector(vector) = ty { vector.len } else { 0 };
    let shifts_too_far = || !is_below(1, inst.ty.scalar().int_width().unwrap_or(0).into());
    let by_nature = match inst.op {
        Op::Binary(Shl | LShr | AShr) => shifts_too_far(),
        Op::Cast(FpToSi | FpToUi | AddrSpaceCast) => true,
        Op::Other(ExtractElement, _) => !is_below(1, lanes(f.type_of(inst.operands[0]))),
        Op::Other(InsertElement, _) => !is_below(2, lanes(inst.ty)),
        _ if inst.is_intrinsic("ushl.sat") || inst.is_intrinsic("sshl.sat") => shifts_too_far(),
        Op::Other(ShuffleVector, text) => text.contains("poison"),
        _ if is_counting_intrinsic(inst) => !inst.operands[1].is_zero(),
        _ => is_opaque(inst),
    };
    by_nature || !harmless.contains(inst.flags) || PROMISES.iter().any(is_promised)
}

/// Whether the result is poison whenever operand `index` is.
pub fn propagates_poison(inst: &Inst, index: usize) -> bool {
    const STRICT: [&str; 12] = [
        "sshl.sat",
        "ushl.sat",
        "ctpop",
        "ctlz",
        "cttz",
        "abs",
        "bswap",
        "bitreverse",
        "sadd.sat",
        "ssub.sat",
        "uadd.sat",
        "usub.sat",
    ];
    match inst.op {
        Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Gep(_) => true,
        Op::Select => index == 0,
        Op::Call(_) => {
            pattern::extremum(inst).is_some()
                || pattern::checked_arithmetic(inst).is_some()
                || STRICT.iter().any(|name| inst.is_intrinsic(name))
        }
        _ => false,
    }
}

/// Whether it is undefined behaviour for operand `index` to be poison, or else `undef` as well.
fn demands_defined(f: &Function, inst: &Inst, index: usize, only_poison: bool) -> bool {
    match inst.op {
        Op::Load(_) | Op::Branch | Op::Switch => index == 0,
        Op::Other(AtomicRmw | CmpXchg, _) => index == 0,
        Op::Store(_) => index == 1,
        Op::Binary(UDiv | SDiv | URem | SRem) => only_poison && index == 1,
        Op::Ret => f.global().result_attrs().has("noundef"),
        _ => inst.call().is_some_and(|call| {
            index + 1 == inst.operands.len()
                || WELL_DEFINED.iter().any(|name| call.param_attr(index, name).is_some())
        }),
    }
}

/// Whether code that is sure to follow the definition would be undefined if `value` were not clean.
fn is_surely_used(f: &Function, value: Value, only_poison: bool) -> bool {
    let start = match value {
        Value::Inst(inst) if f.has_inst(inst) => f.next_inst(inst),
        Value::Arg(_) => Some(f.first_inst(f.entry())),
        _ => None,
    };
    let mut visited: SmallVec<[_; 4]> = start.map(|inst| f.block_of(inst)).into_iter().collect();
    let following = |&inst: &InstId| {
        f.next_inst(inst).or_else(|| {
            let next = f
                .jump_target(f.block_of(inst))
                .filter(|next| only_poison && !visited.contains(next))?;
            visited.push(next);
            f.insts(next).take(LOOKAHEAD).find(|&inst| !f[inst].is_phi())
        })
    };
    let mut tainted: SmallVec<[Value; 4]> = smallvec![value];
    for id in std::iter::successors(start, following).take(LOOKAHEAD - 1) {
        let inst = &f[id];
        // Only the condition of a switch matters, and a phi demands nothing.
        let count = if matches!(inst.op, Op::Phi | Op::Switch) { 1 } else { usize::MAX };
        let operands = inst.operands.iter().take(count).enumerate();
        let mut hits = operands.filter(|(_, operand)| tainted.contains(operand)).map(|(at, _)| at);
        if hits.clone().any(|index| demands_defined(f, inst, index, only_poison)) {
            return true;
        }
        if !effects::passes_control_on(f, id) {
            break;
        }
        if only_poison && hits.any(|index| propagates_poison(inst, index)) {
            tainted.push(id.into());
        }
    }
    false
}

/// LLVM's `impliesPoison`: whether `other` is poison whenever `suspect` is.
pub fn implies_poison(f: &Function, suspect: Value, other: Value) -> bool {
    traces_to(f, suspect, other, 0)
}

fn traces_to(f: &Function, suspect: Value, other: Value, depth: u32) -> bool {
    let blames_operands = |inst: &Inst| {
        // A phi's input may be left over from an earlier round of a loop than the one `other` saw.
        let is_current = |operand: Value| {
            !inst.is_phi() || operand.as_inst().is_none_or(|def| f.block_of(def) == f.entry())
        };
        !can_create_poison(f, inst)
            && inst.operands.len() <= WIDEST_PHI
            && inst.operands.iter().all(|&operand| match is_current(operand) {
                true => traces_to(f, operand, other, depth + 1),
                false => is_never_poison(f, operand),
            })
    };
    is_never_poison(f, suspect)
        || flows_into(f, suspect, other, 0)
        || depth < TRACING_DEPTH && f.def(suspect).is_some_and(blames_operands)
}

fn flows_into(f: &Function, source: Value, result: Value, depth: u32) -> bool {
    if source == result {
        return true;
    }
    let Some(inst) = f.def(result).filter(|inst| depth < TRACING_DEPTH && !inst.is_phi()) else {
        return false;
    };
    // The two results of checked arithmetic are poison together, and with either argument.
    let whole = |inst: &Inst| matches!(inst.op, Op::ExtractValue(_)).then(|| inst.operands[0]);
    let checked = whole(inst).and_then(|call| f.def(call));
    if let Some(call) = checked.filter(|call| pattern::checked_arithmetic(call).is_some()) {
        return f.def(source).and_then(whole) == whole(inst)
            || call.operands[..2].contains(&source);
    }
    let mut operands = inst.operands.iter().enumerate();
    operands.any(|(at, &operand)| {
        propagates_poison(inst, at) && flows_into(f, source, operand, depth + 1)
    })
}
