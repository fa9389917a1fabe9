//! Telling loops from irreducible cycles.
//!
//! A back edge closes a natural loop if its target dominates its source: the loop can then be entered
//! only at that header. Otherwise the cycle has a second way in, and loop passes leave it alone.

use std::hash::Hash;

use petgraph::visit::{IntoNeighbors, IntoNodeIdentifiers, NodeIndexable};

use super::{BackEdge, Dominators, back_edges};

/// The cycles that the entry reaches.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loops<N> {
    /// The header of each natural loop, in the graph's order, with the sources of its back edges.
    pub latches: Vec<(N, Vec<N>)>,
    /// The back edges that close no natural loop.
    pub irreducible: Vec<BackEdge<N>>,
}

impl<N: Copy + Eq + Hash> Loops<N> {
    /// Sorts the back edges of a walk from `entry`.
    pub fn new<G>(graph: G, entry: N) -> Self
    where
        G: IntoNeighbors<NodeId = N> + IntoNodeIdentifiers + NodeIndexable,
    {
        let dominators = Dominators::new(graph, entry);
        let (mut sources, mut irreducible) = (vec![Vec::new(); graph.node_bound()], Vec::new());
        for edge in back_edges(graph, entry) {
            if dominators.dominates(edge.to, edge.from) {
                sources[graph.to_index(edge.to)].push(edge.from);
            } else {
                irreducible.push(edge);
            }
        }
        let nodes = graph.node_identifiers();
        let all = nodes.map(|node| (node, std::mem::take(&mut sources[graph.to_index(node)])));
        Self { latches: all.filter(|(_, latches)| !latches.is_empty()).collect(), irreducible }
    }
}

/// Union-find in which the caller says who leads, as petgraph's does not let it.
pub struct Groups(Vec<usize>);

impl Groups {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn find(&mut self, mut node: usize) -> usize {
        while self.0[node] != node {
            self.0[node] = self.0[self.0[node]];
            node = self.0[node];
        }
        node
    }

    pub fn absorb(&mut self, leader: usize, other_leader: usize) {
        self.0[other_leader] = leader;
    }
}
