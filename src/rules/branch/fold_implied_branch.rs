//! A branch whose outcome follows from the branch before it.

use crate::analysis::pattern;
use crate::rules::prelude::*;
use crate::rules::shared::dead_code::dropping_condition;

/// How many edges further up a refusal looks for the branch that this rule cannot see.
const HINDSIGHT: usize = 3;

pub struct FoldImpliedBranch {
    block: BlockId,
    condition: Value,
    outcome: bool,
    premise: Premise,
}

/// What is known in a block because its only edge comes from a branch.
#[derive(Clone, Copy)]
struct Premise {
    source: BlockId,
    condition: Value,
    outcome: bool,
}

impl Rule for FoldImpliedBranch {
    const ABOUT: &'static About = about! {
        name: "fold-implied-branch",
        llvm: "isImpliedByDomCondition",
        summary: "Replaces a condition by `true` or `false` if the predecessor's condition settles it.",
        picture: "
            br x > 10            br x > 10
              |T           ⇒       |T
            br x > 5             br true",
        soundness: "The block has one incoming edge, so it runs only after the branch above has gone \
            that way, and whatever follows from that holds here. Despite its name, LLVM's function \
            looks only at this one predecessor, not at every dominator. The branch itself is left \
            for `fold-constant-branch`.",
    };
    const NEEDS: BlockKind = BlockKind::ONE_EDGE_IN;

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let (condition, _) = f.branch(block).shape()?;
        shape!(condition.as_bool().is_none());
        let settled_by =
            |premise: Premise| cx.query(f).implied(premise.condition, premise.outcome, condition);
        if let Some(premise) = Premise::on_entering(f, block)
            && let Some(outcome) = settled_by(premise)
        {
            return Ok(Self { block, condition, outcome, premise });
        }

        shape!(cx.wants_reasons());
        let above = std::iter::successors(f.single_predecessor(block), |&block| {
            f.single_predecessor(block)
        });
        let mut premises = above.take(HINDSIGHT).filter_map(|block| Premise::on_entering(f, block));
        let missed = premises
            .find(|&premise| {
                subject(f, premise.condition) == subject(f, condition)
                    && settled_by(premise).is_some()
            })
            .shape()?;
        refusal!(
            "the branch in {} settles {}, but only a direct predecessor is consulted",
            missed.source,
            condition
        )
        .into()
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Self { block, condition, outcome, premise } = *self;
        let spelled = |condition: Value| match condition.as_inst() {
            Some(inst)
                if matches!(f[inst].op, Op::ICmp(_) | Op::FCmp(_) | Op::Binary(_) | Op::Select) =>
            {
                sentence!("{}", inst)
            }
            _ => sentence!("{}", condition),
        };
        if condition == premise.condition {
            return sentence!(
                "{} is entered only from {}, when {} is {}, so it need not test that again.",
                block,
                premise.source,
                condition,
                outcome
            );
        }
        sentence!(
            "{} is entered only from {}, when {} is {}, so {} must be {}.",
            block,
            premise.source,
            spelled(premise.condition),
            premise.outcome,
            spelled(condition),
            outcome
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let branch = f.terminator(self.block);
        dropping_condition(f, self.block, |f| f.set_operand(branch, 0, Value::bool(self.outcome)));
    }
}

impl Premise {
    fn on_entering(f: &Function, block: BlockId) -> Option<Self> {
        let source = f.single_predecessor(block)?;
        let (condition, [on_true, _]) = f.branch(source)?;
        Some(Self { source, condition, outcome: on_true == block })
    }
}

/// What a condition is about: the left side of a compare, or else the condition itself.
fn subject(f: &Function, condition: Value) -> Value {
    pattern::compare(f, condition).map_or(condition, |compare| compare.left)
}
