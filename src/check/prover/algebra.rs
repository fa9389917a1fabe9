//! The identities by which terms are simplified. Each holds for SMT-LIB's total operations.

use super::term::{FALSE, Kind, Node, TRUE, Term, Terms};
use crate::ir::{BinaryOp, Int};

impl Terms {
    pub(super) fn simplify(&mut self, node: &Node) -> Option<Term> {
        match (node.kind, &node.args[..]) {
            (Kind::Not, &[a]) if a <= TRUE => Some(truth(a == FALSE)),
            (Kind::Not, &[a]) => self.negated(a),
            (Kind::And, &[a, b]) => self.simplify_and(a, b),
            (Kind::Ite, &[condition, a, b]) => self.simplify_ite(condition, a, b),
            (Kind::Equal, &[a, b]) => self.simplify_equal(a, b),
            (Kind::Less { signed }, &[a, b]) => self.simplify_less(signed, a, b),
            (Kind::Binary(op), &[a, b]) if node.width == 1 => Some(self.of_truths(op, a, b)),
            (Kind::Binary(op), &[a, b]) => self.simplify_binary(op, a, b),
            (Kind::Overflows { op, signed }, &[a, b]) => {
                Some(truth(overflows(op, signed, self.constant(a)?, self.constant(b)?)))
            }
            (Kind::Resize { .. }, &[a]) if self.width(a) == node.width => Some(a),
            (Kind::Resize { signed }, &[a]) => {
                let int = self.constant(a)?;
                let bits = if signed { int.signed() as u128 } else { int.unsigned() };
                Some(self.number(node.width, bits))
            }
            _ => None,
        }
    }

    fn negated(&self, term: Term) -> Option<Term> {
        let node = self.node(term);
        (node.kind == Kind::Not).then(|| node.args[0])
    }

    fn simplify_and(&self, a: Term, b: Term) -> Option<Term> {
        match (a.min(b), a.max(b)) {
            (FALSE, _) => Some(FALSE),
            (TRUE, other) => Some(other),
            (older, newer) if self.negated(newer) == Some(older) => Some(FALSE),
            _ => (a == b).then_some(a),
        }
    }

    fn simplify_ite(&mut self, condition: Term, a: Term, b: Term) -> Option<Term> {
        match (condition, a, b) {
            (TRUE, ..) => Some(a),
            (FALSE, ..) => Some(b),
            _ if a == b => Some(a),
            (_, TRUE, _) => Some(self.or(condition, b)),
            (_, _, FALSE) => Some(self.and(condition, a)),
            (_, FALSE, _) | (_, _, TRUE) => {
                let opposite = self.not(condition);
                Some(if a == FALSE { self.and(opposite, b) } else { self.or(opposite, a) })
            }
            _ => self.negated(condition).map(|opposite| self.ite(opposite, b, a)),
        }
    }

    fn simplify_equal(&mut self, a: Term, b: Term) -> Option<Term> {
        let ((base, offset), (other_base, other_offset)) =
            (self.split_offset(a), self.split_offset(b));
        match (self.constant(a), self.constant(b)) {
            _ if base == other_base => Some(truth(offset == other_offset)),
            (Some(_), Some(_)) => Some(FALSE),
            _ if b == TRUE => Some(a),
            _ if b == FALSE => Some(self.not(a)),
            (_, Some(sum)) if base != a => Some(self.is(base, sum.wrapping_sub(offset).unsigned())),
            _ => None,
        }
    }

    fn simplify_less(&mut self, signed: bool, a: Term, b: Term) -> Option<Term> {
        match (self.constant(a), self.constant(b)) {
            _ if a == b => Some(FALSE),
            (Some(a), Some(b)) if signed => Some(truth(a.signed() < b.signed())),
            (Some(a), Some(b)) => Some(truth(a.unsigned() < b.unsigned())),
            (_, Some(b)) if !signed && b.is_zero() => Some(FALSE),
            _ => None,
        }
    }

    /// Dividing a truth value by zero is undefined, and shifting it by one is poison, so any
    /// result will do for those.
    fn of_truths(&mut self, op: BinaryOp, a: Term, b: Term) -> Term {
        use BinaryOp::*;
        match op {
            Add | Sub | Xor => self.differ(a, b),
            Mul | And => self.and(a, b),
            Or => self.or(a, b),
            URem | SRem => FALSE,
            _ => a,
        }
    }

    fn simplify_binary(&mut self, op: BinaryOp, a: Term, b: Term) -> Option<Term> {
        use BinaryOp::*;
        let (base, offset) = self.split_offset(a);
        let Some(right) = self.constant(b) else {
            let sum = self.node(a);
            let addend = sum.args.iter().position(|&arg| arg == b);
            return match (op, addend) {
                (Sub | Xor, _) if a == b => Some(self.number(self.width(a), 0)),
                (Sub, Some(at)) if sum.kind == Kind::Binary(Add) => Some(sum.args[1 - at]),
                _ => None,
            };
        };
        match (op, right.unsigned()) {
            _ if self.constant(a).is_some() => Some(self.int(fold(op, self.constant(a)?, right)?)),
            (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv, 1) => Some(a),
            (Mul | And, 0) => Some(b),
            (Sub, _) => Some(self.binary_with(Add, a, right.wrapping_neg().unsigned())),
            (Add, _) if base != a => {
                Some(self.binary_with(Add, base, offset.wrapping_add(right).unsigned()))
            }
            _ => None,
        }
    }
}

fn truth(is_true: bool) -> Term {
    if is_true { TRUE } else { FALSE }
}

/// Division by zero and shifts by too much are left to the solver.
fn fold(op: BinaryOp, a: Int, b: Int) -> Option<Int> {
    use BinaryOp::*;
    let (x, y) = (a.unsigned(), b.unsigned());
    let distance = (y < a.width().into()).then_some(y);
    Some(a.with_bits(match op {
        Add => x.wrapping_add(y),
        Sub => x.wrapping_sub(y),
        Mul => x.wrapping_mul(y),
        UDiv => x.checked_div(y)?,
        URem => x.checked_rem(y)?,
        SDiv => a.signed().checked_div(b.signed())? as u128,
        SRem => a.signed().checked_rem(b.signed())? as u128,
        Shl => x << distance?,
        LShr => x >> distance?,
        AShr => (a.signed() >> distance?) as u128,
        And => x & y,
        Or => x | y,
        Xor => x ^ y,
        FAdd | FSub | FMul | FDiv | FRem => return None,
    }))
}

fn overflows(op: BinaryOp, signed: bool, a: Int, b: Int) -> bool {
    macro_rules! exact {
        ($read:ident) => {{
            let result = match op {
                BinaryOp::Add => a.$read().checked_add(b.$read()),
                BinaryOp::Sub => a.$read().checked_sub(b.$read()),
                _ => a.$read().checked_mul(b.$read()),
            };
            result.is_none_or(|result| a.with_bits(result as u128).$read() != result)
        }};
    }
    if signed { exact!(signed) } else { exact!(unsigned) }
}
