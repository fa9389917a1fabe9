//! Making a listing of printed code, whether IR or machine code.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::listing::{Block, Edge, EdgeKind, Listing, SourceLine};

/// Collects blocks whose edges name their targets, which may come later.
#[derive(Default)]
pub struct Builder<'a> {
    pub blocks: Vec<Block>,
    /// From which block, to which name.
    pub edges: Vec<(usize, String, EdgeKind)>,
    ids: FxHashMap<String, u32>,
    files: FxHashMap<&'a str, Arc<str>>,
}

impl<'a> Builder<'a> {
    /// `target` is how edges spell the block.
    pub fn start_block(&mut self, label: &str, target: &str) {
        let id = self.blocks.len() as u32;
        self.ids.insert(target.to_owned(), id);
        self.blocks.push(Block { id, label: label.to_owned(), ..Block::default() });
    }

    /// Reads a comment such as `a.c:3:14 @[ a.c:9:2 ]`, where inlined code comes first.
    pub fn source(&mut self, comment: &'a str) -> Option<SourceLine> {
        let place = comment.split(" @[").next()?.trim();
        let (rest, last) = place.rsplit_once(':')?;
        let last = last.parse().ok()?;
        let with_column =
            rest.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?, last)));
        let (file, line, column) = with_column.unwrap_or((rest, last, 0));
        let file = self.files.entry(file).or_insert_with(|| file.into()).clone();
        (line > 0).then_some(SourceLine { file, line, column })
    }

    /// An edge to a label that no block has is dropped.
    pub fn finish(mut self, name: &str) -> Listing {
        for (from, target, kind) in self.edges {
            if let Some(&to) = self.ids.get(&target) {
                self.blocks[from].edges.push(Edge { to, kind });
            }
        }
        Listing { name: name.to_owned(), blocks: self.blocks }
    }
}
