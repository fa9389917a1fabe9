//! Depth-first order, back edges, dominators, post-dominators, frontiers and loops.
//!
//! What is public is written against petgraph's visit traits, so it serves a [`Function`](crate::Function),
//! a listing of machine code, the layout's graph and any graph of petgraph's alike.
//!
//! ```
//! use cfglens::graph::{Dominators, Loops};
//! use cfglens::petgraph::algo::is_cyclic_directed;
//!
//! let f = cfglens::Module::load("examples/all-four.ll")?.function("find")?;
//! let header = Loops::new(&f, f.entry()).latches[0].0;
//! assert!(Dominators::new(&f, f.entry()).dominates(f.entry(), header));
//! assert!(is_cyclic_directed(&f));
//! # Ok::<(), cfglens::Error>(())
//! ```

mod depth_first;
mod dominators;
mod exits;
mod frontiers;
mod loops;
mod nest;
#[cfg(test)]
mod tests;

pub use depth_first::{BackEdge, back_edges, unreachable};
pub(crate) use depth_first::{DepthFirst, EdgeClass, Move, walk};
pub use dominators::Dominators;
pub(crate) use exits::exits;
pub(crate) use frontiers::{Dependence, control_dependences, frontiers};
pub(crate) use loops::Groups;
pub use loops::Loops;
pub(crate) use nest::{Nest, enclosing_headers};
use petgraph::visit::{IntoNeighbors, NodeIndexable};

/// The most members that a graph's frontiers, control dependences or cycles' entries may have in all.
pub(crate) const MOST_MEMBERS: usize = 1_000_000;

/// A graph whose nodes are `0..n`, and whose edges keep their order.
pub(crate) type Plain = petgraph::adj::UnweightedList<usize>;

/// The graph that has, for each node, these successors.
pub(crate) fn plain(successors: impl IntoIterator<Item: IntoIterator<Item = usize>>) -> Plain {
    let mut graph = Plain::new();
    for targets in successors {
        graph.add_node_from_edges(targets.into_iter().map(|target| (target, ())));
    }
    graph
}

/// Each edge's source and target, by source.
pub(crate) fn edges(graph: &Plain) -> impl Iterator<Item = (usize, usize)> {
    (0..graph.node_bound()).flat_map(move |from| graph.neighbors(from).map(move |to| (from, to)))
}

/// The graph with every edge turned round.
fn reversed(graph: &Plain) -> Plain {
    let mut sources = vec![Vec::new(); graph.node_bound()];
    edges(graph).for_each(|(from, to)| sources[to].push(from));
    plain(sources)
}
