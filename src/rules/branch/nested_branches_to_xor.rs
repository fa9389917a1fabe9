//! Three branches that only ask whether two conditions agree.

use crate::rules::prelude::*;

pub struct NestedBranchesToXor {
    block: BlockId,
    arms: [BlockId; 2],
    outer: Value,
    inner: Value,
    on_agreeing: BlockId,
    on_differing: BlockId,
}

impl Rule for NestedBranchesToXor {
    const ABOUT: &'static About = about! {
        name: "nested-branches-to-xor",
        llvm: "mergeNestedCondBranch",
        summary: "Branches on an `xor` where both successors test one value with their targets swapped.",
        picture: "
                 br %a
               T/     \\F              br %a ^ %b
             br %b     br %b     ⇒     T/     \\F
            T/  \\F    T/  \\F        differ   agree
         agree differ differ agree",
        soundness: "Every path tests both conditions and does nothing else, and where it ends depends only \
            on whether they agree. The final targets must have no phis, which could tell the paths apart.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let (outer, arms @ [left, right]) = f.branch(block).shape()?;
        let (inner, targets @ [on_agreeing, on_differing]) = f.branch(left).shape()?;
        shape!(left != right && f.branch(right) == Some((inner, [on_differing, on_agreeing])));
        shape!(!arms.contains(&block));
        shape!([block, left, right].iter().all(|inside| !targets.contains(inside)));
        for arm in arms {
            safety!(
                f.is_bare(arm),
                "{} does more than branch: it holds {}",
                arm,
                f.first_inst(arm)
            );
        }
        for target in targets {
            safety!(
                !f.has_phis(target),
                "{} has a phi, which could tell {} from {}",
                target,
                left,
                right
            );
        }
        Ok(Self { block, arms, outer, inner, on_agreeing, on_differing })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { block, arms, outer, inner, on_agreeing, on_differing } = *self;
        sentence!(
            "{} only test {}, with opposite targets, so {} now goes to {} if that differs from {} and to {} if not.",
            &arms[..],
            inner,
            block,
            on_differing,
            outer,
            on_agreeing
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self { block, arms: [left, right], outer, inner, on_agreeing, on_differing } = self;
        let branch = f.terminator(block);
        let differ = Builder::before(f, branch).binary(BinaryOp::Xor, outer, inner, "");
        f.set_operand(branch, 0, differ);
        f.set_successor(block, 0, on_differing);
        f.set_successor(block, 1, on_agreeing);

        if let Some([top, left, right]) =
            Odds::of_each(f, [block, left, right].map(|it| (it, true)))
        {
            let yes = top.yes * left.no + top.no * right.yes;
            let no = top.yes * left.yes + top.no * right.no;
            Odds { yes, no }.attach_to(f, branch);
        }
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        vec![self.block, self.arms[0], self.arms[1]]
    }
}
