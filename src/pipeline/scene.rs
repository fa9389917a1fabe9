//! A function at one moment, searched by position in the source. Blocks go by their places in it.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::iter::successors;
use std::path::Path;
use std::sync::Arc;

use petgraph::visit::IntoNeighbors;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{self, Dominators, Nest, Plain};
use crate::text::listing::{Block, Line, SourceLine};

/// A file's name, a line and a column. Remarks and dumps may spell the folder differently.
pub type Position<'a> = (Option<&'a OsStr>, u32, u32);

pub fn position(source: &SourceLine) -> Position<'_> {
    (Path::new(&*source.file).file_name(), source.line, source.column)
}

pub struct Scene<'a> {
    pub blocks: &'a [Arc<Block>],
    lines: OnceCell<FxHashMap<Position<'a>, Vec<(usize, &'a Line)>>>,
    loops: OnceCell<(Plain, Nest)>,
}

impl<'a> Scene<'a> {
    pub fn of(blocks: &'a [Arc<Block>]) -> Self {
        Self { blocks, lines: OnceCell::new(), loops: OnceCell::new() }
    }

    /// Each with its block.
    pub fn lines_at(&self, wanted: Position<'a>) -> &[(usize, &'a Line)] {
        let lines = self.lines.get_or_init(|| {
            let mut lines: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (at, block) in self.blocks.iter().enumerate() {
                for line in &block.lines {
                    let Some(source) = &line.source else { continue };
                    lines.entry(position(source)).or_default().push((at, line));
                }
            }
            lines
        });
        lines.get(&wanted).map_or(&[], Vec::as_slice)
    }

    fn loops(&self) -> &(Plain, Nest) {
        self.loops.get_or_init(|| {
            let places: FxHashMap<_, _> = self.blocks.iter().map(|it| it.id).zip(0..).collect();
            let targets = |block: &'a Arc<Block>| block.edges.iter().map(|edge| places[&edge.to]);
            let graph = graph::plain(self.blocks.iter().map(targets));
            let nest = Nest::of_loops(&graph, &Dominators::new(&graph, 0));
            (graph, nest)
        })
    }

    /// Their headers, from the inside out.
    pub fn loops_around(&self, block: usize) -> impl Iterator<Item = usize> {
        let (_, nest) = self.loops();
        successors(nest.innermost(block), |&header| nest.enclosing(header))
    }

    /// The headers of the loops that may start there. LLVM takes that from a loop's metadata, which
    /// dumps leave out, or else from the branch into the header or out of it.
    pub fn loops_from(&self, wanted: Position<'a>) -> Vec<usize> {
        let (graph, nest) = self.loops();
        let is_last = |(at, line): &&(usize, &Line)| {
            self.blocks[*at].lines.last().is_some_and(|last| std::ptr::eq(last, *line))
        };
        let branches = self.lines_at(wanted).iter().filter(is_last);
        let near = branches.flat_map(|&(at, _)| graph.neighbors(at).chain([at]));
        distinct(near.filter(|&at| nest.is_header(at)))
    }

    /// Of the loops that hold no other, those that start there or have code from there.
    pub fn innermost_loops_with(&self, wanted: Option<Position<'a>>) -> Vec<usize> {
        let (_, nest) = self.loops();
        let outer: FxHashSet<_> = nest.headers().filter_map(|it| nest.enclosing(it)).collect();
        let mut headers = wanted.map_or_else(
            || nest.headers().collect(),
            |wanted| {
                let holders = self.lines_at(wanted).iter().filter_map(|it| nest.innermost(it.0));
                distinct(holders.chain(self.loops_from(wanted)))
            },
        );
        headers.retain(|header| !outer.contains(header));
        headers
    }
}

fn distinct(blocks: impl Iterator<Item = usize>) -> Vec<usize> {
    std::collections::BTreeSet::from_iter(blocks).into_iter().collect()
}
