//! `cfglens measure-layout`, a hidden command for scripts/bench_pictures.py.

use std::process::ExitCode;
use std::time::Instant;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::changes;
use crate::Result;
use crate::cli::console;
use crate::cli::input::InputArgs;
use crate::cli::options::RuleArgs;
use crate::listing::Listing;
use crate::render::picture::{Detail, Picture};
use crate::render::sheet::lay_out;
use crate::trace::Trace;

const JSON_VERSION: u32 = 1;
/// A block that moves further sideways than this in one step has jumped.
const JUMP: i32 = 200;
const REPEATS: u32 = 20;

/// Print how fast each function is laid out, and how still it holds over its steps
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

#[derive(Serialize)]
struct Report {
    version: u32,
    functions: Vec<Measures>,
}

#[derive(Serialize)]
struct Measures {
    function: String,
    blocks: usize,
    /// From the listing to the finished geometry: wrapping, measuring, placing and routing.
    /// The fastest of several runs.
    layout_seconds: f64,
    /// For each step, the share of the surviving blocks that jumped. The entry holds still.
    jumped: Vec<f64>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let simplifier = self.rules.simplifier(&self.input.loading)?;
        let input = self.input.load_to_simplify()?;
        let traces = input.module.map_functions(&input.chosen, |f| simplifier.trace(f))?;
        let report =
            Report { version: JSON_VERSION, functions: traces.iter().map(measure).collect() };
        console::print_raw(&console::json(&report, false)).map(|()| ExitCode::SUCCESS)
    }
}

fn measure(trace: &Trace) -> Measures {
    let listing = trace.before().listing();
    let mut shown = FxHashMap::default();
    let timed = |_| {
        let started = Instant::now();
        shown = centres(&listing);
        started.elapsed()
    };
    let layout_seconds = (0..REPEATS).map(timed).min().unwrap_or_default().as_secs_f64();
    let jumped = changes(trace).map(|(_, after)| {
        let was = std::mem::replace(&mut shown, centres(&after));
        let moves: Vec<i32> = shown.iter().filter_map(|(id, x)| Some(x - was.get(id)?)).collect();
        moves.iter().filter(|by| by.abs() > JUMP).count() as f64 / moves.len().max(1) as f64
    });
    Measures {
        blocks: listing.blocks.len(),
        function: listing.name,
        layout_seconds,
        jumped: jumped.collect(),
    }
}

fn centres(listing: &Listing) -> FxHashMap<u32, i32> {
    let picture = Picture::of(listing, "", Detail::default());
    let blocks = picture.cards.iter().zip(lay_out(&picture).blocks);
    blocks.map(|(card, rect)| (card.id, i32::midpoint(rect.left, rect.right))).collect()
}
