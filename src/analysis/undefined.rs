//! Values whose mere use is undefined behaviour.

use super::effects::{may_write_memory, passes_control_on};
use super::pointers::is_null_valid;
use super::prelude::*;

/// How far a use may stand from the value, and through how many GEPs and casts it may be reached.
const LONGEST_SCAN: usize = 4096;
const MOST_GEPS: usize = 32;

/// Which uses are looked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The newest use only, and only if it loads, stores or calls before memory is written.
    MemoryAccesses,
    /// The newest use of a promising kind: also arguments, returned values, divisors and assumptions.
    AllUses,
}

/// The instruction that is sure to have undefined behaviour if `inst` has the result `value`.
pub fn undefined_use_within(
    reach: Reach,
    f: &Function,
    value: Value,
    mut inst: InstId,
) -> Option<InstId> {
    if !value.is_undefined() && !is_null(value) {
        return None;
    }
    let mut may_have_moved = false;
    for _ in 0..MOST_GEPS {
        let used = match reach {
            Reach::MemoryAccesses => f.uses(inst).next(),
            Reach::AllUses => f.uses(inst).find(|used| is_promising(f[used.user].op)),
        };
        let used = used.filter(|used| is_sure_to_follow(reach, f, inst, used.user))?;
        inst = used.user;
        let user = &f[inst];
        // Typed pointers needed a cast for most accesses.
        if reach == Reach::MemoryAccesses && user.op == Op::Cast(BitCast) && user.ty.is_ptr() {
            continue;
        }
        if !matches!(user.op, Op::Gep(_)) {
            return is_undefined(reach, f, used, value, may_have_moved).then_some(used.user);
        }
        if used.index != 0 || user.ty.is_vector() {
            return None;
        }
        // An inbounds step away from null is poison, which is as bad as null itself.

        may_have_moved |= !pointers::stays_put(user)
            && (!user.flags.contains(Flags::INBOUNDS) || is_null_valid(f, user.ty));
    }
    None
}

fn is_null(value: Value) -> bool {
    value.is_zero()
        || matches!(value.as_const(), Some(Constant::Number { text, .. }) if text == "0.000000e+00")
}

fn is_promising(op: Op) -> bool {
    is_division(op)
        || op.call_site().is_some()
        || matches!(op, Op::Gep(_) | Op::Cast(BitCast) | Op::Ret | Op::Load(_) | Op::Store(_))
}

fn is_division(op: Op) -> bool {
    matches!(op, Op::Binary(UDiv | SDiv | URem | SRem))
}

fn is_sure_to_follow(reach: Reach, f: &Function, first: InstId, later: InstId) -> bool {
    let ends_search = |inst| {
        !passes_control_on(f, inst) || reach == Reach::MemoryAccesses && may_write_memory(&f[inst])
    };
    let mut following = f.insts_from(first).skip(1).take(LONGEST_SCAN);
    f.block_of(first) == f.block_of(later)
        && following.find(|&inst| inst == later || ends_search(inst)) == Some(later)
}

fn is_undefined(reach: Reach, f: &Function, used: Use, value: Value, may_have_moved: bool) -> bool {
    let user = &f[used.user];
    let is_bad_address = !is_null_valid(f, f.type_of(user.operands[used.index]));
    // `has` tells whether the argument or result has an attribute.
    let breaks_promise = |has: &dyn Fn(&str) -> bool| {
        let must_be_defined = poison::WELL_DEFINED.into_iter().any(has);
        let must_be_nonnull =
            has("nonnull") && has("noundef") || has("dereferenceable") && is_bad_address;
        if value.is_undefined() { must_be_defined } else { must_be_nonnull && !may_have_moved }
    };
    match (user.op, user.call()) {
        (Op::Load(access), _) => !access.volatile && is_bad_address,
        (Op::Store(access), _) => {
            !access.volatile && is_bad_address && user.operands[1] == user.operands[used.index]
        }
        (_, Some(call)) if call.callee() == user.operands[used.index] => {
            is_bad_address || value.is_undefined()
        }
        _ if reach == Reach::MemoryAccesses => false,
        (Op::Ret, _) => {
            let result = f.global().result_attrs();
            result.has("noundef")
                && (value.is_undefined() || result.has("nonnull") && !may_have_moved)
        }
        (_, Some(call)) if call.is_intrinsic("assume") => used.index == 0,
        (_, Some(_)) if !value.is_undefined() && is_null_valid(f, Type::Ptr(0)) => false,
        (_, Some(call)) => breaks_promise(&|name| call.param_attr(used.index, name).is_some()),
        (op, None) => is_division(op) && user.operands[1] == user.operands[used.index],
    }
}
