//! Pictures of steps or passes that an earlier run left in the folder.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{Kind, is_earlier_output};
use super::format::Format;
use super::gallery::is_standard_output;
use crate::terminal::{Notify, count};
use crate::text::is_number;

/// Numbered pictures, such as `main.step-001`.
#[derive(Clone, Copy)]
pub struct Series {
    word: &'static str,
    plural: &'static str,
}

pub const STEPS: Series = Series { word: "step", plural: "steps" };
pub const PASSES: Series = Series { word: "pass", plural: "passes" };

impl Series {
    /// What follows the stem and its dot in the name of a picture, which is one of `all`.
    pub fn kind(self, number: usize, all: usize) -> String {
        let digits = all.to_string().len().max(3);
        format!("{}-{number:0digits$}", self.word)
    }

    /// None unless `path` is named like one of the series, for a function that was drawn.
    fn has(self, path: &Path, kinds: &Kinds) -> Option<bool> {
        let (stem, kind) = Format::parse_name(path)?;
        let digits = kind.strip_prefix(self.word)?.strip_prefix('-')?.split('-').next()?;
        Some(kinds.get(&*stem).filter(|_| digits.len() >= 3 && is_number(digits))?.contains(kind))
    }
}

/// For the stem of each function that was drawn, the [kinds](Series::kind) that its series has now.
pub type Kinds<'a> = FxHashMap<&'a str, FxHashSet<String>>;

/// Deletes our pictures of a series that no longer exist, and tells of other old ones.
pub fn sweep(
    folder: &Path,
    series: Series,
    kinds: &Kinds,
    written: &FxHashSet<PathBuf>,
    note: Notify,
) {
    if is_standard_output(folder) {
        return;
    }
    let (mut deleted, mut left) = (0, Vec::new());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        let Some(exists) = series.has(&path, kinds).filter(|_| !written.contains(&path)) else {
            continue;
        };
        let is_stale = !exists && is_earlier_output(&path, Kind::Picture);
        match is_stale && fs::remove_file(&path).is_ok() {
            true => deleted += 1,
            false => left.push(path),
        }
    }
    if deleted > 0 {
        let pictures = count(deleted, "picture");
        note(format!("deleted {pictures} of {} that no longer exist", series.plural));
    }
    if let Some(first) = left.iter().min() {
        let pictures = count(left.len(), &format!("older {} picture", series.word));
        note(format!("{pictures} will remain, such as {}", first.display()));
    }
}
