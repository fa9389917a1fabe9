//! Whether it is safe to load from a pointer.

use super::assumptions::has_run_before;
use super::pointers::{
    declared, declared_alignment, is_address_preserving, offsets, passed_type, returned_argument,
    variable_size,
};
use super::prelude::*;

impl Query<'_> {
    /// Whether a value of type `ty` can be loaded from `pointer` at the query's place.
    pub fn is_dereferenceable(self, pointer: Value, ty: Type, align: u64) -> bool {
        let size = self.f.facts().layout().store_size(ty);
        size.is_some_and(|size| self.holds_bytes(pointer, size, align))
    }

    fn holds_bytes(self, pointer: Value, size: u64, align: u64) -> bool {
        let f = self.f;
        let Some(deeper) = self.deeper() else { return false };
        // Every step must go forward and keep the alignment, not only their sum.
        let (mut base, mut end) = (pointer, size);
        for (origin, step) in offsets(f, pointer, Flags::empty()) {
            let step = u64::try_from(step).ok().filter(|step| step % align == 0);
            let Some(further) = step.and_then(|step| step.checked_add(end)) else { return false };
            (base, end) = (origin, further);
        }

        let is_aligned = declared_alignment(f, base)
            .map_or(align == 1 || self.precision.has_typed_pointers, |known| known >= align);
        let is_promised =
            || self.keeps_promises(base) && deeper.dereferenceable_bytes(base) >= Some(end);
        if is_aligned && is_promised() || self.is_assumed_to_hold(base, end, align, is_aligned) {
            return true;
        }
        let holds = |origin: &Value| deeper.holds_bytes(*origin, end, align);
        f.operation(base).is_some_and(|inst| match inst.op {
            // A poison condition makes the address poison, however good both choices are.
            Op::Select => {
                self.precision.learns_from_conditions
                    && inst.operands[1..].iter().all(holds)
                    && poison::is_well_defined(f, inst.operands[0])
            }
            Op::Cast(AddrSpaceCast) => holds(&inst.operands[0]),
            _ if self.is_as_good_as_its_argument(&inst) => holds(&inst.operands[0]),
            _ => returned_argument(&inst).as_ref().is_some_and(holds),
        })
    }

    fn is_as_good_as_its_argument(self, inst: &Inst) -> bool {
        // A coroutine may wake up on another thread, and the variable of the first may be gone.
        let stays_on_thread = !self.f.attrs().has("presplitcoroutine");
        is_address_preserving(inst) || inst.is_intrinsic("threadlocal.address") && stays_on_thread
    }

    /// An assumption speaks of its own moment, so it counts only if nothing can free the memory.
    fn is_assumed_to_hold(self, pointer: Value, size: u64, align: u64, is_aligned: bool) -> bool {
        let attrs = self.f.attrs();
        let assumed = |tag| self.assumed_attribute(pointer, tag);
        attrs.has("nofree")
            && attrs.has("nosync")
            && matches!(pointer, Value::Arg(_))
            && assumed("dereferenceable") >= Some(size)
            && (is_aligned || assumed("align") >= Some(align))
    }

    /// What an instruction promises of its result is dropped if it is speculated itself, so it
    /// counts only if the instruction is sure to have run.
    fn keeps_promises(self, pointer: Value) -> bool {
        let f = self.f;
        pointer.as_inst().is_none_or(|def| match f[def].op {
            Op::Alloca { .. } => true,
            Op::Call(_) | Op::Invoke(_) if self.precision.trusts_distant_calls => {
                !self.is_speculatable(def)
            }
            _ => self.context.is_some_and(|context| has_run_before(f, def, context)),
        })
    }

    fn dereferenceable_bytes(self, pointer: Value) -> Option<u64> {
        let f = self.f;
        let unless_null = || declared(f, pointer, "dereferenceable_or_null");
        // LLVM does not multiply out an `alloca` with a count.
        let has_count = f.def(pointer).is_some_and(|inst| {
            matches!(inst.op, Op::Alloca { .. })
                && inst.operands[0].as_int().is_none_or(|count| count.unsigned() != 1)
        });
        variable_size(f, pointer)
            .filter(|_| !has_count)
            .or_else(|| declared(f, pointer, "dereferenceable"))
            .or_else(|| f.facts().layout().store_size(passed_type(f, pointer)?))
            .or_else(|| unless_null().filter(|_| self.is_nonzero(pointer)))
    }
}
