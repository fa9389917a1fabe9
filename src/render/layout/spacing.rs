//! How far the nodes and lanes of a tidy layout can be shifted sideways before they touch.
//!
//! Shifts that respect this keep the order of every row, so edges still cannot cross a block.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::columns::{BLOCK_MARGIN, LANE_MARGIN};
use super::{Columns, ENTRY, Flow, Rows};

/// Stands for "no limit", with room left to add to it.
const FAR: i32 = i32::MAX / 2;

pub struct Spacing {
    /// The nodes, then the lanes. Shifts come in the same order.
    pieces: Vec<Piece>,
    /// The piece that is each arc's lane.
    lane_of: Vec<Option<usize>>,
    /// From left to right.
    gaps: Vec<Gap>,
}

/// A node or a lane.
struct Piece {
    x: i32,
    /// From `x` to either side, with the margin.
    reach: i32,
    first_row: usize,
    last_row: usize,
    /// The node that it hangs from; for a node, itself.
    leader: usize,
}

/// The free space between two pieces that are neighbours in some row.
struct Gap {
    left: usize,
    right: usize,
    width: i32,
}

/// A band from x = 0 to `width`, and the shifts with which each piece leaves room in it for the rest.
pub struct Strip {
    pub width: i32,
    pub least: Vec<i32>,
    pub most: Vec<i32>,
}

impl Spacing {
    pub fn new(flow: &Flow, rows: &Rows, columns: &Columns) -> Self {
        let of_node = |node: usize| Piece {
            x: columns.node[node],
            reach: (flow.nodes[node].size.width + 1) / 2 + BLOCK_MARGIN,
            first_row: rows.of[node],
            last_row: rows.of[node],
            leader: node,
        };
        let mut pieces: Vec<Piece> = (0..flow.nodes.len()).map(of_node).collect();
        let mut shared = BTreeMap::new();
        let lanes = flow.arcs.iter().zip(&columns.lane).map(|(arc, &x)| {
            let (x, from, to) = (x?, arc.from, arc.link.to);
            let (first_row, last_row, leader) = match arc.goes_up {
                true => (rows.of[to], rows.of[from], to),
                false => (rows.of[from] + 1, rows.of[to] - 1, from),
            };
            let own = Piece { x, reach: LANE_MARGIN, first_row, last_row, leader };
            let at = *shared.entry((to, arc.goes_up, x)).or_insert(pieces.len());
            match pieces.get_mut(at) {
                None => pieces.push(own),
                Some(lane) if first_row < lane.first_row || last_row > lane.last_row => *lane = own,
                Some(_) => {}
            }
            Some(at)
        });
        Self { lane_of: lanes.collect(), gaps: gaps(&pieces), pieces }
    }

    /// Where `wanted` leaves too little room, pushes nodes to the side on which fewer are in the way.
    /// Nodes that want nothing are squeezed in between, and get no shift yet.
    pub fn make_room(&self, wanted: &[Option<i32>]) -> Vec<Option<i32>> {
        let rightwards = self.push_right(self.filled(wanted, -FAR));
        let leftwards = self.push_left(self.filled(wanted, FAR));
        let [rightwards, leftwards] = [rightwards, leftwards].map(|pushed| -> Vec<_> {
            wanted.iter().zip(pushed).map(|(wanted, shift)| wanted.and(Some(shift))).collect()
        });
        let moved =
            |shifts: &Vec<_>| shifts.iter().zip(wanted).filter(|(is, was)| is != was).count();
        std::cmp::min_by_key(rightwards, leftwards, moved)
    }

    /// The shift of every piece: as near to its leader's `preferred` as the `held` nodes allow.
    pub fn fit_around(&self, held: &[Option<i32>], preferred: Vec<i32>) -> Vec<i32> {
        let most = self.push_left(self.filled(held, FAR));
        let shifts = self.pieces.iter().zip(most).map(|(it, most)| preferred[it.leader].min(most));
        self.push_right(shifts.collect())
    }

    /// From the leftmost piece to the rightmost.
    pub fn extent(&self) -> Range<i32> {
        let sides = self.pieces.iter().map(|it| (it.x - it.reach, it.x + it.reach));
        sides.fold(0..0, |all, (left, right)| all.start.min(left)..all.end.max(right))
    }

    pub fn narrowest_strip(&self) -> Strip {
        let least = self.push_right(self.pieces.iter().map(|it| it.reach - it.x).collect());
        let rights = self.pieces.iter().zip(&least).map(|(it, shift)| it.x + shift + it.reach);
        let width = rights.max().unwrap_or(0);
        let most = self.push_left(self.pieces.iter().map(|it| width - it.reach - it.x).collect());
        Strip { width, least, most }
    }

    /// The shift of every piece: within `strip`, and near to what its leader has `preferred`.
    pub fn fit_into(&self, strip: &Strip, preferred: &[i32]) -> Vec<i32> {
        let within =
            |(at, it): (usize, &Piece)| preferred[it.leader].clamp(strip.least[at], strip.most[at]);
        let shifts = Vec::from_iter(self.pieces.iter().enumerate().map(within));
        // Two that are in each other's way both give half.
        let (rightwards, leftwards) = (self.push_right(shifts.clone()), self.push_left(shifts));
        rightwards.iter().zip(leftwards).map(|(a, b)| (a + b).div_euclid(2)).collect()
    }

    /// Keeps the entry at x = 0.
    pub fn apply(&self, shifts: &[i32], columns: &mut Columns) {
        let x = |piece: usize| self.pieces[piece].x + shifts[piece] - shifts[ENTRY];
        columns.node = (0..columns.node.len()).map(x).collect();
        columns.lane = self.lane_of.iter().map(|lane| lane.map(x)).collect();
    }

    fn filled(&self, shifts: &[Option<i32>], otherwise: i32) -> Vec<i32> {
        let mut filled: Vec<i32> = shifts.iter().map(|shift| shift.unwrap_or(otherwise)).collect();
        filled.resize(self.pieces.len(), otherwise);
        filled
    }

    fn push_right(&self, mut shifts: Vec<i32>) -> Vec<i32> {
        for gap in &self.gaps {
            shifts[gap.right] = shifts[gap.right].max(shifts[gap.left] - gap.width);
        }
        shifts
    }

    fn push_left(&self, mut shifts: Vec<i32>) -> Vec<i32> {
        for gap in self.gaps.iter().rev() {
            shifts[gap.left] = shifts[gap.left].min(shifts[gap.right] + gap.width);
        }
        shifts
    }
}

/// Sweeps down the rows, and pairs each piece with its neighbours in its first row. Two that become
/// neighbours further down are still kept apart by what was between them.
fn gaps(pieces: &[Piece]) -> Vec<Gap> {
    let mut events: Vec<_> = (pieces.iter().enumerate())
        .flat_map(|(at, it)| [(it.first_row, true, it.x, at), (it.last_row + 1, false, it.x, at)])
        .collect();
    events.sort_unstable();
    let mut in_row = BTreeSet::new();
    let mut pairs = Vec::new();
    for (_, begins, x, at) in events {
        let own = (x, at);
        if begins {
            pairs.extend(in_row.range(..own).next_back().map(|&left| (left, own)));
            pairs.extend(in_row.range(own..).next().map(|&right| (own, right)));
            in_row.insert(own);
        } else {
            in_row.remove(&own);
        }
    }
    pairs.sort_unstable();
    let gap = |((from, left), (to, right)): ((i32, usize), (i32, usize))| Gap {
        left,
        right,
        width: (to - from - pieces[left].reach - pieces[right].reach).max(0),
    };
    pairs.into_iter().map(gap).collect()
}
