//! The distinct lines of a timeline, each kept once and known by its number.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::render::picture::{RowKind, rows_of_line};
use crate::text::listing::Line;

#[derive(Default)]
pub struct Lines {
    /// Each instruction, with the rows that a card breaks it into.
    pub codes: IndexMap<String, Vec<String>, FxBuildHasher>,
    /// Files and line numbers.
    pub places: IndexSet<(Arc<str>, u32), FxBuildHasher>,
    /// Positions in `codes` and `places`.
    pub pairs: IndexSet<(usize, Option<usize>), FxBuildHasher>,
}

impl Lines {
    pub fn number(&mut self, line: &Line) -> usize {
        let text = line.code.trim();
        let code = self.codes.get_index_of(text).unwrap_or_else(|| {
            let rows = rows_of_line(text, RowKind::Code).into_iter().map(|row| row.text);
            self.codes.insert_full(text.to_owned(), rows.collect()).0
        });
        // Line 0 is how debug info says that an instruction has no one line.
        let source = line.source.as_ref().filter(|source| source.line > 0);
        let place = source.map(|at| self.places.insert_full((at.file.clone(), at.line)).0);
        self.pairs.insert_full((code, place)).0
    }

    pub fn rows(&self, number: usize) -> &[String] {
        &self.codes[self.pairs[number].0]
    }
}
