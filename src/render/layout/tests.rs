//! What must hold for any graph, and how the familiar shapes come out.

use fastrand::Rng;

use super::history::{Delta, Frame};
use super::steady::allowed_slack;
use super::{Layout, Link, Node, Point, Rect, Size};

fn graph(successors: impl IntoIterator<Item = impl IntoIterator<Item = usize>>) -> Vec<Node> {
    let node = |links: Vec<Link>| Node {
        size: Size { width: 120, height: 40 },
        fans_out: links.len() > 2,
        links,
    };
    let link = |to| Link { to, ..Link::default() };
    successors.into_iter().map(|to| node(to.into_iter().map(link).collect())).collect()
}

/// Mostly short forward edges, like real code, with enough others for irreducible and dead parts.
fn random_graph(rng: &mut Rng) -> Vec<Node> {
    let count = rng.usize(1..40);
    let wildness = rng.u8(..6);
    let mut nodes = vec![Node::default(); count];
    for (from, node) in nodes.iter_mut().enumerate() {
        node.size = Size { width: rng.i32(30..400), height: rng.i32(20..200) };
        node.fans_out = rng.u8(..8) == 0;
        for _ in 0..[0, 1, 1, 1, 2, 2, 2, 5][rng.usize(..8)] {
            let near = (from + rng.usize(1..4)).min(count - 1);
            node.links.push(Link {
                to: if rng.u8(..10) < wildness { rng.usize(..count) } else { near },
                label: Size { width: rng.i32(0..60), height: 14 },
                style: rng.u8(..5) / 3,
                aside: rng.u8(..10) == 0,
            });
        }
    }
    nodes
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

fn segment(ends: &[Point]) -> Rect {
    let dot = |at: Point| Rect::at(at.x, at.y, Size::default());
    dot(ends[0]).union(dot(ends[1]))
}

fn centre(block: Rect) -> i32 {
    block.left + block.width() / 2
}

/// Resizes a block, adds one, or drops, swaps or redirects edges. Blocks keep their positions.
fn edit(nodes: &mut Vec<Node>, rng: &mut Rng) {
    let count = nodes.len();
    let node = &mut nodes[rng.usize(..count)];
    match (rng.u8(..5), node.links.first_mut()) {
        (0, Some(link)) => link.to = rng.usize(..count),
        (1, Some(_)) => node.links.reverse(),
        (2, Some(_)) => node.links.truncate(node.links.len() - 1),
        (3, Some(link)) => {
            let next = std::mem::replace(&mut link.to, count);
            nodes.extend(graph([[next]]));
        }
        _ => node.size.width = rng.i32(30..900),
    }
}

/// Lays out `nodes` as the step after `layout`. The slack that is allowed grows with the number of
/// earlier centres, so `padding` lets a small graph take on as much as a large one.
fn after(layout: &Layout, nodes: &[Node], padding: usize) -> Layout {
    let mut earlier: Vec<_> = layout.blocks.iter().map(|&block| Some(centre(block))).collect();
    earlier.resize(nodes.len() + padding, None);
    Layout::near(nodes, &earlier)
}

/// Single pictures, the steps of histories, and pairs.
fn for_random_layouts(check: impl Fn(&[Node], &Layout, u64)) {
    for seed in 0..600 {
        let mut rng = Rng::with_seed(seed);
        let mut nodes = random_graph(&mut rng);
        let mut layout = Layout::of(&nodes);
        check(&nodes, &layout, seed);
        for _ in 0..if seed < 80 { 8 } else { 0 } {
            edit(&mut nodes, &mut rng);
            layout = after(&layout, &nodes, 10_000);
            check(&nodes, &layout, seed);
        }
        if seed < 150 {
            let versions = [nodes, random_graph(&mut rng)];
            versions
                .iter()
                .zip(abreast(&versions))
                .for_each(|(it, layout)| check(it, &layout, seed));
        }
    }
}

/// Nodes in the same position are one block.
fn abreast(versions: &[Vec<Node>]) -> Vec<Layout> {
    let version = |nodes: &Vec<Node>| (nodes.clone(), (0..nodes.len() as u32).collect());
    Layout::abreast(&Vec::from_iter(versions.iter().map(version)))
}

fn tops(layout: &Layout) -> Vec<i32> {
    layout.blocks.iter().map(|block| block.top).collect()
}

#[test]
fn side_by_side_a_block_keeps_its_height() {
    // 4 and 5 are merged into 1, which grows but need not push them down.
    let before = graph([&[1, 2][..], &[4], &[3], &[], &[5], &[3]].map(|it| it.to_vec()));
    let mut after = graph([&[1, 2][..], &[3], &[3], &[]].map(|it| it.to_vec()));
    after[1].size.height *= 3;
    let alone = tops(&Layout::of(&before));
    let both = abreast(&[before, after]);
    assert_eq!(tops(&both[0])[..4], tops(&both[1]));
    assert_eq!(tops(&both[0]), alone);
}

#[test]
fn of_blocks_that_change_places_only_the_one_that_moved_gives_up() {
    let before = graph([&[1][..], &[2, 5], &[3], &[4], &[1], &[]].map(|it| it.to_vec()));
    let rotated = graph([&[2][..], &[2, 5], &[3], &[4], &[1], &[]].map(|it| it.to_vec()));
    let both = abreast(&[before, rotated]);
    let are_level = tops(&both[0]).into_iter().zip(tops(&both[1])).map(|(a, b)| a == b);
    assert_eq!(Vec::from_iter(are_level), [true, false, true, true, true, true]);
}

fn assert_edges_join_their_blocks(nodes: &[Node], layout: &Layout, seed: u64) {
    for ((node, source), routes) in nodes.iter().zip(&layout.blocks).zip(&layout.routes) {
        assert_eq!(routes.len(), node.links.len(), "seed {seed}");
        for (link, route) in node.links.iter().zip(routes) {
            let (points, target) = (&route.points, layout.blocks[link.to]);
            let (start, end) = (points[0], points[points.len() - 1]);
            assert!(start.y == source.bottom && start.y < points[1].y, "seed {seed}");
            assert!(end.y == target.top && points[points.len() - 2].y < end.y, "seed {seed}");
            assert!((source.left..source.right).contains(&start.x), "seed {seed}");
            assert!((target.left..target.right).contains(&end.x), "seed {seed}");
            for (at, ends) in points.windows(2).enumerate() {
                let across =
                    if at % 2 == 0 { segment(ends).width() } else { segment(ends).height() };
                assert_eq!(across, 0, "seed {seed}: segments must be vertical and level in turn");
            }
        }
    }
}

#[test]
fn every_edge_runs_from_its_source_to_its_target() {
    for_random_layouts(assert_edges_join_their_blocks);
}

#[test]
fn blocks_and_labels_never_overlap() {
    for_random_layouts(|nodes, layout, seed| {
        let labels = layout.routes.iter().flatten().map(|route| route.label);
        let boxes: Vec<Rect> = layout.blocks.iter().copied().chain(labels).collect();
        for (at, &a) in boxes.iter().enumerate() {
            assert!(boxes[..at].iter().all(|&b| !overlap(a, b)), "seed {seed}");
            assert_eq!(layout.bounds.union(a), layout.bounds, "seed {seed}");
        }
        for (node, block) in nodes.iter().zip(&layout.blocks) {
            assert!(block.width() >= node.size.width && block.height() == node.size.height);
            assert!(block.top >= layout.blocks[0].top, "seed {seed}: the entry is on top");
        }
    });
}

#[test]
fn no_edge_passes_through_a_block() {
    for_random_layouts(|_, layout, seed| {
        for ends in layout.routes.iter().flatten().flat_map(|route| route.points.windows(2)) {
            assert!(layout.blocks.iter().all(|&b| !overlap(segment(ends), b)), "seed {seed}");
        }
    });
}

#[test]
fn deltas_rebuild_every_frame() {
    for seed in 0..50 {
        let mut nodes = random_graph(&mut Rng::with_seed(seed));
        let mut shown = Frame::default();
        while !nodes.is_empty() {
            let ids: Vec<u32> = (0..nodes.len() as u32).collect();
            let frame = shown.followed_by(&ids, &nodes);
            shown.apply(&Delta::between(&shown, &frame));
            assert_eq!(shown, frame, "seed {seed}");
            let last = nodes.len() - 1;
            nodes.pop();
            nodes.iter_mut().for_each(|node| node.links.retain(|link| link.to != last));
        }
    }
}

#[test]
fn an_unchanged_graph_is_laid_out_as_before() {
    for seed in 0..40 {
        let nodes = random_graph(&mut Rng::with_seed(seed));
        let layout = Layout::of(&nodes);
        assert_eq!(after(&layout, &nodes, 0), layout, "seed {seed}");
    }
}

#[test]
fn a_history_stays_compact_and_keeps_its_entry_in_place() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut nodes = random_graph(&mut rng);
        let mut layout = Layout::of(&nodes);
        for _ in 0..10 {
            edit(&mut nodes, &mut rng);
            layout = after(&layout, &nodes, 0);
            assert_eq!(centre(layout.blocks[0]), 0, "seed {seed}");
            for (&held, tidy) in layout.blocks.iter().zip(Layout::of(&nodes).blocks) {
                let shift = centre(held).abs_diff(centre(tidy)) as usize;
                assert!(shift <= allowed_slack(nodes.len()), "seed {seed}");
            }
        }
    }
}

