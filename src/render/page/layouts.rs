//! The geometry of every frame.
//!
//! A layout takes time in proportion to the whole graph, however little a step has changed. So in a
//! long timeline of a large function, a *stretch* of frames shares one layout: that of all the
//! blocks and edges that are there at any time in the stretch. Each frame shows its own part of it.

use std::collections::BTreeMap;
use std::mem::replace;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::cards::{Footprint, Mode};
use super::timeline::Frame;
use crate::render::layout::history::{self, Delta};
use crate::render::layout::{Link, Node, Size};

/// Up to this many blocks in all, each frame has a layout of its own. They take about a second.
const BLOCKS_TO_PLACE: usize = 100_000;
/// A stretch changes at most one block in so many, or its frames would be mostly gaps.
const BLOCKS_PER_CHANGE: usize = 8;

/// Each frame's geometry, as its difference from the one before.
pub fn lay_out(frames: &[Frame], mode: Mode) -> Vec<Delta> {
    let mut footprints = BTreeMap::new();
    let mut geometry = history::Frame::default();
    let (mut entry, mut is_shared) = (None, false);
    let mut deltas = Vec::with_capacity(frames.len());
    for stretch in stretches(frames) {
        let (first, rest) = (&stretch[0], &stretch[1..]);
        let mut has_moved = entry.replace(first.entry) != Some(first.entry);
        has_moved |= replace(&mut is_shared, !rest.is_empty()) || is_shared;
        has_moved |= apply(first, &mut footprints);
        if has_moved {
            let later = rest.iter().flat_map(|it| &it.edits).map(|it| (it.id, &it.footprint));
            let all = footprints.iter().map(|(&id, &footprint)| (id, footprint)).chain(later);
            let next = place(all.collect(), first.entry, mode, &geometry);
            deltas.push(Delta::between(&replace(&mut geometry, next), &geometry));
        }
        rest.iter().for_each(|frame| _ = apply(frame, &mut footprints));
        deltas.extend((usize::from(has_moved)..stretch.len()).map(|_| Delta::default()));
    }
    deltas
}

/// The first and the last frame are always alone.
fn stretches(frames: &[Frame]) -> Vec<&[Frame]> {
    let changes = |frame: &Frame| frame.edits.len() + frame.removed.len();
    let work: usize = frames.iter().map(|frame| frame.block_count).sum();
    if work <= BLOCKS_TO_PLACE {
        return frames.chunks(1).collect();
    }
    // So many changes to a stretch bring the work down to what is allowed.
    let weighted: usize = frames[1..].iter().map(|it| changes(it) * it.block_count).sum();
    let (mut stretches, mut start, mut so_far) = (Vec::new(), 0, 0);
    for (at, frame) in frames.iter().enumerate().skip(1) {
        so_far += changes(frame);
        let most = (weighted / BLOCKS_TO_PLACE).min(frame.block_count / BLOCKS_PER_CHANGE);
        if so_far > most || at == 1 || at == frames.len() - 1 || frame.entry != frames[start].entry
        {
            stretches.push(&frames[replace(&mut start, at)..at]);
            so_far = 0;
        }
    }
    stretches.push(&frames[start..]);
    stretches
}

/// Returns whether that changes anything.
fn apply<'a>(frame: &'a Frame, footprints: &mut BTreeMap<u32, &'a Footprint>) -> bool {
    let mut has_changed = false;
    for edit in &frame.edits {
        has_changed |= footprints.insert(edit.id, &edit.footprint) != Some(&edit.footprint);
    }
    for id in &frame.removed {
        has_changed |= footprints.remove(id).is_some();
    }
    has_changed
}

/// A block may be there in several versions, the earliest first.
fn place(
    mut blocks: Vec<(u32, &Footprint)>,
    entry: u32,
    mode: Mode,
    before: &history::Frame,
) -> history::Frame {
    blocks.sort_by_key(|&(id, _)| (id != entry, id));
    let blocks = Vec::from_iter(blocks.chunk_by(|a, b| a.0 == b.0));
    let ids = Vec::from_iter(blocks.iter().map(|versions| versions[0].0));
    let positions: FxHashMap<u32, usize> = ids.iter().copied().zip(0..).collect();
    let nodes = blocks.iter().filter_map(|versions| {
        versions.iter().map(|(_, it)| it.node(mode, |id| positions[&id])).reduce(joined)
    });
    before.followed_by(&ids, &nodes.collect::<Vec<_>>())
}

/// A node with the room and the links of both.
fn joined(a: Node, b: Node) -> Node {
    let larger =
        |a: Size, b: Size| Size { width: a.width.max(b.width), height: a.height.max(b.height) };
    let mut links = IndexMap::<_, Link>::new();
    for link in a.links.into_iter().chain(b.links) {
        let kept = links.entry(link.to).or_insert(link);
        kept.label = larger(kept.label, link.label);
    }
    let (size, fans_out) = (larger(a.size, b.size), a.fans_out || b.fans_out);
    Node { size, links: links.into_values().collect(), fans_out }
}
