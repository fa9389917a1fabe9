//! What a picture shows, before anything has a position: a card per block and an arrow per target.

pub mod arrows;
mod diff;
mod heat;
mod path;
mod rows;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use petgraph::visit::IntoNeighbors;
use rustc_hash::{FxHashMap, FxHashSet};

pub use diff::Diff;
pub use rows::{Row, RowKind, columns, folded_to, rows_of_fault, rows_of_line, shortened, wrap};

use super::structure::{Aspects, Figure, graph_of};
use super::theme::{Color, Stroke, Tone};
use crate::demangle::demangle;
use crate::graph::{self, DepthFirst, Dominators, Nest};
use crate::terminal::{count, printable};
use crate::text::listing::{Block, Listing, Marks};
use crate::text::nested_at_most;

const TITLE_COLUMNS: usize = 110;

/// How much of the code to show.
#[derive(Debug, Clone, Copy, Default)]
pub struct Detail {
    pub names_only: bool,
    /// The most lines that a block shows.
    pub fold: Option<usize>,
    /// Leave out blocks from which every path ends in `unreachable`.
    pub hide_unreachable_paths: bool,
    pub metadata: bool,
    pub debug_records: bool,
    pub aspects: Aspects,
}

#[derive(Debug, Clone)]
pub struct Picture {
    /// The function's demangled name.
    pub title: String,
    /// Which moment this is, such as `before`.
    pub heading: String,
    /// Its size, or what happened.
    pub caption: String,
    /// The entry first.
    pub cards: Vec<Card>,
    /// Whether it shows two graphs at once. The newer one then gets the main path.
    pub is_overlay: bool,
    /// Whether it is one of several versions of a graph. Side by side, those share their rows.
    pub is_version: bool,
    /// What is to be written on the graph, or drawn beside it or in its place.
    pub figures: Vec<Figure>,
}

#[derive(Debug, Clone)]
pub struct Card {
    pub id: u32,
    pub label: String,
    /// The tone in words, so that nothing depends on colour.
    pub tag: String,
    pub tone: Tone,
    pub rows: Vec<Row>,
    /// What the rows are written on. It shows the block's heat.
    pub paper: Color,
    pub arrows: Vec<Arrow>,
    /// Whether the arrows fork from one line, as those of a switch do.
    pub fans_out: bool,
    /// Whether every path from it ends in `unreachable`, as a panic does.
    pub is_doomed: bool,
}

/// All the edges from one block to another.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Arrow {
    /// A [`Card::id`].
    pub to: u32,
    pub label: Vec<String>,
    #[serde(skip)]
    pub stroke: Stroke,
    pub is_unwind: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_on_fault_path: bool,
}

impl Picture {
    pub fn of(listing: &Listing, heading: &str, detail: Detail) -> Self {
        let state = State::new(listing, detail);
        let shown = listing.blocks.iter().filter(|block| !state.hides(block.id));
        let cards = shown.map(|block| state.card(block, rows::of_block(block, detail)));
        let graph =
            Self::new(listing, heading, size(listing), cards.collect(), listing.blocks.len());
        Self { figures: detail.aspects.of(listing), ..graph }
    }

    /// Drops the arrows to hidden blocks, and owns up to them.
    fn new(
        of: &Listing,
        heading: &str,
        mut caption: String,
        mut cards: Vec<Card>,
        all: usize,
    ) -> Self {
        let shown: FxHashSet<u32> = cards.iter().map(|card| card.id).collect();
        cards.iter_mut().for_each(|card| card.arrows.retain(|arrow| shown.contains(&arrow.to)));
        if cards.len() < all {
            caption += &format!("; {} hidden", count(all - cards.len(), "block"));
        }
        if of.blocks.iter().any(|block| block.frequency.is_some()) {
            caption += "; freq is runs per call, and redder is hotter";
        }
        Self {
            title: title(&of.name),
            heading: heading.to_owned(),
            caption,
            cards,
            is_overlay: false,
            is_version: false,
            figures: Vec::new(),
        }
    }

    /// Gives each block the id that it has in other versions of the graph.
    pub fn into_version(mut self, ids: &FxHashMap<u32, u32>) -> Self {
        for card in &mut self.cards {
            card.id = ids[&card.id];
            card.arrows.iter_mut().for_each(|arrow| arrow.to = ids[&arrow.to]);
        }
        self.figures.iter_mut().for_each(|figure| figure.renumber(ids));
        Self { is_version: true, ..self }
    }

    /// Puts a sentence in front of the caption.
    pub fn saying(mut self, sentence: &str) -> Self {
        self.caption = format!("{} ({})", printable(sentence), self.caption);
        self
    }
}

/// The arguments of a template give way, or the function's own name would be cut off behind them.
fn title(symbol: &str) -> String {
    let name = printable(&demangle(symbol));
    let shorter = (0..4).rev().map(|depth| nested_at_most(&name, depth));
    let mut titles = [name.clone()].into_iter().chain(shorter).filter(|it| !it.starts_with("<…>"));
    titles.find(|it| columns(it) <= TITLE_COLUMNS).unwrap_or_else(|| name.clone())
}

