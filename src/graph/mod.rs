//! Depth-first order, back edges, dominators, post-dominators and loops.
//!
//! All of it is written against petgraph's visit traits, so it serves a [`Function`](crate::Function),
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
mod loops;
#[cfg(test)]
mod tests;

pub use depth_first::{BackEdge, back_edges, unreachable};
pub(crate) use depth_first::{DepthFirst, Move, walk};
pub use dominators::Dominators;
pub use loops::Loops;
pub(crate) use loops::{Groups, enclosing_headers};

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
