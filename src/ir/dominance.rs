//! Which blocks every path from the entry must pass through.

use petgraph::algo::dominators;

use super::{BlockId, Function};

/// The dominator tree, numbered in preorder so that each subtree is a range.
#[derive(Clone)]
pub struct Dominance {
    parents: Vec<Option<BlockId>>,
    subtrees: Vec<Option<(usize, usize)>>,
}

impl Dominance {
    pub fn of(f: &Function) -> Self {
        let tree = dominators::simple_fast(&f.graph(), f.entry().node());
        let mut parents = vec![None; f.block_id_bound()];
        let mut children = vec![Vec::new(); f.block_id_bound()];
        for block in f.blocks() {
            if let Some(parent) = tree.immediate_dominator(block.node()) {
                parents[block.index()] = Some(BlockId::of_node(parent));
                children[parent.index()].push(block);
            }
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
        Self { parents, subtrees }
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
