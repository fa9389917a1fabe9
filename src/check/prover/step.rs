//! Proving one step, by induction over the blocks that both versions share.
//!
//! At each such *cut*, memory is the same, and each value of the target refines the one that it
//! stands for, as long as both are live. Unchanged blocks keep that true by themselves. From each
//! changed block, every path is followed until both sides are at the same cut, and it is shown again.

use std::cell::OnceCell;

use super::Cause;
use super::path::{Choices, Cuts, Effort, End, Flow, Path, Reader, SOURCE, Side, TARGET};
use super::region::{Region, Set};
use super::solver::Solver;
use crate::graph::Dominators;
use crate::ir::{BlockId, Function, InstId, Value};

/// How many cuts may be given up, for those above them.
const MOST_WIDENINGS: usize = 6;
/// Instructions, on all paths from one cut: at first, and with premises.
const FUEL: [u32; 2] = [400_000, 40_000];
/// How far one side looks for the cut where the other stands.
const FARTHEST_CUT: usize = 4;

struct Step<'f> {
    region: Region<'f>,
    /// The shared blocks that are no cuts.
    inner: Set<BlockId>,
    dominators: [OnceCell<Dominators<BlockId>>; 2],
}

pub fn prove(region: Region, solver: &mut Solver) -> Result<(), Cause> {
    let mut step = Step { region, inner: Set::default(), dominators: Default::default() };
    for block in step.region.changed.clone() {
        if step.region.is_crossed(block) {
            step.give_up_cut(block);
        }
    }
    let (entries, mut first_cause) = (step.versions().map(Function::entry), None);
    for _ in 0..=MOST_WIDENINGS {
        let cuts = step.region.changed.iter().filter(|&block| !step.inner.contains(block));
        let starts =
            cuts.map(|&block| [block; 2]).chain((entries[0] != entries[1]).then_some(entries));
        let mut failures =
            starts.filter_map(|start| Some((start, step.prove_from(start, solver).err()?)));
        let Some((start, cause)) = failures.next() else { return Ok(()) };
        let is_final = start == entries || matches!(cause, Cause::TimeOut | Cause::TooLarge);
        first_cause.get_or_insert(cause);
        if is_final {
            break;
        }
        step.give_up_cut(start[SOURCE]);
    }
    Err(first_cause.expect("some start has failed"))
}

impl<'f> Step<'f> {
    fn versions(&self) -> [&'f Function; 2] {
        [self.region.before, self.region.after]
    }

    fn dominators(&self, side: Side) -> &Dominators<BlockId> {
        let f = self.versions()[side];
        self.dominators[side].get_or_init(|| Dominators::new(f, f.entry()))
    }

    fn give_up_cut(&mut self, block: BlockId) {
        self.inner.insert(block);
        self.region.add_predecessors(block);
    }

    fn prove_from(&self, start: [BlockId; 2], solver: &mut Solver) -> Result<(), Cause> {
        // Both sides are at a cut together or not at all.
        let is_orphan = |side: Side| {
            let f = self.versions()[side];
            f.incoming_count(start[side]) == 0 && start[side] != f.entry()
        };
        let is_unreachable = |side: Side| !self.dominators(side).contains(start[side]);
        // Dominators are dear, so they come last.
        if [SOURCE, TARGET].into_iter().any(is_orphan)
            || self.explore(start, Effort::default(), solver).is_ok()
            || [SOURCE, TARGET].into_iter().any(is_unreachable)
        {
            return Ok(());
        }
        self.explore(start, Effort { premises: true, ..Effort::default() }, solver)
    }

    fn explore(
        &self,
        start: [BlockId; 2],
        effort: Effort,
        solver: &mut Solver,
    ) -> Result<(), Cause> {
        let mut choices = Choices::with_fuel(FUEL[usize::from(effort.premises)]);
        loop {
            let mut path = Path::new(self.versions(), start, (self, effort), solver, &mut choices);
            if let Err(End::Failed(cause)) = self.follow(&mut path) {
                return Err(cause);
            } else if !choices.advance() {
                return Ok(());
            }
        }
    }

    fn follow(&self, path: &mut Path) -> Flow {
        if path.effort.premises {
            path.assume_way_here(self.dominators(SOURCE))?;
        }
        // What differs at one cut may have ceased to matter at the next.
        let mut second_chances = if path.effort.premises { 0..2 } else { 0..0 };
        loop {
            let [source, target] = path.run_to_cuts()?;
            if source != target {
                if !catch_up(path, [source, target], [target, source]) {
                    return path.fail(Cause::Paths);
                }
                continue;
            }
            match self.compare_values(path, source).and_then(|()| path.arrive()) {
                Err(End::Failed(cause)) => {
                    if second_chances.next().is_none()
                        || !path.extend(SOURCE)
                        || !path.extend(TARGET)
                    {
                        return path.fail(cause);
                    }
                }
                proved => return proved,
            }
        }
    }

