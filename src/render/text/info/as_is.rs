//! The shape and the faults of a function as it is written.

use std::fmt::{self, Display};

use serde::Serialize;

use super::FunctionInfo;
use crate::graph;
use crate::matching::Size;
use crate::terminal::{RED, printable};
use crate::text::listing::{Fault, Listing};

#[derive(Serialize)]
pub struct AsIsInfo<'a> {
    #[serde(flatten)]
    pub shape: FunctionInfo,
    faults: Vec<&'a Fault>,
}

impl<'a> AsIsInfo<'a> {
    pub fn of(listing: &'a Listing) -> Self {
        let Listing { name, blocks } = listing;
        // The ids of blocks that were read from text are their positions.
        let graph = graph::plain(blocks.iter().map(|it| it.edges.iter().map(|it| it.to as usize)));
        let labels = blocks.iter().map(|block| block.label.clone()).collect();
        let instructions = Size::of(blocks).instructions;
        let shape = FunctionInfo::new(name.clone(), graph, labels, instructions, |_, _| None);
        Self { shape, faults: listing.faults().collect() }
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
