//! How often blocks run and edges are taken, in shades and in figures.

use rustc_hash::FxHashMap;

use super::{Row, RowKind};
use crate::render::theme::{self, Color};
use crate::text::listing::{Block, BlockFrequency, Listing};

/// The shades cover at least this ratio, so that blocks which differ little look alike.
const LEAST_RATIO: f64 = 8.0;
/// The scale ends here, so that a block which hardly runs does not make all others look hot.
const COLD: f64 = 0.125;

/// A logarithmic scale, from the coldest block of a listing to its hottest.
pub struct Scale {
    hottest: f64,
    ratio: f64,
}

impl Scale {
    pub fn of(listing: &Listing) -> Self {
        let all = listing.blocks.iter().filter_map(|block| Some(block.frequency?.relative));
        let hottest = all.clone().fold(1.0, f64::max);
        let coldest = all.fold(1.0, f64::min).max(COLD);
        Self { hottest, ratio: (hottest / coldest).max(LEAST_RATIO) }
    }

    /// What the block's code is written on.
    pub fn paper(&self, block: &Block) -> Color {
        let Some(frequency) = block.frequency else { return theme::PAPER };
        let warmth = 1.0 - (self.hottest / frequency.relative).log(self.ratio).clamp(0.0, 1.0);
        theme::HEAT[(warmth * (theme::HEAT.len() - 1) as f64).round() as usize]
    }
}

/// The shade in figures, which are those of `opt`.
pub fn row(BlockFrequency { relative, count }: BlockFrequency) -> Row {
    let count = count.map(|count| format!(", count {count}")).unwrap_or_default();
    let text = format!("freq {relative}{count}");
    Row { opcode: 0..text.len(), text, kind: RowKind::Code }
}

/// For each target, the share of the weights that the edges to it have, such as `99.95%`.
pub fn probabilities(block: &Block) -> FxHashMap<u32, String> {
    let mut by_target = FxHashMap::<u32, f64>::default();
    for (edge, &weight) in block.edges.iter().zip(&block.weights) {
        *by_target.entry(edge.to).or_default() += f64::from(weight);
    }
    let all: f64 = by_target.values().sum();
    // Rounding must not turn "hardly ever" into "never".
    let share = |own: f64| match (own / all * 10_000.0).round() / 100.0 {
        0.0 if own > 0.0 => "<0.01%".to_owned(),
        100.0 if own < all => ">99.99%".to_owned(),
        percent => format!("{percent}%"),
    };
    by_target.into_iter().filter(|_| all > 0.0).map(|(to, own)| (to, share(own))).collect()
}
