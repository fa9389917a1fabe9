//! Closes the wide voids of a tidy layout, at the price of some bends.
//!
//! A tidy subtree is rigid, so one long lane can push all that follows it far to the side. Here
//! every block and lane may slide, until all fit the narrowest strip that keeps their order.

use super::spacing::Spacing;
use super::{Child, Columns, Flow, Rows, Tree};

/// Straight columns are worth more than a gain of less than this many pixels, or this part of the width.
const LEAST_GAIN: i32 = 150;
const LEAST_PART: i32 = 6;

pub fn close_voids(flow: &Flow, rows: &Rows, tree: &Tree, columns: &mut Columns) {
    let spacing = Spacing::new(flow, rows, columns);
    let (tidy, strip) = (spacing.extent(), spacing.narrowest_strip());
    let width = tidy.end - tidy.start;
    if width - strip.width < LEAST_GAIN.max(width / LEAST_PART) {
        return;
    }
    // The entry keeps its share of the width on each side, and a block stays under its dominator.
    let mut wanted = vec![0; flow.nodes.len()];
    wanted[flow.root] = (i64::from(-tidy.start) * i64::from(strip.width) / i64::from(width)) as i32;
    for &parent in &rows.order {
        for child in tree.children[parent].iter().filter_map(Child::node) {
            wanted[child] = wanted[parent].clamp(strip.least[child], strip.most[child]);
        }
    }
    spacing.apply(&spacing.fit_into(&strip, &wanted), columns);
}
