//! The intrinsics on integers whose meaning the prover knows.

use super::term::{FALSE, Symbol, Term};
use super::value::{Val, Values, int_width};
use crate::ir::{BinaryOp, Type};

impl Values<'_> {
    /// `full_name` is what follows `llvm.`, such as `umin.i32`.
    pub fn intrinsic(&mut self, full_name: &'static str, ty: Type, args: &[Val]) -> Option<Val> {
        let width = int_width(ty)?;
        args.iter().try_for_each(|&arg| int_width(self[arg].ty).map(drop))?;
        let (name, _) = full_name.split_once(".i")?;
        let terms: Vec<_> = args.iter().map(|&arg| self[arg].bits).collect();
        let (signed, t) = (name.starts_with('s'), &mut self.t);
        let (bits, is_edge) = match (name, &terms[..]) {
            ("expect", _) => return args.first().copied(),
            ("umin" | "smin" | "umax" | "smax", &[x, y]) => {
                let is_less = t.less(signed, x, y);
                let [a, b] = if name.ends_with("min") { [x, y] } else { [y, x] };
                (t.ite(is_less, a, b), FALSE)
            }
            ("ucmp" | "scmp", &[x, y]) => {
                let (above, below) = (t.less(signed, y, x), t.less(signed, x, y));
                let (above, below) = (t.resize(false, above, width), t.resize(false, below, width));
                (t.binary(BinaryOp::Sub, above, below), FALSE)
            }
            ("abs", &[x, _]) => {
                let (is_negative, zero) = (t.is_negative(x), t.number(width, 0));
                let opposite = t.binary(BinaryOp::Sub, zero, x);
                (t.ite(is_negative, opposite, x), t.is(x, 1 << (width - 1)))
            }
            ("uadd.sat" | "usub.sat", &[x, y]) => {
                let (op, limit) =
                    if name == "uadd.sat" { (BinaryOp::Add, !0) } else { (BinaryOp::Sub, 0) };
                let (overflows, limit) = (t.overflows(op, false, x, y), t.number(width, limit));
                let result = t.binary(op, x, y);
                (t.ite(overflows, limit, result), FALSE)
            }
            ("cttz" | "ctlz", &[x, _]) => (self.zeros(x, name == "ctlz"), self.t.is(x, 0)),
            ("ctpop", &[x]) => (self.ones(x), FALSE),
            ("fshl" | "fshr", &[x, y, by]) => (self.funnel(x, y, by, name == "fshl"), FALSE),
            _ => return None,
        };
        let parts = self.derive(Symbol::Intrinsic(full_name), ty, args, bits);
        let value = self.add(parts);
        if !matches!(name, "abs" | "cttz" | "ctlz") || terms[1] == FALSE {
            return Some(value);
        }
        Some(self.poison_if(value, ("edge", 0), is_edge))
    }

    fn bit(&mut self, x: Term, position: u32) -> Term {
        let shifted = self.t.binary_with(BinaryOp::LShr, x, position.into());
        self.t.resize(false, shifted, 1)
    }

    fn zeros(&mut self, x: Term, are_leading: bool) -> Term {
        let width = self.t.width(x);
        (0..width).rev().fold(self.t.number(width, width.into()), |otherwise, count| {
            let is_set = self.bit(x, if are_leading { width - 1 - count } else { count });
            let count = self.t.number(width, count.into());
            self.t.ite(is_set, count, otherwise)
        })
    }

    fn ones(&mut self, x: Term) -> Term {
        let width = self.t.width(x);
        (0..width).fold(self.t.number(width, 0), |sum, position| {
            let bit = self.bit(x, position);
            let bit = self.t.resize(false, bit, width);
            self.t.binary(BinaryOp::Add, sum, bit)
        })
    }

    fn funnel(&mut self, high: Term, low: Term, by: Term, is_left: bool) -> Term {
        let t = &mut self.t;
        let width = t.number(t.width(by), t.width(by).into());
        let by = t.binary(BinaryOp::URem, by, width);
        let (rest, is_still) = (t.binary(BinaryOp::Sub, width, by), t.is(by, 0));
        let (up, down, unmoved) = if is_left { (by, rest, high) } else { (rest, by, low) };
        let (high, low) = (t.binary(BinaryOp::Shl, high, up), t.binary(BinaryOp::LShr, low, down));
        let joined = t.binary(BinaryOp::Or, high, low);
        t.ite(is_still, unmoved, joined)
    }
}
