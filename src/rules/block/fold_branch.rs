//! Conditional branches that leave no choice.

use crate::rules::prelude::*;

pub struct FoldSameTargetBranch {
    block: BlockId,
    target: BlockId,
}

impl Rule for FoldSameTargetBranch {
    const ABOUT: &'static About = about! {
        name: "fold-same-target-branch",
        llvm: "ConstantFoldTerminator",
        summary: "Turns a branch whose two targets are the same block into a jump.",
        picture: "
            br %c          br
            T| |F    ⇒      |
             next          next",
        soundness: "Both edges lead to one block and bring its phis the same values, so the condition \
            decides nothing. It is deleted too, unless something else needs it.",
    };
    const NEEDS: BlockKind = BlockKind::BRANCH_TO_ONE_BLOCK;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let (_, [target, other]) = f.branch(block).shape()?;
        shape!(target == other);
        Ok(Self { block, target })
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!(
            "{} goes to {} whatever its condition, so its branch becomes a jump.",
            self.block,
            self.target
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        dropping_condition(f, self.block, |f| f.fold_to_jump(self.block, self.target));
    }
}

pub struct FoldConstantBranch {
    block: BlockId,
    condition: bool,
    taken: BlockId,
    skipped: BlockId,
}

impl Rule for FoldConstantBranch {
    const ABOUT: &'static About = about! {
        name: "fold-constant-branch",
        llvm: "ConstantFoldTerminator",
        summary: "Turns a branch on `true` or `false` into a jump.",
        picture: "
              br true             br
              T/   \\F       ⇒     |
            always  never       always  never",
        soundness: "The other edge is never taken. Its target's phis lose their entry for it, and if \
            it was the last edge there, a later step deletes the target. Only a literal counts: \
            working out a condition is the job of other passes.",
    };
    const NEEDS: BlockKind = BlockKind::BRANCH_ON_CONSTANT;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let (condition, [on_true, on_false]) = f.branch(block).shape()?;
        let Some(condition) = condition.as_bool() else {
            shape!(condition.is_constant() || f.def(condition).is_some_and(is_unevaluated));
            refuse!(
                Shape,
                "{} is not a literal `true` or `false`, and this pass does not evaluate it",
                condition
            );
        };
        let (taken, skipped) = if condition { (on_true, on_false) } else { (on_false, on_true) };
        Ok(Self { block, condition, taken, skipped })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { block, condition, taken, skipped } = *self;
        sentence!(
            "{} branches on the constant {}, so it now jumps to {} and never to {}.",
            block,
            condition,
            taken,
            skipped
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.fold_to_jump(self.block, self.taken);
    }
}

fn is_unevaluated(condition: &Inst) -> bool {
    matches!(condition.op, Op::ICmp(_) | Op::Binary(_))
        && condition.operands.iter().all(|value| value.is_constant())
}
