//! How fast a function is laid out, and how still it holds over its steps.

use std::time::Instant;

use serde::Serialize;

use crate::render::layout::history::Frame;
use crate::render::picture::{Detail, Picture};
use crate::render::sheet::nodes;
use crate::text::listing::Listing;
use crate::trace::Trace;

/// A block that moves further sideways than this in one step has jumped.
const JUMP: i32 = 200;
const REPEATS: u32 = 20;

#[derive(Serialize)]
pub struct Measures {
    function: String,
    blocks: usize,
    /// From the listing to the finished geometry: wrapping, measuring, placing and routing.
    /// The fastest of several runs.
    layout_seconds: f64,
    /// For each step, the share of the surviving blocks that jumped. The entry holds still.
    jumped: Vec<f64>,
    /// The same when the first surviving block that the step names holds still, as on the page.
    jumped_from_focus: Vec<f64>,
}

pub fn measure(trace: &Trace) -> Measures {
    let listing = trace.before().listing();
    let mut shown = Frame::default();
    let timed = |_| {
        let started = Instant::now();
        shown = lay_out(&listing, &Frame::default());
        started.elapsed()
    };
    let layout_seconds = (0..REPEATS).map(timed).min().unwrap_or_default().as_secs_f64();
    let shares = trace.changes().zip(trace.steps()).map(|((_, after), step)| {
        let next = lay_out(&after, &shown);
        let was = std::mem::replace(&mut shown, next);
        let moved = |id| Some(shown.centre(id)? - was.centre(id)?);
        let moves: Vec<i32> = after.blocks.iter().filter_map(|block| moved(block.id)).collect();
        let focus = step.blocks().iter().find_map(|block| moved(block.index() as u32));
        (share_of_jumps(&moves, 0), share_of_jumps(&moves, focus.unwrap_or(0)))
    });
    let (jumped, jumped_from_focus) = shares.unzip();
    let blocks = listing.blocks.len();
    Measures { function: listing.name, blocks, layout_seconds, jumped, jumped_from_focus }
}

fn lay_out(listing: &Listing, before: &Frame) -> Frame {
    let picture = Picture::of(listing, "", Detail::default());
    let ids: Vec<u32> = picture.cards.iter().map(|card| card.id).collect();
    before.followed_by(&ids, &nodes(&picture))
}

/// As seen by a camera that itself moves by `camera`.
fn share_of_jumps(moves: &[i32], camera: i32) -> f64 {
    let jumps = moves.iter().filter(|&by| (by - camera).abs() > JUMP);
    jumps.count() as f64 / moves.len().max(1) as f64
}
