//! A branch on the very value that a predecessor has just branched on.

use super::premise::Premise;
use crate::rules::prelude::*;

pub struct FoldRepeatedCondition(Premise);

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
        Premise::repeated_by(f, block, cx).shape().map(Self)
    }

    fn explain(&self, _: &Function) -> Sentence {
        self.0.need_not_test()
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.set_operand(f.terminator(self.0.block), 0, Value::bool(self.0.outcome));
    }
}
