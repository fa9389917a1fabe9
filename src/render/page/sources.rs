//! The text of the source lines that debug info points to.

use std::fs;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::files;

/// Generated code can have a whole program on one line.
const MOST_LETTERS: usize = 200;

#[derive(Serialize)]
pub struct Source<'a> {
    file: &'a str,
    line: u32,
    /// Missing if the file is not on this machine.
    text: Option<String>,
}

/// Reads each file once.
#[derive(Default)]
pub struct Sources(Mutex<FxHashMap<Arc<str>, Vec<String>>>);

impl Sources {
    pub fn quote<'a>(&self, file: &'a Arc<str>, line: u32) -> Source<'a> {
        let mut files = self.0.lock().expect("reading does not panic");
        let lines =
            files.entry(file.clone()).or_insert_with(|| read_lines(file).unwrap_or_default());
        let text = (line as usize).checked_sub(1).and_then(|index| lines.get(index)).cloned();
        Source { file, line, text }
    }
}

fn read_lines(path: &str) -> Option<Vec<String>> {
    // Code compiled from /dev/stdin names a device, which would never finish reading.
    fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    let bytes = fs::read(path).ok()?;
    let bytes = files::without_byte_order_mark(&bytes);
    let text = String::from_utf8_lossy(&bytes);
    Some(text.lines().map(|line| line.trim().chars().take(MOST_LETTERS).collect()).collect())
}
