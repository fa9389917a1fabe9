//! Holds blocks where they were in the picture before, at the price of some slack.
//!
//! ```text
//!      before            packed afresh         held
//!    A  B  C  D            A  C  D          A     C  D
//! ```
//!
//! The tidy layout decides the rows and the order within them. Here each block only gets a *shift*
//! from its tidy x. Once the shifts have added up to too much slack, they are all dropped at once.

use super::spacing::Spacing;
use super::{Child, Columns, Flow, Rows, Tree};

/// A block moves this far to be in its tidy place under its dominator.
const SHORT_MOVE: i32 = 100;
/// A graph of this many blocks is taken in at a glance, and is always tidy.
const FEW_BLOCKS: usize = 20;
const SLACK_PER_BLOCK: usize = 24;

/// The more blocks a tidying would move, the longer it is put off.
pub fn allowed_slack(blocks: usize) -> usize {
    SLACK_PER_BLOCK * blocks.saturating_sub(FEW_BLOCKS)
}

/// `earlier` has the former centre, if any, of each of the caller's nodes.
pub fn hold(flow: &Flow, rows: &Rows, tree: &Tree, columns: &mut Columns, earlier: &[Option<i32>]) {
    let branches: Vec<(usize, usize)> = (rows.order.iter())
        .flat_map(|&node| tree.children[node].iter().map(move |child| (node, child)))
        .filter_map(|(parent, child)| Some((parent, Child::node(child)?)))
        .collect();
    let wanted = wanted_shifts(&branches, columns, earlier);
    if wanted.iter().flatten().all(|&shift| shift == 0) {
        return;
    }
    let spacing = Spacing::new(flow, rows, columns);
    let held = spacing.make_room(&wanted);
    let shifts = spacing.fit_around(&held, with_followers(flow, &branches, &held));
    let slack = branches.iter().map(|&(parent, child)| shifts[parent].abs_diff(shifts[child]));
    if slack.map(|slack| slack as usize).sum::<usize>() <= allowed_slack(earlier.len()) {
        spacing.apply(&shifts, columns);
    }
}

/// For each block that was there before, the shift that takes it back there, or nearly.
fn wanted_shifts(
    branches: &[(usize, usize)],
    columns: &Columns,
    earlier: &[Option<i32>],
) -> Vec<Option<i32>> {
    let mut inherited = vec![0; columns.node.len()];
    let mut wanted = vec![None; columns.node.len()];
    for &(parent, child) in branches {
        let back = earlier.get(child).copied().flatten().map(|x| x - columns.node[child]);
        let far = back.filter(|back| (back - inherited[parent]).abs() > SHORT_MOVE);
        inherited[child] = far.unwrap_or(inherited[parent]);
        wanted[child] = back.and(Some(inherited[child]));
    }
    wanted
}

/// A new block goes with its dominator, and the label of a case with the block that it leads to.
fn with_followers(flow: &Flow, branches: &[(usize, usize)], held: &[Option<i32>]) -> Vec<i32> {
    let mut shifts = vec![0; flow.nodes.len()];
    for &(parent, child) in branches {
        shifts[child] = held[child].unwrap_or(shifts[parent]);
        if flow.nodes[parent].is_label {
            shifts[parent] = shifts[child];
        }
    }
    shifts
}
