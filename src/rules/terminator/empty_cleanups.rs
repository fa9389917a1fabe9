//! Exception handlers that do nothing but pass the exception on.
//!
//! An `invoke` is a call with two edges out: the normal one, and an *unwind edge* that is taken if
//! the callee throws. An unwind edge must lead to a *pad*, a block whose first instruction after
//! the phis receives the exception. A plain `call` has no such edge: an exception there leaves the
//! function. A *cleanup* is a pad that runs destructors and then lets the exception go on, and it
//! is often empty once those have been inlined and optimized away. There are two styles:
//!
//! ```text
//!   Most targets                         Windows
//!   pad: %e = landingpad … cleanup       pad: %p = cleanuppad within none []
//!        call @destructor()                   call @destructor() ["funclet"(%p)]
//!        resume %e                            cleanupret from %p unwind label %outer
//! ```
//!
//! `resume` sends the exception on to the function's caller. Several landing pads may jump to one
//! `resume`, whose operand is then a phi of their exceptions. `cleanupret` sends it to the next
//! pad, or to the caller. The code from a `cleanuppad` to its `cleanupret` is a *funclet*, and the
//! token `%p` says which funclet an instruction belongs to.
//!
//! None of these rules asks whether it pays: each only removes code.

use crate::rules::prelude::*;

/// The first instruction between the block's pad and its terminator that must not be skipped.
///
/// Skipping a `lifetime.end` only lets a stack slot count as in use for longer.
fn real_work(f: &Function, block: BlockId) -> Option<InstId> {
    f.body(block).find(|&inst| !f[inst].op.is_pad() && !f[inst].is_intrinsic("lifetime.end"))
}

/// With the pad gone, a destructor that it calls would never run.
fn check_idle(work: Option<InstId>) -> Verdict<()> {
    match work {
        Some(work) => {
            refusal!(Safety, "{} has to run before the exception goes on", work).unless_forced()
        }
        None => Ok(()),
    }
}

/// Exceptions that went to `pad` now leave the function.
fn unwind_past(f: &mut Function, pad: BlockId) {
    f.distinct_predecessors(pad).into_iter().for_each(|source| remove_unwind_edge(f, source));
}

pub struct RemoveEmptyLandingPad {
    /// The block of the `resume`, which may be the pad itself.
    block: BlockId,
    pads: IndexSet<BlockId>,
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

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        Self::resumed_in(f, block)?.keep_idle(f, |block| real_work(f, block))
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!(
            "An exception that lands in {} is only resumed, so the invokes that lead there become calls.",
            &Vec::from_iter(self.pads.iter().copied())[..]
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
        delete_if_orphan(f, self.block);
    }
}

impl RemoveEmptyLandingPad {
    /// The shape: the pads whose own exception comes straight to the `resume` that ends `block`.
    pub(super) fn resumed_in(f: &Function, block: BlockId) -> Verdict<Self> {
        shape!(f.terminator_op(block) == Op::Resume);
        let exception = f.def_in(f[f.terminator(block)].operands[0], block).shape()?;
        let is_landing_pad = |inst: InstId| f[inst].op.is(OtherOp::LandingPad);
        if !f[exception].is_phi() {
            shape!(is_landing_pad(exception));
            return Ok(Self { block, pads: IndexSet::from([block]) });
        }
        // A pad with another successor may catch the exception there, instead of resuming it.
        let direct = f[exception].entries().filter(|&(value, pad)| {
            f.def_in(value, pad).is_some_and(is_landing_pad) && f.unique_successor(pad).is_some()
        });
        Ok(Self { block, pads: direct.map(|(_, pad)| pad).collect() })
    }

    /// Why it is safe: neither the pad nor the block of the `resume` has work to do.
    pub(super) fn keep_idle(
        mut self,
        f: &Function,
        work_in: impl Fn(BlockId) -> Option<InstId>,
    ) -> Verdict<Self> {
        let first = *self.pads.first().shape()?;
        check_idle(work_in(self.block))?;
        // A pad that ends in an `invoke` does its work in its terminator.
        self.pads.retain(|&pad| {
            work_in(pad).is_none()
                && matches!(f.terminator_op(pad), Op::Resume | Op::Jump | Op::Branch | Op::Switch)
        });
        if self.pads.is_empty() {
            check_idle(work_in(first))?;
        }
        shape!(!self.pads.is_empty());
        Ok(self)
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
        shape!(f.terminator_op(block) == Op::CleanupRet);
        shape!(f[f.terminator(block)].operands[0].as_inst().is_some());
        let next = f.successors(block).next().filter(|&next| next != block).shape()?;
        shape!(f[f.first_inst(next)].op.is(OtherOp::CleanupPad));
        // `next` is about to lose its `cleanuppad`, without which no unwind edge may lead there.
        safety!(f.incoming_count(next) == 1, "other blocks unwind to {} too", next);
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
        check_idle(real_work(f, block))?;
        let next = f.successors(block).next();
        // Another use of the token means that the funclet has more blocks than this one.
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
            let own = f.phi_in(passed_on, block);
            f.add_incoming(phi, own.map_or(passed_on, |own| f.incoming_value(own, source)), source);
        }
    }
    // A phi that later code needs moves along. `block` dominates that code, and so `next`: any
    // other way into `next` is a back edge, on which the phi keeps its value.
    let others: Vec<_> = f.predecessors(next).filter(|&source| source != block).collect();
    for phi in f.phi_list(block) {
        if f.uses(phi).any(|used| f.block_of_use(used) != block) {
            others.iter().for_each(|&source| f.add_incoming(phi, phi.into(), source));
            f.add_incoming(phi, f.dead_value(f[phi].ty), block);
            f.move_inst(phi, Place::Before(f.first_non_phi(next)));
        }
    }
}
