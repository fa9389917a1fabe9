//! What two sequences have in common: of lines, of blocks, or of keys that stand for them.

use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffOp, DiffTag};

pub struct Alignment(Vec<DiffOp>);

/// A stretch of both sequences that is all the same, or all different. One side may be empty.
pub struct Run {
    pub is_same: bool,
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// An item, by its position in the old sequence, in the new one, or in both.
pub enum Item {
    Removed(usize),
    Added(usize),
    Kept(usize, usize),
}

impl Alignment {
    /// With few changes, for people to read.
    pub fn shortest<T: Hash + Eq>(old: &[T], new: &[T]) -> Self {
        Self(similar::capture_diff_slices(Algorithm::Myers, old, new))
    }

    /// Around the items that occur only once, which are the likeliest to be truly the same.
    pub fn anchored<T: Hash + Eq>(old: &[T], new: &[T]) -> Self {
        Self(similar::capture_diff_slices(Algorithm::Patience, old, new))
    }

    pub fn runs(self) -> impl Iterator<Item = Run> {
        let runs = self.0.into_iter().map(|run| run.as_tag_tuple());
        runs.map(|(tag, old, new)| Run { is_same: tag == DiffTag::Equal, old, new })
    }

    /// In the order of a unified diff.
    pub fn items(self) -> Vec<Item> {
        let mut items = Vec::new();
        for Run { is_same, old, new } in self.runs() {
            match is_same {
                true => items.extend(old.zip(new).map(|(old, new)| Item::Kept(old, new))),
                false => items.extend(old.map(Item::Removed).chain(new.map(Item::Added))),
            }
        }
        items
    }

    /// Each group of changes with `context` items around it, and the position at which it starts.
    pub fn hunks(self, context: usize) -> impl Iterator<Item = (usize, Self)> {
        let start = |run: &DiffOp| run.old_range().start.max(run.new_range().start);
        let hunks = similar::group_diff_ops(self.0, context).into_iter();
        hunks.map(move |hunk| (hunk.first().map_or(0, start), Self(hunk)))
    }
}