/// Such as `4 blocks, 5 edges`.
fn size(listing: &Listing) -> String {
    let edges = listing.blocks.iter().map(|block| block.edges.len()).sum();
    let faults = Some(listing.faults().count()).filter(|&faults| faults > 0);
    let faults = faults.map(|it| format!(", {}", count(it, "fault"))).unwrap_or_default();
    format!("{}, {}{faults}", count(listing.blocks.len(), "block"), count(edges, "edge"))
}

/// A listing, with what its shape says about each block.
struct State<'a> {
    listing: &'a Listing,
    position: FxHashMap<u32, usize>,
    walk: DepthFirst,
    /// Of a natural loop.
    is_header: Vec<bool>,
    /// It is one of the entries of an irreducible cycle.
    is_irreducible: Vec<bool>,
    is_doomed: Vec<bool>,
    heat: heat::Scale,
    detail: Detail,
}

impl<'a> State<'a> {
    fn new(listing: &'a Listing, detail: Detail) -> Self {
        let blocks = &listing.blocks;
        let position: FxHashMap<_, _> =
            blocks.iter().enumerate().map(|(at, b)| (b.id, at)).collect();
        let graph = graph_of(listing);
        let (walk, targets) = (DepthFirst::new(&graph, 0), |from: usize| graph.neighbors(from));
        let [mut is_header, mut is_irreducible, mut is_doomed] =
            [(); 3].map(|()| vec![false; blocks.len()]);
        for &from in &walk.postorder {
            is_doomed[from] = blocks[from].ends_in_unreachable
                || targets(from).next().is_some() && targets(from).all(|to| is_doomed[to]);
        }
        if graph::edges(&graph).any(|(from, to)| walk.is_back_edge(from, to)) {
            let loops = Nest::of_loops(&graph, &Dominators::new(&graph, 0));
            loops.headers().for_each(|header| is_header[header] = true);
            is_irreducible = Nest::of_cycles(&graph).irreducible_entries();
        }
        Self {
            listing,
            position,
            walk,
            is_header,
            is_irreducible,
            is_doomed,
            heat: heat::Scale::of(listing),
            detail,
        }
    }

    fn block(&self, id: u32) -> Option<&'a Block> {
        self.position.get(&id).map(|&at| &self.listing.blocks[at])
    }

    /// A block that this listing lacks counts as hidden.
    fn hides(&self, id: u32) -> bool {
        let hides_doomed = self.detail.hide_unreachable_paths;
        let is_dull =
            |at: usize| self.is_doomed[at] && self.listing.blocks[at].marks == Marks::default();
        self.position.get(&id).is_none_or(|&at| hides_doomed && at != 0 && is_dull(at))
    }

    fn card(&self, block: &Block, rows: Vec<Row>) -> Card {
        let from = self.position[&block.id];
        let tone = match (self.walk.is_reachable(from), self.is_header[from]) {
            (false, _) => Tone::Unreachable,
            (true, _) if self.is_irreducible[from] => Tone::Irreducible,
            (true, true) => Tone::LoopHeader,
            (true, false) => Tone::Plain,
        };
        let mut arrows = arrows::of_block(block);
        for arrow in arrows.iter_mut().filter(|arrow| !arrow.is_on_fault_path) {
            if tone == Tone::Unreachable {
                arrow.stroke = Stroke::Unreachable;
            } else if self
                .position
                .get(&arrow.to)
                .is_some_and(|&to| self.walk.is_back_edge(from, to))
            {
                arrow.stroke = Stroke::Back;
            }
        }
        let (tone, tag) = match fault_tag(block) {
            Some(tag) => (Tone::Faulty, tag),
            None if tone == Tone::Irreducible && self.is_header[from] => {
                (tone, format!("{}, {}", Tone::LoopHeader.name(), tone.name()))
            }
            None => (tone, tone.name().to_owned()),
        };
        let label = rows::shortened(&block.label);
        Card {
            id: block.id,
            label,
            tag,
            tone,
            rows: block.frequency.map(heat::row).into_iter().chain(rows).collect(),
            paper: self.heat.paper(block),
            arrows,
            fans_out: arrows::fans_out(block),
            is_doomed: self.is_doomed[from],
        }
    }
}

/// The kinds of a block's faults, in words.
pub fn fault_tag(block: &Block) -> Option<String> {
    let kinds = BTreeSet::from_iter(block.marks.faults.iter().map(|fault| fault.kind));
    let names = Vec::from_iter(kinds.into_iter().map(|kind| kind.name()));
    (!names.is_empty()).then(|| names.join(", "))
}

/// The tones and strokes in some pictures that a legend should explain.
pub fn legend(pictures: &[Picture]) -> (BTreeSet<Tone>, BTreeSet<Stroke>) {
    let cards = || pictures.iter().flat_map(|picture| &picture.cards);
    let strokes = cards().flat_map(|card| &card.arrows).map(|arrow| arrow.stroke);
    // A loop header that is rewired keeps its own tone.
    let rewired =
        cards().any(|card| card.tag.ends_with(Tone::Rewired.name())).then_some(Tone::Rewired);
    (
        cards()
            .map(|card| card.tone)
            .chain(rewired)
            .filter(|tone| !tone.name().is_empty())
            .collect(),
        strokes.filter(|stroke| !stroke.name().is_empty()).collect(),
    )
}

impl Card {
    /// Whether its rows need a column for `+` and `-`.
    pub fn has_signs(&self) -> bool {
        self.rows.iter().any(|row| row.kind.mark().is_some())
    }
}
