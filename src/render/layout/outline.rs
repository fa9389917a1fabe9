//! The silhouette of a subtree, for pushing subtrees together as in Reingold and Tilford's tidy trees.

use std::collections::VecDeque;
use std::mem::take;

#[derive(Clone, Copy)]
pub enum Side {
    Left,
    Right,
}

/// How far a subtree reaches to the left and to the right of its axis, in each of its rows.
#[derive(Default)]
pub struct Outline {
    left: Contour,
    right: Contour,
}

impl Outline {
    /// Adds something centred on the axis that stands on top and ends in `last_row`.
    pub fn put_on_top(&mut self, last_row: usize, reach: i32) {
        self.left.push_top(last_row, reach);
        self.right.push_top(last_row, reach);
    }

    /// Takes in `other`, which starts in the same row, as close as it fits. Returns its axis.
    pub fn put_beside(&mut self, side: Side, other: Self) -> i32 {
        let (near, far, mut facing, mut outer, sign) = match side {
            Side::Left => (&mut self.left, &mut self.right, other.right, other.left, -1),
            Side::Right => (&mut self.right, &mut self.left, other.left, other.right, 1),
        };
        let mut distance = i32::MIN;
        while let (Some((row, reach)), Some((its_row, its_reach))) = (near.top(), facing.top()) {
            distance = distance.max(reach + its_reach);
            near.drop_through(row.min(its_row));
            facing.drop_through(row.min(its_row));
        }
        outer.shift += distance;
        facing.shift -= distance;
        *near = outer.above(take(near));
        *far = take(far).above(facing);
        sign * distance
    }

    /// Adds a lane on the left, from the top down to `last_row`. Returns its axis.
    pub fn put_lane_on_left(&mut self, last_row: usize, margin: i32) -> i32 {
        let mut lane = Self::default();
        lane.put_on_top(last_row, margin);
        self.put_beside(Side::Left, lane)
    }

    pub fn move_axis(&mut self, to: i32) {
        self.left.shift += to;
        self.right.shift -= to;
    }
}

/// One side of an outline, from the top down, as runs of rows: the last row, and the reach.
#[derive(Default)]
struct Contour {
    runs: VecDeque<(usize, i32)>,
    /// Added to every reach, so that moving a subtree costs nothing.
    shift: i32,
}

impl Contour {
    fn top(&self) -> Option<(usize, i32)> {
        self.runs.front().map(|&(row, reach)| (row, reach + self.shift))
    }

    fn push_top(&mut self, last_row: usize, reach: i32) {
        self.runs.push_front((last_row, reach - self.shift));
    }

    fn drop_through(&mut self, row: usize) {
        if self.runs.front().is_some_and(|run| run.0 <= row) {
            self.runs.pop_front();
        }
    }

    /// Copies the shorter into the longer, which keeps the total time at n log n.
    fn above(mut self, mut below: Self) -> Self {
        if self.runs.len() >= below.runs.len() {
            let shift = below.shift - self.shift;
            self.runs.extend(below.runs.iter().map(|&(row, reach)| (row, reach + shift)));
            return self;
        }
        for &(row, reach) in self.runs.iter().rev() {
            below.push_top(row, reach + self.shift);
        }
        below
    }
}
