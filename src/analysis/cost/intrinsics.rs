//! The costs of calls. Most that can be speculated are intrinsics.

use super::{BASIC, Costs, EXPENSIVE, FREE};
use crate::analysis::target::Machine;
use crate::ir::{Call, FloatType, Inst, Type, Value};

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

const LIBRARY_CALL: u32 = 10;

/// The name of an intrinsic without the types at its end: `uadd.sat` of `uadd.sat.i32`.
fn stem(mut name: &str) -> &str {
    let is_type =
        |part: &str| part.trim_start_matches(['i', 'f', 'v', 'p']).starts_with(char::is_numeric);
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
            Some(name) => {
                let ty = call.args().first().map_or(inst.ty, |&first| self.f.type_of(first));
                self.intrinsic(stem(name), ty, call.args())
            }
            None if is_built_in(call) => BASIC,
            None => BASIC + call.args().len() as u32,
        }
    }

    /// Of a call of `llvm.NAME` whose first argument has type `ty`. `args` may be left empty.
    pub fn intrinsic(self, name: &str, ty: Type, args: &[Value]) -> u32 {
        match (name, ty.scalar()) {
            ("memcpy", _) => EXPENSIVE,
            _ if self.tables() == Machine::Other => self.risc_intrinsic(name, ty, args),
            (_, Type::Float(float)) if self.tables() == Machine::X86 => {
                self.x86_float_intrinsic(name, float, ty)
            }
            (_, Type::Int(_)) if self.tables() == Machine::X86 && ty.is_vector() => {
                self.x86_vector_intrinsic(name, ty)
            }
            (_, Type::Int(_)) if self.tables() == Machine::X86 => {
                self.x86_int_intrinsic(name, ty, args)
            }
            ("cttz", _) if self.is_x86() && !self.target.has("bmi") => EXPENSIVE,
            ("ctlz", _) if self.is_x86() && !self.target.has("lzcnt") => EXPENSIVE,
            _ => BASIC,
        }
    }

    fn x86_int_intrinsic(self, name: &str, ty: Type, args: &[Value]) -> u32 {
        let has = |feature| self.target.has(feature);
        let is_rotation = matches!(args, [high, low, _] if high == low);
        self.registers(ty).times(match name {
            "ctpop" if has("popcnt") => [2, 2, 1, 1],
            "ctpop" => [6, 17, 15, 19],
            "ctlz" if has("lzcnt") => [1; 4],
            "ctlz" if args.get(1) == Some(&Value::bool(true)) => [3, 2, 2, 2],
            "ctlz" | "abs" => [3; 4],
            "cttz" if has("bmi") || self.size_only => [1; 4],
            "cttz" => [2; 4],
            "bswap" | "fshl" | "fshr" if self.size_only => [1; 4],
            "bswap" => [1, 2, 1, 2],
            "bitreverse" => [14, 19, 19, 22],
            "umin" | "umax" | "smin" | "smax" if self.size_only => [2; 4],
            "umin" | "umax" | "smin" | "smax" => [4, 4, 3, 3],
            "fshl" | "fshr" if is_rotation && args[2].is_constant() => [1; 4],
            "fshl" | "fshr" if is_rotation => [3; 4],
            "fshl" | "fshr" => [5, 5, 4, 4],
            "uadd.sat" | "usub.sat" => [8, 7, 7, 7],
            "sadd.sat" => [11, 10, 9, 10],
            "ssub.sat" => [11, 10, 10, 11],
            "umul.with.overflow" => [6, 9, 8, 7],
            _ if name.ends_with(".with.overflow") => [6; 4],
            "ucmp" | "scmp" => return 3 + 2 * self.registers(ty).count,
            _ => return BASIC,
        })
    }

    fn x86_vector_intrinsic(self, name: &str, ty: Type) -> u32 {
        self.registers(ty).times(match name {
            "umin" | "umax" | "smin" | "smax" | "abs" if self.target.has("sse4.1") => [1, 1, 1, 7],
            "umin" | "umax" => [1, 3, 8, 15],
            "smin" | "smax" => [5, 1, 5, 15],
            "abs" => [3, 3, 4, 5],
            "uadd.sat" | "usub.sat" | "sadd.sat" | "ssub.sat" => [1, 1, 7, 14],
            _ if name.starts_with("x86.") => return BASIC,
            _ => [LIBRARY_CALL; 4],
        })
    }

    fn x86_float_intrinsic(self, name: &str, float: FloatType, ty: Type) -> u32 {
        let has = |feature| self.target.has(feature);
        let each = match name {
            "fabs" if float == FloatType::X86Fp80 => BASIC,
            "fma" | "fmuladd" if has("fma") => BASIC,
            "sqrt" if has("sse4.2") || float != FloatType::Float && float != FloatType::Fp128 => {
                BASIC
            }
            "floor" | "ceil" | "trunc" | "rint" | "nearbyint" | "roundeven" if has("sse4.1") => {
                BASIC
            }
            "round" if has("sse4.1") => 2,
            "fabs" | "sqrt" | "copysign" | "fmuladd" | "minimum" | "maximum" => 2,
            "minimumnum" | "maximumnum" | "fptosi.sat" | "fptoui.sat" => 2,
            "minnum" | "maxnum" if has("avx") => 5,
            "minnum" | "maxnum" => 7,
            "is.fpclass" | "canonicalize" | "lrint" | "llrint" => BASIC,
            _ if self.size_only || name.starts_with("x86.") => BASIC,
            _ => LIBRARY_CALL,
        };
        self.registers(ty).count * each
    }
}

fn is_built_in(call: Call) -> bool {
    let callee = call.function().filter(|callee| !callee.keywords.has("internal"));
    callee.is_some_and(|callee| {
        let suffixes = BUILT_IN.iter().filter_map(|name| callee.name.text().strip_prefix(name));
        suffixes.into_iter().any(|suffix| matches!(suffix, "" | "f" | "l"))
    })
}
