//! Vertical lanes for the downward arcs that pass a row.
//!
//! An arc joins a lane to its target if it can get there without passing under another block.
//! Otherwise it opens its own.

use std::collections::BTreeMap;

use super::{Flow, Rows, Tree};

/// For each arc that needs a lane, the arc that opened it.
pub fn assign(flow: &Flow, rows: &Rows, tree: &Tree) -> Vec<Option<usize>> {
    let room = room_in_row(rows, tree);
    let mut lanes = vec![None; flow.arcs.len()];
    for target in 0..flow.nodes.len() {
        let mut long: Vec<_> = (flow.down_to(target))
            .filter(|(_, arc)| arc.is_visible && rows.of[arc.from] + 1 < rows.of[target])
            .collect();
        long.sort_by_key(|(_, arc)| (rows.of[arc.from], tree.node_rank[arc.from]));
        let mut open = BTreeMap::new();
        let mut previous = None;
        for (index, arc) in long {
            let (style, own) = (arc.link.style, tree.node_rank[arc.from]);
            let (left, right) = room[arc.from];
            // Back edges run on the left of a loop, so its exits keep to the right.
            let left = if rows.leaves_loop(arc.from, target) { own } else { left };
            let on_right = open.range((style, own)..(style, right)).next();
            let on_left = open.range((style, left)..(style, own)).next_back();
            let of_neighbour = previous.filter(|&(key, _)| key == (style, left));
            let near = on_right.or(on_left).map(|(_, &lane)| lane);
            let lane = near.or(of_neighbour.map(|(_, lane)| lane)).unwrap_or_else(|| {
                let is_stem = tree.stem_arc[target] == Some(index);
                let rank = if is_stem { tree.node_rank[target] } else { tree.arc_rank[index] };
                open.insert((style, rank), index);
                index
            });
            previous = Some(((style, own), lane));
            lanes[index] = Some(lane);
        }
    }
    lanes
}

/// For each node, the ranks of its neighbours in the row.
fn room_in_row(rows: &Rows, tree: &Tree) -> Vec<(usize, usize)> {
    let mut nodes = rows.order.clone();
    nodes.sort_unstable_by_key(|&node| (rows.of[node], tree.node_rank[node]));
    let mut room = vec![(0, usize::MAX); nodes.len()];
    for pair in nodes.windows(2).filter(|pair| rows.of[pair[0]] == rows.of[pair[1]]) {
        room[pair[0]].1 = tree.node_rank[pair[1]];
        room[pair[1]].0 = tree.node_rank[pair[0]];
    }
    room
}
