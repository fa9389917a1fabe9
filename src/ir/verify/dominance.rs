//! Dominance in a graph that changes, from a tree that is not made again after each change.
//!
//! Losing an edge takes no dominator away. A new edge `u → v` can only take away those above `v`
//! in the tree that are not above `u`:
//!
//! ```text
//!   a ─▶ b ─▶ v      The edge from u goes around b, which is *doubted* from now on.
//!   └──▶ u ┄┄┄▲      Every other block still dominates all that is below it in the tree.
//! ```
//!
//! What the tree cannot answer is settled by a search, and again whenever there are new edges.
//! Once those searches have cost as much as a new tree would, it gives up.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::graph::Dominators;
use crate::ir::{BlockId, Function, InstId, Slot, Use};

#[derive(Clone)]
pub struct ChangingDominance {
    tree: Dominators<BlockId>,
    /// For each block that may be reachable: a block of the tree, from which on all that are not
    /// doubted dominate it. It is the parent in the tree at first. Newer blocks have one too.
    above: Vec<Option<BlockId>>,
    doubted: FxHashSet<BlockId>,
    /// The uses that were settled by a search, as user and operand.
    searched: IndexSet<(InstId, usize), FxBuildHasher>,
    /// How many more blocks the searches may visit.
    fuel: usize,
}

impl ChangingDominance {
    pub fn new(f: &Function, tree: Dominators<BlockId>) -> Self {
        let mut above = vec![None; f.block_id_bound()];
        f.blocks().for_each(|block| above[block.index()] = tree.parent(block));
        let fuel = 4 * (f.inst_id_bound() + f.edge_count());
        Self { tree, above, doubted: FxHashSet::default(), searched: IndexSet::default(), fuel }
    }

    /// Takes in new edges, and returns the uses that they may have cut off from their definitions.
    /// It is at a loss if they bring unreachable code back, whose uses were never checked.
    pub fn admit(&mut self, f: &Function, edges: impl Iterator<Item = Slot>) -> Option<Vec<Use>> {
        let first_new = self.above.len();
        self.above.resize(f.block_id_bound(), None);
        let (mut pending, mut in_doubt): (Vec<_>, _) = (edges.collect(), Vec::new());
        if !pending.is_empty() {
            let searched = self.searched.drain(..).map(|(user, index)| Use { user, index });
            in_doubt.extend(
                searched.filter(|it| f.has_inst(it.user) && it.index < f[it.user].operands.len()),
            );
        }
        while let Some(Slot { block, index }) = pending.pop() {
            let (Some(source), target) = (self.in_tree(block), f.successor(block, index)) else {
                continue;
            };
            if self.in_tree(target).is_none() {
                if target.index() < first_new {
                    return None;
                }
                self.above[target.index()] = Some(source);
                pending.extend(
                    (0..f.successor_count(target)).map(|index| Slot { block: target, index }),
                );
            }
            while let Some(skipped) = self.above[target.index()]
                && !self.tree.dominates(skipped, source)
            {
                if self.doubted.insert(skipped) {
                    in_doubt.extend(f.insts(skipped).flat_map(|def| f.uses(def)));
                }
                self.above[target.index()] = self.above[skipped.index()];
            }
        }
        Some(in_doubt)
    }

    /// Whether every path to the use is sure to pass through `home`.
    pub fn reaches(&mut self, f: &Function, home: BlockId, used: Use) -> bool {
        let place = f.block_of_use(used);
        if self.is_known_to_dominate(home, place) {
            return true;
        }
        self.searched.insert((used.user, used.index));
        let (mut pending, mut seen) = (vec![place], FxHashSet::default());
        while let Some(block) = pending.pop() {
            if block == f.entry() || self.fuel <= f.incoming_count(block) {
                return false;
            }
            self.fuel -= f.incoming_count(block) + 1;
            let is_open =
                |&source: &BlockId| !self.is_known_to_dominate(home, source) && seen.insert(source);
            pending.extend(f.predecessors(block).filter(is_open));
        }
        true
    }

    /// Any block dominates an unreachable one.
    fn is_known_to_dominate(&self, upper: BlockId, lower: BlockId) -> bool {
        upper == lower
            || self.in_tree(lower).is_none_or(|lower| {
                self.tree.dominates(upper, lower) && !self.doubted.contains(&upper)
            })
    }

    /// The block itself, or the one that stands in for a newer one. None if it is unreachable.
    fn in_tree(&self, block: BlockId) -> Option<BlockId> {
        if self.tree.contains(block) { Some(block) } else { self.above[block.index()] }
    }
}
