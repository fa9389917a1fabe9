//! Which nodes every path from the entry, or to an exit, must pass through.

use std::hash::Hash;
use std::ops::Range;

use petgraph::visit::{
    IntoNeighbors, IntoNeighborsDirected, IntoNodeIdentifiers, NodeIndexable, Visitable,
};
use rustc_hash::FxHashMap;

use super::{Move, Plain, exits, plain, reversed, walk};

/// A dominator tree, or a post-dominator tree.
#[derive(Debug, Clone)]
pub struct Dominators<N>(FxHashMap<N, Place<N>>);

#[derive(Debug, Clone)]
struct Place<N> {
    parent: Option<N>,
    /// The tree is numbered in preorder, so that each subtree is a range.
    subtree: Range<usize>,
}

impl<N: Copy + Eq + Hash> Dominators<N> {
    /// `a` dominates `b` if every path from `entry` to `b` passes through `a`.
    pub fn new<G: IntoNeighbors<NodeId = N> + NodeIndexable>(graph: G, entry: N) -> Self {
        let (nodes, parents) = immediate_dominators(graph, entry);
        Self::of_tree(&parents, |number| Some(nodes[number]))
    }

    /// `a` post-dominates `b` if every path from `b` to an exit passes through `a`.
    ///
    /// An exit is a node without successors. Where a loop has no way out, one of its nodes counts as
    /// an exit too: the one that LLVM's `PostDominatorTree` takes.
    pub fn post<G>(graph: G) -> Self
    where
        G: IntoNeighborsDirected<NodeId = N> + IntoNodeIdentifiers + NodeIndexable + Visitable,
    {
        // The choice goes by the order of the nodes, which need not be that of their indices.
        let (nodes, mut positions) =
            (Vec::from_iter(graph.node_identifiers()), vec![0; graph.node_bound()]);
        nodes.iter().enumerate().for_each(|(at, &node)| positions[graph.to_index(node)] = at);
        let targets = |&node: &N| graph.neighbors(node).map(|to| positions[graph.to_index(to)]);
        Self::post_by_position(&plain(nodes.iter().map(targets)), |at| nodes[at])
    }

    fn post_by_position(graph: &Plain, node: impl Fn(usize) -> N) -> Self {
        let mut reversed = reversed(graph);
        // One more node stands for the end of the function, and follows all exits.
        let end = reversed.add_node_from_edges(exits(graph).into_iter().map(|exit| (exit, ())));
        let (positions, parents) = immediate_dominators(&reversed, end);
        Self::of_tree(&parents, |number| (number > 0).then(|| node(positions[number])))
    }

    /// Each number's parent is a lower number.
    fn of_tree(parents: &[usize], node: impl Fn(usize) -> Option<N>) -> Self {
        let mut sizes = vec![1; parents.len()];
        (1..parents.len()).rev().for_each(|child| sizes[parents[child]] += sizes[child]);
        let mut tree = FxHashMap::with_capacity_and_hasher(parents.len(), Default::default());
        tree.extend(node(0).map(|root| (root, Place { parent: None, subtree: 0..sizes[0] })));
        // The first number in each subtree that no child has taken yet.
        let mut vacant = vec![1; parents.len()];
        for (child, &parent) in parents.iter().enumerate().skip(1) {
            let subtree = vacant[parent]..vacant[parent] + sizes[child];
            (vacant[parent], vacant[child]) = (subtree.end, subtree.start + 1);
            tree.extend(node(child).map(|it| (it, Place { parent: node(parent), subtree })));
        }
        Self(tree)
    }

    /// The node's immediate dominator.
    pub fn parent(&self, node: N) -> Option<N> {
        self.0.get(&node)?.parent
    }

    /// False for a node that the entry does not reach, or that is newer than the tree.
    pub fn contains(&self, node: N) -> bool {
        self.0.contains_key(&node)
    }

    /// A node of the tree dominates itself.
    pub fn dominates(&self, above: N, below: N) -> bool {
        let places = self.0.get(&above).zip(self.0.get(&below));
        places.is_some_and(|(above, below)| above.subtree.contains(&below.subtree.start))
    }
}

impl Dominators<usize> {
    /// [`Self::post`], for a graph that does not know its predecessors.
    pub(crate) fn post_of_plain(graph: &Plain) -> Self {
        Self::post_by_position(graph, |node| node)
    }
}

/// The nodes in preorder, and the number of each one's immediate dominator.
///
/// By Semi-NCA, as in LLVM. petgraph's own algorithm is quadratic on a join of many deep blocks.
///
/// A node's *semidominator* is the earliest one with a path to it through later nodes only.
/// Its immediate dominator is the nearest dominator of its parent that is no later than that.
fn immediate_dominators<G: IntoNeighbors + NodeIndexable>(
    graph: G,
    entry: G::NodeId,
) -> (Vec<G::NodeId>, Vec<usize>) {
    let (mut nodes, mut numbers) = (Vec::new(), vec![0; graph.node_bound()]);
    let (mut parents, mut predecessors) = (Vec::new(), Vec::<Vec<usize>>::new());
    walk(graph, [entry], |step| match step {
        Move::Enter { node, parent } => {
            let parent = parent.map_or(0, |parent| numbers[graph.to_index(parent)]);
            numbers[graph.to_index(node)] = nodes.len();
            nodes.push(node);
            parents.push(parent);
            predecessors.push(vec![parent]);
        }
        Move::Back(super::BackEdge { from, to }) | Move::Skip { from, to } => {
            predecessors[numbers[graph.to_index(to)]].push(numbers[graph.to_index(from)]);
        }
        Move::Leave(_) => {}
    });

    // For each node that is done: an ancestor, and the earliest semidominator on the way there.
    let (mut ancestors, mut earliest) = (parents.clone(), Vec::from_iter(0..nodes.len()));
    let (mut semidominators, mut path) = (earliest.clone(), Vec::new());
    for node in (1..nodes.len()).rev() {
        for &source in &predecessors[node] {
            let upwards = std::iter::successors(Some(source), |&done| Some(ancestors[done]));
            path.extend(upwards.take_while(|&done| ancestors[done] > node));
            while let Some(done) = path.pop() {
                earliest[done] = earliest[done].min(earliest[ancestors[done]]);
                ancestors[done] = ancestors[ancestors[done]];
            }
            earliest[node] = earliest[node].min(earliest[source]);
        }
        semidominators[node] = earliest[node];
    }
    let mut dominators = parents;
    for node in 1..nodes.len() {
        while dominators[node] > semidominators[node] {
            dominators[node] = dominators[dominators[node]];
        }
    }
    (nodes, dominators)
}
