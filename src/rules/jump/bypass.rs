//! When edges may skip an empty block, and what that does to phis.
//!
//! A block is *empty* if it holds only phis and a jump. Running it does nothing, so its predecessors
//! may as well go straight to its *successor*. But a phi there can tell which edge was taken, so
//! its entry for the block must become one for each of the block's predecessors:
//!
//! ```text
//! a:      br empty                               br next
//! b:      br %c, empty, next                     br %c, next, next
//! empty:  %x = phi [1, a], [2, b]          ⇒
//!         br next
//! next:   %y = phi [%x, empty], [2, b]           %y = phi [2, b], [1, a], [2, b]    <- one per edge
//! ```
//!
//! Here `b` is a *common predecessor*: it reaches `next` both directly and through the block. Its
//! two routes become two edges between the same blocks, to which a phi must give one value. They
//! agree on 2. Had `%y` been `phi [%x, empty], [3, b]`, there would be a *conflict*.
//!
//! Two rules are built on this. Each needs the shape ([`EmptyBlock::at`]) and [`EmptyBlock::check`],
//! which is safety and profit.
//! - Without a [conflict](EmptyBlock::conflict), `bypass-empty-block` redirects all edges and deletes
//!   the block.
//! - With one, `bypass-empty-block-partly` leaves the block to the common predecessor, if there is
//!   only one, and redirects the other edges. Its gain is that the block's phis go, so it needs some.
//!
//! An `undef` is no conflict, since it may be any value. That hides a known fault of LLVM's, which we
//! follow and report: the other value may be poison, which is worse than `undef`.
//! [`crate::rules`] explains both, and the guards.

use crate::rules::prelude::*;

/// Phis with more entries than this are not searched for a mix of `undef` and `poison`.
const LARGEST_SEARCHED_PHI: usize = 512;

#[derive(Clone, Copy)]
pub struct EmptyBlock {
    pub block: BlockId,
    pub successor: BlockId,
}

/// A common predecessor gives a phi of the successor different values by its two routes.
pub struct Disagreement {
    pub common: BlockId,
    pub phi: InstId,
    pub direct: Value,
    pub through_block: Value,
}

impl EmptyBlock {
    /// The entry block has no predecessors to take its place.
    pub fn at(f: &Function, block: BlockId) -> Option<Self> {
        let successor = f.jump_target(block)?;
        (f.is_empty(block) && block != f.entry()).then_some(Self { block, successor })
    }

    /// All guards but the one against conflicts. `opt`'s order mixes safety and profit.
    pub fn check(self, f: &Function, cx: &Context) -> Verdict<()> {
        self.check_keeps_loops(f, cx)?; // safety, then profit
        self.check_phis_can_go(f)?; // safety
        self.check_keeps_loop_hints(f)?; // profit
        self.check_phi_growth(f, cx) // profit
    }

    pub fn check_keeps_loops(self, f: &Function, cx: &Context) -> Verdict<()> {
        let Self { block, successor } = self;
        safety!(block != successor, "{} jumps to itself, and an endless loop must stay", block);
        // Loop passes want one edge into a loop and one back to its header. A block that gathers
        // several provides that, and one that is a header may be all that parts two nested loops.
        // So such a block stays, unless the option `keep-loops` is turned off.
        let gathers_edges = cx.is_on(Switch::KeepLoops) && f.incoming_count(block) > 1;
        let header =
            [block, successor].into_iter().find(|&end| gathers_edges && cx.is_loop_header(end));
        let Some(header) = header else { return Ok(()) };
        refusal!(
            Profit,
            "it gathers several edges at the loop header {}, and loop passes rely on that shape",
            header
        )
        .unless(Remedy::Disable(Switch::KeepLoops))
        .unless_forced()
    }

    /// The block's own phis need a new home. If no other edge enters the successor, they move there.
    /// Otherwise they would lack values for those edges, so they must dissolve into the successor's
    /// phis, as `%x` does above. Any other user, such as `add %x, 1`, would be left without them.
    pub fn check_phis_can_go(self, f: &Function) -> Verdict<()> {
        let Self { block, successor } = self;
        if f.incoming_count(successor) == 1 {
            return Ok(());
        }
        for Use { user, index } in f.phis(block).flat_map(|phi| f.uses(phi)) {
            let dissolves = f[user].is_phi() && f[user].incoming_block(index) == block;
            safety!(
                dissolves,
                "{} needs a phi of {}, and {} has other predecessors",
                user,
                block,
                successor
            );
        }
        Ok(())
    }

    /// Hints such as "unroll by 4" sit on the branch that closes a loop. If the block has some,
    /// its predecessors inherit them, and that would overwrite those of an inner loop.
    fn check_keeps_loop_hints(self, f: &Function) -> Verdict<()> {
        if loop_hints(f, self.block).is_some() {
            for inner in f.predecessors(self.block) {
                let is_free = loop_hints(f, inner).is_none();
                profit!(is_free, "{} and {} both carry `!llvm.loop` hints", inner, self.block);
            }
        }
        Ok(())
    }

