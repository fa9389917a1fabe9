//! The control-flow graph: a petgraph graph with one edge per successor slot.
//!
//! petgraph removes an edge in time proportional to the degree of its ends, which would make
//! emptying a 100,000-way join quadratic. So an edge is only marked dead, and the dead are swept out
//! together once they outnumber the rest. Nodes are never removed, since petgraph would renumber them.

use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use smallvec::SmallVec;

use super::BlockId;
use super::use_list::{Ticket, UseList};

/// One edge, named by where it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot {
    pub block: BlockId,
    pub index: usize,
}

/// The order of a block's edges, which petgraph does not keep.
#[derive(Debug, Clone, Default)]
pub struct Node {
    /// Each with its target, which is what rules ask for most.
    outgoing: SmallVec<[(EdgeIndex, BlockId); 2]>,
    incoming: UseList<EdgeIndex>,
}

#[derive(Debug, Clone, Copy)]
pub struct Edge {
    slot: u32,
    /// Its place among the target's incoming edges, or [`DEAD`].
    ticket: Ticket,
}

/// A flag of its own would keep an [`Edge`] out of registers, and double the cost of adding one.
const DEAD: Ticket = Ticket::MAX;

type Graph = DiGraph<Node, Edge>;

/// The targets of a block's terminator, as a type with a name, which petgraph's traits need.
#[derive(Debug, Clone)]
pub struct Successors<'a>(pub(super) std::slice::Iter<'a, (EdgeIndex, BlockId)>);

