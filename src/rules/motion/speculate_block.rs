//! Running the one instruction of a triangle's arm whatever the condition.

use super::prelude::*;

pub struct SpeculateBlock(pub(super) Speculation);

impl Rule for SpeculateBlock {
    const ABOUT: &'static About = about! {
        name: "speculate-block",
        llvm: "speculativelyExecuteBB",
        summary: "Moves a triangle's one cheap instruction above the branch, and selects the phi inputs.",
        picture: "
            head                     head
             |  \\                    %a = …
             |  %a = …   other  ⇒    %s = select %c, %a, %b    other
             |  /       /             |                       /
            phi %b, %a, …            phi %s, …",
        soundness: "The instruction now always runs, so it may not trap or have an effect. Unlike \
            `if-to-select` this leaves the phis in place, so the join may have any other predecessors. \
            Both ways from the head then bring the same values, and other rules remove the branch.",
    };

    fn find(f: &Function, head: BlockId, cx: &Context) -> Verdict<Self> {
        let (fork, arm) = triangle::below(f, head).shape()?;
        shape!(triangle::first_store(f, arm).is_none());
        let mut speculation = Speculation::of(f, fork, arm);
        speculation.check_safe(f, cx)?;
        // If no phi tells the two paths apart, the arm's code is dead, and moving it gains nothing.
        shape!(fork.differing_phis(f).next().is_some());
        speculation.check_profitable(f, cx)?;
        Ok(Self(speculation))
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Speculation { fork, arm, ref moved, .. } = self.0;
        let phis: Vec<_> = fork.differing_phis(f).map(Value::Inst).collect();
        let choice = sentence!("{} selects what {} gets for {}", fork.head, fork.join, &phis[..]);
        match moved.first() {
            Some(&inst) => sentence!(
                "{} is cheap and safe to run either way, so it moves up out of {}, and {}.",
                inst,
                arm,
                choice
            ),
            None => sentence!("{} does nothing that matters, so {}.", arm, choice),
        }
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        self.0.move_code(f, cx);
        self.0.select_inputs(f);
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.0.fork.blocks()
    }
}
