//! Removing a block that only passes control on.

use super::bypass::{Conflict, Detour};
use crate::analysis::poison::is_never_poison;
use crate::rules::prelude::*;

pub struct BypassEmptyBlock(Detour);

impl Rule for BypassEmptyBlock {
    const ABOUT: &'static About = about! {
        name: "bypass-empty-block",
        llvm: "TryToSimplifyUncondBranchFromEmptyBlock",
        summary: "Points the predecessors of an empty block at its successor, and deletes it.",
        picture: "
            a   b
             \\ /              a   b
            empty  c     ⇒     \\  |  c
               \\  /             \\ | /
               next              next",
        soundness: "The block does nothing, but a phi can tell that control came through it. So each \
            predecessor takes over the block's phi entries, and one that also reaches the successor \
            directly must bring the same values both ways. With `keep-loops`, a block that gathers \
            several edges at a loop header stays, as the loop's preheader or latch.",
    };
    const NEEDS: BlockKind = BlockKind::EMPTY;

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let detour = Detour::at(f, block).shape()?;
        detour.check(f, cx)?;
        if let Some(Conflict { shared, phi, direct, by_detour }) = detour.conflict(f) {
            let phi = Value::Inst(phi);
            return refusal!(
                "{} would have to give the phi {} both {} and, through {}, {}",
                shared,
                phi,
                direct,
                block,
                by_detour
            )
            .into();
        }
        Ok(Self(detour))
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Detour { block, target } = self.0;
        let sources: Vec<_> = f.distinct_predecessors(block).into_iter().rev().collect();
        let verb = if sources.len() == 1 { "goes" } else { "go" };
        sentence!(
            "{} only jumps on, so {} now {} straight to {}.",
            block,
            &sources[..],
            verb,
            target
        )
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let Self(detour @ Detour { block, target }) = self;
        detour.hand_over_entries(f, None);
        if f.incoming_count(target) == 1 {
            // The target inherits exactly the block's predecessors, so the phis fit there as they are.
            let start = f.first_non_phi(target);
            let contents: Vec<_> = f.phis(block).chain(f.body(block)).collect();
            contents.into_iter().for_each(|inst| f.move_with_records(inst, Place::Before(start)));
            f.prepend_records(start, f.records(f.terminator(block)).to_vec());
        } else {
            detour.hand_over_loop_hints(f, cx);
        }
        f.redirect_all(block, target);
        f.discard_block(block, Fate::BypassedFor(target));
    }

    fn unsoundness(&self, f: &Function) -> Option<Sentence> {
        self.0.disagreements(f).find_map(|Conflict { phi, direct, by_detour, .. }| {
            let (undef, value) = if direct.is_undefined() { (direct, by_detour) } else { (by_detour, direct) };
            (!undef.is_poison() && !value.is_undefined() && !is_never_poison(f, value)).then(|| {
                sentence!("an `undef` input of {} becomes {}, which may be poison (llvm-project issue 189526)", Value::Inst(phi), value)
            })
        })
    }
}
