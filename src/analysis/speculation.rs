//! Whether an instruction may run on paths where the program did not run it.
//!
//! It may give poison there, since nobody looks at the result. It must not trap or leave a trace.

use super::Precision;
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
            _ if effects::has_side_effects(self.f, id) => Some(Hazard::Effects),
            Op::Call(_) if is_marked => Some(Hazard::MistypedCall),
            Op::Call(_) => Some(Hazard::UnknownCall),
            _ => Some(Hazard::Pinned),
        };
        hazard.or_else(|| vocabulary::unknown_in(inst).map(Hazard::Unknown))
    }

    fn load_hazard(self, load: &Inst, access: Access) -> Option<Hazard> {
        let sanitizers = ["sanitize_address", "sanitize_hwaddress", "sanitize_thread"];
        if !access.is_unordered() {
            Some(Hazard::OrderedAccess)
        } else if sanitizers.iter().any(|name| self.f.attrs().has(name)) {
            Some(Hazard::Sanitized)
        } else if !self.is_dereferenceable(load.operands[0], load.ty, access.align) {
            Some(Hazard::InvalidMemory)
        } else {
            None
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
