//! The shape and the faults of a function as it is written.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use serde::Serialize;

use super::{EdgeInfo, FunctionInfo, LoopInfo, walk_from};
use crate::demangle::demangle;
use crate::graph::{self, BackEdge, Loops, Plain};
use crate::matching::Size;
use crate::terminal::{RED, printable};
use crate::text::listing::{Fault, Listing};

#[derive(Serialize)]
pub struct AsIsInfo<'a> {
    #[serde(flatten)]
    shape: FunctionInfo,
    faults: Vec<&'a Fault>,
    #[serde(skip)]
    listing: &'a Listing,
}

/// The ids of blocks that were read from text are their positions.
fn graph_of(listing: &Listing) -> Plain {
    graph::plain(listing.blocks.iter().map(|it| it.edges.iter().map(|edge| edge.to as usize)))
}

impl<'a> AsIsInfo<'a> {
    pub fn of(listing: &'a Listing) -> Self {
        let Size { blocks, edges, instructions } = Size::of(&listing.blocks);
        let graph = graph_of(listing);
        let (back_edges, loops) = (graph::back_edges(&graph, 0), Loops::new(&graph, 0));
        let label = |block: usize| listing.blocks[block].label.clone();
        let edge = |edge: &BackEdge<_>| EdgeInfo { from: label(edge.from), to: label(edge.to) };
        let headers = BTreeSet::from_iter(back_edges.iter().map(|edge| edge.to));
        let shape = FunctionInfo {
            name: listing.name.clone(),
            demangled: demangle(&listing.name),
            blocks,
            edges,
            instructions,
            unreachable_blocks: graph::unreachable(&graph, 0).into_iter().map(label).collect(),
            back_edges: back_edges.iter().map(edge).collect(),
            loop_headers: headers.into_iter().map(label).collect(),
            loops: loops
                .latches
                .iter()
                .map(|it| LoopInfo { header: label(it.0), line: None })
                .collect(),
            irreducible_cycles: loops.irreducible.iter().map(edge).collect(),
        };
        Self { shape, faults: listing.faults().collect(), listing }
    }

    pub fn walk(&self) -> String {
        walk_from(&graph_of(self.listing), 0, |block| self.listing.blocks[block].label.clone())
    }
}

impl Display for AsIsInfo<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shape.fmt(out)?;
        self.faults.iter().try_for_each(|Fault { kind, block, line, message, .. }| {
            let rest = printable(&format!("line {line}, in %{block}: {message}"));
            writeln!(out, "  {RED}{:<18}{RED:#}  {rest}", kind.name())
        })
    }
}
