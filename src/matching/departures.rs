//! Where a block went that a pass removed, as far as the listings before and after make it certain.
//!
//! ```text
//!   merged:    a ──▶ b ──▶ …          the only way out of a and into b; one of them has the other's code
//!   bypassed:  …  ──▶ b ──▶ c         b only jumps, and each edge into it now leads to c
//! ```

use std::iter::successors;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::digest::{Digest, Likeness};
use crate::text::listing::Listing;

/// A block that is gone, and the one that stands for it now. Both go by their ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Departure {
    pub block: u32,
    pub heir: u32,
    pub way: Way,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Way {
    /// Its code is now part of the heir.
    Merged,
    /// Its predecessors now go straight to the heir.
    Bypassed,
}

/// The listings must share their ids. A block whose end is in doubt is left out.
pub fn departures(before: &Listing, after: &Listing) -> Vec<Departure> {
    let positions: FxHashMap<u32, usize> = after.blocks.iter().map(|it| it.id).zip(0..).collect();
    let fates: Vec<_> = before.blocks.iter().map(|it| positions.get(&it.id).copied()).collect();
    if !fates.contains(&None) {
        return Vec::new();
    }
    let (old, new) = (Digest::of(before), Digest::of(after));
    let mut homes = Homes { old: &old, new: &new, homes: fates.clone() };
    homes.find_merged();
    let bypassed = homes.bypassed();
    let departure = |at: usize| {
        let merged = homes.homes[at].map(|heir| (heir, Way::Merged));
        let (heir, way) = merged.or(bypassed[at].map(|heir| (heir, Way::Bypassed)))?;
        Some(Departure { block: before.blocks[at].id, heir: after.blocks[heir].id, way })
    };
    (0..fates.len()).filter(|&at| fates[at].is_none()).filter_map(departure).collect()
}

struct Homes<'a> {
    old: &'a Digest<'a>,
    new: &'a Digest<'a>,
    /// For each old block, the new one that has its code.
    homes: Vec<Option<usize>>,
}

impl Homes<'_> {
    /// The block that must follow this one, and that follows no other.
    fn next_in_row(&self, block: usize) -> Option<usize> {
        let [(_, next)] = self.old.blocks[block].successors[..] else { return None };
        (next != block && self.old.blocks[next].predecessors.len() == 1).then_some(next)
    }

    fn previous_in_row(&self, block: usize) -> Option<usize> {
        let [previous] = self.old.blocks[block].predecessors[..] else { return None };
        self.next_in_row(previous).map(|_| previous)
    }

    /// A block that stays may have taken in those after it in its row, or those before it.
    fn find_merged(&mut self) {
        let stayed = (self.homes.iter().enumerate()).filter_map(|(at, home)| Some((at, (*home)?)));
        for (start, heir) in Vec::from_iter(stayed) {
            let mut gains = None;
            let mut row = |step: fn(&Self, usize) -> Option<usize>| -> Vec<_> {
                let row = successors(step(self, start), |&at| step(self, at));
                let gone = row.take_while(|&at| self.homes[at].is_none());
                gone.take_while(|&at| {
                    gains.get_or_insert_with(|| self.gains(start, heir)).take(self.old, at)
                })
                .collect()
            };
            let (mut below, mut above) = (row(Self::next_in_row), row(Self::previous_in_row));
            // A block without code leaves no trace but its way out.
            let is_bare = |at: usize| code(self.old, at).next().is_none();
            let ways_out = self.new.blocks[heir].successors.len();
            let is_doubtful = |at| is_bare(at) && self.old.blocks[at].successors.len() != ways_out;
            while below.pop_if(|at| is_doubtful(*at)).is_some() {}
            while above.pop_if(|at| is_bare(*at)).is_some() {}
            below.into_iter().chain(above).for_each(|at| self.homes[at] = Some(heir));
        }
    }

    fn gains(&self, from: usize, to: usize) -> Gains {
        let mut gains = FxHashMap::default();
        code(self.new, to).for_each(|key| *gains.entry(key).or_default() += 1);
        code(self.old, from).for_each(|key| *gains.entry(key).or_default() -= 1);
        Gains(gains)
    }

    /// For each old block that was bypassed, the new one that its predecessors go to.
    fn bypassed(&self) -> Vec<Option<usize>> {
        let blocks = &self.old.blocks;
        let mut heirs = vec![None; blocks.len()];
        // From each block that is still there, up the blocks that only led to it.
        let mut trees: Vec<(usize, usize)> =
            (0..blocks.len()).filter_map(|at| Some((at, self.homes[at]?))).collect();
        let mut next = 0;
        while let Some(&(at, heir)) = trees.get(next) {
            let is_passage = |&&it: &&usize| {
                self.homes[it].is_none()
                    && blocks[it].successors.len() == 1
                    && code(self.old, it).next().is_none()
            };
            trees.extend(blocks[at].predecessors.iter().filter(is_passage).map(|&it| (it, heir)));
            next += 1;
        }
        for &(at, heir) in trees.iter().rev().filter(|(at, _)| self.homes[*at].is_none()) {
            let leads_there = |&it: &usize| heirs[it] == Some(heir) || self.is_rerouted(it, heir);
            let sources = &blocks[at].predecessors;
            heirs[at] = (!sources.is_empty() && sources.iter().all(leads_there)).then_some(heir);
        }
        heirs
    }

    /// Whether the source has gained an edge to the heir, and has as many as before. With fewer, its
    /// branch may have been folded, and the block have died of that.
    fn is_rerouted(&self, source: usize, heir: usize) -> bool {
        let Some(home) = self.homes[source] else { return false };
        let (before, after) =
            (&self.old.blocks[source].successors, &self.new.blocks[home].successors);
        let direct_before = before.iter().filter(|it| self.homes[it.1] == Some(heir)).count();
        after.len() == before.len()
            && after.iter().filter(|it| it.1 == heir).count() > direct_before
    }
}

/// How many more of each instruction a block has than before.
struct Gains(FxHashMap<u64, isize>);

impl Gains {
    /// Accounts for the code of an old block, and says whether all of it was there.
    fn take(&mut self, old: &Digest, block: usize) -> bool {
        code(old, block).all(|key| {
            let count = self.0.entry(key).or_default();
            *count -= 1;
            *count >= 0
        })
    }
}

/// What a block does, apart from taking in values and passing on control.
fn code<'a>(digest: &'a Digest, block: usize) -> impl Iterator<Item = u64> + 'a {
    let lines = digest.lines_of(block).iter();
    let work = lines.filter(|it| !(it.is_jump() || it.is_machine_branch() || it.is_phi()));
    work.map(|line| line.key(Likeness::Text))
}
