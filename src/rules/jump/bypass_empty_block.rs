//! Removing a block that only passes control on. [`bypass`] explains the guards.

use super::bypass::{self, Disagreement, EmptyBlock};
use crate::rules::prelude::*;

pub struct BypassEmptyBlock(pub(super) EmptyBlock);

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
        let empty = EmptyBlock::at(f, block).shape()?;
        empty.check(f, cx)?;
        check_no_conflict(f, empty)?;
        Ok(Self(empty))
    }

    fn explain(&self, f: &Function) -> Sentence {
        let EmptyBlock { block, successor } = self.0;
        let from: Vec<_> = f.distinct_predecessors(block).into_iter().rev().collect();
        let go = if from.len() == 1 { "goes" } else { "go" };
        sentence!("{} only jumps on, so {} now {} straight to {}.", block, &from[..], go, successor)
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        remove(f, self.0, bypass::loop_hints(f, self.0.block));
    }

    fn unsoundness(&self, f: &Function) -> Option<Sentence> {
        self.0.disagreements(f).find_map(|Disagreement { phi, direct, through_block, .. }| {
            let (undef, value) = if direct.is_undefined() { (direct, through_block) } else { (through_block, direct) };
            (!undef.is_poison() && !value.is_undefined() && !poison::is_never_poison(f, value)).then(|| {
                sentence!("an `undef` input of {} becomes {}, which may be poison (llvm-project issue 189526)", Value::Inst(phi), value)
            })
        })
    }
}

pub fn check_no_conflict(f: &Function, empty: EmptyBlock) -> Verdict<()> {
    let Some(it) = empty.conflict(f) else { return Ok(()) };
    refusal!(
        Safety,
        "{} would have to give the phi {} both {} and, through {}, {}",
        it.common,
        Value::Inst(it.phi),
        it.direct,
        empty.block,
        it.through_block
    )
    .unless_forced()
}

pub fn remove(f: &mut Function, empty: EmptyBlock, loop_hints: Option<Metadata>) {
    let EmptyBlock { block, successor } = empty;
    empty.hand_over_entries(f, None);
    if f.incoming_count(successor) == 1 {
        // The successor inherits exactly the block's predecessors, so the phis fit there as they are.
        let start = f.first_non_phi(successor);
        let contents: Vec<_> = f.phis(block).chain(f.body(block)).collect();
        contents.into_iter().for_each(|inst| f.move_with_records(inst, Place::Before(start)));
        f.prepend_records(start, f.records(f.terminator(block)).to_vec());
    } else {
        empty.hand_over_loop_hints(f, loop_hints);
    }
    f.redirect_all(block, successor);
    f.discard_block(block, Fate::BypassedFor(successor));
}
