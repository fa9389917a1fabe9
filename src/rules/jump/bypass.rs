//! What the two bypass rules share: when edges may skip an empty block, and what that does to phis.

use crate::ir::Metadata;
use crate::rules::prelude::*;

/// Phis with more entries than this are not searched for a mix of `undef` and `poison`.
const LARGEST_SEARCHED_PHI: usize = 512;

/// An empty block, and the block that it jumps to.
#[derive(Clone, Copy)]
pub struct Detour {
    pub block: BlockId,
    pub target: BlockId,
}

/// A predecessor of both blocks that gives a phi different values by the two routes.
pub struct Conflict {
    pub shared: BlockId,
    pub phi: InstId,
    pub direct: Value,
    pub by_detour: Value,
}

impl Detour {
    pub fn at(f: &Function, block: BlockId) -> Option<Self> {
        let target = f.jump_target(block)?;
        (f.is_empty(block) && block != f.entry()).then_some(Self { block, target })
    }

    /// What `phi` of the target gets when `source` goes through the block.
    fn value_by_detour(self, f: &Function, value: Value, source: BlockId) -> Value {
        f.phi_in(value, self.block).map_or(value, |own| f.incoming_value(own, source))
    }

    /// After a bypass the two routes are parallel edges, which must agree. `undef` agrees with anything.
    pub fn conflict(self, f: &Function) -> Option<Conflict> {
        self.disagreements(f)
            .find(|found| !found.direct.is_undefined() && !found.by_detour.is_undefined())
    }

    pub fn disagreements(self, f: &Function) -> impl Iterator<Item = Conflict> {
        let may_disagree = self.may_share_predecessor(f);
        f.phis(self.target).take_while(move |_| may_disagree).flat_map(move |phi| {
            let passed_on = f.incoming_value(phi, self.block);
            f.predecessors(self.block).filter_map(move |shared| {
                let (direct, by_detour) = (
                    f[phi].incoming_value_for(shared)?,
                    self.value_by_detour(f, passed_on, shared),
                );
                (direct != by_detour).then_some(Conflict { shared, phi, direct, by_detour })
            })
        })
    }

    /// A quick look from the target's side, for when a crowd of edges enters the block.
    fn may_share_predecessor(self, f: &Function) -> bool {
        let may_enter = |source| {
            f.successor_count(source) > 2 || f.successors(source).any(|to| to == self.block)
        };
        f.incoming_count(self.block) <= f.incoming_count(self.target)
            || f.predecessors(self.target).any(may_enter)
    }

    /// The guards that do not depend on the values in the target's phis.
    pub fn check(self, f: &Function, cx: &Context) -> Verdict<()> {
        let Self { block, target } = self;
        guard!(block != target, "{} jumps to itself, and an endless loop must stay", block);
        let header = [block, target].into_iter().find(|&end| cx.is_loop_header(end));
        if let (Some(header), true) =
            (header, cx.is_on(Switch::KeepLoops) && f.incoming_count(block) > 1)
        {
            let refusal = refusal!(
                "it gathers several edges at the loop header {}, and loop passes rely on that shape",
                header
            );
            return refusal.unless(Remedy::Disable(Switch::KeepLoops)).into();
        }
        if f.incoming_count(target) > 1 {
            for used in f.phis(block).flat_map(|phi| f.uses(phi)) {
                let is_passed_on =
                    f[used.user].is_phi() && f[used.user].incoming_block(used.index) == block;
                guard!(
                    is_passed_on,
                    "{} needs a phi of {}, and {} has other predecessors",
                    used.user,
                    block,
                    target
                );
            }
        }
        if cx.dialect.jump.protects_loop_metadata && self.loop_hints(f, cx).is_some() {
            let hinted = f.predecessors(block).find(|&source| has_loop_hints(f, source));
            hinted.map_or(Ok(()), |source| {
                refusal!("{} and {} both carry `!llvm.loop` hints", source, block).into()
            })?;
        }
        if cx.dialect.jump.limits_phi_growth { self.check_phi_growth(f, cx) } else { Ok(()) }
    }

