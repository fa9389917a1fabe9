//! Jump threading in the small: leading predecessors past a branch whose outcome they know.

use indexmap::IndexSet;

use super::threadable::{self, Liveness, outcome_on_edge};
use crate::analysis::effects;
use crate::ir::OtherOp;
use crate::rules::prelude::*;
use crate::rules::shared::copying::Copier;
use crate::rules::shared::moving;

pub enum ThreadKnownCondition {
    /// The condition is a phi with one entry, which only hides the real one.
    LonePhi {
        block: BlockId,
        phi: InstId,
    },
    Thread(Thread),
}

/// Predecessors that all settle the branch of `block` the same way.
pub struct Thread {
    block: BlockId,
    condition: Value,
    outcome: bool,
    sources: Vec<BlockId>,
    target: BlockId,
    /// The one source, if it leads only here and so can take the copy in.
    host: Option<BlockId>,
}

impl Rule for ThreadKnownCondition {
    const ABOUT: &'static About = about! {
        name: "thread-known-condition",
        llvm: "foldCondBranchOnValueKnownInPredecessor",
        summary: "Gives predecessors that settle a block's condition a copy of it that jumps to the outcome.",
        picture: "
              a       b                   a      b
               \\     /                    |      |
          %c = phi [true, a], [%x, b]    code   code
                code               ⇒      |    br %x
                br %c                     |   T/   \\F
               T/   \\F                     yes      no
              yes    no",
        soundness: "Those predecessors run the same code as before, and then go where the branch would have \
            sent them. The block's values now have two definitions, so none may be needed past the \
            copy. Calls marked `noduplicate` or `convergent` must not be copied. Threading through a \
            loop header would give the loop a second entry, which `keep-loops` forbids.",
    };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let dialect = &cx.dialect.branch.threading;
        let (condition, _) = f.branch(block).shape()?;
        let phi = f.phi_in(condition, block);
        shape!(
            phi.is_some() || dialect.learns_from_branches && f.def_in(condition, block).is_none()
        );
        let lone_phi = phi.filter(|&phi| f[phi].operands.len() == 1);
        let known = known_outcomes(f, block, condition);
        shape!(lone_phi.is_some() || known.clone().next().is_some());

        if dialect.spares_loop_headers && cx.is_on(Switch::KeepLoops) && cx.is_loop_header(block) {
            let refusal = refusal!(
                "{} is a loop header, and a way past it could make the loop irreducible",
                block
            );
            return refusal.unless(Remedy::Disable(Switch::KeepLoops)).into();
        }
        guard!(
            dialect.follows_liveness || f.use_count(condition) == 1,
            "{} is needed for more than the branch",
            condition
        );
        if let Some(phi) = lone_phi {
            return Ok(Self::LonePhi { block, phi });
        }
        if let Some(unique) = f.body(block).find(|&inst| must_stay_unique(&f[inst])) {
            return refusal!("{} must not be copied", unique).into();
        }
        let live = threadable::check(f, block, cx)?;
        f.body(block).try_for_each(|inst| moving::check_known(f, inst))?;

        // The first group that can go wins. If none can, the first says why.
        let mut tried = [false; 2];
        let mut verdicts = known.clone().filter_map(|(outcome, source)| {
            let sources = if !dialect.shares_copies {
                vec![source]
            } else if !std::mem::replace(&mut tried[usize::from(outcome)], true) {
                let alike = known.clone().filter(|other| other.0 == outcome).map(|other| other.1);
                alike.collect::<IndexSet<_>>().into_iter().collect()
            } else {
                return None;
            };
            Some(Thread::new(f, block, outcome, sources, &live, cx))
        });
        let first = verdicts.next().shape()?;
        first.or_else(|miss| verdicts.find(Result::is_ok).unwrap_or(Err(miss))).map(Self::Thread)
    }

    fn explain(&self, f: &Function) -> Sentence {
        match *self {
            Self::LonePhi { block, phi } => sentence!(
                "{} has one incoming edge, so its phis give way to their values, and it tests {} in place of {}.",
                block,
                f[phi].operands[0],
                Value::Inst(phi)
            ),
            Self::Thread(Thread { block, condition, outcome, ref sources, target, .. }) => {
                let way = if f.is_empty(block) { "straight" } else { "through a copy of its code" };
                sentence!(
                    "{} always finds {} {} when it is entered from {}, so from there control now goes {} to {}.",
                    block,
                    condition,
                    outcome,
                    &sources[..],
                    way,
                    target
                )
            }
        }
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        match self {
            Self::LonePhi { block, .. } => f.resolve_phis(block),
            Self::Thread(thread) => thread.lead_past(f, cx),
        }
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        match self {
            Self::LonePhi { .. } => Vec::new(),
            Self::Thread(thread) => [thread.block].into_iter().chain(thread.host).collect(),
        }
    }

    fn invites_revisit(&self) -> bool {
        matches!(self, Self::LonePhi { .. })
    }
}

