//! The depth-first walk, and the back edges that it finds, as LLVM's `FindFunctionBackedges` does.
//!
//! The walk keeps the path to the current node on a stack. An edge to a node that is still on that
//! stack closes a cycle: it is a back edge, and its target a loop header.
//!
//! ```text
//!   entry ──▶ head ──▶ body ──▶ latch        stack: entry head body latch
//!              ▲                  │
//!              └──────────────────┘          head is on the stack
//! ```

use petgraph::visit::{IntoNeighbors, IntoNodeIdentifiers, NodeIndexable};

use super::Plain;

/// An edge to a node that the depth-first walk has entered, and not yet left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BackEdge<N> {
    /// Where it starts: the latch, if it closes a natural loop.
    pub from: N,
    /// Where it ends: the header.
    pub to: N,
}

/// What the walk does next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move<N> {
    /// The first arrival at a node. A root has no parent.
    Enter {
        node: N,
        parent: Option<N>,
    },
    Back(BackEdge<N>),
    /// An edge to a node that has been entered and left.
    Skip {
        from: N,
        to: N,
    },
    Leave(N),
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    OnStack,
    Done,
}

/// Walks from each root in turn, taking each node's edges in order.
///
/// petgraph's `depth_first_search` recurses, and would overflow the stack on a long chain.
pub fn walk<G: IntoNeighbors + NodeIndexable>(
    graph: G,
    roots: impl IntoIterator<Item = G::NodeId>,
    mut report: impl FnMut(Move<G::NodeId>),
) {
    let (mut marks, mut stack) = (vec![Mark::Unseen; graph.node_bound()], Vec::with_capacity(32));
    for root in roots {
        if marks[graph.to_index(root)] == Mark::Unseen {
            marks[graph.to_index(root)] = Mark::OnStack;
            stack.push((root, graph.neighbors(root)));
            report(Move::Enter { node: root, parent: None });
        }
        while let Some(&mut (from, ref mut untaken)) = stack.last_mut() {
            let Some(to) = untaken.next() else {
                marks[graph.to_index(from)] = Mark::Done;
                stack.pop();
                report(Move::Leave(from));
                continue;
            };
            report(match marks[graph.to_index(to)] {
                Mark::Unseen => {
                    marks[graph.to_index(to)] = Mark::OnStack;
                    stack.push((to, graph.neighbors(to)));
                    Move::Enter { node: to, parent: Some(from) }
                }
                Mark::OnStack => Move::Back(BackEdge { from, to }),
                Mark::Done => Move::Skip { from, to },
            });
        }
    }
}

/// The back edges, in the order in which a walk from `entry` meets them.
pub fn back_edges<G: IntoNeighbors + NodeIndexable>(
    graph: G,
    entry: G::NodeId,
) -> Vec<BackEdge<G::NodeId>> {
    let mut edges = Vec::new();
    walk(graph, [entry], |step| {
        if let Move::Back(edge) = step {
            edges.push(edge);
        }
    });
    edges
}

/// The nodes that no path from `entry` reaches, in the graph's order.
pub fn unreachable<G: IntoNeighbors + IntoNodeIdentifiers + NodeIndexable>(
    graph: G,
    entry: G::NodeId,
) -> Vec<G::NodeId> {
    let mut reached = vec![false; graph.node_bound()];
    walk(graph, [entry], |step| {
        if let Move::Leave(node) = step {
            reached[graph.to_index(node)] = true;
        }
    });
    graph.node_identifiers().filter(|&node| !reached[graph.to_index(node)]).collect()
}

/// Where an edge leads, in the tree of a depth-first walk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EdgeClass {
    /// To a child: the walk took it.
    Tree,
    /// To an ancestor, or to the node itself.
    Back,
    /// To a descendant that the walk had reached by another way.
    Forward,
    /// To a subtree that the walk had left.
    Cross,
}

impl EdgeClass {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tree => "tree",
            Self::Back => "back",
            Self::Forward => "forward",
            Self::Cross => "cross",
        }
    }
}

/// The record of a walk from one start, continued over whatever that does not reach.
#[derive(Default)]
pub struct DepthFirst {
    /// Every node, each after all that it leads to by edges that do not go back.
    pub postorder: Vec<usize>,
    /// The node from which each was first reached.
    pub parent: Vec<Option<usize>>,
    /// For each node, the preorder numbers of itself and its descendants.
    subtrees: Vec<std::ops::Range<usize>>,
    start: usize,
}

impl DepthFirst {
    pub fn new(graph: &Plain, start: usize) -> Self {
        let count = graph.node_bound();
        let (mut postorder, mut parents) = (Vec::with_capacity(count), vec![None; count]);
        let (mut subtrees, mut entered) = (vec![0..0; count], 0);
        // Dead code is entered at its own top, where it has one.
        let mut is_target = vec![false; count];
        super::edges(graph).for_each(|(_, to)| is_target[to] = true);
        let tops = (0..count).filter(|&node| !is_target[node]);
        walk(graph, (start..count).take(1).chain(tops).chain(0..count), |step| match step {
            Move::Enter { node, parent } => {
                (parents[node], subtrees[node].start) = (parent, entered);
                entered += 1;
            }
            Move::Leave(node) => {
                subtrees[node].end = entered;
                postorder.push(node);
            }
            Move::Back(_) | Move::Skip { .. } => {}
        });
        Self { postorder, parent: parents, subtrees, start }
    }

    /// Whether `node` is `ancestor`, or was reached while `ancestor` was on the stack.
    pub fn descends_from(&self, node: usize, ancestor: usize) -> bool {
        self.subtrees[ancestor].contains(&self.subtrees[node].start)
    }

    /// How many nodes were entered before this one. Those that the start reaches come first.
    pub fn preorder_number(&self, node: usize) -> usize {
        self.subtrees[node].start
    }

    /// For each node, how many were left before it.
    pub fn postorder_numbers(&self) -> Vec<usize> {
        let mut numbers = vec![0; self.postorder.len()];
        self.postorder.iter().enumerate().for_each(|(number, &node)| numbers[node] = number);
        numbers
    }

    /// Parallel edges count as one.
    pub fn class_of(&self, from: usize, to: usize) -> EdgeClass {
        if self.descends_from(from, to) {
            EdgeClass::Back
        } else if self.parent[to] == Some(from) {
            EdgeClass::Tree
        } else if self.descends_from(to, from) {
            EdgeClass::Forward
        } else {
            EdgeClass::Cross
        }
    }

    pub fn is_reachable(&self, node: usize) -> bool {
        self.descends_from(node, self.start)
    }

    /// Whether an edge closes a cycle in reachable code, which makes its target a loop header.
    pub fn is_back_edge(&self, from: usize, to: usize) -> bool {
        self.descends_from(from, to) && self.is_reachable(from)
    }
}
