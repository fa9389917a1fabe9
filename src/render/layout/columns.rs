//! Horizontal positions: subtrees packed side by side, and what comes after them straight below.

use std::collections::BTreeMap;
use std::mem::take;
use std::ops::Range;

use super::silhouette::Silhouette;
use super::spine::Spine;
use super::{Child, ENTRY, Flow, Rows, Tree};

/// The space kept free on each side.
pub const BLOCK_MARGIN: i32 = 12;
pub const LANE_MARGIN: i32 = 12;
/// In rows.
const SHORT_LANE: usize = 4;

pub struct Columns {
    /// The centre of each node.
    pub node: Vec<i32>,
    /// The lane of each arc that has one.
    pub lane: Vec<Option<i32>>,
}

impl Columns {
    /// `lanes` gives, for each arc that passes a row, the arc that opened its lane.
    pub fn new(flow: &Flow, rows: &Rows, tree: &Tree, lanes: &[Option<usize>]) -> Self {
        let mut packer = Packer {
            flow,
            rows,
            tree,
            lanes,
            spine: Spine::new(flow, rows, tree),
            silhouettes: flow.nodes.iter().map(|_| Silhouette::default()).collect(),
            node_offset: vec![0; flow.nodes.len()],
            arc_offset: vec![0; flow.arcs.len()],
        };
        rows.order.iter().rev().for_each(|&node| packer.pack(node));

        let mut node = packer.node_offset;
        node[flow.root] = -node[ENTRY];
        for &parent in &rows.order {
            for child in tree.children[parent].iter().filter_map(Child::node) {
                node[child] += node[parent];
            }
        }
        let lane = flow.arcs.iter().enumerate().map(|(index, arc)| match lanes[index] {
            Some(opener) => Some(node[flow.arcs[opener].from] + packer.arc_offset[opener]),
            None => arc.goes_up.then(|| node[arc.link.to] + packer.arc_offset[index]),
        });
        Self { lane: lane.collect(), node }
    }
}

struct Packer<'a> {
    flow: &'a Flow,
    rows: &'a Rows,
    tree: &'a Tree,
    lanes: &'a [Option<usize>],
    spine: Spine<'a>,
    silhouettes: Vec<Silhouette>,
    /// From the parent's centre.
    node_offset: Vec<i32>,
    /// From the source's centre, or for an arc that goes up, the target's.
    arc_offset: Vec<i32>,
}

/// The children of one node while they are being placed.
struct Family {
    parent: usize,
    children: Vec<Child>,
    x: Vec<i32>,
}

