//! Memory that only this function can see, so that an extra store to it goes unnoticed.

use super::captures::{Captures, captured_by};
use super::prelude::*;

/// An address with more uses than this, its derived addresses' included, is taken to escape.
const MOST_USES: usize = 100;

impl Query<'_> {
    /// Whether a `ty` at `pointer`, which can be read, can also be written with no thread the wiser.
    pub fn is_private_and_writable(self, pointer: Value, ty: Type) -> bool {
        let f = self.f;
        let object = pointers::underlying_object(f, pointer);
        let has = |name| f.attr_of(object, name).is_some();
        let is_writable = match f.def(object) {
            Some(inst) => has("noalias") || matches!(inst.op, Op::Alloca { .. }),
            None if has("byval") => true,
            // `writable` speaks only of the bytes that are declared dereferenceable.
            None => has("writable") && has("noalias") && self.is_dereferenceable(pointer, ty, 1),
        };
        is_writable && !may_escape(f, object)
    }
}

/// What an instruction does with an address.
enum Handling {
    Forgets,
    PassesOn,
    MayPublish,
}

/// Whether other code may get to access `object` before the function returns.
fn may_escape(f: &Function, object: Value) -> bool {
    let (mut addresses, mut next, mut uses) = (vec![object], 0, 0);
    while let Some(&address) = addresses.get(next) {
        next += 1;
        uses += f.use_count(address);
        if uses > MOST_USES {
            return true;
        }
        for used in f.uses(address) {
            match handling(f, used) {
                Handling::MayPublish => return true,
                Handling::PassesOn if !addresses.contains(&used.user.into()) => {
                    addresses.push(used.user.into());
                }
                _ => {}
            }
        }
    }
    false
}

fn handling(f: &Function, Use { user, index }: Use) -> Handling {
    let inst = &f[user];
    let forgets = match inst.op {
        Op::Gep(_) if inst.ty.is_vector() => false,
        Op::Gep(_) | Op::Phi | Op::Select | Op::Cast(BitCast | AddrSpaceCast) => {
            return Handling::PassesOn;
        }
        Op::Load(access) => !access.volatile,
        Op::Store(access) if index == 1 => !access.volatile,
        Op::Store(_) => {
            let kept = inst.metadata.get("captures").and_then(|node| captured_by(f.facts(), node));
            kept.is_some_and(|kept| !kept.has_provenance())
        }
        Op::Other(AtomicRmw | CmpXchg, text) => index == 0 && !text.contains("volatile"),
        Op::ICmp(_) | Op::Ret | Op::Cast(PtrToAddr) | Op::Other(VaArg, _) => true,
        _ => {
            return inst
                .call()
                .map_or(Handling::MayPublish, |call| handling_by_call(inst, call, index));
        }
    };
    if forgets { Handling::Forgets } else { Handling::MayPublish }
}

fn handling_by_call(inst: &Inst, call: Call, index: usize) -> Handling {
    let is_volatile = ["memcpy", "memmove", "memset"].iter().any(|name| call.is_intrinsic(name))
        && call.args().last() == Some(&Value::bool(true));
    let has_no_way_out = inst.ty == Type::Void
        && !effects::may_write_memory(inst)
        && call.has_attr("nounwind")
        && call.has_attr("willreturn");
    let is_only_looked_at = match index.checked_sub(call.args().len()) {
        _ if index + 1 == inst.operands.len() => true,
        None => call.param_attr(index, "byval").is_some(),
        Some(_) => call.is_intrinsic("assume") || call.bundles().all(|(tag, _)| tag == "deopt"),
    };
    match call.param_attr(index, "captures").map(Captures::parse) {
        _ if pointers::is_address_preserving(inst) => Handling::PassesOn,
        _ if is_volatile => Handling::MayPublish,
        _ if has_no_way_out || is_only_looked_at => Handling::Forgets,
        Some(kept) if kept.otherwise.has_provenance() => Handling::MayPublish,
        Some(kept) if kept.returned.has_provenance() => Handling::PassesOn,
        Some(_) => Handling::Forgets,
        None => Handling::MayPublish,
    }
}
