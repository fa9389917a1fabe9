//! Whether an instruction may run on paths where the program did not run it.
//!
//! It may give poison there, since nobody looks at the result. It must not trap or leave a trace.

use super::Precision;
use super::missing;
use super::prelude::*;
use super::vocabulary::{self, Unknown};

/// Why an instruction must stay behind its branch. It reads as the end of "`%q = udiv …` …".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    DivisionByZero,
    DivisionOverflow,
    InvalidMemory,
    OrderedAccess,
    Sanitized,
    Effects,
    UnknownCall,
    MistypedCall,
    Pinned,
    MissingAttributes,
    MissingGlobal,
    MissingType,
    Unknown(Unknown),
}

impl Hazard {
    pub fn words(self) -> &'static str {
        match self {
            Self::DivisionByZero => "may trap, as the divisor may be zero",
            Self::DivisionOverflow => "may trap, as dividing the lowest number by -1 overflows",
            Self::InvalidMemory => "may read invalid memory",
            Self::OrderedAccess => "is volatile or atomic",
            Self::Sanitized => "is watched by a sanitizer",
            Self::Effects => "has side effects",
            Self::UnknownCall => "calls a function that is not marked `speculatable`",
            Self::MistypedCall => "calls a function with another type than it has",
            Self::Pinned => "belongs to its block",
            Self::MissingAttributes => {
                "may do anything, as the input lacks the callee's attributes"
            }
            Self::MissingGlobal => {
                "may read invalid memory, as the input lacks the global's definition"
            }
            Self::MissingType => {
                "may read invalid memory, as the input lacks the definition of a type"
            }
            Self::Unknown(_) => "has something that cfglens does not know",
        }
    }
}

impl Query<'_> {
    /// LLVM's `isSafeToSpeculativelyExecute`.
    pub fn is_speculatable(self, inst: InstId) -> bool {
        self.speculation_hazard(inst).is_none()
    }

    /// The load in speculatable `code` that is so only by LLVM 9's guess that its pointer is aligned.
    pub fn load_of_guessed_alignment(
        self,
        code: impl IntoIterator<Item = InstId>,
    ) -> Option<InstId> {
        if !self.precision.has_typed_pointers {
            return None;
        }
        let sceptic =
            Self { precision: Precision { has_typed_pointers: false, ..self.precision }, ..self };
        code.into_iter()
            .find(|&inst| sceptic.speculation_hazard(inst) == Some(Hazard::InvalidMemory))
    }

    /// What stands against running `inst` unconditionally, if anything does.
    pub fn speculation_hazard(self, id: InstId) -> Option<Hazard> {
        let inst = &self.f[id];
        let is_marked = inst.call().is_some_and(|call| call.callee_attrs().has("speculatable"));
        let hazard = match inst.op {
            Op::Binary(UDiv | URem) => division_hazard(inst, false),
            Op::Binary(SDiv | SRem) => division_hazard(inst, true),
            Op::Load(access) => self.load_hazard(inst, access),
            Op::Call(_) if is_marked && inst.call().and_then(Call::function).is_some() => None,
            op if op.is_computation() => None,
            Op::Call(_) if missing::lacks_callee(inst) => Some(Hazard::MissingAttributes),
            _ if effects::has_side_effects(self.f, id) => Some(Hazard::Effects),
            Op::Call(_) if is_marked => Some(Hazard::MistypedCall),
            Op::Call(_) => Some(Hazard::UnknownCall),
            _ => Some(Hazard::Pinned),
        };
        hazard.or_else(|| vocabulary::unknown_in(inst).map(Hazard::Unknown))
    }

    /// Of all that stands against running `code` unconditionally, what would be hardest to lift: a
    /// call with an effect, then another effect, then a possible trap, and a mere hint last.
    pub fn gravest_hazard(self, code: impl Iterator<Item = InstId>) -> Option<(InstId, Hazard)> {
        let hazards = code.filter_map(|inst| Some((inst, self.speculation_hazard(inst)?)));
        hazards.min_by_key(|&(inst, _)| {
            let is_call = self.f[inst].call().is_some();
            (effects::is_hint(&self.f[inst]), !effects::has_side_effects(self.f, inst), !is_call)
        })
    }

    fn load_hazard(self, load: &Inst, access: Access) -> Option<Hazard> {
        let sanitizers = ["sanitize_address", "sanitize_hwaddress", "sanitize_thread"];
        if !access.is_unordered() {
            Some(Hazard::OrderedAccess)
        } else if sanitizers.iter().any(|name| self.f.attrs().has(name)) {
            Some(Hazard::Sanitized)
        } else if self.is_dereferenceable(load.operands[0], load.ty, access.align) {
            None
        } else if missing::reads_unknown_global(self.f, load) {
            Some(Hazard::MissingGlobal)
        } else if missing::reads_through_unknown_type(self.f, load) {
            Some(Hazard::MissingType)
        } else {
            Some(Hazard::InvalidMemory)
        }
    }
}

/// Only a constant divisor is trusted, since any other may be poison.
fn division_hazard(division: &Inst, is_signed: bool) -> Option<Hazard> {
    if let Some(Constant::Number { text, .. }) = division.operands[1].as_const() {
        // It is too wide to compute with, but only two numbers matter.
        let overflows = (is_signed && text == "-1").then_some(Hazard::DivisionOverflow);
        return if text == "0" { Some(Hazard::DivisionByZero) } else { overflows };
    }
    let [dividend, divisor] = [0, 1].map(|at| pattern::uniform_int(division.operands[at]));
    let Some(divisor) = divisor.filter(|divisor| !divisor.is_zero()) else {
        return Some(Hazard::DivisionByZero);
    };
    let may_be_lowest = dividend.is_none_or(|int| int == Int::signed_min(int.width()));
    (is_signed && divisor.is_all_ones() && may_be_lowest).then_some(Hazard::DivisionOverflow)
}
