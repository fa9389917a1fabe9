//! Two landing pads that do the same nothing.

use crate::rules::prelude::*;

pub struct MergeIdenticalLandingPads {
    block: BlockId,
    twin: BlockId,
}

impl Rule for MergeIdenticalLandingPads {
    const ABOUT: &'static About = about! {
        name: "merge-identical-landing-pads",
        llvm: "tryToMergeLandingPad",
        summary: "Lets invokes share one of two landing pads that catch the same and jump to one block.",
        picture: "
            invoke  invoke        invoke  invoke
              |       |               \\    /
             pad     pad       ⇒       pad
               \\    /                   |
               handler               handler",
        soundness: "A pad cannot be bypassed like an empty block, since an unwind edge must end at one. \
            But two with the same clauses and no code cannot be told apart, unless a phi after them does so.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let target = f.jump_target(block).shape()?;
        let pad = lone_pad(f, block).shape()?;
        let is_twin = |&other: &BlockId| {
            other != block
                && !f.has_phis(other)
                && lone_pad(f, other).is_some_and(|other| f[other].is_identical(&f[pad]))
        };
        let twin = f.predecessors(target).find(is_twin).shape()?;
        safety!(!f.has_phis(target), "the phis of {} tell {} from {}", target, block, twin);
        Ok(Self { block, twin })
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!(
            "{} and {} are identical landing pads with no code, so the second serves for both.",
            self.block,
            self.twin
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self { block, twin } = self;
        // What the twin's debug records say holds for its own invokes only.
        for inst in [f.first_inst(twin), f.terminator(twin)] {
            f.set_records(inst, Vec::new());
        }
        f.redirect_all(block, twin);
        f.discard_block(block, Fate::MergedInto(twin));
    }
}

/// The `landingpad` of a block that holds nothing else but a jump.
fn lone_pad(f: &Function, block: BlockId) -> Option<InstId> {
    let pad = f.previous_inst(f.terminator(block))?;
    (f[pad].op.is(OtherOp::LandingPad) && f.terminator_op(block) == Op::Jump).then_some(pad)
}