impl Thread {
    fn new(
        f: &Function,
        block: BlockId,
        outcome: bool,
        sources: Vec<BlockId>,
        live: &Liveness,
        cx: &Context,
    ) -> Verdict<Self> {
        let (condition, targets) = f.branch(block).shape()?;
        let target = targets[usize::from(!outcome)];
        guard!(target != block, "the known outcome only leads back to {}", block);
        if let Some(&source) =
            sources.iter().find(|&&source| f.terminator_op(source) == Op::IndirectBr)
        {
            return refusal!(
                "{} gets to {} by its address, so that edge cannot be redirected",
                source,
                block
            )
            .into();
        }
        if let Some(value) = live.needed_in(target) {
            return refusal!("{} is still needed after {} has gone to {}", value, block, target)
                .into();
        }
        let can_host = |&source: &BlockId| {
            matches!(f.terminator_op(source), Op::Jump | Op::Branch | Op::Switch)
                && f.unique_successor(source).is_some()
        };
        let is_alone = sources.len() == 1 && cx.dialect.branch.threading.shares_copies;
        let host = sources.first().copied().filter(|source| is_alone && can_host(source));
        Ok(Self { block, condition, outcome, sources, target, host })
    }

    fn lead_past(&self, f: &mut Function, cx: &Context) {
        let Self { block, target, .. } = *self;
        let bypass = f.split_predecessors(block, &self.sources, ".critedge");
        f.rename_block(bypass, &format!("{}.critedge", f.block_name(target).text()));
        f.move_block(bypass, Some(target));
        f.add_predecessor(target, bypass, block);
        self.copy_code(f, bypass, cx);

        f.set_metadata(f.terminator(bypass), "dbg", f[f.terminator(block)].location().cloned());
        f.remove_predecessor(block, bypass);
        f.set_successor(bypass, 0, target);
        if let Some(host) = self.host {
            f.merge_blocks(host, bypass);
        }
    }

    /// With the phis' values known, some of the copies simplify away.
    fn copy_code(&self, f: &mut Function, bypass: BlockId, cx: &Context) {
        let jump = f.terminator(bypass);
        let mut copier = Copier::leaving_records_as_they_are();
        copier.substitute(self.condition, Value::bool(self.outcome));
        f.phis(self.block).for_each(|phi| copier.substitute(phi, f.incoming_value(phi, bypass)));
        for original in f.body(self.block).collect::<Vec<_>>() {
            let name = f[original].name.text();
            let name = if name.is_empty() { String::new() } else { format!("{name}.c") };
            let copy = copier.copy(f, original, jump, &name);
            if let Some(simpler) = cx.query(f).at(copy).simplify(&f[copy]) {
                copier.substitute(original, simpler);
                if !effects::has_side_effects(f, copy) {
                    f.replace(copy, simpler);
                }
            }
        }
        copier.copy_records(f, f.terminator(self.block), jump);
    }
}

/// The incoming edges that settle `condition`: constant entries if it is a phi, or else branches on it.
fn known_outcomes(
    f: &Function,
    block: BlockId,
    condition: Value,
) -> impl Iterator<Item = (bool, BlockId)> + Clone {
    let phi = f.phi_in(condition, block);
    let entries = phi.into_iter().flat_map(|phi| f[phi].entries());
    let branches = phi.is_none().then(|| f.predecessors(block)).into_iter().flatten();
    entries.filter_map(|(value, source)| Some((value.as_bool()?, source))).chain(
        branches.filter_map(move |source| {
            Some((outcome_on_edge(f, condition, source, block)?, source))
        }),
    )
}

/// A `landingpad` can be copied along with its block, but the pad of a funclet is its identity.
fn must_stay_unique(inst: &Inst) -> bool {
    inst.op.is_pad() && !inst.op.is(OtherOp::LandingPad)
        || inst
            .call()
            .is_some_and(|call| call.has_attr("noduplicate") || call.has_attr("convergent"))
}
