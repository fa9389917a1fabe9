//! Horizontal positions: subtrees packed outwards from the child that carries on the main path.

use std::collections::BTreeMap;
use std::mem::take;

use super::flow::Flow;
use super::lanes::Lane;
use super::outline::{Outline, Side};
use super::rows::Rows;
use super::tree::{Child, Tree};

/// The space kept free on each side.
const BLOCK_MARGIN: i32 = 14;
const LANE_MARGIN: i32 = 8;

pub struct Columns {
    /// The centre of each node.
    pub node: Vec<i32>,
    /// The lane of each arc that has one.
    pub lane: Vec<Option<i32>>,
}

impl Columns {
    pub fn new(flow: &Flow, rows: &Rows, tree: &Tree, lanes: &[Option<Lane>]) -> Self {
        let mut packer = Packer::new(flow, rows, tree, lanes);
        rows.order.iter().rev().for_each(|&node| packer.pack(node));

        let mut node = packer.node_offset;
        for &parent in &rows.order {
            for child in &tree.children[parent] {
                if let &Child::Node(child) = child {
                    node[child] += node[parent];
                }
            }
        }
        let lane = flow.arcs.iter().enumerate().map(|(index, arc)| match lanes[index] {
            Some(Lane::Stem) => Some(node[arc.link.to]),
            Some(Lane::OpenedBy(by)) => Some(node[flow.arcs[by].from] + packer.arc_offset[by]),
            None => arc.goes_up.then(|| node[arc.link.to] + packer.arc_offset[index]),
        });
        Self { lane: lane.collect(), node }
    }
}

struct Packer<'a> {
    flow: &'a Flow,
    rows: &'a Rows,
    tree: &'a Tree,
    lanes: &'a [Option<Lane>],
    outlines: Vec<Outline>,
    /// The lowest row of each subtree, not counting what is aside.
    depth: Vec<usize>,
    is_aside: Vec<bool>,
    /// From the parent's centre.
    node_offset: Vec<i32>,
    /// From the source's centre, or for an arc that goes up, the target's.
    arc_offset: Vec<i32>,
}

impl<'a> Packer<'a> {
    fn new(flow: &'a Flow, rows: &'a Rows, tree: &'a Tree, lanes: &'a [Option<Lane>]) -> Self {
        let count = flow.nodes.len();
        let mut is_aside = vec![false; count];
        for &node in &rows.order[1..] {
            is_aside[node] = flow.down_to(node).all(|(_, a)| a.link.aside || is_aside[a.from]);
        }
        Self {
            flow,
            rows,
            tree,
            lanes,
            outlines: (0..count).map(|_| Outline::default()).collect(),
            depth: rows.of.clone(),
            is_aside,
            node_offset: vec![0; count],
            arc_offset: vec![0; flow.arcs.len()],
        }
    }

    /// Makes the outline of `node`'s subtree out of those of its children.
    fn pack(&mut self, node: usize) {
        let mut children = self.tree.children[node].clone();
        children.retain(|&child| match child {
            Child::Node(_) => true,
            Child::Arc(arc) => self.lanes[arc] == Some(Lane::OpenedBy(arc)),
        });
        let mut outline =
            if children.is_empty() { Outline::default() } else { self.line_up(node, &children) };
        let reach = (self.flow.nodes[node].size.width + 1) / 2 + BLOCK_MARGIN;
        outline.put_on_top(self.rows.of[node], reach);
        self.add_back_lanes(node, &mut outline);
        self.outlines[node] = outline;
        for child in children {
            match child {
                Child::Node(child) if self.is_aside[child] == self.is_aside[node] => {
                    self.depth[node] = self.depth[node].max(self.depth[child]);
                }
                _ => {}
            }
        }
    }

    fn line_up(&mut self, parent: usize, children: &[Child]) -> Outline {
        let (first, last) = self.main_children(parent, children);
        let mut offsets = vec![0; children.len()];
        let mut outline = self.take_outline(parent, children[first]);
        let rightwards = (first + 1..children.len()).map(|at| (Side::Right, at));
        for (side, at) in rightwards.chain((0..first).rev().map(|at| (Side::Left, at))) {
            offsets[at] = outline.put_beside(side, self.take_outline(parent, children[at]));
        }
        let axis = offsets[last] / 2;
        outline.move_axis(axis);
        for (child, offset) in children.iter().zip(offsets) {
            match *child {
                Child::Node(node) => self.node_offset[node] = offset - axis,
                Child::Arc(arc) => self.arc_offset[arc] = offset - axis,
            }
        }
        outline
    }

    /// The first and last of the children that have the best claim to be straight below `parent`.
    fn main_children(&self, parent: usize, children: &[Child]) -> (usize, usize) {
        let claim = |child: &Child| {
            let &Child::Node(node) = child else { return None };
            let breaks_out = self.rows.leaves_loop(parent, node) && !self.rows.is_header(parent);
            // The cases of a switch are equals, however long they are.
            let depth = if self.flow.nodes[node].is_label { 0 } else { self.depth[node] };
            Some((!self.is_aside[node], !breaks_out, depth))
        };
        let best = children.iter().map(claim).max().flatten();
        let is_best = |child| claim(child) == best;
        let first = children.iter().position(is_best).unwrap_or(0);
        (first, children.iter().rposition(is_best).unwrap_or(first))
    }

    /// A child's outline, from the row below `parent`.
    fn take_outline(&mut self, parent: usize, child: Child) -> Outline {
        let (mut outline, target) = match child {
            Child::Node(node) => (take(&mut self.outlines[node]), node),
            Child::Arc(arc) => (Outline::default(), self.flow.arcs[arc].link.to),
        };
        if self.rows.of[target] > self.rows.of[parent] + 1 {
            outline.put_on_top(self.rows.of[target] - 1, LANE_MARGIN);
        }
        outline
    }

    /// The arcs back to `header` share a lane per style, on the left of the loop.
    fn add_back_lanes(&mut self, header: usize, outline: &mut Outline) {
        let mut by_style: BTreeMap<u8, (usize, Vec<usize>)> = BTreeMap::new();
        for (index, arc) in self.flow.up_to(header) {
            let (last_row, arcs) = by_style.entry(arc.link.style).or_default();
            *last_row = self.rows.of[arc.from].max(*last_row);
            arcs.push(index);
        }
        for (last_row, arcs) in by_style.into_values() {
            let offset = outline.put_lane_on_left(last_row, LANE_MARGIN);
            arcs.into_iter().for_each(|arc| self.arc_offset[arc] = offset);
        }
    }
}
