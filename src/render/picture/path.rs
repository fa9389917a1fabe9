//! The path of a run, drawn on a function.

use super::Picture;
use crate::check::interpreter::Report;
use crate::render::theme::{Stroke, Tone};

impl Picture {
    /// Marks the blocks and edges that the run took, with their trip counts.
    pub fn with_path(mut self, run: &Report) -> Self {
        let trips = run.trips();
        for card in &mut self.cards {
            card.tone = if card.tone == Tone::LoopHeader { Tone::Plain } else { card.tone };
            if let Some(visits) = trips.blocks.get(&card.id) {
                (card.tone, card.tag) = (Tone::Visited, format!("×{visits}"));
            }
            if let Some((_, outcome)) = trips.last.as_ref().filter(|last| last.0 == card.id) {
                card.tag += &format!(", {}", super::shortened(outcome));
                card.tone = if run.undefined.is_some() || run.stopped.is_some() {
                    Tone::Fatal
                } else {
                    card.tone
                };
            }
            for arrow in &mut card.arrows {
                match trips.edges.get(&(card.id, arrow.to)) {
                    Some(count) => {
                        arrow.stroke = Stroke::Taken;
                        arrow.label.extend((*count > 1).then(|| format!("×{count}")));
                    }
                    None if arrow.stroke == Stroke::Back => arrow.stroke = Stroke::Plain,
                    None => {}
                }
            }
        }
        self.is_version = true;
        self.saying(&super::shortened(&run.outcome()))
    }
}
