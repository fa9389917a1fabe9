//! The geometry of a sequence of graphs, small enough to ship with a page.
//!
//! Lay out each step's graph with [`Frame::followed_by`], starting from `Frame::default()`, and send
//! each frame as the [`Delta`] from the one before. An edit shifts long runs of coordinates by one
//! amount, so a delta is mostly a few runs.
//!
//! A frame maps each block id to a [`Shape`]. To apply a delta:
//!
//! 1. Delete the shapes in `gone`, and those that `set` names.
//! 2. Go through the `x` values of all remaining shapes, in order of id. `dx` is a flat list of
//!    pairs: add the pair's second number to as many values as its first says. Values after the
//!    last pair stay. Do the same with `y` and `dy`.
//! 3. Insert the shapes in `set`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Layout, Node};

/// One block with its outgoing edges.
///
/// `x` is the block's left and right, then for each edge its label's left and the x of each of its
/// vertical segments. `y` is the block's top and bottom, then for each edge its label's top, the y
/// of each horizontal segment, and the y of its end. So an edge with `n` vertical segments has
/// `n + 1` values in each, and its path is `M x1,bottom V y1 H x2 V y2 … H xn V yn`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Shape {
    pub id: u32,
    /// For each edge, the id of its target and the number of its vertical segments.
    pub edges: Vec<(u32, usize)>,
    pub x: Vec<i32>,
    pub y: Vec<i32>,
}

/// The geometry of one step.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Frame(BTreeMap<u32, Shape>);

/// What turns one frame into the next.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Delta {
    pub gone: Vec<u32>,
    pub set: Vec<Shape>,
    pub dx: Vec<i32>,
    pub dy: Vec<i32>,
}

impl Frame {
    /// Lays out the next step, with blocks kept near where they are in this one. `ids` are the stable
    /// ids of `nodes`, in their order.
    pub fn followed_by(&self, ids: &[u32], nodes: &[Node]) -> Self {
        let earlier: Vec<_> = ids.iter().map(|&id| self.centre(id)).collect();
        Self::new(ids, nodes, &Layout::near(nodes, &earlier))
    }

    /// The x of a block's middle, if it is in this frame.
    pub fn centre(&self, id: u32) -> Option<i32> {
        self.0.get(&id).map(|shape| shape.x[0] + (shape.x[1] - shape.x[0]) / 2)
    }

    fn new(ids: &[u32], nodes: &[Node], layout: &Layout) -> Self {
        let blocks = ids.iter().copied().zip(nodes).zip(&layout.blocks).zip(&layout.routes);
        let shapes = blocks.map(|(((id, node), block), routes)| {
            let (mut x, mut y) = (vec![block.left, block.right], vec![block.top, block.bottom]);
            for route in routes {
                let lower_ends = || route.points.iter().skip(1).step_by(2);
                x.extend([route.label.left].into_iter().chain(lower_ends().map(|end| end.x)));
                y.extend([route.label.top].into_iter().chain(lower_ends().map(|end| end.y)));
            }
            let edges = node.links.iter().zip(routes);
            let edges = edges.map(|(link, route)| (ids[link.to], route.points.len() / 2)).collect();
            (id, Shape { id, edges, x, y })
        });
        Self(shapes.collect())
    }
}

impl Delta {
    pub fn between(old: &Frame, new: &Frame) -> Self {
        let gone = old.0.keys().copied().filter(|id| !new.0.contains_key(id)).collect();
        let (mut set, mut kept) = (Vec::new(), Vec::new());
        for shape in new.0.values() {
            match old.0.get(&shape.id) {
                Some(was) if was.edges == shape.edges => kept.push((was, shape)),
                _ => set.push(shape.clone()),
            }
        }
        let dx = shifts(kept.iter().flat_map(|(was, now)| was.x.iter().zip(&now.x)));
        let dy = shifts(kept.iter().flat_map(|(was, now)| was.y.iter().zip(&now.y)));
        Self { gone, set, dx, dy }
    }
}

/// The differences from old to new values, as runs.
fn shifts<'a>(values: impl Iterator<Item = (&'a i32, &'a i32)>) -> Vec<i32> {
    let mut runs: Vec<[i32; 2]> = Vec::new();
    for (old, new) in values {
        match runs.last_mut() {
            Some([count, shift]) if *shift == new - old => *count += 1,
            _ => runs.push([1, new - old]),
        }
    }
    runs.pop_if(|[_, shift]| *shift == 0);
    runs.into_flattened()
}

#[cfg(test)]
impl Frame {
    /// The three steps of the module's header.
    pub(super) fn apply(&mut self, delta: &Delta) {
        for id in delta.gone.iter().chain(delta.set.iter().map(|shape| &shape.id)) {
            self.0.remove(id);
        }
        let expand = |runs: &[i32]| -> Vec<i32> {
            runs.chunks(2).flat_map(|run| vec![run[1]; run[0] as usize]).collect()
        };
        let xs = self.0.values_mut().flat_map(|shape| &mut shape.x);
        xs.zip(expand(&delta.dx)).for_each(|(x, shift)| *x += shift);
        let ys = self.0.values_mut().flat_map(|shape| &mut shape.y);
        ys.zip(expand(&delta.dy)).for_each(|(y, shift)| *y += shift);
        self.0.extend(delta.set.iter().map(|shape| (shape.id, shape.clone())));
    }
}
