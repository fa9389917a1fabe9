//! Values whose mere use is undefined behaviour.

use super::effects::{may_write_memory, passes_control_on};
use super::pointers::is_null_valid;
use crate::ir::{BinaryOp, Call, CastOp, Constant, Flags, Function, InstId, Op, Type, Use, Value};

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
        let user = &f[used.user];
        // Typed pointers needed a cast for most accesses.
        if reach == Reach::MemoryAccesses
            && user.op == Op::Cast(CastOp::BitCast)
            && user.ty.is_ptr()
        {
            inst = used.user;
            continue;
        }
        if !matches!(user.op, Op::Gep(_)) {
            return is_undefined(reach, f, used, value, may_have_moved).then_some(used.user);
        }
        if used.index != 0 || user.ty.is_vector() {
            return None;
        }
        // An inbounds step away from null is poison, which is as bad as null itself.
        let stays_put = user.operands[1..].iter().all(|index| index.is_zero());
        may_have_moved |=
            !stays_put && (!user.flags.contains(Flags::INBOUNDS) || is_null_valid(f, user.ty));
        inst = used.user;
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
        || matches!(
            op,
            Op::Gep(_) | Op::Cast(CastOp::BitCast) | Op::Ret | Op::Load(_) | Op::Store(_)
        )
}

fn is_division(op: Op) -> bool {
    matches!(op, Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem))
}

fn is_sure_to_follow(reach: Reach, f: &Function, first: InstId, later: InstId) -> bool {
    let ends_search = |inst| {
        !passes_control_on(f, inst) || reach == Reach::MemoryAccesses && may_write_memory(&f[inst])
    };
    let mut following =
        std::iter::successors(f.next_inst(first), |&inst| f.next_inst(inst)).take(LONGEST_SCAN);
    f.block_of(first) == f.block_of(later)
        && following.find(|&inst| inst == later || ends_search(inst)) == Some(later)
}

fn is_undefined(reach: Reach, f: &Function, used: Use, value: Value, may_have_moved: bool) -> bool {
    let user = &f[used.user];
    let is_bad_address = !is_null_valid(f, f.type_of(user.operands[used.index]));
    // `has` tells whether the argument or result has an attribute.
    let breaks_promise = |has: &dyn Fn(&str) -> bool| {
        let must_be_defined =
            has("noundef") || has("dereferenceable") || has("dereferenceable_or_null");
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
        (_, Some(call)) => {
            is_argument(call, used)
                && breaks_promise(&|name| call.param_attr(used.index, name).is_some())
        }
        (op, None) => is_division(op) && user.operands[1] == user.operands[used.index],
    }
}

fn is_argument(call: Call, used: Use) -> bool {
    used.index < call.args().len()
}