    fn check_phi_growth(self, f: &Function, cx: &Context) -> Verdict<()> {
        let growing = f
            .phis(self.target)
            .filter(|&phi| f.phi_in(f.incoming_value(phi, self.block), self.block).is_none());
        let extra_edges = f.incoming_count(self.block).saturating_sub(1);
        let added = if extra_edges > 0 && f.incoming_count(self.target) > 1 {
            (extra_edges * growing.count()) as u64
        } else {
            0
        };
        let limit = cx.limit(Threshold::PhiEntriesIncrease);
        if added > limit {
            let refusal =
                refusal!("it would add {} phi entries, and the limit is {}", added, limit);
            return refusal.unless(Remedy::Raise(Threshold::PhiEntriesIncrease, added)).into();
        }
        Ok(())
    }

    /// Gives the target's phis an entry for each edge into the block, in place of the block's own.
    /// The edges from `staying` go on through the block.
    pub fn hand_over_entries(self, f: &mut Function, staying: Option<BlockId>) {
        let is_plain = staying.is_none() && self.disagreements(f).next().is_none();
        for phi in f.phi_list(self.target) {
            let passed_on = f.remove_entry_from(phi, self.block);
            if is_plain {
                f.inherit_entries(phi, passed_on, self.block);
            } else {
                self.reconcile_entries(f, phi, passed_on, staying);
            }
            unify_undefined_entries(f, phi);
        }
    }

    fn reconcile_entries(
        self,
        f: &mut Function,
        phi: InstId,
        passed_on: Value,
        staying: Option<BlockId>,
    ) {
        let (values, sources) = f.entries_through(self.block, passed_on);
        let entries = || values.iter().copied().zip(sources.iter().copied());
        for (value, source) in entries().filter(|entry| Some(entry.1) != staying) {
            add_parallel_entry(f, phi, value, source);
        }
        if let Some((value, _)) = entries().find(|entry| Some(entry.1) == staying) {
            f.add_entry(phi, value, self.block);
        }
    }

    fn loop_hints(self, f: &Function, cx: &Context) -> Option<Metadata> {
        let hints = f[f.terminator(self.block)].metadata.get("llvm.loop").cloned();
        hints.filter(|_| !cx.dialect.jump.protects_loop_metadata || has_loop_hints(f, self.block))
    }

    /// If the block is a loop's latch, its predecessors are about to be.
    pub fn hand_over_loop_hints(self, f: &mut Function, cx: &Context) {
        if let Some(hints) = self.loop_hints(f, cx) {
            for source in f.distinct_predecessors(self.block) {
                f.set_metadata(f.terminator(source), "llvm.loop", Some(hints.clone()));
            }
        }
    }
}

/// Adds an entry, and makes it agree with any that `source` has already: a defined value wins.
fn add_parallel_entry(f: &mut Function, phi: InstId, value: Value, source: BlockId) {
    match f[phi].incoming_value_for(source) {
        Some(old) if old == value || value.is_poison() || !old.is_undefined() => {
            f.add_entry(phi, old, source)
        }
        _ => {
            f.set_value_from(phi, source, value);
            f.add_entry(phi, value, source);
        }
    }
}

/// Where a phi gets both `undef` and `poison`, LLVM makes them all `undef`, the more defined of the two.
fn unify_undefined_entries(f: &mut Function, phi: InstId) {
    let operands =
        if f[phi].operands.len() <= LARGEST_SEARCHED_PHI { &f[phi].operands[..] } else { &[] };
    if let Some(&undef) = operands.iter().find(|value| value.is_undefined() && !value.is_poison()) {
        let poisoned: Vec<_> =
            (0..operands.len()).filter(|&index| operands[index].is_poison()).collect();
        poisoned.into_iter().for_each(|index| f.set_operand(phi, index, undef));
    }
}

/// A loop's node lists itself and its source range first. Only what follows is a hint.
fn has_loop_hints(f: &Function, block: BlockId) -> bool {
    let Some(&Metadata::Node(node)) = f[f.terminator(block)].metadata.get("llvm.loop") else {
        return false;
    };
    let is_location = |member: &str| {
        let text = member.strip_prefix('!').and_then(|number| f.facts().node(number.parse().ok()?));
        text.is_some_and(|text| text.trim_start_matches("distinct ").starts_with("!DILocation"))
    };
    f.facts().members(node).is_some_and(|members| !members.skip(1).all(is_location))
}
