//! Two branches in a row that share a target: what `a || b` and `a && b` compile to.
//!
//! ```text
//!     upper
//!      |   \
//!      |   lower
//!      |   /   \
//!     shared   other
//! ```

use crate::analysis::poison;
use crate::ir::BinaryOp;
use crate::rules::prelude::*;
use crate::rules::shared::builder::Builder;
use crate::rules::shared::odds::{self, Odds};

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
        let known = [self.upper, self.lower].map(|test| Odds::of(f, test.block, test.leaves_on));
        known.iter().any(Option::is_some).then(|| known.map(|odds| odds.unwrap_or(Odds::EVEN)))
    }

    /// A processor predicts such a branch well, so that merging would only add work.
    pub fn check_not_predictable(self, f: &Function, cx: &Context) -> Verdict<()> {
        let Self { upper, lower, .. } = self;
        if !cx.dialect.branch.merging.spares_predictable_branches {
            return Ok(());
        }
        odds::check_not_predictable(f, upper.block, upper.leaves_on, lower.block, cx)
    }

    /// The phis of the shared target that tell the two routes apart.
    pub fn telling_phis(self, f: &Function) -> impl Iterator<Item = InstId> {
        let Self { upper, lower, shared, .. } = self;
        f.phis(shared).filter(move |&phi| {
            f.incoming_value(phi, upper.block) != f.incoming_value(phi, lower.block)
        })
    }

    /// What may go wrong if the two conditions are joined by a plain `and` or `or`.
    pub fn poison_warning(self, f: &Function) -> Option<Sentence> {
        let (first, second) = (self.upper.condition, self.lower.condition);
        // That the lower block branches on a value proves nothing once its code has moved out.
        let is_moved = |value| f.def_in(value, self.lower.block).is_some();
        let is_harmless = |value| is_moved(value) || poison::implies_poison(f, value, first);
        let stays_clean = |inst| {
            !poison::can_create_poison(f, &f[inst])
                && f[inst].operands.iter().all(|&operand| is_harmless(operand))
        };
        (!is_harmless(second) || !f.body(self.lower.block).all(stays_clean)).then(|| {
            sentence!(
                "{} may be poison where {} used to skip it, and a plain `and` or `or` passes that on to the branch",
                second, self.upper.block
            )
        })
    }
}

/// `first && second` or `first || second`. If that is a select, it gets the `odds`.
pub fn join(
    builder: &mut Builder,
    cx: &Context,
    op: BinaryOp,
    [first, second]: [Value; 2],
    odds: Option<Odds>,
    name: &str,
) -> Value {
    if !cx.dialect.branch.merging.guards_against_poison {
        return builder.binary(op, first, second, name);
    }
    let joined = builder.join(op, first, second, name);
    weigh_select(builder.f, joined, odds);
    joined
}

/// If `value` is a select, `odds` are that it picks its first arm.
pub fn weigh_select(f: &mut Function, value: Value, odds: Option<Odds>) {
    if let Some((select, odds)) = value.as_inst().filter(|&inst| f[inst].op == Op::Select).zip(odds)
    {
        odds.attach_to(f, select);
    }
}

/// `!condition`, named after it.
pub fn negated(builder: &mut Builder, condition: Value) -> Value {
    let name = format!("{}.not", builder.f.name_of(condition));
    builder.not(condition, &name)
}