impl Iterator for Successors<'_> {
    type Item = BlockId;

    fn next(&mut self) -> Option<BlockId> {
        self.0.next().map(|&(_, target)| target)
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Cfg {
    graph: Graph,
    dead_edges: usize,
}

impl BlockId {
    fn node(self) -> NodeIndex {
        NodeIndex::new(self.index())
    }

    fn of_node(node: NodeIndex) -> Self {
        Self(node.index() as u32)
    }
}

impl Cfg {
    pub fn with_capacity(blocks: usize) -> Self {
        Self { graph: Graph::with_capacity(blocks, 3 * blocks), dead_edges: 0 }
    }

    pub fn edge_count(&self) -> usize {
        self.graph.edge_count() - self.dead_edges
    }

    /// Each edge with its target, slot by slot.
    pub fn outgoing(&self, block: BlockId) -> &[(EdgeIndex, BlockId)] {
        &self.graph[block.node()].outgoing
    }

    pub fn incoming(&self, block: BlockId) -> impl DoubleEndedIterator<Item = Slot> + Clone {
        let edges = self.graph[block.node()].incoming.newest_first();
        edges.map(|edge| Slot { block: self.ends(edge).0, index: self.graph[edge].slot as usize })
    }

    pub fn incoming_count(&self, block: BlockId) -> usize {
        self.graph[block.node()].incoming.len()
    }

    pub fn add_block(&mut self) {
        self.graph.add_node(Node::default());
    }

    pub fn push_successor(&mut self, block: BlockId, target: BlockId) {
        let edge = self.connect(block, self.outgoing(block).len(), target);
        self.graph[block.node()].outgoing.push((edge, target));
    }

    pub fn pop_successor(&mut self, block: BlockId) {
        if let Some((edge, _)) = self.graph[block.node()].outgoing.pop() {
            self.disconnect(edge);
        }
    }

    pub fn clear_successors(&mut self, block: BlockId) {
        for _ in 0..self.graph[block.node()].outgoing.len() {
            self.pop_successor(block);
        }
    }

    /// The edge becomes the newest of its target's.
    pub fn set_successor(&mut self, block: BlockId, slot: usize, target: BlockId) {
        let edge = self.connect(block, slot, target);
        let (old, _) =
            std::mem::replace(&mut self.graph[block.node()].outgoing[slot], (edge, target));
        self.disconnect(old);
    }

    pub fn swap_successors(&mut self, block: BlockId) {
        self.graph[block.node()].outgoing.swap(0, 1);
        for slot in 0..2 {
            let (edge, _) = self.graph[block.node()].outgoing[slot];
            self.graph[edge].slot = slot as u32;
        }
    }

    /// Hands all edges of `from` to `to`. Each keeps its place among its target's.
    pub fn move_successors(&mut self, from: BlockId, to: BlockId) {
        let mut outgoing = std::mem::take(&mut self.graph[from.node()].outgoing);
        for (edge, target) in &mut outgoing {
            let weight = self.graph[*edge];
            self.graph[*edge].ticket = DEAD;
            *edge = self.reinstate(to, *target, weight);
        }
        self.dead_edges += outgoing.len();
        self.graph[to.node()].outgoing = outgoing;
        self.sweep_if_due();
    }

    /// Points all edges into `from` at `to`, newest first, as `set_successor` would one by one.
    pub fn move_incoming(&mut self, from: BlockId, to: BlockId) {
        let incoming = std::mem::take(&mut self.graph[from.node()].incoming);
        for old in incoming.newest_first() {
            let (source, slot) = (self.ends(old).0, self.graph[old].slot as usize);
            self.graph[old].ticket = DEAD;
            self.graph[source.node()].outgoing[slot] = (self.connect(source, slot, to), to);
        }
        self.dead_edges += incoming.len();
        self.sweep_if_due();
    }

    pub fn sort_incoming_by_age(&mut self, block: BlockId, age: impl Fn(BlockId) -> u32) {
        let mut incoming = std::mem::take(&mut self.graph[block.node()].incoming);
        let mut tickets = SmallVec::<[_; 8]>::new();
        incoming.sort_by_age(
            |edge| age(self.ends(edge).0),
            |edge, ticket| tickets.push((edge, ticket)),
        );
        for (edge, ticket) in tickets {
            self.graph[edge].ticket = ticket;
        }
        self.graph[block.node()].incoming = incoming;
    }

    fn ends(&self, edge: EdgeIndex) -> (BlockId, BlockId) {
        let (source, target) =
            self.graph.edge_endpoints(edge).expect("blocks list only edges that exist");
        (BlockId::of_node(source), BlockId::of_node(target))
    }

    fn connect(&mut self, block: BlockId, slot: usize, target: BlockId) -> EdgeIndex {
        let weight = Edge { slot: slot as u32, ticket: 0 };
        let edge = self.graph.add_edge(block.node(), target.node(), weight);
        self.graph[edge].ticket = self.graph[target.node()].incoming.join(edge);
        edge
    }

    /// Adds an edge that takes over the seat of an old one.
    fn reinstate(&mut self, block: BlockId, target: BlockId, weight: Edge) -> EdgeIndex {
        let edge = self.graph.add_edge(block.node(), target.node(), weight);
        self.graph[target.node()].incoming.replace(weight.ticket, edge);
        edge
    }

    fn disconnect(&mut self, edge: EdgeIndex) {
        let (target, ticket) = (self.ends(edge).1, self.graph[edge].ticket);
        self.graph[target.node()].incoming.leave(ticket);
        self.graph[edge].ticket = DEAD;
        self.dead_edges += 1;
        self.sweep_if_due();
    }

    fn sweep_if_due(&mut self) {
        if self.dead_edges <= 64 + self.graph.node_count() + self.edge_count() {
            return;
        }
        let live = self.graph.edge_indices().filter(|&edge| self.graph[edge].ticket != DEAD);
        let live: Vec<_> = live.map(|edge| (self.ends(edge), self.graph[edge])).collect();
        self.graph.clear_edges();
        self.dead_edges = 0;
        for ((block, target), weight) in live {
            let edge = self.reinstate(block, target, weight);
            self.graph[block.node()].outgoing[weight.slot as usize].0 = edge;
        }
    }
}
