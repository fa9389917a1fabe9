//! Jump threading in the small: leading predecessors past a branch whose outcome they know.
//!
//! ```text
//!   a:      br block                            a:      call @log()
//!   b:      br block                                    br yes
//!   block:  %c = phi [true, a], [%x, b]    ⇒    b:      br block
//!           call @log()                         block:  call @log()
//!           br %c, yes, no                              br %x, yes, no
//! ```
//!
//! The outcome is *known* on the edge from `a`, since the phi is `true` there. It is also known on
//! an edge from a predecessor that has itself just branched on the condition. To *thread* such
//! edges is to point them at a new *edge block*, which holds a copy of the block's code and jumps to
//! the *target* of that outcome. One firing threads all the edges with one outcome. Where they come
//! from one predecessor that leads nowhere else, as here, that *hosts* the copy: the edge block is
//! merged into it.
//!
//! Nothing is speculated, so the code may have effects: every path runs it as often as before.

use super::first_match;
use super::premise::Premise;
use super::threadable::*;
use crate::rules::prelude::*;

pub enum ThreadKnownCondition {
    /// The condition is a phi with one entry, which only hides the real one.
    LonePhi { block: BlockId, phi: InstId },
    /// Some predecessors are led past the branch.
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
        // The shape.
        let (condition, _) = f.branch(block).shape()?;
        let known = known_outcomes(f, block, condition);
        let lone_phi = lone_phi(f, block, condition);
        shape!(lone_phi.is_some() || known.clone().next().is_some());

        // Whether the block may be copied, and is worth it.
        check_not_loop_header(block, cx)?;
        if let Some(phi) = lone_phi {
            return Ok(Self::LonePhi { block, phi });
        }
        check_safe_to_copy(f, block)?;
        check_small(block, size_of_copy(f, block), cx)?;
        let live = live_blocks(f, block, cx)?;
        f.body(block).try_for_each(|inst| moving::check_known(f, inst))?;

        // Whether the edges with one of the outcomes can be led to its target.
        first_match(by_outcome(known).map(|(outcome, sources)| {
            let thread = Thread::new(f, block, outcome, sources)?;
            thread.check_nothing_live(&live)?;
            Ok(Self::Thread(Thread { host: host(f, &thread.sources), ..thread }))
        }))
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

pub(super) fn lone_phi(f: &Function, block: BlockId, condition: Value) -> Option<InstId> {
    f.phi_in(condition, block).filter(|&phi| f[phi].operands.len() == 1)
}

/// The incoming edges that settle `condition`, each as its outcome and its source.
pub(super) fn known_outcomes(
    f: &Function,
    block: BlockId,
    condition: Value,
) -> impl Iterator<Item = (bool, BlockId)> + Clone {
    let entries = f.phi_in(condition, block).into_iter().flat_map(|phi| f[phi].entries());
    let by_phi = entries.filter_map(|(value, source)| Some((value.as_bool()?, source)));
    // If the block computes the condition, a predecessor has seen only the last trip's value of it.
    let is_unchanged = f.def_in(condition, block).is_none();
    let sources = is_unchanged.then(|| f.predecessors(block)).into_iter().flatten();
    let by_branch =
        move |source| Some((Premise::on_edge(f, source, block)?.outcome_of(condition)?, source));
    by_phi.chain(sources.filter_map(by_branch))
}

/// The sources with the first edge's outcome, and then those with the other.
fn by_outcome(
    known: impl Iterator<Item = (bool, BlockId)> + Clone,
) -> impl Iterator<Item = (bool, Vec<BlockId>)> {
    let first = known.clone().next().is_some_and(|edge| edge.0);
    [first, !first].into_iter().filter_map(move |outcome| {
        let alike = known.clone().filter(|edge| edge.0 == outcome);
        let sources: IndexSet<_> = alike.map(|edge| edge.1).collect();
        (!sources.is_empty()).then(|| (outcome, sources.into_iter().collect()))
    })
}

/// A loop that can be entered past its header is still right, but loop passes no longer see a loop.
fn check_not_loop_header(block: BlockId, cx: &Context) -> Verdict<()> {
    if cx.is_on(Switch::KeepLoops) && cx.is_loop_header(block) {
        let refusal = refusal!(
            Profit,
            "{} is a loop header, and a way past it could make the loop irreducible",
            block
        );
        refusal.unless(Remedy::Disable(Switch::KeepLoops)).unless_forced()?;
    }
    Ok(())
}

fn host(f: &Function, sources: &[BlockId]) -> Option<BlockId> {
    let &[source] = sources else { return None };
    let only_jumps = matches!(f.terminator_op(source), Op::Jump | Op::Branch | Op::Switch);
    (only_jumps && f.unique_successor(source).is_some()).then_some(source)
}

impl Thread {
    pub(super) fn new(
        f: &Function,
        block: BlockId,
        outcome: bool,
        sources: Vec<BlockId>,
    ) -> Verdict<Self> {
        let (condition, targets) = f.branch(block).shape()?;
        let target = targets[usize::from(!outcome)];
        // That would only peel off one trip round the loop, perhaps again and again.
        profit!(target != block, "the known outcome only leads back to {}", block);
        for &source in &sources {
            safety!(
                f.terminator_op(source) != Op::IndirectBr,
                "{} gets to {} by its address, so that edge cannot be redirected",
                source,
                block
            );
        }
        Ok(Self { block, condition, outcome, sources, target, host: None })
    }

    /// A use past the target would be reached through the copy, where the original never ran.
    fn check_nothing_live(&self, live: &LiveBlocks) -> Verdict<()> {
        let Self { block, target, .. } = *self;
        let Some(value) = live.get(&target).copied().map(Value::Inst) else { return Ok(()) };
        refusal!(Safety, "{} is still needed after {} has gone to {}", value, block, target)
            .unless_forced()
    }

    fn lead_past(&self, f: &mut Function, cx: &Context) {
        let Self { block, target, .. } = *self;
        let edge_block = f.split_predecessors(block, &self.sources, ".critedge");
        // The name and the place are only to match `opt`'s.
        f.rename_block(edge_block, &format!("{}.critedge", f.block_name(target).text()));
        f.move_block(edge_block, Some(target));
        f.add_predecessor(target, edge_block, block);
        self.copy_code(f, edge_block, cx);

        let location = f[f.terminator(block)].location().cloned();
        f.set_metadata(f.terminator(edge_block), "dbg", location);
        f.remove_predecessor(block, edge_block);
        f.set_successor(edge_block, 0, target);
        if let Some(host) = self.host {
            f.merge_blocks(host, edge_block);
        }
    }

    /// With the phis' values known, some of the copies simplify away.
    fn copy_code(&self, f: &mut Function, edge_block: BlockId, cx: &Context) {
        let jump = f.terminator(edge_block);
        let mut copier = Copier::leaving_records_as_they_are();
        copier.substitute(self.condition, Value::bool(self.outcome));
        for phi in f.phis(self.block) {
            copier.substitute(phi, f.incoming_value(phi, edge_block));
        }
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
