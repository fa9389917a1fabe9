//! What the machine that a function is compiled for can do.

use crate::ir::{BinaryOp, FloatType, Function, InstId, ModuleFacts, Op, Type};

/// The kinds of machine that costs tell apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Machine {
    Unknown,
    X86,
    Other,
}

fn architecture(facts: &ModuleFacts) -> &str {
    facts.triple().split('-').next().unwrap_or("")
}

impl Machine {
    fn of(facts: &ModuleFacts) -> Self {
        match architecture(facts) {
            "" | "unknown" => Self::Unknown,
            "x86_64" | "x86_64h" | "amd64" | "i386" | "i486" | "i586" | "i686" => Self::X86,
            _ => Self::Other,
        }
    }
}

/// A sentence for the user, if the costs of the module's target are only approximated.
pub fn approximation_note(facts: &ModuleFacts) -> Option<String> {
    (Machine::of(facts) == Machine::Other).then(|| {
        format!(
            "costs for {} are approximated from the commonest ones of AArch64; where a cost decides, \
             opt may choose otherwise",
            architecture(facts)
        )
    })
}

/// The vector extensions of x86, each of which includes those before it.
const EXTENSIONS: [&str; 7] = ["sse3", "ssse3", "sse4.1", "sse4.2", "avx", "avx2", "avx512f"];

/// What each generation of processors added, and how their names start.
const GENERATIONS: [(&[&str], &[&str]); 4] = [
    (&["sse4.2", "popcnt"], &["x86-64-v2", "nehalem", "corei7", "westmere", "silvermont"]),
    (&["avx"], &["sandybridge", "ivybridge", "corei7-avx", "core-avx-i", "btver2", "bdver"]),
    (
        &["avx2", "fma", "bmi", "lzcnt"],
        &["x86-64-v3", "haswell", "broadwell", "skylake", "core-avx2", "alderlake", "znver"],
    ),
    (
        &["avx512f"],
        &["x86-64-v4", "skylake-avx512", "cascadelake", "icelake", "sapphirerapids", "znver4"],
    ),
];

#[derive(Debug, Clone, Copy)]
pub struct Target<'f> {
    f: &'f Function,
    pub(super) machine: Machine,
}

impl<'f> Target<'f> {
    pub fn of(f: &'f Function) -> Self {
        Self { f, machine: Machine::of(f.facts()) }
    }

    /// Whether the function may use an x86 feature, by its `target-cpu` and `target-features`.
    pub(super) fn has(self, feature: &str) -> bool {
        let rank = |name: &str| EXTENSIONS.iter().position(|known| *known == name);
        let includes = |whole: &str, part: &str| {
            let whole = if whole == "fma" && part != "fma" { "avx" } else { whole };
            whole == part || rank(part).is_some() && rank(whole) >= rank(part)
        };
        let listed = self.f.attrs().get("\"target-features\"").unwrap_or("").rsplit(',');
        for (sign, name) in listed.filter_map(|entry| entry.split_at_checked(1)) {
            if sign == "+" && includes(name, feature) || name == feature {
                return sign == "+";
            }
        }
        let cpu = self.f.attrs().get("\"target-cpu\"").unwrap_or("");
        let is_named = |names: &[&str]| names.iter().any(|name| cpu.starts_with(name));
        let known = GENERATIONS.iter().rposition(|row| is_named(row.1)).map_or(0, |at| at + 1);
        GENERATIONS[..known].iter().flat_map(|row| row.0).any(|name| includes(name, feature))
    }

    /// The width of a general register.
    pub(super) fn register_width(self) -> u32 {
        let layout = self.f.facts().layout();
        if layout.pointer_width(Type::Ptr(0)) == 64 || layout.is_legal_width(64) { 64 } else { 32 }
    }

    /// The width of a vector register.
    pub(super) fn vector_width(self) -> u64 {
        if self.has("avx") { 256 } else { 128 }
    }

    /// Whether one register holds just such a value. With no target, none does.
    pub fn is_legal(self, ty: Type) -> bool {
        let layout = self.f.facts().layout();
        match (self.machine, ty) {
            (Machine::Unknown, _) => false,
            (Machine::X86, Type::Int(width)) => {
                width.is_power_of_two() && (8..=self.register_width()).contains(&width)
            }
            (_, Type::Int(width)) => layout.is_legal_width(width),
            (_, Type::Float(float)) => !matches!(float, FloatType::BFloat | FloatType::PpcFp128),
            (_, Type::Vector(vector)) => {
                let fills = |width| width == 128 || width == self.vector_width();
                self.is_legal(vector.element) && layout.width(ty).is_some_and(fills)
            }
            _ => ty.is_ptr(),
        }
    }

    /// Whether a switch may become an array in memory. `"no-jump-tables"` is the caller's to check.
    pub fn builds_lookup_tables(self) -> bool {
        let is_graphics = ["amdgcn", "r600", "spir"];
        let architecture = architecture(self.f.facts());
        !is_graphics.iter().any(|name| architecture.starts_with(name))
    }

    /// What a wrongly predicted branch costs.
    pub fn mispredict_penalty(self) -> u32 {
        if self.machine == Machine::X86 { 14 } else { 0 }
    }

    /// Whether a load or store of `ty` can be made conditional without a branch.
    pub fn has_conditional_access(self, ty: Type) -> bool {
        let is_scalar = !matches!(ty, Type::Vector(vector) if vector.len != 1);
        self.machine == Machine::X86
            && is_scalar
            && matches!(ty.scalar(), Type::Int(16 | 32 | 64))
            && self.has("cf")
    }

    /// False for a multiplication that the target would rather fuse with the addition after it.
    pub fn is_profitable_to_hoist(self, inst: InstId) -> bool {
        use BinaryOp::{FAdd, FMul, FSub};
        let f = self.f;
        let is_added = |user: InstId| matches!(f[user].op, Op::Binary(FAdd | FSub));
        let may_fuse = f[inst].op == Op::Binary(FMul)
            && f[inst].flags.contains(crate::ir::Flags::CONTRACT)
            && f.sole_use(inst).is_some_and(|only| is_added(only.user));
        let architecture = architecture(f.facts());
        !may_fuse
            || !["aarch64", "arm64", "powerpc"].iter().any(|name| architecture.starts_with(name))
    }
}
