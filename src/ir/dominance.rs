//! Which blocks every path from the entry must pass through.

use petgraph::algo::dominators;

use super::{BlockId, Function};

/// The dominator tree, numbered in preorder so that each subtree is a range.
pub struct Dominance {
    subtrees: Vec<Option<(usize, usize)>>,
}

impl Dominance {
    pub fn of(f: &Function) -> Self {
        let tree = dominators::simple_fast(&f.graph(), f.entry().node());
        let mut children = vec![Vec::new(); f.block_id_bound()];
        for block in f.blocks() {
            tree.immediate_dominator(block.node())
                .into_iter()
                .for_each(|parent| children[parent.index()].push(block));
        }
        let (mut subtrees, mut stack, mut numbered) =
            (vec![None; f.block_id_bound()], vec![f.entry()], 0);
        while let Some(&block) = stack.last() {
            let subtree: &mut (usize, usize) = subtrees[block.index()].get_or_insert_with(|| {
                numbered += 1;
                (numbered - 1, 0)
            });
            subtree.1 = numbered;
            match children[block.index()].pop() {
                Some(child) => stack.push(child),
                None => _ = stack.pop(),
            }
        }
        Self { subtrees }
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.subtrees[block.index()].is_some()
    }

    /// A reachable block dominates itself.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let subtrees = self.subtrees[above.index()].zip(self.subtrees[below.index()]);
        subtrees.is_some_and(|(above, below)| (above.0..above.1).contains(&below.0))
    }
}
