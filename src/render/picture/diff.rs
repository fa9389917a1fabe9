//! Pictures that mark what changed between two listings of one history.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rows::{self, Row, RowKind};
use super::{Card, Detail, Picture, State, size};
use crate::render::theme::{Stroke, Tone};
use crate::text::listing::{Block, Listing};
use crate::text::only_labels_differ;

/// Two listings in which the same id means the same block.
pub struct Diff<'a> {
    old: State<'a>,
    new: State<'a>,
    merged_into: &'a FxHashMap<u32, u32>,
    detail: Detail,
}

impl<'a> Diff<'a> {
    /// `merged_into` maps a block that only `before` has to the block that took its place.
    pub fn new(
        before: &'a Listing,
        after: &'a Listing,
        merged_into: &'a FxHashMap<u32, u32>,
        detail: Detail,
    ) -> Self {
        let [old, new] = [before, after].map(|listing| State::new(listing, detail));
        Self { old, new, merged_into, detail }
    }

    /// Every block and edge of both sides in one graph.
    pub fn combined(&self, heading: &str) -> Picture {
        let (old, new) = (self.old.listing, self.new.listing);
        let added = new.blocks.iter().filter(|block| self.old.block(block.id).is_none());
        let mut ids: Vec<u32> = old.blocks.iter().chain(added).map(|block| block.id).collect();
        // Where the entry was replaced, the old one would otherwise push it off the top.
        ids.sort_by_key(|&id| new.blocks.first().is_none_or(|entry| entry.id != id));
        let shown = ids.iter().filter(|&&id| !(self.old.hides(id) && self.new.hides(id)));
        let cards = shown.filter_map(|&id| match (self.old.block(id), self.new.block(id)) {
            (Some(old), Some(new)) => Some(self.both_card(old, new)),
            (Some(old), None) => Some(self.old_card(old, |_| false)),
            (None, new) => new.map(|new| self.new_card(new, None, |_| false)),
        });
        let caption = format!("{} → {}", size(old), size(new));
        Picture {
            is_overlay: true,
            figures: self.detail.aspects.of_change(old, new),
            ..Picture::new(new, heading, caption, cards.collect(), ids.len())
        }
    }

    /// The old graph with what goes marked, and the new graph with what came. An edge that only
    /// passes from a merged block to its heir is neither.
    pub fn sides(&self, headings: [&str; 2]) -> [Picture; 2] {
        let heir = |id: u32| self.merged_into.get(&id).copied().unwrap_or(id);
        let old_edges: FxHashSet<_> =
            edges(self.old.listing).map(|(from, to)| (heir(from), to)).collect();
        let new_edges: FxHashSet<_> = edges(self.new.listing).collect();
        let side = |state: &State, heading, card: &dyn Fn(&Block) -> Card| {
            let listing = state.listing;
            let cards = listing.blocks.iter().filter(|block| !state.hides(block.id)).map(card);
            let (cards, all) = (cards.collect(), listing.blocks.len());
            Picture {
                is_version: true,
                figures: self.detail.aspects.of(listing),
                ..Picture::new(listing, heading, size(listing), cards, all)
            }
        };
        let old =
            |block: &Block| self.old_card(block, |to| new_edges.contains(&(heir(block.id), to)));
        let new = |block: &Block| {
            self.new_card(block, Some(RowKind::Removed), |to| old_edges.contains(&(block.id, to)))
        };
        [side(&self.old, headings[0], &old), side(&self.new, headings[1], &new)]
    }

    fn old_card(&self, old: &Block, stays: impl Fn(u32) -> bool) -> Card {
        let new = self.new.block(old.id);
        let mut card = self.old.card(old, self.rows(old, Some(RowKind::Added)));
        mark_arrows_unless(stays, &mut card, Stroke::Removed);
        let heir = self.merged_into.get(&old.id).and_then(|&heir| self.new.block(heir));
        match (new, heir) {
            (Some(new), _) => self.mark_if_changed(old, new, &mut card),
            (None, None) => mark(&mut card, Tone::Removed, ""),
            (None, Some(heir)) => {
                mark(&mut card, Tone::Merged, &format!(" into {}", rows::shortened(&heir.label)));
            }
        }
        card
    }

    fn new_card(
        &self,
        new: &Block,
        omit: Option<RowKind>,
        was_there: impl Fn(u32) -> bool,
    ) -> Card {
        let mut card = self.new.card(new, self.rows(new, omit));
        mark_arrows_unless(was_there, &mut card, Stroke::New);
        match self.old.block(new.id) {
            Some(old) => self.mark_if_changed(old, new, &mut card),
            None => mark(&mut card, Tone::New, ""),
        }
        card
    }

    /// With the changes marked, if both sides have the block.
    fn rows(&self, block: &Block, omit: Option<RowKind>) -> Vec<Row> {
        match self.old.block(block.id).zip(self.new.block(block.id)) {
            Some((old, new)) => rows::of_change(old, new, omit, self.detail),
            None => rows::of_block(block, self.detail),
        }
    }

    /// Each removed arrow goes just before the one that now has its place.
    fn both_card(&self, old: &Block, new: &Block) -> Card {
        let mut card = self.new_card(new, None, is_target_of(old));
        let mut was = self.old.card(old, Vec::new());
        mark_arrows_unless(is_target_of(new), &mut was, Stroke::Removed);
        let removed =
            was.arrows.into_iter().enumerate().filter(|(_, a)| a.stroke == Stroke::Removed);
        let mut arrows: Vec<_> = removed.chain(card.arrows.drain(..).enumerate()).collect();
        arrows.sort_by_key(|&(slot, _)| slot);
        card.arrows = arrows.into_iter().map(|(_, arrow)| arrow).collect();
        card.fans_out |= was.fans_out;
        card
    }

    fn mark_if_changed(&self, old: &Block, new: &Block, card: &mut Card) {
        let [was, is] = [old, new].map(|block| rows::texts(block, self.detail));
        let is_alike = |(a, b): (&String, &String)| a == b || only_labels_differ(a, b);
        if old.weights != new.weights || was.len() != is.len() || !was.iter().zip(&is).all(is_alike)
        {
            mark(card, Tone::Changed, "");
        } else if old.edges != new.edges || was != is {
            mark(card, Tone::Rewired, "");
        }
    }
}

fn mark(card: &mut Card, tone: Tone, detail: &str) {
    let comma = if card.tag.is_empty() { "" } else { ", " };
    card.tag = format!("{}{comma}{}{detail}", card.tag, tone.name());
    let prevails = match tone {
        Tone::Removed => true,
        Tone::Rewired => card.tone == Tone::Plain,
        _ => card.tone != Tone::Faulty,
    };
    if prevails {
        card.tone = tone;
    }
}

fn mark_arrows_unless(is_kept: impl Fn(u32) -> bool, card: &mut Card, stroke: Stroke) {
    for arrow in card.arrows.iter_mut().filter(|arrow| !is_kept(arrow.to)) {
        if !arrow.is_on_fault_path || stroke == Stroke::Removed {
            arrow.stroke = stroke;
        }
    }
}

fn is_target_of(block: &Block) -> impl Fn(u32) -> bool {
    let targets: FxHashSet<u32> = block.edges.iter().map(|edge| edge.to).collect();
    move |id| targets.contains(&id)
}

fn edges(listing: &Listing) -> impl Iterator<Item = (u32, u32)> {
    listing.blocks.iter().flat_map(|block| block.edges.iter().map(|edge| (block.id, edge.to)))
}
