//! What a compiler course draws on a graph, or derives from it.
//!
//! Each [`Aspect`] of a listing is a [`Figure`]. Some are written on the picture of the graph, and
//! the others are graphs of their own over the same blocks, which [`panels`] puts beside it.

mod aspects;
mod figure;
mod loops;

use petgraph::visit::IntoNeighbors;
use rustc_hash::FxHashMap;

pub use figure::{Figure, panels};

use super::picture::shortened;
use crate::graph::{self, Plain};
use crate::text::listing::Listing;

/// Past this many blocks, a list on a card only counts the rest.
const MOST_LISTED: usize = 48;

/// One way of looking at a function's graph.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aspect {
    Cfg,
    Dominators,
    PostDominators,
    Frontiers,
    ControlDependence,
    Loops,
    DepthFirst,
}

/// A set of aspects. With none, a picture is just the graph.
#[derive(Debug, Clone, Copy, Default)]
pub struct Aspects(u8);

impl Aspect {
    pub const ALL: [Self; 7] = [
        Self::Cfg,
        Self::Dominators,
        Self::PostDominators,
        Self::Frontiers,
        Self::ControlDependence,
        Self::Loops,
        Self::DepthFirst,
    ];
}

impl Aspects {
    pub fn new(aspects: &[Aspect]) -> Self {
        Self(aspects.iter().fold(0, |bits, &aspect| bits | 1 << aspect as u8))
    }

    pub fn of(self, listing: &Listing) -> Vec<Figure> {
        let chosen = Aspect::ALL.into_iter().filter(|&aspect| self.0 & 1 << aspect as u8 != 0);
        chosen.map(|aspect| Subject::new(listing).figure(aspect)).collect()
    }

    /// With what differs between the two marked.
    pub fn of_change(self, before: &Listing, after: &Listing) -> Vec<Figure> {
        self.of(after).into_iter().zip(self.of(before)).map(|(new, old)| new.since(old)).collect()
    }
}

/// A listing, and the graph whose nodes are the positions of its blocks.
struct Subject<'a> {
    listing: &'a Listing,
    graph: Plain,
}

impl<'a> Subject<'a> {
    fn new(listing: &'a Listing) -> Self {
        Self { listing, graph: graph_of(listing) }
    }

    fn blocks(&self) -> std::ops::Range<usize> {
        0..self.listing.blocks.len()
    }

    fn successors(&self, block: usize) -> impl Iterator<Item = usize> {
        self.graph.neighbors(block)
    }

    fn id(&self, block: usize) -> u32 {
        self.listing.blocks[block].id
    }

    fn label(&self, block: usize) -> String {
        shortened(&self.listing.blocks[block].label)
    }

    fn labels(&self, blocks: &[usize]) -> String {
        listed(blocks.iter().map(|&block| self.label(block)), MOST_LISTED)
    }
}

/// Its nodes are the positions of the blocks.
pub fn graph_of(listing: &Listing) -> Plain {
    let positions: FxHashMap<u32, usize> = listing.blocks.iter().map(|it| it.id).zip(0..).collect();
    let edges = listing.blocks.iter().map(|block| block.edges.iter());
    graph::plain(edges.map(|edges| edges.filter_map(|edge| positions.get(&edge.to).copied())))
}

/// The first `most` items with commas between them, and how many more there are.
pub fn listed(
    items: impl IntoIterator<Item = String, IntoIter: ExactSizeIterator>,
    most: usize,
) -> String {
    let items = items.into_iter();
    let more = items.len().checked_sub(most).filter(|&more| more > 0);
    let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
    Vec::from_iter(items.take(most)).join(", ") + &more
}
