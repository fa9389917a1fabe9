//! The dominator tree of the downward arcs, ordered from left to right.
//!
//! ```text
//!          if
//!        /  :  \        `join` is a child of `if`, between the branches that lead to it.
//!    then   :   else    The dotted *stem* is the lane of the edge from `if` to `join`, if any.
//!        \  :  /
//!         join
//! ```

use super::{Flow, Rows};

/// What hangs from a node.
#[derive(Clone, Copy)]
pub enum Child {
    /// A node that it dominates, on a stem if that is more than a row down.
    Node(usize),
    /// The place for the lane of an arc to some other node.
    Arc(usize),
}

impl Child {
    pub fn node(&self) -> Option<usize> {
        match *self {
            Self::Node(node) => Some(node),
            Self::Arc(_) => None,
        }
    }
}

pub struct Tree {
    pub children: Vec<Vec<Child>>,
    /// The arc, if any, from each node's parent straight to it.
    pub stem_arc: Vec<Option<usize>>,
    /// Of two things in one row, the one with the lower rank is on the left.
    pub node_rank: Vec<usize>,
    pub arc_rank: Vec<usize>,
}

impl Tree {
    pub fn new(flow: &Flow, rows: &Rows) -> Self {
        let count = flow.nodes.len();
        let mut ancestry = Ancestry::new(count, flow.root);
        for &node in &rows.order[1..] {
            let sources = flow.down_to(node).map(|(_, arc)| arc.from);
            let dominator = sources.reduce(|a, b| ancestry.common(a, b));
            ancestry.attach(node, dominator.unwrap_or(flow.root));
        }

        // Successors take the places of their arcs; a join goes midway between its sources.
        let mut placed: Vec<Vec<(f64, Child)>> = vec![Vec::new(); count];
        let mut place = vec![0.0; count];
        let mut stem_arc = vec![None; count];
        for &node in &rows.order {
            if node != flow.root && stem_arc[node].is_none() {
                let branches = flow.down_to(node).map(|(_, arc)| ancestry.level(arc.from, node));
                let (low, high) = branches.fold((f64::MAX, f64::MIN), |(low, high), branch| {
                    (low.min(place[branch]), high.max(place[branch]))
                });
                place[node] = f64::midpoint(low, high);
                placed[ancestry.parent[node]].push((place[node], Child::Node(node)));
            }
            let mut arcs: Vec<_> = flow.down_from(node).collect();
            arcs.sort_by_key(|(_, arc)| rows.leaves_loop(node, arc.link.to));
            for (slot, (index, arc)) in arcs.into_iter().enumerate() {
                let to = arc.link.to;
                if ancestry.parent[to] == node && stem_arc[to].is_none() {
                    (stem_arc[to], place[to]) = (Some(index), slot as f64);
                    placed[node].push((slot as f64, Child::Node(to)));
                } else {
                    placed[node].push((slot as f64, Child::Arc(index)));
                }
            }
        }
        let children = placed.into_iter().map(|mut children| {
            children.sort_by(|a, b| a.0.total_cmp(&b.0));
            children.into_iter().map(|(_, child)| child).collect()
        });
        let (node_rank, arc_rank) = (vec![0; count], vec![0; flow.arcs.len()]);
        Self { children: children.collect(), stem_arc, node_rank, arc_rank }.ranked(flow.root)
    }

    fn ranked(mut self, root: usize) -> Self {
        let mut stack = vec![Child::Node(root)];
        let mut rank = 0;
        while let Some(child) = stack.pop() {
            match child {
                Child::Arc(arc) => self.arc_rank[arc] = rank,
                Child::Node(node) => {
                    self.node_rank[node] = rank;
                    stack.extend(self.children[node].iter().rev());
                }
            }
            rank += 1;
        }
        self
    }
}

/// A growing tree that finds ancestors in logarithmic time, by Myers's skew-binary jump pointers.
struct Ancestry {
    parent: Vec<usize>,
    jump: Vec<usize>,
    depth: Vec<usize>,
}

impl Ancestry {
    fn new(count: usize, root: usize) -> Self {
        Self { parent: vec![root; count], jump: vec![root; count], depth: vec![0; count] }
    }

    fn attach(&mut self, node: usize, parent: usize) {
        let (near, far) = (self.jump[parent], self.jump[self.jump[parent]]);
        let is_even = self.depth[parent] - self.depth[near] == self.depth[near] - self.depth[far];
        self.parent[node] = parent;
        self.jump[node] = if is_even { far } else { parent };
        self.depth[node] = self.depth[parent] + 1;
    }

    /// Climbs from `node` until it is no deeper than `other`.
    fn level(&self, mut node: usize, other: usize) -> usize {
        while self.depth[node] > self.depth[other] {
            let overshoots = self.depth[self.jump[node]] < self.depth[other];
            node = if overshoots { self.parent[node] } else { self.jump[node] };
        }
        node
    }

    fn common(&self, a: usize, b: usize) -> usize {
        let (mut a, mut b) = (self.level(a, b), self.level(b, a));
        while a != b {
            let step = if self.jump[a] == self.jump[b] { &self.parent } else { &self.jump };
            (a, b) = (step[a], step[b]);
        }
        a
    }
}
