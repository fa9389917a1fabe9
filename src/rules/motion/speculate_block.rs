//! Running the one instruction of a triangle's arm whatever the condition.

use super::triangle::{self, Speculation};
use crate::rules::prelude::*;
use crate::rules::shared::moving;

pub struct SpeculateBlock {
    speculation: Speculation,
    /// A load whose alignment is only a guess.
    unaligned: Option<InstId>,
}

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
        let speculation = Speculation::of(f, fork, arm, cx);
        speculation.check(f, &[], 0, cx)?;
        let moved = speculation.moved.iter().copied();
        let unaligned = cx.query(f).at(f.terminator(head)).load_of_guessed_alignment(moved);
        Ok(Self { speculation, unaligned })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Speculation { fork, arm, ref moved, .. } = self.speculation;
        let phis: Vec<_> =
            self.speculation.differing_phis(f).into_iter().map(Value::Inst).collect();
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
        self.speculation.move_code(f, cx);
        self.speculation.select_inputs(f);
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.speculation.fork.blocks()
    }

    fn unsoundness(&self, _: &Function) -> Option<Sentence> {
        self.unaligned.map(moving::alignment_warning)
    }
}
