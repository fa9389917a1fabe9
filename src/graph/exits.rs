//! Where a function ends, for its post-dominator tree.
//!
//! A node without successors is an exit. So that every node leads to one, an endless loop is given
//! an exit too. Any of its nodes would do: the choice here is that of LLVM's `FindRoots`.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::visit::{IntoNeighbors, NodeIndexable};

use super::{Plain, edges, reversed};

/// One node of each *trap*: a strongly connected region that no edge leaves.
pub fn exits(graph: &Plain) -> Vec<usize> {
    let (count, reversed) = (graph.node_bound(), reversed(graph));
    let mut search = Search { graph, reversed, ends: vec![false; count], seen: vec![None; count] };
    let mut exits = Vec::from_iter((0..count).filter(|&it| graph.neighbors(it).next().is_none()));
    exits.iter().for_each(|&exit| search.end_at(exit));
    if !search.ends.contains(&false) {
        return exits;
    }

    let region = regions(graph);
    let mut is_trap = vec![true; count];
    edges(graph).for_each(|(from, to)| is_trap[region[from]] &= region[from] == region[to]);
    let is_trapped = |node: usize| is_trap[region[node]];
    // If each trap is entered only at its first node, a search from outside it chooses the same as
    // one from there. Skipping those searches keeps a chain of endless loops linear.
    let has_side_door = edges(graph)
        .any(|(from, to)| is_trapped(to) && region[from] != region[to] && region[to] != to);
    for start in (0..count).filter(|&start| has_side_door || is_trapped(start)) {
        if !search.ends[start] {
            let furthest = search.furthest_from(start);
            search.end_at(furthest);
            // One outside a trap leads on to another exit, and so is not needed.
            exits.extend(is_trapped(furthest).then_some(furthest));
        }
    }
    exits
}

/// For each node, the first node of its strongly connected region.
fn regions(graph: &Plain) -> Vec<usize> {
    // petgraph's other algorithm recurses, and this one needs edges in both directions.
    let mut both_ways = DiGraph::<(), (), usize>::from_edges(edges(graph));
    (both_ways.node_count()..graph.node_bound()).for_each(|_| _ = both_ways.add_node(()));
    let mut firsts = vec![0; graph.node_bound()];
    for members in kosaraju_scc(&both_ways) {
        let first = members.iter().min().map_or(0, |first| first.index());
        members.iter().for_each(|member| firsts[member.index()] = first);
    }
    firsts
}

struct Search<'a> {
    graph: &'a Plain,
    reversed: Plain,
    /// Whether the node leads to an exit that has been chosen.
    ends: Vec<bool>,
    /// The start of the last search that came by.
    seen: Vec<Option<usize>>,
}

impl Search<'_> {
    fn end_at(&mut self, exit: usize) {
        let mut pending = vec![exit];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut self.ends[node], true) {
                pending.extend(self.reversed.neighbors(node));
            }
        }
    }

    /// The last node that a depth-first walk enters. It takes the successor that comes latest in
    /// the function first, so that swapping the targets of a branch changes nothing.
    fn furthest_from(&mut self, start: usize) -> usize {
        let (mut pending, mut furthest) = (vec![start], start);
        while let Some(node) = pending.pop() {
            if self.seen[node].replace(start) != Some(start) {
                furthest = node;
                let older = pending.len();
                pending.extend(self.graph.neighbors(node));
                pending[older..].sort_unstable();
            }
        }
        furthest
    }
}
