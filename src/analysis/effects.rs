//! What an instruction may do besides giving its result.

use crate::ir::{Attrs, Call, Constant, Function, Inst, InstId, Op, OtherOp, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct MemoryUse {
    reads: bool,
    writes: bool,
}

impl MemoryUse {
    const NONE: Self = Self { reads: false, writes: false };
    const ALL: Self = Self { reads: true, writes: true };

    /// From `memory(read, argmem: readwrite)` and the like, whichever memory it is about.
    fn of_attrs(attrs: Attrs) -> Self {
        let Some(effects) = attrs.get("memory") else { return Self::ALL };
        Self { reads: effects.contains("read"), writes: effects.contains("write") }
    }

    fn of_call(call: Call) -> Self {
        let mut callee = call.function().map_or(Self::ALL, |callee| Self::of_attrs(callee.attrs()));
        if !call.is_intrinsic("assume") {
            // The runtime may look at the operands of a bundle, whatever the callee promises.
            for bundle in &call.site.bundles {
                let is_inert = matches!(
                    &*bundle.tag,
                    "ptrauth" | "kcfi" | "convergencectrl" | "deactivation-symbol"
                );
                callee.reads |= !is_inert;
                callee.writes |= !is_inert && !matches!(&*bundle.tag, "deopt" | "funclet");
            }
        }
        let site = Self::of_attrs(call.site.attrs);
        Self { reads: site.reads && callee.reads, writes: site.writes && callee.writes }
    }

    fn of(inst: &Inst) -> Self {
        use OtherOp::*;
        match inst.op {
            // An ordered or volatile access counts as both, so that nothing is moved across it.
            Op::Load(access) => Self { reads: true, writes: !access.is_unordered() },
            Op::Store(access) => Self { reads: !access.is_unordered(), writes: true },
            Op::Other(Fence | CmpXchg | AtomicRmw | VaArg | CatchPad, _) | Op::CatchRet => {
                Self::ALL
            }
            _ => inst.call().map_or(Self::NONE, Self::of_call),
        }
    }
}

pub fn may_read_memory(inst: &Inst) -> bool {
    MemoryUse::of(inst).reads
}

pub fn may_write_memory(inst: &Inst) -> bool {
    MemoryUse::of(inst).writes
}

pub fn may_access_memory(inst: &Inst) -> bool {
    MemoryUse::of(inst) != MemoryUse::NONE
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
        && !op.is(OtherOp::CatchPad)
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
        && (!has_side_effects(f, inst) || f[inst].call().is_some_and(is_needless_call))
}

/// Calls that claim an effect only to stay in place while their result is used.
fn is_needless_call(call: Call) -> bool {
    const PINNED: [&str; 4] =
        ["stacksave", "launder.invariant.group", "allow.runtime.check", "allow.ubsan.check"];
    let is_true =
        |value: &Value| matches!(value.as_const(), Some(Constant::Int(int)) if !int.is_zero());
    let allocates = call.function().and_then(|callee| callee.attrs().get("allockind"));
    PINNED.iter().any(|name| call.is_intrinsic(name))
        || call.is_intrinsic("assume")
            && call.site.bundles.is_empty()
            && call.args().iter().all(is_true)
        || allocates
            .is_some_and(|kinds| kinds.trim_matches('"').split(',').any(|kind| kind == "alloc"))
}
