//! Pictures of steps that an earlier run left in the folder.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{Kind, is_earlier_output};
use crate::terminal::{Notify, count};

const STEP: &str = ".step-";

/// The name of a step's picture, without its extension.
pub fn step_name(stem: &str, number: usize, steps: usize) -> String {
    let digits = steps.to_string().len().max(3);
    format!("{stem}{STEP}{number:0digits$}")
}

/// Deletes our pictures of steps that no longer exist, and tells of other old ones.
/// `steps` has the number of steps for the stem of each function that was drawn.
pub fn sweep(
    folder: &Path,
    steps: &FxHashMap<&str, usize>,
    written: &FxHashSet<PathBuf>,
    note: Notify,
) {
    let (mut deleted, mut left) = (0, Vec::new());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        let Some(exists) = step_exists(&path, steps).filter(|_| !written.contains(&path)) else {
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
        note(format!("deleted {pictures} of steps that no longer exist"));
    }
    if let Some(first) = left.iter().min() {
        let pictures = count(left.len(), "older step picture");
        note(format!("{pictures} will remain, such as {}", first.display()));
    }
}

/// None unless `path` is named like a step's picture of a function that was drawn.
fn step_exists(path: &Path, steps: &FxHashMap<&str, usize>) -> Option<bool> {
    let name = path.file_stem()?.to_str().filter(|_| Kind::Picture.is_meant_for(path, ""))?;
    let (stem, digits) = name.rsplit_once(STEP).filter(|(_, digits)| digits.len() >= 3)?;
    let (number, steps) = (digits.parse().ok()?, *steps.get(stem)?);
    Some(number <= steps && name == step_name(stem, number, steps))
}
