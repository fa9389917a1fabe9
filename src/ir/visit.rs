//! A function as petgraph sees it, so that `petgraph::algo` and [`crate::graph`] run on `&Function`.
//!
//! Nodes come in layout order, successors in slot order, and parallel edges count separately.

use petgraph::visit::*;
use petgraph::{Directed, Direction};
use rustc_hash::FxHashSet;

use super::cfg::Successors;
use super::{BlockId, Function};

type Boxed<'a, T> = Box<dyn Iterator<Item = T> + 'a>;
type Edge = (BlockId, BlockId, &'static ());

impl GraphBase for Function {
    type NodeId = BlockId;
    type EdgeId = (BlockId, BlockId);
}

impl GraphProp for Function {
    type EdgeType = Directed;
}

impl Data for Function {
    type NodeWeight = ();
    type EdgeWeight = ();
}

impl NodeCount for Function {
    fn node_count(&self) -> usize {
        self.block_count()
    }
}

impl NodeIndexable for Function {
    fn node_bound(&self) -> usize {
        self.block_id_bound()
    }

    fn to_index(&self, block: BlockId) -> usize {
        block.index()
    }

    fn from_index(&self, index: usize) -> BlockId {
        BlockId(index as u32)
    }
}

impl Visitable for Function {
    type Map = FxHashSet<BlockId>;

    fn visit_map(&self) -> Self::Map {
        FxHashSet::default()
    }

    fn reset_map(&self, map: &mut Self::Map) {
        map.clear();
    }
}

impl<'a> IntoNodeIdentifiers for &'a Function {
    type NodeIdentifiers = Boxed<'a, BlockId>;

    fn node_identifiers(self) -> Self::NodeIdentifiers {
        Box::new(self.blocks())
    }
}

impl<'a> IntoNeighbors for &'a Function {
    type Neighbors = Successors<'a>;

    fn neighbors(self, block: BlockId) -> Successors<'a> {
        Successors(self.cfg.outgoing(block).iter())
    }
}

impl<'a> IntoNeighborsDirected for &'a Function {
    type NeighborsDirected = Boxed<'a, BlockId>;

    fn neighbors_directed(self, block: BlockId, direction: Direction) -> Boxed<'a, BlockId> {
        match direction {
            Direction::Outgoing => Box::new(self.successors(block)),
            Direction::Incoming => Box::new(self.predecessors(block)),
        }
    }
}

impl<'a> IntoEdgeReferences for &'a Function {
    type EdgeRef = Edge;
    type EdgeReferences = Boxed<'a, Edge>;

    fn edge_references(self) -> Boxed<'a, Edge> {
        Box::new(self.blocks().flat_map(|block| self.edges(block)))
    }
}

impl<'a> IntoEdges for &'a Function {
    type Edges = Boxed<'a, Edge>;

    fn edges(self, block: BlockId) -> Boxed<'a, Edge> {
        Box::new(self.successors(block).map(move |target| (block, target, &())))
    }
}
