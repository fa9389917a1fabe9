//! Which block of one listing is which block of another, when nobody recorded it.
//!
//! Names decide where they mean something. Elsewhere the instructions do, and the edges place the
//! blocks that have none to speak of. Machine code has better evidence, and a matcher of its own.

mod blocks;
mod change;
mod departures;
mod digest;
mod machine;
pub mod modules;
mod numbers;
mod pairs;

use rustc_hash::FxHashMap;

use crate::text::MachineFunction;
use crate::text::listing::Listing;
pub use change::{Change, Size};
pub use departures::{Departure, Way, departures};
use digest::Digest;
pub use numbers::Numbers;

/// Successive listings of one function, given the ids and numbers that make them one history.
///
/// LLVM numbers unnamed values afresh at each printing, so one new instruction would seem to change
/// every line after it. Here a value keeps the number that it first had.
#[derive(Default)]
pub struct Follower {
    latest: Listing,
    /// Those of the latest listing, if it is machine code.
    ir_blocks: Option<Vec<Option<String>>>,
    next_id: u32,
    next_number: u32,
}

impl Follower {
    pub fn latest(&self) -> &Listing {
        &self.latest
    }

    /// Makes `next` the latest listing, and returns what became of the numbers printed in it.
    pub fn follow(&mut self, mut next: Listing) -> Numbers {
        let (old, new) = (Digest::of(&self.latest), Digest::of(&next));
        let origins = blocks::origins(&old, &new);
        let numbers = Numbers::carried_over(&old, &new, &origins, &mut self.next_number);
        next.blocks.iter_mut().for_each(|block| numbers.apply_to_block(block));
        self.adopt(next, &origins);
        numbers
    }

    /// The same for machine code, whose registers keep their numbers by themselves.
    pub fn follow_machine_function(&mut self, next: MachineFunction) {
        let (old, new) = (Digest::of(&self.latest), Digest::of(&next.listing));
        let origins = match &self.ir_blocks {
            Some(ir_blocks) => machine::origins((&old, ir_blocks), (&new, &next.ir_blocks)),
            None => machine::origins_in_ir(&old, (&new, &next.ir_blocks)),
        };
        self.adopt(next.listing, &origins);
        self.ir_blocks = Some(next.ir_blocks);
    }

    /// The same for IR whose numbers must stay as they are printed.
    pub fn follow_as_printed(&mut self, next: Listing) {
        let origins = origins(&self.latest, &next);
        self.adopt(next, &origins);
    }

    fn adopt(&mut self, mut next: Listing, origins: &[Option<usize>]) {
        let mut ids = FxHashMap::default();
        for (block, origin) in next.blocks.iter_mut().zip(origins) {
            let id = origin.map_or(self.next_id, |origin| self.latest.blocks[origin].id);
            self.next_id += u32::from(origin.is_none());
            ids.insert(std::mem::replace(&mut block.id, id), id);
        }
        for edge in next.blocks.iter_mut().flat_map(|block| &mut block.edges) {
            edge.to = ids[&edge.to];
        }
        (self.latest, self.ir_blocks) = (next, None);
    }
}

/// For each block of `new`, the position in `old` of the block that it continues.
pub fn origins(old: &Listing, new: &Listing) -> Vec<Option<usize>> {
    blocks::origins(&Digest::of(old), &Digest::of(new))
}

/// For each id in `theirs`, that of the like block in `ours`, or else one that `ours` does not have.
pub fn ids_in(ours: &Listing, theirs: &Listing) -> FxHashMap<u32, u32> {
    let origins = theirs.blocks.iter().zip(origins(ours, theirs));
    origins.map(|(it, at)| (it.id, at.map_or(u32::MAX - it.id, |at| ours.blocks[at].id))).collect()
}

#[cfg(test)]
mod tests;
