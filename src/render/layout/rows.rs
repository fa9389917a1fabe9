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
    /// What decides the rows, in topological order.
    pub needs: Vec<Need>,
}

/// One of the [points](Rows::points) must be some rows below another.
pub struct Need {
    pub above: usize,
    pub below: usize,
    pub distance: usize,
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
            needs: Vec::new(),
        };

        // A finished loop counts as one node, which reaches down to its lowest member.
        let mut finished = Groups::new(count);
        let bottom = |node| count + node;
        let nesting = graph::plain(members.iter().map(|members| members.iter().copied()));
        graph::walk(&nesting, [flow.root], |step| match step {
            Move::Enter { node, .. } => {
                for (_, arc) in flow.down_to(node) {
                    let group = finished.find(arc.from);
                    let is_whole = !arc.link.aside && rows.loop_end[group] > 0;
                    let above = if is_whole { bottom(group) } else { arc.from };
                    rows.needs.push(Need { above, below: node, distance: 1 });
                }
                rows.place[node] = rows.order.len();
                rows.order.push(node);
            }
            Move::Leave(header) => {
                rows.loop_end[header] = rows.order.len();
                let parts = members[header].iter().map(|&member| bottom(member)).chain([header]);
                rows.needs.extend(parts.map(|above| Need {
                    above,
                    below: bottom(header),
                    distance: 0,
                }));
                members[header].iter().for_each(|&member| finished.absorb(header, member));
            }
            Move::Back(_) | Move::Skip { .. } => {}
        });
        let mut levels = vec![0; rows.points()];
        for need in &rows.needs {
            levels[need.below] = levels[need.below].max(levels[need.above] + need.distance);
        }
        rows.follow(&levels);
        rows
    }

    /// How many there are of the nodes and, after them, of the bottoms of each node's loop.
    pub fn points(&self) -> usize {
        2 * self.of.len()
    }

    /// Makes a row of each level that has a node, and returns those levels.
    pub fn follow(&mut self, levels: &[usize]) -> Vec<usize> {
        let mut used = levels[..self.of.len()].to_vec();
        used.sort_unstable();
        used.dedup();
        for (row, level) in self.of.iter_mut().zip(levels) {
            *row = used.partition_point(|it| it < level);
        }
        self.count = used.len();
        used
    }

    /// Whether `later` comes after the innermost loop around `node`.
    pub fn leaves_loop(&self, node: usize, later: usize) -> bool {
        self.innermost[node].is_some_and(|header| self.place[later] >= self.loop_end[header])
    }

    pub fn is_header(&self, node: usize) -> bool {
        self.innermost[node] == Some(node)
    }
}
