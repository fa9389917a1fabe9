//! Which loop or cycle lies in which.
//!
//! A *cycle* is a region in which every node leads to every other. Its *header* is the node that a
//! depth-first walk enters first, and the cycles inside it are those that remain without the header.
//! Its *entries* are the nodes that an edge from outside leads to. With several, it is irreducible.
//!
//! ```text
//!   entry ──▶ left ◀──▶ right       one cycle, with the entries left and right;
//!     └───────────────────▲         no natural loop, as neither dominates the other
//! ```
//!
//! This is Havlak's algorithm, with Ramalingam's change that keeps it near-linear.

use std::iter::successors;
use std::mem::take;

use petgraph::visit::{IntoNeighbors, NodeIndexable};

use super::{BackEdge, DepthFirst, Dominators, Groups, MOST_MEMBERS, Move, Plain, plain, walk};

/// The loops or the cycles that the entry reaches. Each goes by its header.
pub struct Nest {
    places: Vec<Place>,
}

#[derive(Clone, Default)]
struct Place {
    is_header: bool,
    /// The innermost one around the node, other than its own.
    enclosing: Option<usize>,
    /// The outermost one that is entered here, and not at its header.
    side_entry_of: Option<usize>,
    depth: usize,
}

impl Nest {
    /// The natural loops, as in LLVM's `LoopInfo`.
    pub fn of_loops(graph: &Plain, tree: &Dominators<usize>) -> Self {
        let is_root = |&node: &usize| tree.contains(node) && tree.parent(node).is_none();
        Self::new(graph, (0..graph.node_bound()).find(is_root), |edge| {
            tree.dominates(edge.to, edge.from)
        })
    }

    /// As in LLVM's `CycleInfo`, whose walk takes the last successor first. That decides which entry
    /// of an irreducible cycle is its header, and so what is nested in it.
    pub fn of_cycles(graph: &Plain) -> Self {
        let backwards = |node| Vec::from_iter(graph.neighbors(node)).into_iter().rev();
        let nodes = 0..graph.node_bound();
        Self::new(&plain(nodes.clone().map(backwards)), nodes.take(1), |_| true)
    }

    fn new(
        graph: &Plain,
        roots: impl IntoIterator<Item = usize>,
        closes: impl Fn(BackEdge<usize>) -> bool,
    ) -> Self {
        let count = graph.node_bound();
        let (mut places, mut preorder) = (vec![Place::default(); count], Vec::new());
        // A node that the walk has left belongs to its nearest ancestor on the stack.
        let (mut subtrees, mut parents) = (Groups::new(count), vec![None; count]);
        // An edge waits at the nearest common ancestor of its ends, as nothing below that holds both.
        let mut waiting = vec![Vec::new(); count];
        // What is found so far is collapsed into its headers, which take over the edges into it.
        let (mut found, mut sources) = (Groups::new(count), vec![Vec::new(); count]);
        let mut latches = vec![Vec::new(); count];
        walk(graph, roots, |step| match step {
            Move::Enter { node, parent } => {
                preorder.push(node);
                parents[node] = parent;
                sources[node].extend(parent);
            }
            Move::Back(edge) if closes(edge) => latches[edge.to].push(edge.from),
            Move::Back(BackEdge { from, to }) | Move::Skip { from, to } => {
                waiting[subtrees.find(to)].push((from, to));
            }
            Move::Leave(node) => {
                for (from, to) in take(&mut waiting[node]) {
                    let outermost = found.find(to);
                    sources[outermost].push(from);
                    places[to].side_entry_of = Some(outermost).filter(|&header| header != to);
                }
                let mut pending = take(&mut latches[node]);
                places[node].is_header = !pending.is_empty();
                while let Some(member) = pending.pop().map(|it| found.find(it)) {
                    if member != node {
                        found.absorb(node, member);
                        places[member].enclosing = Some(node);
                        pending.append(&mut sources[member]);
                    }
                }
                parents[node].into_iter().for_each(|parent| subtrees.absorb(parent, node));
            }
        });
        for node in preorder {
            let around = places[node].enclosing.map_or(0, |header| places[header].depth);
            places[node].depth = around + usize::from(places[node].is_header);
        }
        Self { places }
    }

    /// In the graph's order.
    pub fn headers(&self) -> impl Iterator<Item = usize> {
        (0..self.places.len()).filter(|&node| self.is_header(node))
    }

    pub fn is_header(&self, node: usize) -> bool {
        self.places[node].is_header
    }

    /// The innermost one that holds the node. A header is in its own.
    pub fn innermost(&self, node: usize) -> Option<usize> {
        if self.is_header(node) { Some(node) } else { self.enclosing(node) }
    }

    /// The innermost one that holds the node, other than the one that it heads.
    pub fn enclosing(&self, node: usize) -> Option<usize> {
        self.places[node].enclosing
    }

    /// How many hold the node.
    pub fn depth(&self, node: usize) -> usize {
        self.places[node].depth
    }

    /// For each header, its cycle's entries, itself first. None if there are too many in all, as a
    /// node can be an entry of every cycle around it.
    pub fn entries(&self) -> Option<Vec<Vec<usize>>> {
        let (mut entries, mut room) = (vec![Vec::new(); self.places.len()], MOST_MEMBERS);
        self.headers().for_each(|header| entries[header].push(header));
        for node in 0..self.places.len() {
            for header in self.entered_at(node) {
                room = room.checked_sub(1)?;
                entries[header].push(node);
            }
        }
        Some(entries)
    }

    /// The cycles that have the node as an entry besides their header, from the inside out.
    fn entered_at(&self, node: usize) -> impl Iterator<Item = usize> {
        let outermost = self.places[node].side_entry_of;
        let next = move |&at: &usize| self.enclosing(at).filter(|_| Some(at) != outermost);
        successors(outermost.and(self.enclosing(node)), next)
    }

    /// For each node, whether it heads a cycle that has other entries too.
    pub fn irreducible_headers(&self) -> Vec<bool> {
        let mut marks = vec![false; self.places.len()];
        // Those that reach furthest out go first, so that the others can stop where they meet a mark.
        let mut entries = Vec::from_iter(0..self.places.len());
        entries.retain(|&node| self.places[node].side_entry_of.is_some());
        entries.sort_by_key(|&node| self.places[node].side_entry_of.map(|it| self.depth(it)));
        for entry in entries {
            for header in self.entered_at(entry) {
                if std::mem::replace(&mut marks[header], true) {
                    break;
                }
            }
        }
        marks
    }

    /// For each node, whether it is an entry of an irreducible cycle, be it the header or another.
    pub fn irreducible_entries(&self) -> Vec<bool> {
        let headers = self.irreducible_headers().into_iter().zip(&self.places);
        headers.map(|(is_header, place)| is_header || place.side_entry_of.is_some()).collect()
    }
}

/// For each node, dead ones too, the header of the cycle around it, as `walk` found them.
pub fn enclosing_headers(graph: &Plain, walk: &DepthFirst) -> Vec<Option<usize>> {
    let roots = walk.postorder.iter().copied().filter(|&node| walk.parent[node].is_none());
    Nest::new(graph, roots, |_| true).places.into_iter().map(|place| place.enclosing).collect()
}
