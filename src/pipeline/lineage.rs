//! What our steps did to the blocks of a run of `simplifycfg`, in the ids of the history.

use rustc_hash::{FxHashMap, FxHashSet};

use super::history::{State, Visit};
use crate::check::parity::Agreement;
use crate::ir::{BlockId, Fate, Function};
use crate::matching::{Departure, Way};
use crate::trace::Trace;

pub struct Lineage {
    pub block_ids: Vec<(u32, u32)>,
    pub departures: Option<Vec<Departure>>,
}

impl Lineage {
    pub fn of(trace: &Trace, visit: &Visit, agreement: Agreement) -> Self {
        let starts = ids(trace.before(), &visit.before).unwrap_or_default();
        let ends = ids(trace.after(), &visit.after).filter(|_| agreement.has_same_ir());
        let new = ends.iter().flatten().filter(|(block, _)| !starts.contains_key(block));
        let mut block_ids: Vec<_> = starts.iter().chain(new).map(|(a, &b)| (a.0, b)).collect();
        block_ids.sort_unstable();

        let departures = ends.map(|ends| {
            let heirs = last_heirs(trace);
            // Without names, the history may have taken a block for one of those merged with it.
            let staying: FxHashSet<_> = ends.values().collect();
            let departure = |ours: BlockId| {
                let block = *starts.get(&ours).filter(|id| !staying.contains(id))?;
                let (heir, way) = heirs.get(&ours)?;
                Some(Departure { block, heir: *ends.get(heir)?, way: *way })
            };
            trace.before().blocks().filter_map(departure).collect()
        });
        Self { block_ids, departures }
    }
}

/// The history's id for each of our blocks, if the two have the same graph in the same order.
fn ids(ours: &Function, state: &State) -> Option<FxHashMap<BlockId, u32>> {
    let pairs = || ours.blocks().zip(&state.blocks);
    let ids: FxHashMap<_, _> = pairs().map(|(block, listed)| (block, listed.id)).collect();
    let is_the_same = ours.block_count() == state.blocks.len()
        && pairs().all(|(block, listed)| {
            ours.successors(block).map(|it| ids[&it]).eq(listed.edges.iter().map(|it| it.to))
        });
    is_the_same.then_some(ids)
}

/// An heir may go too. Then its own heir counts, and the way in which it went.
fn last_heirs(trace: &Trace) -> FxHashMap<BlockId, (BlockId, Way)> {
    let mut heirs = FxHashMap::default();
    for departure in Vec::from_iter(trace.lineage()).into_iter().rev() {
        let (heir, way) = match departure.fate {
            Fate::MergedInto(heir) => (heir, Way::Merged),
            Fate::BypassedFor(heir) => (heir, Way::Bypassed),
            Fate::Deleted => continue,
        };
        heirs.insert(departure.block, heirs.get(&heir).copied().unwrap_or((heir, way)));
    }
    heirs
}
