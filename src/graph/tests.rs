use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Reversed;

use super::*;

fn graph(edges: &[(u32, u32)]) -> DiGraph<(), ()> {
    DiGraph::from_edges(edges)
}

#[test]
fn random_graphs_have_the_dominators_that_petgraph_finds() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        // Each node leads on, so the last is the only exit.
        let mut edges: Vec<_> = (0..23).map(|n| (n, (n + random.u32(1..4)).min(23))).collect();
        edges.extend((0..random.u32(..16)).map(|_| (random.u32(..23), random.u32(..24))));
        let (graph, entry, exit) = (graph(&edges), NodeIndex::new(0), NodeIndex::new(23));
        let trees = [
            (Dominators::new(&graph, entry), simple_fast(&graph, entry)),
            (Dominators::post(&graph), simple_fast(Reversed(&graph), exit)),
        ];
        for (ours, theirs) in trees {
            for below in graph.node_indices() {
                assert_eq!(ours.parent(below), theirs.immediate_dominator(below), "{edges:?}");
                let above = graph.node_indices().filter(|&above| ours.dominates(above, below));
                let expected = theirs.dominators(below).map_or(0, Iterator::count);
                assert_eq!(above.count(), expected, "{edges:?}");
            }
        }
    }
}

#[test]
fn an_endless_loop_is_an_exit_of_its_own() {
    let tree = Dominators::post(&graph(&[(0, 1), (0, 2), (2, 3), (3, 2)]));
    let parents = [0, 1, 2, 3].map(|node| tree.parent(node.into()).map(NodeIndex::index));
    assert_eq!(parents, [None, None, Some(3), None]);
}

#[test]
fn a_cycle_with_two_ways_in_is_no_loop() {
    let loops = Loops::new(&plain([vec![1, 2], vec![2], vec![1, 3], vec![3]]), 0);
    assert_eq!(loops.latches, [(3, vec![3])]);
    assert_eq!(loops.irreducible, [BackEdge { from: 2, to: 1 }]);
}
