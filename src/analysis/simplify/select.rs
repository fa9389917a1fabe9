//! Selects that have no real choice to make.

use crate::analysis::assumptions::entry_condition;
use crate::analysis::prelude::*;

impl Query<'_> {
    pub(super) fn simplify_select(self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        let f = self.f;
        // `undef` may be taken for the other arm, unless that brings in poison where there was none.
        let yields_to = |arm: Value, other| {
            let is_harmless =
                || !self.precision.knows_poison || poison::implies_poison(f, other, condition);
            arm.is_poison() || arm.is_undefined() && is_harmless()
        };
        match pattern::uniform_int(condition) {
            Some(choice) => Some(if choice.is_zero() { no } else { yes }),
            None if condition.is_undefined() => Some(if no.is_constant() { no } else { yes }),
            None if yes == no || yields_to(yes, no) => Some(no),
            None if yields_to(no, yes) => Some(yes),
            None if !self.precision.learns_from_conditions => {
                self.select_by_equality(condition, yes, no)
            }
            None => self
                .select_of_truths(condition, yes, no)
                .or_else(|| self.select_by_equality(condition, yes, no))
                .or_else(|| {
                    let (known, outcome) = entry_condition(f, f.block_of(self.context?))?;
                    Some(if self.implied(known, outcome, condition)? { yes } else { no })
                }),
        }
    }

    /// A logical `and` or `or` that one of its parts decides.
    fn select_of_truths(self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        let f = self.f;
        if f.type_of(yes) != Type::BOOL {
            return None;
        }
        let arm = |value: Value, outcome| {
            if value == condition { Some(outcome) } else { value.as_bool() }
        };
        let holds = |op, part| {
            pattern::logical(f, condition, op).is_some_and(|parts| parts.contains(&part))
        };
        match (arm(yes, true), arm(no, false)) {
            (Some(true), Some(false)) => Some(condition),
            (Some(a), Some(b)) if a == b => Some(Value::bool(a)),
            (_, Some(false)) if holds(And, yes) => Some(condition),
            (_, Some(false)) if holds(Or, yes) => Some(yes),
            (Some(true), _) if holds(Or, no) => Some(condition),
            (Some(true), _) if holds(And, no) => Some(no),
            _ => None,
        }
    }

    /// `x == y ? x : y` is `y`. Equal pointers may still differ in what they may access.
    fn select_by_equality(self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        let compare = pattern::compare(self.f, condition)?.about(yes)?;
        let is_pointer = self.f.type_of(yes).scalar().is_ptr();
        let (if_equal, otherwise) = if compare.predicate == Eq { (yes, no) } else { (no, yes) };
        let are_alike = compare.right == no && (!is_pointer || if_equal.is_zero());
        (compare.predicate.is_equality() && are_alike).then_some(otherwise)
    }
}
