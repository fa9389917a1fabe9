//! Exception handlers that do nothing but pass the exception on.

use crate::ir::OtherOp;
use crate::rules::prelude::*;
use crate::rules::shared::unwinding::remove_unwind_edge;

/// The first instruction of `block`, between its pad and its terminator, that a cleanup exists for.
fn real_work(f: &Function, block: BlockId, ignores_lifetimes: bool) -> Option<InstId> {
    f.body(block).find(|&inst| {
        !(f[inst].op.is_pad() || ignores_lifetimes && f[inst].is_intrinsic("lifetime.end"))
    })
}

fn unwind_past(f: &mut Function, pad: BlockId) {
    f.distinct_predecessors(pad).into_iter().for_each(|source| remove_unwind_edge(f, source));
}

pub struct RemoveEmptyLandingPad {
    /// The block of the `resume`, which may be the pad itself.
    block: BlockId,
    pads: Vec<BlockId>,
}

impl Rule for RemoveEmptyLandingPad {
    const ABOUT: &'static About = about! {
        name: "remove-empty-landing-pad",
        llvm: "simplifyResume",
        summary: "Removes a landing pad that only resumes its exception, and turns its invokes into calls.",
        picture: "
               invoke                 call
              /      ╲unwind    ⇒      |
            next   pad; resume        next",
        soundness: "An exception leaves a plain call for the function's caller, which is just where the \
            `resume` would send it. The end of a variable's lifetime is no reason to stop on the way, \
            since the whole frame is about to go.",
    };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        shape!(f.terminator_op(block) == Op::Resume);
        let exception = f.def_in(f[f.terminator(block)].operands[0], block).shape()?;
        let is_pad_of = |value: Value, pad| {
            f.def_in(value, pad).is_some_and(|inst| f[inst].op.is(OtherOp::LandingPad))
        };
        let mut pads: indexmap::IndexSet<_> = if f[exception].is_phi() {
            let direct = f[exception]
                .entries()
                .filter(|&(value, pad)| is_pad_of(value, pad) && f.unique_successor(pad).is_some());
            direct.map(|(_, pad)| pad).collect()
        } else {
            is_pad_of(exception.into(), block).then_some(block).into_iter().collect()
        };
        let work_in = |pad| real_work(f, pad, cx.dialect.terminator.pads_ignore_lifetimes);
        let first = *pads.first().shape()?;
        pads.retain(|&pad| {
            work_in(pad).is_none()
                && matches!(f.terminator_op(pad), Op::Resume | Op::Jump | Op::Branch | Op::Switch)
        });
        if let Some(work) = work_in(block).or_else(|| work_in(first).filter(|_| pads.is_empty())) {
            return refusal!("{} has to run before the exception goes on", work).into();
        }
        shape!(!pads.is_empty());
        Ok(Self { block, pads: pads.into_iter().collect() })
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!(
            "An exception that lands in {} is only resumed, so the invokes that lead there become calls.",
            &self.pads[..]
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        for pad in self.pads {
            for _ in 0..f.successor_count(pad) {
                f.remove_predecessor_keeping_phis(self.block, pad);
            }
            unwind_past(f, pad);
            f.discard_block(pad, Fate::Deleted);
        }
        if f.has_block(self.block) && f.incoming_count(self.block) == 0 {
            f.delete_blocks(&[self.block]);
        }
    }
}

pub struct MergeCleanupPads {
    block: BlockId,
    next: BlockId,
}

impl Rule for MergeCleanupPads {
    const ABOUT: &'static About = about! {
        name: "merge-cleanup-pads",
        llvm: "mergeCleanupPad",
        summary: "Fuses a cleanup with the one that it unwinds to.",
        picture: "
            cleanuppad; a; cleanupret        cleanuppad; a; br
                      |                 ⇒          |
            cleanuppad; b; cleanupret          b; cleanupret",
        soundness: "The second cleanup runs exactly when the first has, so one funclet can do both.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        shape!(
            f.terminator_op(block) == Op::CleanupRet
                && f[f.terminator(block)].operands[0].as_inst().is_some()
        );
        let next = f.successors(block).next().filter(|&next| next != block).shape()?;
        shape!(f[f.first_inst(next)].op.is(OtherOp::CleanupPad));
        guard!(f.incoming_count(next) == 1, "other blocks unwind to {} too", next);
        Ok(Self { block, next })
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!(
            "Only {} unwinds to the cleanup {}, so the two become one.",
            self.block,
            self.next
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.replace(f.first_inst(self.next), f[f.terminator(self.block)].operands[0]);
        f.set_jump(self.block, self.next);
    }
}

pub struct RemoveEmptyCleanupPad {
    block: BlockId,
    /// None if it unwinds to the caller.
    next: Option<BlockId>,
}

impl Rule for RemoveEmptyCleanupPad {
    const ABOUT: &'static About = about! {
        name: "remove-empty-cleanup-pad",
        llvm: "removeEmptyCleanup",
        summary: "Lets exceptions go past a cleanup that does nothing.",
        picture: "
                 invoke                 invoke
                   |                      |
            cleanuppad; cleanupret   ⇒    |
                   |                      |
                 outer                  outer",
        soundness: "It is `bypass-empty-block` for unwind edges. A block unwinds to one place only, so \
            the two pads share no predecessor, and their phis cannot conflict.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        shape!(f.terminator_op(block) == Op::CleanupRet);
        let pad = f.def_in(f[f.terminator(block)].operands[0], block).shape()?;
        if let Some(work) = real_work(f, block, true) {
            return refusal!("{} has to run before the exception goes on", work).into();
        }
        let next = f.successors(block).next();
        shape!(f.use_count(pad) == 1 && next != Some(block));
        Ok(Self { block, next })
    }

    fn explain(&self, _: &Function) -> Sentence {
        match self.next {
            Some(next) => sentence!(
                "The cleanup {} does nothing, so exceptions go straight to {}.",
                self.block,
                next
            ),
            None => sentence!(
                "The cleanup {} does nothing, so exceptions go straight to the caller.",
                self.block
            ),
        }
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let block = self.block;
        let Some(next) = self.next else {
            unwind_past(f, block);
            return f.delete_blocks(&[block]);
        };
        hand_over_phis(f, block, next);
        f.redirect_all(block, next);
        f.remove_predecessor(next, block);
        f.discard_block(block, Fate::BypassedFor(next));
    }
}

/// Prepares the phis for the predecessors of `block` becoming those of `next`, beside `block` itself.
fn hand_over_phis(f: &mut Function, block: BlockId, next: BlockId) {
    let sources: Vec<_> = f.predecessors(block).collect();
    for phi in f.phi_list(next) {
        let passed_on = f.incoming_value(phi, block);
        for &source in &sources {
            f.add_entry(
                phi,
                f.phi_in(passed_on, block).map_or(passed_on, |own| f.incoming_value(own, source)),
                source,
            );
        }
    }
    // A phi that later code needs moves along. Any other way into `next` is then a back edge, on which it keeps its value.
    let others: Vec<_> = f.predecessors(next).filter(|&source| source != block).collect();
    for phi in f.phi_list(block) {
        if f.uses(phi).any(|used| f.block_of_use(used) != block) {
            others.iter().for_each(|&source| f.add_entry(phi, phi.into(), source));
            f.add_entry(phi, f.dead_value(f[phi].ty), block);
            f.move_inst(phi, Place::Before(f.first_non_phi(next)));
        }
    }
}