    /// Checks the live pairs of which this path has computed either value.
    fn compare_values(&self, path: &mut Path, cut: BlockId) -> Flow {
        let Region { before, after, liveness: [source, target], replaced, .. } = &self.region;
        let [old, new] = [SOURCE, TARGET].map(|side| &path.sides[side].values);
        let computed = old.keys().chain(new.keys().filter(|id| !old.contains_key(*id)));
        let kept = computed.filter(|&&id| {
            before.has_inst(id)
                && after.has_inst(id)
                && old.get(&id) != new.get(&id)
                && target.is_live(id, cut)
                && (self.region.has_stayed(id) || source.is_live(id, cut))
        });
        let replaced = replaced.iter().copied().filter(|&(id, value)| {
            (old.contains_key(&id) || value.as_inst().is_some_and(|it| new.contains_key(&it)))
                && source.is_live(id, cut)
                && value.as_inst().is_none_or(|it| target.is_live(it, cut))
        });
        let pairs: Vec<(InstId, Value)> = kept.map(|&id| (id, id.into())).chain(replaced).collect();
        for (id, value) in pairs {
            if !path.sides[SOURCE].values.contains_key(&id) && !source.is_live(id, cut) {
                return Err(Cause::Values.into());
            }
            let (old, new) = (path.read(SOURCE, id.into(), None)?, path.read(TARGET, value, None)?);
            let claim = path.v.refines(old, new);
            path.prove(claim).map_err(|doubt| doubt.unwrap_or(Cause::Values))?;
        }
        Ok(())
    }
}

/// The two sides stand `at` different cuts. Moves on the one that is nearer to its `goal`, or both.
pub fn catch_up(path: &mut Path, at: [BlockId; 2], goal: [BlockId; 2]) -> bool {
    match [SOURCE, TARGET].map(|side| distance(path.f[side], at[side], goal[side])) {
        [None, None] => path.extend(SOURCE) && path.extend(TARGET),
        [Some(source), target] if target.is_none_or(|target| source <= target) => {
            path.extend(SOURCE)
        }
        _ => path.extend(TARGET),
    }
}

fn distance(f: &Function, from: BlockId, to: BlockId) -> Option<usize> {
    let mut reached = Set::from_iter([from]);
    (1..=FARTHEST_CUT).find(|_| {
        reached = reached.iter().flat_map(|&block| f.successors(block)).collect();
        reached.contains(&to)
    })
}

impl Cuts for Step<'_> {
    /// The source goes on where the target has no such edge, since it is likely to be behind.
    fn stops(&self, side: Side, from: BlockId, to: BlockId) -> bool {
        let after = self.region.after;
        let is_skipped = || after.has_block(from) && !after.successors(from).any(|next| next == to);
        self.region.is_shared(to) && !self.inner.contains(&to) && !(side == SOURCE && is_skipped())
    }

    fn counterpart(&self, path: &Path, value: Value, reader: Reader) -> Option<Value> {
        let (region, source) = (&self.region, &path.sides[SOURCE]);
        let is_live = |old: InstId| region.liveness[SOURCE].is_live(old, source.start);
        let was_here = reader.filter(|_| !region.replaced.is_empty());
        let was_here = was_here.and_then(|(inst, at)| region.operand_before(inst, at)?.as_inst());
        let is_replaced = |&old: &InstId| {
            region.replaced.contains(&(old, value))
                && !source.values.contains_key(&old)
                && is_live(old)
        };
        if let Some(old) = was_here.filter(is_replaced) {
            return Some(old.into());
        }
        let id = value.as_inst()?;
        // A definition is a premise only where it has run since its operands last changed.
        let is_current =
            || self.dominators(SOURCE).dominates(region.before.block_of(id), source.start);
        if region.has_stayed(id) && (!path.effort.premises || is_current())
            || region.before.has_inst(id) && is_live(id)
        {
            return Some(value);
        }
        let mut olds = region.replaced.iter().filter(|&&(old, new)| new == value && is_live(old));
        olds.next().map(|&(old, _)| old.into())
    }

    fn shares_ids(&self) -> bool {
        true
    }
}
