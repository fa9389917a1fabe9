//! Where dominance ends, and its mirror image: which branches decide whether a node runs.
//!
//! Both climb a tree from one end of an edge, up to the parent of its other end. Their size can be
//! the square of the graph's, so both give up past a limit.

use std::iter::successors;

use petgraph::visit::NodeIndexable;

use super::{Dominators, MOST_MEMBERS, Plain, edges, reversed};

/// For each node, those that it does not strictly dominate, though it dominates a predecessor.
///
/// That is where its definitions meet others, and need a phi. Each list is in the graph's order.
pub fn frontiers(graph: &Plain, tree: &Dominators<usize>) -> Option<Vec<Vec<usize>>> {
    let (mut frontiers, mut room) = (vec![Vec::new(); graph.node_bound()], MOST_MEMBERS);
    for (join, source) in edges(&reversed(graph)).filter(|&(_, source)| tree.contains(source)) {
        for node in climb(tree, source, tree.parent(join)) {
            if frontiers[node].last() == Some(&join) {
                // The climb from an earlier predecessor went on from here.
                break;
            }
            room = room.checked_sub(1)?;
            frontiers[node].push(join);
        }
    }
    Some(frontiers)
}

/// An edge after which a node is sure to run, though before it the node could be avoided.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dependence {
    pub branch: usize,
    pub successor: usize,
}

/// For each node, the edges on which it is control dependent, in the graph's order.
///
/// The exit that the tree gives to an endless loop counts as a branch, even if it has one successor.
pub fn control_dependences(
    graph: &Plain,
    post: &Dominators<usize>,
) -> Option<Vec<Vec<Dependence>>> {
    let (mut all, mut room) = (vec![Vec::new(); graph.node_bound()], MOST_MEMBERS);
    let mut last_source = vec![None; graph.node_bound()];
    for (branch, successor) in edges(graph) {
        let is_parallel = last_source[successor].replace(branch) == Some(branch);
        for node in climb(post, successor, post.parent(branch)).take_while(|_| !is_parallel) {
            room = room.checked_sub(1)?;
            all[node].push(Dependence { branch, successor });
        }
    }
    Some(all)
}

/// `start` and its ancestors below `end`.
fn climb(
    tree: &Dominators<usize>,
    start: usize,
    end: Option<usize>,
) -> impl Iterator<Item = usize> {
    successors(Some(start), |&node| tree.parent(node)).take_while(move |&node| Some(node) != end)
}