impl Packer<'_> {
    /// Makes the silhouette of `node`'s subtree out of those of its children.
    fn pack(&mut self, node: usize) {
        let mut children = self.tree.children[node].clone();
        children.retain(|&child| !matches!(child, Child::Arc(arc) if self.lanes[arc] != Some(arc)));
        let sequel = self.spine.sequel(node, &children);
        let mut family = Family { parent: node, x: vec![0; children.len()], children };
        let (below, axis) = match sequel {
            Some(at) => self.pack_over_sequel(&mut family, at),
            None => self.pack_side_by_side(&mut family),
        };
        for (child, x) in family.children.into_iter().zip(family.x) {
            let arc = match child {
                Child::Arc(arc) => Some(arc),
                Child::Node(child) => {
                    self.node_offset[child] = x - axis;
                    self.tree.stem_arc[child]
                }
            };
            arc.into_iter().for_each(|arc| self.arc_offset[arc] = x - axis);
        }
        let reach = (self.flow.nodes[node].size.width + 1) / 2 + BLOCK_MARGIN;
        let silhouette = Silhouette::new(self.rows.of[node], reach).above(below.moved(-axis));
        self.silhouettes[node] = self.with_back_lanes(node, silhouette);
    }

    /// Returns the silhouette of the children, and the x for their parent.
    fn pack_side_by_side(&mut self, family: &mut Family) -> (Silhouette, i32) {
        let heads = self.spine.heads(family.parent, &family.children);
        let (first, last) = heads.map_or((0, 0), |heads| heads.into_inner());
        let silhouette = self.line_up(family, 0..family.children.len(), first);
        let axis = match family.children[..] {
            [] => 0,
            [Child::Arc(arc)] => self.inward_of_lane(arc),
            _ => family.x[last] / 2,
        };
        (silhouette, axis)
    }

    /// A long lane has to clear everything that it passes. If it leaves from the outer corner of
    /// its block, the block can tuck in towards the main path.
    fn inward_of_lane(&self, arc: usize) -> i32 {
        let (from, to) = (self.flow.arcs[arc].from, self.flow.arcs[arc].link.to);
        let source = &self.flow.nodes[from];
        if source.is_label
            || source.outgoing.len() > 1
            || self.rows.of[to] <= self.rows.of[from] + SHORT_LANE
        {
            return 0;
        }
        -self.spine.side[from] * (source.size.width / 2 - 2 * BLOCK_MARGIN).max(0)
    }

    /// The other children come first, and the sequel slides in under them. Only those that reach
    /// down to it can keep it from the middle. Its parent goes wherever it goes.
    fn pack_over_sequel(&mut self, family: &mut Family, at: usize) -> (Silhouette, i32) {
        let sequel = family.children.remove(at).node().expect("a sequel is a node");
        match self.tree.stem_arc[sequel] {
            Some(arc) => family.children.insert(at, Child::Arc(arc)),
            None => family.x.truncate(family.children.len()),
        }
        let (count, last_row) = (family.children.len(), self.rows.of[sequel] - 1);
        let left = self.line_up(family, 0..at, at.saturating_sub(1));
        let right = self.line_up(family, at..count, at);
        let middle = take(&mut self.silhouettes[sequel]);

        let side_by_side = left.overlap(&right);
        let ((upper_left, lower_left), (upper_right, lower_right)) =
            (left.cut_under(last_row), right.cut_under(last_row));
        let (from_left, to_right) = (lower_left.overlap(&middle), middle.overlap(&lower_right));
        let around_middle = from_left.zip(to_right).map(|(left, right)| left + right);
        let gap = side_by_side.max(around_middle).unwrap_or(0);
        family.x[at..].iter_mut().for_each(|x| *x += gap);

        let heads = self.spine.heads(family.parent, &family.children);
        let wanted =
            heads.map_or(gap, |it| i32::midpoint(family.x[*it.start()], family.x[*it.end()]));
        let axis = from_left.map_or(wanted, |least| wanted.max(least));
        let axis = to_right.map_or(axis, |distance| axis.min(gap - distance));
        let mut upper = upper_left.beside(upper_right.moved(gap));
        if self.tree.stem_arc[sequel].is_some() {
            // Where the sequel was pushed out past its own lane, the lane follows.
            let lane = Silhouette::new(last_row, LANE_MARGIN).moved(axis);
            if at == 0 && axis < gap {
                (family.x[at], upper) = (axis, lane.beside(upper));
            } else if at + 1 == count && axis > gap {
                (family.x[at], upper) = (axis, upper.beside(lane));
            }
        }
        let lower = lower_left.beside(middle.moved(axis)).beside(lower_right.moved(gap));
        (upper.above(lower), axis)
    }

    /// Packs some of the children outwards from the one at `middle`, which gets x = 0.
    fn line_up(&mut self, family: &mut Family, some: Range<usize>, middle: usize) -> Silhouette {
        let mut silhouette = Silhouette::default();
        for at in (middle..some.end).chain((some.start..middle).rev()) {
            let next = self.take_silhouette(family.parent, family.children[at]);
            silhouette = if at >= middle {
                family.x[at] = silhouette.overlap(&next).unwrap_or(0);
                silhouette.beside(next.moved(family.x[at]))
            } else {
                family.x[at] = -next.overlap(&silhouette).unwrap_or(0);
                next.moved(family.x[at]).beside(silhouette)
            };
        }
        silhouette
    }

    /// A child's silhouette, from the row below `parent`.
    fn take_silhouette(&mut self, parent: usize, child: Child) -> Silhouette {
        let (silhouette, target) = match child {
            Child::Node(node) => (take(&mut self.silhouettes[node]), node),
            Child::Arc(arc) => (Silhouette::default(), self.flow.arcs[arc].link.to),
        };
        if self.rows.of[target] == self.rows.of[parent] + 1 {
            return silhouette;
        }
        Silhouette::new(self.rows.of[target] - 1, LANE_MARGIN).above(silhouette)
    }

    /// The arcs back to `header` share a lane per style, on the left of the loop.
    fn with_back_lanes(&mut self, header: usize, mut silhouette: Silhouette) -> Silhouette {
        let mut by_style: BTreeMap<u8, (usize, Vec<usize>)> = BTreeMap::new();
        for (index, arc) in self.flow.up_to(header) {
            let (last_row, arcs) = by_style.entry(arc.link.style).or_default();
            *last_row = self.rows.of[arc.from].max(*last_row);
            arcs.push(index);
        }
        for (last_row, arcs) in by_style.into_values() {
            let lane = Silhouette::new(last_row, LANE_MARGIN);
            let x = -lane.overlap(&silhouette).unwrap_or(0);
            arcs.into_iter().for_each(|arc| self.arc_offset[arc] = x);
            silhouette = lane.moved(x).beside(silhouette);
        }
        silhouette
    }
}
