//! Which blocks every path from the entry must pass through.

use petgraph::visit::IntoNeighbors;

use super::{BlockId, Function};

/// The dominator tree, numbered in preorder so that each subtree is a range.
#[derive(Clone)]
pub struct Dominance {
    parents: Vec<Option<BlockId>>,
    subtrees: Vec<Option<(usize, usize)>>,
}

impl Dominance {
    pub fn of(f: &Function) -> Self {
        let walk = Walk::of(f);
        let parents = walk.immediate_dominators();
        let mut sizes = vec![1; parents.len()];
        (1..parents.len()).rev().for_each(|child| sizes[parents[child]] += sizes[child]);

        let mut tree = Self {
            parents: vec![None; f.block_id_bound()],
            subtrees: vec![None; f.block_id_bound()],
        };
        tree.subtrees[f.entry().index()] = Some((0, sizes[0]));
        // The first number in each subtree that no child has taken yet.
        let mut vacant = vec![1; parents.len()];
        for (child, &parent) in parents.iter().enumerate().skip(1) {
            let (start, index) = (vacant[parent], walk.blocks[child].index());
            (vacant[parent], vacant[child]) = (start + sizes[child], start + 1);
            tree.parents[index] = Some(walk.blocks[parent]);
            tree.subtrees[index] = Some((start, start + sizes[child]));
        }
        tree
    }

    /// The block's immediate dominator.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.parents[block.index()]
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.subtree(block).is_some()
    }

    /// A reachable block dominates itself.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let subtrees = self.subtree(above).zip(self.subtree(below));
        subtrees.is_some_and(|(above, below)| (above.0..above.1).contains(&below.0))
    }

    /// A block that is newer than the tree has none.
    fn subtree(&self, block: BlockId) -> Option<(usize, usize)> {
        *self.subtrees.get(block.index())?
    }
}

/// A depth-first walk from the entry. Blocks go by the order in which it reached them.
#[derive(Default)]
struct Walk {
    blocks: Vec<BlockId>,
    /// Where the walk came from.
    parents: Vec<usize>,
    predecessors: Vec<Vec<usize>>,
}

impl Walk {
    fn of(f: &Function) -> Self {
        let (graph, mut walk) = (f.graph(), Self::default());
        let (mut numbers, mut pending) = (vec![None; f.block_id_bound()], vec![(0, f.entry())]);
        while let Some((source, block)) = pending.pop() {
            let number = *numbers[block.index()].get_or_insert_with(|| {
                let number = walk.blocks.len();
                walk.blocks.push(block);
                walk.parents.push(source);
                walk.predecessors.push(Vec::new());
                pending.extend(
                    graph.neighbors(block.node()).map(|next| (number, BlockId::of_node(next))),
                );
                number
            });
            walk.predecessors[number].push(source);
        }
        walk
    }

    /// By Semi-NCA, as in LLVM. petgraph's own algorithm is quadratic on a join of many deep blocks.
    ///
    /// A block's *semidominator* is the earliest one with a path to it through later blocks only.
    /// Its immediate dominator is the nearest dominator of its parent that is no later than that.
    fn immediate_dominators(&self) -> Vec<usize> {
        // For each block that is done: an ancestor, and the earliest semidominator on the way there.
        let mut ancestors = self.parents.clone();
        let mut earliest: Vec<_> = (0..self.blocks.len()).collect();
        let (mut semidominators, mut path) = (earliest.clone(), Vec::new());
        for block in (1..self.blocks.len()).rev() {
            for &source in &self.predecessors[block] {
                let upwards = std::iter::successors(Some(source), |&done| Some(ancestors[done]));
                path.extend(upwards.take_while(|&done| ancestors[done] > block));
                while let Some(done) = path.pop() {
                    earliest[done] = earliest[done].min(earliest[ancestors[done]]);
                    ancestors[done] = ancestors[ancestors[done]];
                }
                earliest[block] = earliest[block].min(earliest[source]);
            }
            semidominators[block] = earliest[block];
        }
        let mut dominators = self.parents.clone();
        for block in 1..self.blocks.len() {
            while dominators[block] > semidominators[block] {
                dominators[block] = dominators[dominators[block]];
            }
        }
        dominators
    }
}

#[cfg(test)]
mod tests {
    use petgraph::algo::dominators::simple_fast;

    use super::*;

    #[test]
    fn random_graphs_have_the_dominators_that_petgraph_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let blocks: String =
            (1..24).map(|n| format!("b{n}: br i1 %c, label %b1, label %b1\n")).collect();
        let mut f = Function::parse(&format!("define void @f(i1 %c) {{ br label %b1 {blocks} }}"));
        for _ in 0..1000 {
            let block = random.u32(1..24);
            let near = (block + random.u32(..4)).min(23);
            let target = if random.u8(..4) == 0 { random.u32(1..24) } else { near };
            f.set_successor(BlockId(block), random.usize(..2), BlockId(target));

            let (ours, theirs) = (Dominance::of(&f), simple_fast(&f.graph(), f.entry().node()));
            for below in f.blocks() {
                let parent = theirs.immediate_dominator(below.node()).map(BlockId::of_node);
                assert_eq!(ours.parent(below), parent, "{f}");
                let count = f.blocks().filter(|&above| ours.dominates(above, below)).count();
                assert_eq!(
                    count,
                    theirs.dominators(below.node()).map_or(0, Iterator::count),
                    "{f}"
                );
            }
        }
    }
}
