//! A branch on the very value that a predecessor has just branched on.

use super::threadable::{self, outcome_on_edge};
use crate::rules::prelude::*;

/// A predecessor whose branch settles that of `block`.
#[derive(Clone, Copy)]
struct Repeat {
    block: BlockId,
    predecessor: BlockId,
    condition: Value,
    outcome: bool,
}

impl Repeat {
    fn at(f: &Function, block: BlockId, cx: &Context) -> Option<Self> {
        let (predecessor, (condition, _)) = (cx.predecessor()?, f.branch(block)?);
        let outcome = outcome_on_edge(f, condition, predecessor, block)?;
        condition.as_bool().is_none().then_some(Self { block, predecessor, condition, outcome })
    }
}

pub struct FoldRepeatedCondition(Repeat);

impl Rule for FoldRepeatedCondition {
    const ABOUT: &'static About = about! {
        name: "fold-repeated-condition",
        llvm: "SimplifyCondBranchToCondBranch",
        summary: "Replaces a condition by `true` or `false` if the only predecessor branched on it.",
        picture: "
            br %c          br %c
              |T      ⇒      |T
            br %c          br true",
        soundness: "A value never changes, and the one edge into the block is taken for one outcome only. \
            `fold-implied-branch` covers this case and is tried earlier, so this rule fires only if that \
            one is left out.",
    };
    const NEEDS: BlockKind = BlockKind::ONE_EDGE_IN;

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        shape!(f.incoming_count(block) == 1);
        Repeat::at(f, block, cx).shape().map(Self)
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Repeat { block, predecessor, condition, outcome } = self.0;
        sentence!(
            "{} is entered only from {}, when {} is {}, so it need not test that again.",
            block,
            predecessor,
            condition,
            outcome
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.set_operand(f.terminator(self.0.block), 0, Value::bool(self.0.outcome));
    }
}

pub struct RepeatedConditionToPhi(Repeat);

impl Rule for RepeatedConditionToPhi {
    const ABOUT: &'static About = about! {
        name: "repeated-condition-to-phi",
        llvm: "SimplifyCondBranchToCondBranch",
        summary: "Records in a phi which predecessors have already settled a block's condition.",
        picture: "
            br %c   other         br %c   other
              T\\    /       ⇒       T\\    /
               br %c              %c.pr = phi [true, …], [%c, other]
                                  br %c.pr",
        soundness: "On each edge the phi equals the condition: a constant where the predecessor branched on \
            it, and the condition itself elsewhere. This gains nothing yet, but LLVM 9's \
            `thread-known-condition` understands only phis, so it is done only if that rule could copy the block.",
    };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        shape!(f.incoming_count(block) > 1);
        let repeat = Repeat::at(f, block, cx).shape()?;
        threadable::check(f, block, cx)?;
        Ok(Self(repeat))
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Repeat { block, predecessor, condition, outcome } = self.0;
        sentence!(
            "{} now tests a phi that records what is known of {}: it is {} on the edge from {}.",
            block,
            condition,
            outcome,
            predecessor
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Repeat { block, condition, .. } = self.0;
        let input = |source| {
            outcome_on_edge(f, condition, source, block)
                .filter(|_| source != block)
                .map_or(condition, Value::bool)
        };
        let entries = f.predecessors(block).map(|source| (input(source), source));
        let phi = Inst::phi(Type::BOOL, entries).named(&format!("{}.pr", f.name_of(condition)));
        let phi = f.insert_phi(block, phi);
        f.set_operand(f.terminator(block), 0, phi.into());
    }
}
