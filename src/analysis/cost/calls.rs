//! The costs of calls. Most that can be speculated are intrinsics.

use super::{BASIC, Costs, EXPENSIVE, FREE};
use crate::ir::{Call, Inst, Value};

/// Intrinsics that leave no code behind.
const MARKERS: [&str; 20] = [
    "allow",
    "annotation",
    "arithmetic.fence",
    "assume",
    "coro",
    "dbg",
    "experimental.gc.relocate",
    "experimental.gc.result",
    "experimental.noalias.scope.decl",
    "experimental.widenable.condition",
    "invariant",
    "is.constant",
    "launder.invariant.group",
    "lifetime",
    "objectsize",
    "pseudoprobe",
    "ptr.annotation",
    "sideeffect",
    "strip.invariant.group",
    "threadlocal.address",
];

/// Library functions that become one instruction, also with an `f` or `l` after the name.
const BUILT_IN: [&str; 14] = [
    "abs", "ceil", "copysign", "cos", "exp2", "fabs", "ffs", "floor", "fmax", "fmin", "labs",
    "pow", "sin", "sqrt",
];

/// The name of an intrinsic without the types at its end: `uadd.sat` of `uadd.sat.i32`.
fn stem(mut name: &str) -> &str {
    let is_type = |part: &str| {
        part.trim_start_matches(['i', 'b', 'f', 'v', 'p', 'n', 'x']).starts_with(char::is_numeric)
    };
    while let Some((rest, _)) = name.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        name = rest;
    }
    name
}

impl Costs<'_> {
    pub(super) fn call(self, inst: &Inst) -> u32 {
        let Some(call) = inst.call() else { return BASIC };
        match call.intrinsic() {
            Some(_) if MARKERS.iter().any(|marker| call.is_intrinsic(marker)) => FREE,
            Some(name) => self.intrinsic(stem(name), call.args()),
            None if is_built_in(call) => BASIC,
            None => BASIC + call.args().len() as u32,
        }
    }

    fn intrinsic(self, name: &str, args: &[Value]) -> u32 {
        match (name, args) {
            ("memcpy", _) => EXPENSIVE,
            (_, [first, ..]) if self.has_tables() => {
                let row = format!("llvm.{name}{}", circumstances(name, args));
                self.target.cost(&row, self.f.type_of(*first))
            }
            // Without these, x86 needs a branch for a zero.
            ("cttz", _) if self.target.lacks("bmi") => EXPENSIVE,
            ("ctlz", _) if self.target.lacks("lzcnt") => EXPENSIVE,
            _ => BASIC,
        }
    }
}

/// The rest of the name of an intrinsic's row.
fn circumstances(name: &str, args: &[Value]) -> &'static str {
    match (name, args) {
        ("ctlz" | "cttz" | "abs", [_, flag]) if flag.as_bool() == Some(true) => " poison",
        ("fshl" | "fshr", [high, low, amount]) => match (high == low, amount.is_constant()) {
            (true, true) => " rotate constant",
            (true, false) => " rotate",
            (false, true) => " constant",
            (false, false) => "",
        },
        _ => "",
    }
}

fn is_built_in(call: Call) -> bool {
    let callee = call.function().filter(|callee| !callee.keywords.has("internal"));
    callee.is_some_and(|callee| {
        let mut suffixes = BUILT_IN.iter().filter_map(|name| callee.name.text().strip_prefix(name));
        suffixes.any(|suffix| matches!(suffix, "" | "f" | "l"))
    })
}
