//! Vertical lanes for the downward arcs that pass a row.
//!
//! An arc joins a lane to its target if it can get there without passing under another block.
//! Otherwise it opens its own.

use std::collections::BTreeMap;

use super::flow::Flow;
use super::rows::Rows;
use super::tree::Tree;

#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    /// The stem above the arc's target.
    Stem,
    /// The lane that this arc opened.
    OpenedBy(usize),
}

/// The lane of each arc that needs one.
pub fn assign(flow: &Flow, rows: &Rows, tree: &Tree) -> Vec<Option<Lane>> {
    let room = room_in_row(rows, tree);
    let mut lanes = vec![None; flow.arcs.len()];
    for target in 0..flow.nodes.len() {
        let mut long: Vec<_> = (flow.down_to(target))
            .filter(|(_, arc)| arc.is_visible && rows.of[arc.from] + 1 < rows.of[target])
            .collect();
        long.sort_by_key(|&(index, arc)| {
            (tree.stem_arc[target] != Some(index), rows.of[arc.from], tree.node_rank[arc.from])
        });
        let Some((_, first)) = long.first() else { continue };
        let mut open = BTreeMap::from([((first.link.style, tree.node_rank[target]), Lane::Stem)]);
        let mut previous = None;
        for (index, arc) in long {
            let (style, own) = (arc.link.style, tree.node_rank[arc.from]);
            let (left, right) = room[arc.from];
            // Back edges run on the left of a loop, so its exits keep to the right.
            let left = if rows.leaves_loop(arc.from, target) { own } else { left };
            let on_right = open.range((style, own)..(style, right)).next();
            let on_left = open.range((style, left)..(style, own)).next_back();
            let neighbours = previous.filter(|&(key, _)| key == (style, left));
            let lane = if tree.stem_arc[target] == Some(index) {
                Lane::Stem
            } else if let Some((_, &lane)) = on_right.or(on_left) {
                lane
            } else if let Some((_, lane)) = neighbours {
                lane
            } else {
                open.insert((style, tree.arc_rank[index]), Lane::OpenedBy(index));
                Lane::OpenedBy(index)
            };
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
