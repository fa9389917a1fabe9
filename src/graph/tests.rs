use std::collections::BTreeSet;
use std::iter::successors;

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

/// Any node may have any successors, or none.
fn tangles() -> impl Iterator<Item = Plain> {
    let mut random = fastrand::Rng::with_seed(2);
    (0..500).map(move |_| {
        let count = random.usize(1..12);
        let mut targets = |_| {
            let degree = [0, 1, 1, 2, 2, 2, 2, 3][random.usize(..8)];
            Vec::from_iter((0..degree).map(|_| random.usize(..count)))
        };
        plain((0..count).map(&mut targets))
    })
}

#[test]
fn frontiers_and_control_dependences_meet_their_definitions() {
    for graph in tangles() {
        let (tree, post) = (Dominators::new(&graph, 0), Dominators::post_of_plain(&graph));
        let frontiers = frontiers(&graph, &tree).unwrap();
        let dependences = control_dependences(&graph, &post).unwrap();
        for node in 0..graph.node_bound() {
            let ends = |tree: &Dominators<_>, near, far| {
                tree.dominates(node, near) && (node == far || !tree.dominates(node, far))
            };
            let joins = edges(&graph).filter(|&(from, to)| ends(&tree, from, to)).map(|it| it.1);
            assert_eq!(frontiers[node], Vec::from_iter(BTreeSet::from_iter(joins)), "{graph:?}");
            let deciding = edges(&graph).filter(|&(from, to)| ends(&post, to, from));
            let mut found =
                Vec::from_iter(dependences[node].iter().map(|it| (it.branch, it.successor)));
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter(BTreeSet::from_iter(deciding)), "{graph:?}");
        }
    }
}

#[test]
fn the_entries_of_a_cycle_are_where_edges_come_in() {
    for graph in tangles() {
        let (nest, walk) = (Nest::of_cycles(&graph), DepthFirst::new(&graph, 0));
        let holds = |header, node| {
            successors(nest.innermost(node), |&it| nest.enclosing(it)).any(|it| it == header)
        };
        for header in nest.headers() {
            let live = edges(&graph).filter(|&(from, to)| walk.is_reachable(from) && to != header);
            let ways_in = live.filter(|&(from, to)| holds(header, to) && !holds(header, from));
            let entries = BTreeSet::from_iter(ways_in.map(|(_, to)| to));
            let found = &nest.entries().unwrap()[header];
            assert_eq!(found[1..], Vec::from_iter(entries.clone()), "{graph:?}");
            assert_eq!(nest.irreducible_headers()[header], !entries.is_empty(), "{graph:?}");
        }
    }
}

#[test]
fn a_walk_has_four_kinds_of_edges() {
    use EdgeClass::*;
    let graph = plain([vec![1, 2, 3], vec![2], vec![1], vec![2]]);
    let walk = DepthFirst::new(&graph, 0);
    let classes = Vec::from_iter(edges(&graph).map(|(from, to)| walk.class_of(from, to)));
    assert_eq!(classes, [Tree, Forward, Tree, Tree, Back, Cross]);
    assert_eq!([0, 1, 2, 3].map(|node| walk.preorder_number(node)), [0, 1, 2, 3]);
    assert_eq!(walk.postorder_numbers(), [3, 1, 0, 2]);
}

#[test]
fn frontiers_past_the_limit_are_given_up() {
    // Each node of the first half heads a loop around all that follow it.
    let half = 1500;
    let latches = (0..half).map(|node| vec![half - 1 - node, half + node + 1]);
    let graph = plain((0..half).map(|node| vec![node + 1]).chain(latches).chain([vec![]]));
    let tree = Dominators::new(&graph, 0);
    assert_eq!(Nest::of_loops(&graph, &tree).depth(half), half);
    assert_eq!(frontiers(&graph, &tree), None);
    assert_eq!(control_dependences(&graph, &Dominators::post_of_plain(&graph)), None);
}
