//! A branch whose outcome follows from the branch before it.

use super::premise::Premise;
use crate::rules::prelude::*;

/// How many edges further up a refusal looks for the branch that this rule cannot see.
const HINDSIGHT: usize = 3;

pub struct FoldImpliedBranch {
    condition: Value,
    outcome: bool,
    premise: Premise,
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
        if let Some(premise) = on_entering(f, block)
            && let Some(outcome) = settled_by(premise)
        {
            return Ok(Self { condition, outcome, premise });
        }

        // The rest only looks for an answer to "why not?", which `--force` can act on.
        shape!(cx.wants_reasons());
        let next_up = |&block: &BlockId| f.single_predecessor(block);
        let above = std::iter::successors(next_up(&block), next_up).take(HINDSIGHT);
        let missed = above.filter_map(|block| on_entering(f, block)).find(|&premise| {
            compared(f, premise.condition) == compared(f, condition)
                && settled_by(premise).is_some()
        });
        let premise = missed.shape()?;
        refusal!(
            Profit,
            "the branch in {} settles {}, but only a direct predecessor is consulted",
            premise.predecessor,
            condition
        )
        .unless_forced()?;
        Ok(Self { condition, outcome: settled_by(premise).shape()?, premise })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Self { condition, outcome, premise } = *self;
        let is_test = |op| matches!(op, Op::ICmp(_) | Op::FCmp(_) | Op::Binary(_) | Op::Select);
        let spelled = |value: Value| match value.as_inst().filter(|&inst| is_test(f[inst].op)) {
            Some(inst) => sentence!("{}", inst),
            None => sentence!("{}", value),
        };
        if condition == premise.condition {
            return premise.need_not_test();
        }
        sentence!(
            "{} is entered only from {}, when {} is {}, so {} must be {}.",
            premise.block,
            premise.predecessor,
            spelled(premise.condition),
            premise.outcome,
            spelled(condition),
            outcome
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let (block, branch) = (self.premise.block, f.terminator(self.premise.block));
        dropping_condition(f, block, |f| f.set_operand(branch, 0, Value::bool(self.outcome)));
    }
}

/// What is known in a block because its only edge comes from a branch.
fn on_entering(f: &Function, block: BlockId) -> Option<Premise> {
    Premise::on_edge(f, f.single_predecessor(block)?, block)
}

/// What a condition is about: the left side of a compare, or else the condition itself.
fn compared(f: &Function, condition: Value) -> Value {
    pattern::compare(f, condition).map_or(condition, |compare| compare.left)
}
