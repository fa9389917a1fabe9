//! Rows: every block below its predecessors, and what follows a loop below the whole loop.

use super::Flow;
use crate::graph::{self, Groups, Move, enclosing_headers};

pub struct Rows {
    /// The row of each node. The root has row 0 to itself.
    pub of: Vec<usize>,
    pub count: usize,
    /// The nodes, predecessors first, with each loop's members together.
    pub order: Vec<usize>,
    /// The header of the innermost loop that each node is in, if any.
    innermost: Vec<Option<usize>>,
    /// Each node's place in `order`.
    place: Vec<usize>,
    /// For a header, the first place after its loop.
    loop_end: Vec<usize>,
}

impl Rows {
    pub fn new(flow: &Flow) -> Self {
        let count = flow.nodes.len();
        let enclosing = enclosing_headers(&flow.graph(), &flow.walk);
        let mut members = vec![Vec::new(); count];
        for &node in flow.walk.postorder.iter().rev().filter(|&&node| node != flow.root) {
            members[enclosing[node].unwrap_or(flow.root)].push(node);
        }
        let is_header = |node| flow.up_to(node).next().is_some();
        let mut rows = Self {
            of: vec![0; count],
            count: 0,
            order: Vec::with_capacity(count),
            innermost: (0..count).map(|n| is_header(n).then_some(n).or(enclosing[n])).collect(),
            place: vec![0; count],
            loop_end: vec![0; count],
        };

        // A finished loop counts as one node, which reaches down to its lowest member.
        let mut finished = Groups::new(count);
        let mut lowest = vec![0; count];
        let nesting = graph::plain(members.iter().map(|members| members.iter().copied()));
        graph::walk(&nesting, [flow.root], |step| match step {
            Move::Enter { node, .. } => {
                let above = flow.down_to(node).map(|(_, arc)| {
                    if arc.link.aside { rows.of[arc.from] } else { lowest[finished.find(arc.from)] }
                });
                rows.of[node] = above.max().map_or(0, |row| row + 1);
                lowest[node] = rows.of[node];
                rows.place[node] = rows.order.len();
                rows.order.push(node);
            }
            Move::Leave(header) => {
                rows.loop_end[header] = rows.order.len();
                for &member in &members[header] {
                    lowest[header] = lowest[header].max(lowest[member]);
                    finished.absorb(header, member);
                }
            }
            Move::Back(_) | Move::Skip { .. } => {}
        });
        rows.count = lowest[flow.root] + 1;
        rows
    }

    /// Whether `later` comes after the innermost loop around `node`.
    pub fn leaves_loop(&self, node: usize, later: usize) -> bool {
        self.innermost[node].is_some_and(|header| self.place[later] >= self.loop_end[header])
    }

    pub fn is_header(&self, node: usize) -> bool {
        self.innermost[node] == Some(node)
    }
}