/// The centres of the entry's two branches, each a chain of `length`, before and after the first
/// block on the left shrinks from `width`.
fn branches_as_one_shrinks(length: usize, width: i32) -> [[Option<i32>; 2]; 2] {
    let chains =
        (1..=2 * length).map(|at| Vec::from_iter((at <= 2 * length - 2).then_some(at + 2)));
    let mut nodes = graph([vec![1, 2]].into_iter().chain(chains));
    let ids: Vec<u32> = (0..nodes.len() as u32).collect();
    let mut frame = Frame::default();
    [width, 120].map(|width| {
        nodes[1].size.width = width;
        frame = frame.followed_by(&ids, &nodes);
        [frame.centre(1), frame.centre(2)]
    })
}

#[test]
fn long_branches_stay_put_when_a_block_shrinks() {
    let [before, after] = branches_as_one_shrinks(50, 1_120);
    assert_eq!(after, before);
}

#[test]
fn a_gap_is_closed_if_it_is_large_or_the_graph_is_small() {
    let [tidy, _] = branches_as_one_shrinks(50, 120);
    assert_eq!(branches_as_one_shrinks(50, 9_000)[1], tidy);
    assert_eq!(branches_as_one_shrinks(3, 1_120)[1], tidy);
}

#[test]
fn a_diamond_is_symmetric_and_has_no_bend() {
    let layout = Layout::of(&graph([vec![1, 2], vec![3], vec![3], vec![]]));
    let centres: Vec<i32> = layout.blocks.iter().copied().map(centre).collect();
    assert!(centres[1] < 0);
    assert_eq!(centres, [0, centres[1], -centres[1], 0]);
    assert!(layout.routes.iter().flatten().all(|route| route.points.len() == 2));
}