    /// With 100 edges into the block, each phi of the successor grows by 99 entries, and every later
    /// pass is slower. One that takes in a phi of the block does not count: those entries only move.
    /// By default the limit is 1000 new entries.
    fn check_phi_growth(self, f: &Function, cx: &Context) -> Verdict<()> {
        let Self { block, successor } = self;
        if f.incoming_count(block) <= 1 || f.incoming_count(successor) == 1 {
            return Ok(());
        }
        let grows = |&phi: &InstId| f.phi_in(f.incoming_value(phi, block), block).is_none();
        let added =
            ((f.incoming_count(block) - 1) * f.phis(successor).filter(grows).count()) as u64;
        cx.check_limit(added, Threshold::PhiEntriesIncrease, |limit| {
            refusal!(Profit, "it would add {} phi entries, and the limit is {}", added, limit)
        })
    }

    /// The first disagreement that cannot be settled. `undef` or `poison` on one route gives way to
    /// the value of the other.
    pub fn conflict(self, f: &Function) -> Option<Disagreement> {
        self.disagreements(f)
            .find(|it| !it.direct.is_undefined() && !it.through_block.is_undefined())
    }

    pub fn disagreements(self, f: &Function) -> impl Iterator<Item = Disagreement> {
        let may_disagree = self.may_have_common_predecessor(f);
        f.phis(self.successor).take_while(move |_| may_disagree).flat_map(move |phi| {
            let from_block = f.incoming_value(phi, self.block);
            let own_phi = f.phi_in(from_block, self.block);
            f.predecessors(self.block).filter_map(move |common| {
                let direct = f[phi].incoming_value_for(common)?;
                let through_block = own_phi.map_or(from_block, |own| f.incoming_value(own, common));
                (direct != through_block).then_some(Disagreement {
                    common,
                    phi,
                    direct,
                    through_block,
                })
            })
        })
    }

    /// Only saves time: a quick look from the successor's side, if fewer edges enter that.
    fn may_have_common_predecessor(self, f: &Function) -> bool {
        // A switch is not searched, as it may have thousands of cases.
        let may_enter =
            |it| f.successor_count(it) > 2 || f.successors(it).any(|to| to == self.block);
        f.incoming_count(self.block) <= f.incoming_count(self.successor)
            || f.predecessors(self.successor).any(may_enter)
    }

    /// Gives the successor's phis an entry for each edge into the block, in place of the block's
    /// own. The edges from `staying` go on through the block.
    pub fn hand_over_entries(self, f: &mut Function, staying: Option<BlockId>) {
        let is_plain = staying.is_none() && self.disagreements(f).next().is_none();
        for phi in f.phi_list(self.successor) {
            let from_block = f.remove_entry_from(phi, self.block);
            if is_plain {
                // The same as below, in one edit.
                f.inherit_entries(phi, from_block, self.block);
            } else {
                let (values, predecessors) = f.entries_through(self.block, from_block);
                let entries = || values.iter().copied().zip(predecessors.iter().copied());
                for (value, predecessor) in entries().filter(|entry| Some(entry.1) != staying) {
                    add_agreeing_entry(f, phi, value, predecessor);
                }
                if let Some((value, _)) = entries().find(|entry| Some(entry.1) == staying) {
                    f.add_incoming(phi, value, self.block);
                }
            }
            unify_undefined_entries(f, phi);
        }
    }

    /// If the block closes a loop, its predecessors are about to, so they get its `hints`.
    pub fn hand_over_loop_hints(self, f: &mut Function, hints: Option<Metadata>) {
        let Some(hints) = hints else { return };
        for predecessor in f.distinct_predecessors(self.block) {
            f.set_metadata(f.terminator(predecessor), "llvm.loop", Some(hints.clone()));
        }
    }
}

/// Adds an entry, and makes it agree with any that `predecessor` has already. A defined value wins
/// over `undef`, and that over `poison`. LLVM does so even if the defined value may turn out to be
/// poison, which is worse than the `undef` it replaces: a known fault, which the rule reports.
fn add_agreeing_entry(f: &mut Function, phi: InstId, value: Value, predecessor: BlockId) {
    match f[phi].incoming_value_for(predecessor) {
        Some(old) if old == value || value.is_poison() || !old.is_undefined() => {
            f.add_incoming(phi, old, predecessor)
        }
        _ => {
            f.set_value_from(phi, predecessor, value);
            f.add_incoming(phi, value, predecessor);
        }
    }
}

/// Only to match `opt`: if a phi has both `undef` and `poison` entries, they all become `undef`.
fn unify_undefined_entries(f: &mut Function, phi: InstId) {
    let operands =
        if f[phi].operands.len() <= LARGEST_SEARCHED_PHI { &f[phi].operands[..] } else { &[] };
    if let Some(&undef) = operands.iter().find(|value| value.is_undef()) {
        let poisoned: Vec<_> = (0..operands.len()).filter(|&at| operands[at].is_poison()).collect();
        poisoned.into_iter().for_each(|index| f.set_operand(phi, index, undef));
    }
}

/// The `!llvm.loop` of the block's terminator, if it lists more than itself and its source range.
pub fn loop_hints(f: &Function, block: BlockId) -> Option<Metadata> {
    let &Metadata::Node(node) = f[f.terminator(block)].metadata.get("llvm.loop")? else {
        return None;
    };
    let is_location = |member: &str| {
        let text = member.strip_prefix('!').and_then(|number| f.facts().node(number.parse().ok()?));
        text.is_some_and(|text| text.trim_start_matches("distinct ").starts_with("!DILocation"))
    };
    (!f.facts().members(node)?.skip(1).all(is_location)).then_some(Metadata::Node(node))
}
