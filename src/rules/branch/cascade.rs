//! Two branches in a row that share a target: what `a || b` and `a && b` compile to.
//!
//! ```text
//!     upper
//!      |   \
//!      |   lower
//!      |   /   \
//!     shared   other
//! ```
//!
//! `shared` is what LLVM calls their common destination.

use crate::rules::prelude::*;
use crate::rules::shared::odds::{self};

#[derive(Debug, Clone, Copy)]
pub struct Cascade {
    pub upper: Test,
    pub lower: Test,
    pub shared: BlockId,
    pub other: BlockId,
}

/// One of the two branches.
#[derive(Debug, Clone, Copy)]
pub struct Test {
    pub block: BlockId,
    pub condition: Value,
    /// The outcome that leads to the shared target.
    pub leaves_on: bool,
}

impl Cascade {
    /// `upper` is a predecessor of `lower`.
    pub fn between(f: &Function, upper: BlockId, lower: BlockId) -> Option<Self> {
        let shared = f.branch(upper)?.1.into_iter().find(|&target| target != lower)?;
        let test = |block| {
            let (condition, [on_true, on_false]) = f.branch(block)?;
            let leaves_on = on_true == shared;
            (leaves_on != (on_false == shared)).then_some(Test { block, condition, leaves_on })
        };
        let (upper, lower) = (test(upper)?, test(lower)?);
        Some(Self { upper, lower, shared, other: f.successor(lower.block, lower.leaves_on.into()) })
    }

    /// How often each branch goes to the shared target, if either of them has weights.
    pub fn odds(self, f: &Function) -> Option<[Odds; 2]> {
        Odds::of_each(f, [self.upper, self.lower].map(|test| (test.block, test.leaves_on)))
    }

    /// A processor predicts such a branch well, so that merging would only add work.
    pub fn check_not_predictable(self, f: &Function, cx: &Context) -> Verdict<()> {
        let Self { upper, lower, .. } = self;

        odds::check_not_predictable(f, upper.block, upper.leaves_on, lower.block, cx)
    }

    /// The phis of the shared target that tell the two routes apart.
    pub fn telling_phis(self, f: &Function) -> impl Iterator<Item = InstId> {
        let Self { upper, lower, shared, .. } = self;
        f.phis(shared).filter(move |&phi| {
            f.incoming_value(phi, upper.block) != f.incoming_value(phi, lower.block)
        })
    }
}

/// Writes the `And` or `Or` of two conditions, given the odds for a select that may do it.
pub type Join = fn(&mut Builder, BinaryOp, [Value; 2], Option<Odds>, &str) -> Value;

/// In `x < 32 && (1 << x) > y`, the second condition is poison just when the first is false. A
/// plain `and` would be poison then too, and a branch on poison is undefined behaviour.
pub const SHORT_CIRCUIT: Join = |builder, op, [first, second], odds, name| {
    let joined = builder.logical(op, first, second, name);
    weigh_select(builder.f, joined, odds);
    joined
};

/// If `value` is a select, `odds` are that it picks its first arm.
pub fn weigh_select(f: &mut Function, value: Value, odds: Option<Odds>) {
    let select = value.as_inst().filter(|&inst| f[inst].op == Op::Select);
    if let Some((select, odds)) = select.zip(odds) {
        odds.attach_to(f, select);
    }
}

/// `!condition`, named after it.
pub fn negated(builder: &mut Builder, condition: Value) -> Value {
    let name = format!("{}.not", builder.f.name_of(condition));
    builder.not(condition, &name)
}
