//! The silhouette of a subtree, for pushing subtrees together as in Reingold and Tilford's tidy trees.
//!
//! Every operation costs only as much as the smaller of its parts, so all of them together take n log n.

use std::collections::VecDeque;

/// Where something begins and ends in each of its rows. Two that are compared start in the same row.
#[derive(Default)]
pub struct Silhouette {
    left: Contour,
    right: Contour,
}

impl Silhouette {
    /// A box around x = 0 that reaches down to `last_row`.
    pub fn new(last_row: usize, reach: i32) -> Self {
        let side = |x| Contour { runs: VecDeque::from([(last_row, x)]), shift: 0 };
        Self { left: side(-reach), right: side(reach) }
    }

    pub fn moved(mut self, by: i32) -> Self {
        self.left.shift += by;
        self.right.shift += by;
        self
    }

    /// How far `right` must move to just clear this on the right, if they share a row.
    pub fn overlap(&self, right: &Self) -> Option<i32> {
        let (mut ours, mut theirs) = (self.right.iter().peekable(), right.left.iter().peekable());
        let mut overlap = None;
        while let (Some(&(row, x)), Some(&(its_row, its_x))) = (ours.peek(), theirs.peek()) {
            overlap = overlap.max(Some(x - its_x));
            ours.next_if(|_| row <= its_row);
            theirs.next_if(|_| its_row <= row);
        }
        overlap
    }

    /// This and `right`, which it does not overlap.
    pub fn beside(self, right: Self) -> Self {
        Self { left: self.left.hiding(right.left), right: right.right.hiding(self.right) }
    }

    /// This and `below`, which starts in the row after its last.
    pub fn above(self, below: Self) -> Self {
        Self { left: self.left.above(below.left), right: self.right.above(below.right) }
    }

    /// The part down to `row`, and the part under it.
    pub fn cut_under(self, row: usize) -> (Self, Self) {
        let (left, right) = (self.left.cut_under(row), self.right.cut_under(row));
        (Self { left: left.0, right: right.0 }, Self { left: left.1, right: right.1 })
    }
}

/// One side of a silhouette, from the top down, as runs of rows: the last row, and the x.
#[derive(Default)]
struct Contour {
    runs: VecDeque<(usize, i32)>,
    /// Added to every x, so that moving a subtree costs nothing.
    shift: i32,
}

impl Contour {
    fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, i32)> {
        self.runs.iter().map(|&(row, x)| (row, x + self.shift))
    }

    /// This, continued by as much of `behind` as reaches further down.
    fn hiding(self, mut behind: Self) -> Self {
        let last_row = self.runs.back().map(|run| run.0);
        behind.runs.drain(..behind.runs.partition_point(|run| Some(run.0) <= last_row));
        self.above(behind)
    }

    fn above(mut self, mut below: Self) -> Self {
        if self.runs.len() >= below.runs.len() {
            self.runs.extend(below.iter().map(|(row, x)| (row, x - self.shift)));
            return self;
        }
        self.iter().rev().for_each(|(row, x)| below.runs.push_front((row, x - below.shift)));
        below
    }

    fn cut_under(self, row: usize) -> (Self, Self) {
        let Self { mut runs, shift } = self;
        let at = runs.partition_point(|run| run.0 <= row);
        let (mut upper, lower) = if at < runs.len() / 2 {
            (runs.drain(..at).collect(), runs)
        } else {
            let lower = runs.split_off(at);
            (runs, lower)
        };
        if upper.back().is_none_or(|run| run.0 < row) {
            upper.extend(lower.front().map(|&(_, x)| (row, x)));
        }
        (Self { runs: upper, shift }, Self { runs: lower, shift })
    }
}
