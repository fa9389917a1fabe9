//! What `opt` and `llc` print, read into listings. Any text gives some listing; none is an error.

mod ir;
mod machine;

use std::sync::Arc;

pub use ir::{Definition, definitions, printed_name, symbol};
pub use machine::machine_listing;
use rustc_hash::FxHashMap;

use crate::listing::{Block, Edge, EdgeKind, Listing, SourceLine};

/// Collects blocks whose edges name their targets, which may come later.
#[derive(Default)]
struct Builder<'a> {
    blocks: Vec<Block>,
    /// From which block, to which name.
    edges: Vec<(usize, String, EdgeKind)>,
    ids: FxHashMap<String, u32>,
    files: FxHashMap<&'a str, Arc<str>>,
}

impl<'a> Builder<'a> {
    /// `target` is how edges spell the block.
    fn start_block(&mut self, label: &str, target: &str) {
        let id = self.blocks.len() as u32;
        self.ids.insert(target.to_owned(), id);
        self.blocks.push(Block { id, label: label.to_owned(), ..Block::default() });
    }

    /// Reads a comment such as `a.c:3:14 @[ a.c:9:2 ]`, where inlined code comes first.
    fn source(&mut self, comment: &'a str) -> Option<SourceLine> {
        let place = comment.split(" @[").next()?.trim();
        let (rest, last) = place.rsplit_once(':')?;
        let last = last.parse().ok()?;
        let with_column =
            rest.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?, last)));
        let (file, line, column) = with_column.unwrap_or((rest, last, 0));
        let file = self.files.entry(file).or_insert_with(|| file.into()).clone();
        (line > 0).then_some(SourceLine { file, line, column })
    }

    fn finish(mut self, name: &str) -> Listing {
        for (from, target, kind) in self.edges {
            if let Some(&to) = self.ids.get(&target) {
                self.blocks[from].edges.push(Edge { to, kind });
            }
        }
        Listing { name: name.to_owned(), blocks: self.blocks }
    }
}

/// Where `pattern` first stands outside quotes.
pub fn find_unquoted(text: &str, pattern: &str) -> Option<usize> {
    let mut start = 0;
    for (index, part) in text.split('"').enumerate() {
        if let Some(at) = part.find(pattern).filter(|_| index % 2 == 0) {
            return Some(start + at);
        }
        start += part.len() + 1;
    }
    None
}

/// A line's code, and its comment without the `;`.
fn split_comment(line: &str) -> (&str, &str) {
    find_unquoted(line, ";").map_or((line, ""), |at| (line[..at].trim_end(), &line[at + 1..]))
}

#[cfg(test)]
mod tests;