#[test]
fn a_loop_has_its_exit_below_and_its_back_edge_up_the_side() {
    let layout = Layout::of(&graph([vec![1], vec![4, 2], vec![3], vec![1], vec![]]));
    assert!(layout.blocks[4].top > layout.blocks[3].bottom);
    let lane = layout.routes[3][0].points[2].x;
    assert!(layout.blocks[1..4].iter().all(|block| lane < block.left));
}

#[test]
fn long_edges_to_one_target_share_a_lane() {
    let layout = Layout::of(&graph([vec![1, 4], vec![2, 4], vec![3, 4], vec![4], vec![]]));
    let ends: Vec<_> = layout.routes[..3].iter().map(|routes| routes[1].points.last()).collect();
    assert_eq!(ends, [ends[0]; 3]);
}

#[test]
fn huge_graphs_need_no_stack() {
    let (long, wide, deep) = (100_000, 1_000, 10_000);
    let chain = graph((1..=long).map(|next| (next < long).then_some(next)));
    let cases = (0..wide).map(|_| vec![wide + 1]);
    let switch = graph([(1..=wide).collect()].into_iter().chain(cases).chain([vec![]]));
    let headers = (0..deep).map(|level| vec![level + 1, 2 * deep - level]);
    let nest = graph(headers.chain((0..deep).rev().map(|header| vec![header])).chain([vec![]]));
    for nodes in [chain, switch, nest] {
        assert_edges_join_their_blocks(&nodes, &Layout::of(&nodes), 0);
    }
}
