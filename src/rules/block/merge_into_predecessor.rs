//! Joining two blocks that always run one after the other.

use crate::rules::prelude::*;

pub struct MergeIntoPredecessor {
    block: BlockId,
    predecessor: BlockId,
}

impl Rule for MergeIntoPredecessor {
    const ABOUT: &'static About = about! {
        name: "merge-into-predecessor",
        llvm: "MergeBlockIntoPredecessor",
        summary: "Appends a block to its only predecessor, if that leads nowhere else.",
        picture: "
            first
              |       ⇒     first; second
            second",
        soundness: "Whenever one of the two runs, so does the other, and in this order. The phis of the \
            second have one value each, which takes their place. A block whose address is taken must \
            keep its start, and a terminator that does more than jump, such as `invoke`, must stay.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let predecessor = f.unique_predecessor(block).shape()?;
        shape!(
            predecessor != block
                && f.unique_successor(predecessor) == Some(block)
                && !f.is_pad(block)
        );
        safety!(!f.is_address_taken(block), "the address of {} is taken", block);
        let only_jumps = matches!(
            f.terminator_op(predecessor),
            Op::Jump | Op::Branch | Op::Switch | Op::IndirectBr
        );
        safety!(only_jumps, "{} does more than jump", f.terminator(predecessor));
        for phi in f.phis(block) {
            safety!(!f[phi].operands.contains(&phi.into()), "{} feeds itself", phi);
        }
        if let Some((heart, earlier)) = convergence_conflict(f, predecessor, block) {
            refuse!(
                Safety,
                "{} must be the first convergent operation of its block, but would follow {}",
                heart,
                earlier
            );
        }
        Ok(Self { block, predecessor })
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!(
            "{} is merged into {}, its only predecessor, which leads nowhere else.",
            self.block,
            self.predecessor
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.merge_blocks(self.predecessor, self.block);
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        vec![self.block, self.predecessor]
    }
}

/// A GPU's threads meet at `llvm.experimental.convergence.loop`, so it must start its block.
fn convergence_conflict(f: &Function, first: BlockId, second: BlockId) -> Option<(InstId, InstId)> {
    f.facts().has_convergence_loops().then_some(())?;
    let is_convergent = |&inst: &InstId| f[inst].has_attr("convergent");
    let heart = f.body(second).find(is_convergent);
    let heart = heart.filter(|&inst| f[inst].is_intrinsic("experimental.convergence.loop"))?;
    Some((heart, f.body(first).find(is_convergent)?))
}
