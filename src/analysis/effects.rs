//! What an instruction may do besides giving its result.

use super::memory_effects::MemoryEffects;
use super::prelude::*;

fn memory_effects(inst: &Inst) -> MemoryEffects {
    match inst.op {
        Op::Load(access) if access.is_unordered() => MemoryEffects::READ,
        Op::Store(access) if access.is_unordered() => MemoryEffects::WRITE,
        // An ordered or volatile access counts as both, so that nothing is moved across it.
        Op::Load(_) | Op::Store(_) => MemoryEffects::ANY,
        Op::Other(Fence | CmpXchg | AtomicRmw | VaArg | CatchPad, _) | Op::CatchRet => {
            MemoryEffects::ANY
        }
        _ => inst.call().map_or(MemoryEffects::NONE, memory_effects_of_call),
    }
}

fn memory_effects_of_call(call: Call) -> MemoryEffects {
    // The runtime may act on the operands of a bundle, whatever the callee promises.
    let of_bundle = |(tag, _)| match tag {
        _ if call.is_intrinsic("assume") => MemoryEffects::NONE,
        "ptrauth" | "kcfi" | "convergencectrl" | "deactivation-symbol" => MemoryEffects::NONE,
        "deopt" | "funclet" => MemoryEffects::READ,
        _ => MemoryEffects::ANY,
    };
    let callee = MemoryEffects::of(call.callee_attrs());
    let possible = call.bundles().map(of_bundle).fold(callee, MemoryEffects::union);
    possible.intersection(MemoryEffects::of(call.site.attrs))
}

pub fn may_read_memory(inst: &Inst) -> bool {
    memory_effects(inst).reads()
}

pub fn may_write_memory(inst: &Inst) -> bool {
    memory_effects(inst).writes()
}

pub fn may_access_memory(inst: &Inst) -> bool {
    memory_effects(inst) != MemoryEffects::NONE
}

/// Whether an exception may leave the function here. An `invoke` catches its own.
pub fn may_throw(f: &Function, inst: InstId) -> bool {
    match f[inst].op {
        Op::Call(_) => f[inst].call().is_some_and(|call| !call.has_attr("nounwind")),
        Op::CleanupRet | Op::CatchSwitch { .. } => f.unwind_slot(f.block_of(inst)).is_none(),
        op => op == Op::Resume,
    }
}

/// False for what may loop for ever or end the program. A volatile store is allowed to.
pub fn will_return(inst: &Inst) -> bool {
    match inst.op {
        Op::Store(access) => !access.volatile,
        _ => inst.call().is_none_or(|call| call.has_attr("willreturn")),
    }
}

pub fn has_side_effects(f: &Function, inst: InstId) -> bool {
    may_write_memory(&f[inst]) || may_throw(f, inst) || !will_return(&f[inst])
}

/// Whether the next instruction, or a successor, is sure to run once this one has started.
pub fn passes_control_on(f: &Function, inst: InstId) -> bool {
    let op = f[inst].op;
    !matches!(op, Op::Ret | Op::Unreachable)
        && !op.is(CatchPad)
        && !may_throw(f, inst)
        && will_return(&f[inst])
}

/// Whether nothing uses the instruction and nothing would miss it.
pub fn is_dead(f: &Function, inst: InstId) -> bool {
    f.use_count(inst) == 0 && is_removable(f, inst)
}

/// Whether the instruction could go if nothing used its result.
pub fn is_removable(f: &Function, inst: InstId) -> bool {
    let op = f[inst].op;
    !op.is_terminator()
        && !op.is_pad()
        && (!has_side_effects(f, inst)
            || f[inst].call().is_some_and(is_needless_call)
            || loads_a_constant(f, &f[inst]))
}

/// Even an ordered load synchronises with nothing if nothing can store there.
fn loads_a_constant(f: &Function, inst: &Inst) -> bool {
    let source = || pointers::strip_offsets(f, inst.operands[0], Flags::empty()).0.as_global();
    matches!(inst.op, Op::Load(access) if !access.volatile)
        && source().is_some_and(|global| global.keywords.has("constant"))
}

/// Calls that claim an effect only to stay in place while their result is used.
fn is_needless_call(call: Call) -> bool {
    const PINNED: [&str; 4] =
        ["stacksave", "launder.invariant.group", "allow.runtime.check", "allow.ubsan.check"];
    let is_true =
        |value: &Value| matches!(value.as_const(), Some(Constant::Int(int)) if !int.is_zero());
    let is_allocator = |wanted| {
        let kinds = call.attr("allockind").unwrap_or("").trim_matches('"');
        kinds.split(',').any(|kind| kind == wanted)
    };
    let frees_nothing = |(index, pointer): (usize, &Value)| {
        call.param_attr(index, "allocptr").is_some()
            && (pointer.is_zero() || pointer.is_undefined())
    };
    let may_lose_exceptions = |mode: &Value| {
        matches!(mode.as_const(), Some(Constant::Metadata(text))
            if ["!\"fpexcept.ignore\"", "!\"fpexcept.maytrap\""].contains(&text.as_str()))
    };
    PINNED.iter().any(|name| call.is_intrinsic(name))
        || call.is_intrinsic("assume")
            && call.site.bundles.is_empty()
            && call.args().iter().all(is_true)
        || call.is_intrinsic("experimental.constrained")
            && call.args().iter().any(may_lose_exceptions)
        || is_allocator("alloc")
        || is_allocator("free")
            && call.has_attr("willreturn")
            && call.args().iter().enumerate().any(frees_nothing)
}
