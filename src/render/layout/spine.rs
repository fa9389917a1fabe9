//! Which of a block's children carry on the main path, and so belong straight below it.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::{Child, Flow, Rows, Tree};

pub struct Spine<'a> {
    flow: &'a Flow,
    rows: &'a Rows,
    /// Reached only by way of arcs that are aside.
    is_aside: Vec<bool>,
    /// The lowest row of each subtree, not counting what is aside.
    depth: Vec<usize>,
    /// -1 for a node on the left of the nearest main path, 1 on its right, and 0 on the first.
    pub side: Vec<i32>,
}

impl<'a> Spine<'a> {
    pub fn new(flow: &'a Flow, rows: &'a Rows, tree: &Tree) -> Self {
        let mut is_aside = vec![false; flow.nodes.len()];
        for &node in &rows.order[1..] {
            is_aside[node] =
                flow.down_to(node).all(|(_, arc)| arc.link.aside || is_aside[arc.from]);
        }
        let mut depth = rows.of.clone();
        for &node in rows.order.iter().rev() {
            let children = tree.children[node].iter().filter_map(Child::node);
            let alike = children.filter(|&child| is_aside[child] == is_aside[node]);
            depth[node] = alike.map(|child| depth[child]).fold(depth[node], usize::max);
        }
        let mut spine = Self { flow, rows, is_aside, depth, side: vec![0; flow.nodes.len()] };
        for &node in &rows.order {
            let children = &tree.children[node];
            let heads = spine.heads(node, children).unwrap_or(0..=children.len());
            for (at, child) in
                children.iter().enumerate().filter_map(|(at, it)| Some((at, it.node()?)))
            {
                let own = i32::from(at > *heads.end()) - i32::from(at < *heads.start());
                spine.side[child] = if own == 0 { spine.side[node] } else { own };
            }
        }
        spine
    }

    /// The position of the child that comes after a branch or a loop: a join, or the loop's exit.
    pub fn sequel(&self, parent: usize, children: &[Child]) -> Option<usize> {
        let nodes = children.iter().enumerate().filter_map(|(at, child)| Some((at, child.node()?)));
        let (at, best) = nodes.max_by_key(|&(_, node)| {
            // A switch's cases are equals, however long they are.
            let is_case = self.flow.nodes[node].is_label && !self.rows.leaves_loop(parent, node);
            (self.standing(parent, node), !is_case, self.depth[node], Reverse(self.rows.of[node]))
        })?;
        (self.rows.of[best] > self.rows.of[parent] + 1).then_some(at)
    }

    /// The positions of the children in the next row that `parent` is centred over: the one that
    /// goes deepest, with any that go about as deep.
    pub fn heads(&self, parent: usize, children: &[Child]) -> Option<RangeInclusive<usize>> {
        let is_head = |&node: &usize| {
            self.rows.of[node] == self.rows.of[parent] + 1
                && self.standing(parent, node) == (true, true)
        };
        let depth = |child: &Child| child.node().filter(is_head).map(|node| self.depth[node]);
        let deepest = children.iter().filter_map(depth).max()?;
        let is_switch = self.flow.nodes[parent].fans_out;
        let counts = |child| depth(child).is_some_and(|depth| is_switch || depth + 1 >= deepest);
        Some(children.iter().position(counts)?..=children.iter().rposition(counts)?)
    }

    /// Lowest for what is aside, then for a break out of the middle of a loop.
    fn standing(&self, parent: usize, child: usize) -> (bool, bool) {
        let breaks_out = self.rows.leaves_loop(parent, child)
            && !self.rows.is_header(parent)
            && self.rows.of[child] > self.rows.of[parent] + 1;
        (self.is_aside[parent] || !self.is_aside[child], !breaks_out)
    }
}
