//! Where blocks and edges go: a layered layout made for control-flow graphs.
//!
//! [`Layout::of`] takes any graph of sized [`Node`]s, the entry first, and works in five stages:
//!
//! 1. [`flow`] adds a node per label of a fan-out, and hangs unreachable code beside its target.
//! 2. [`rows`] puts each block below its predecessors, and a loop's exits below its whole body.
//! 3. [`tree`] orders the dominator tree from left to right, and [`lanes`] gives every edge that
//!    passes a row a vertical lane, shared with its neighbours to the same target.
//! 4. [`columns`] packs the subtrees side by side, with whatever comes *after* a branch or loop
//!    straight below it ([`spine`]).
//! 5. [`ports`] and [`routes`] draw the edges. They run sideways only between rows, and vertically
//!    only in their lanes or under their own block, so they cannot cross a block.
//!
//! Nothing is iterated or searched for, and a block is placed relative to its dominator. So the time
//! is near-linear, and an edit moves little but its own subtree. The entry's centre is at x = 0 in
//! every layout, and x may be negative. In a sequence of graphs ([`history`]), [`steady`] comes
//! between stages 4 and 5, and keeps blocks where they were. Graphs that stand side by side share
//! their rows ([`abreast`]), and are made [`narrow`].

mod abreast;
mod columns;
mod flow;
pub mod history;
mod lanes;
mod narrow;
mod ports;
mod routes;
mod rows;
mod silhouette;
mod spacing;
mod spine;
mod steady;
#[cfg(test)]
mod tests;
mod tree;

use columns::Columns;
use flow::{ENTRY, Flow};
use routes::Routes;
use rows::Rows;
use tree::{Child, Tree};

/// A block to be placed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Node {
    /// The layout widens a block that has no room for its edges.
    pub size: Size,
    /// Drawn from left to right, except that exits from a loop come last.
    pub links: Vec<Link>,
    /// Its edges leave as one line that forks, with each label on its own branch, as suits a switch.
    pub fans_out: bool,
}

/// An edge to be routed.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Link {
    /// The target's position among the nodes.
    pub to: usize,
    /// Zero for no label.
    pub label: Size,
    /// Edges to one target share a line only if they have the same style.
    pub style: u8,
    /// Off the main path, like an unwind edge: what only it leads to stays at the side, and
    /// does not wait for the end of a loop.
    pub aside: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub fn at(left: i32, top: i32, size: Size) -> Self {
        Self { left, top, right: left + size.width, bottom: top + size.height }
    }

    pub fn width(&self) -> i32 {
        self.right - self.left
    }

    pub fn height(&self) -> i32 {
        self.bottom - self.top
    }

    fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

/// The way of one edge.
#[derive(Debug, Clone, PartialEq)]
pub struct Route {
    /// Its corners, from the source's bottom side down into the target's top side. Segments are
    /// vertical and horizontal in turn.
    pub points: Vec<Point>,
    /// On the line if the source fans out, otherwise beside its start. Empty for no label.
    pub label: Rect,
}

/// The geometry of one graph, in pixels.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Layout {
    /// One per node.
    pub blocks: Vec<Rect>,
    /// For each node, one per link.
    pub routes: Vec<Vec<Route>>,
    /// Around all of it, without a margin.
    pub bounds: Rect,
}

impl Layout {
    pub fn of(nodes: &[Node]) -> Self {
        Self::near(nodes, &[])
    }

    /// Keeps the nodes near their `earlier` centres, as far as that leaves the picture compact.
    fn near(nodes: &[Node], earlier: &[Option<i32>]) -> Self {
        if nodes.is_empty() {
            return Self::default();
        }
        let flow = Flow::new(nodes);
        let rows = Rows::new(&flow);
        let tree = Tree::new(&flow, &rows);
        let lanes = lanes::assign(&flow, &rows, &tree);
        let mut columns = Columns::new(&flow, &rows, &tree, &lanes);
        if earlier.iter().any(Option::is_some) {
            steady::hold(&flow, &rows, &tree, &mut columns, earlier);
        }
        let routes = Routes::new(&flow, &rows, columns);
        let mut tops = vec![-routes.pitch(0)];
        (1..rows.count).for_each(|_| tops.push(routes.next_top(&tops)));
        routes.finish(nodes, &tops)
    }
}
