//! The size of each block's card, and the layout of every frame.
//!
//! The measures are those that web/src/card.js and web/src/arrow.js draw with.

use std::collections::BTreeMap;
use std::mem::replace;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::timeline::Frame;
use crate::render::layout::history::{self, Delta};
use crate::render::layout::{Link, Node, Size};
use crate::render::picture::{Arrow, arrows, columns, rows_of_fault, shortened};
use crate::text::listing::{Block, Fault};

/// One letter of code, and of a block's name.
const CELL: Size = Size { width: 7, height: 15 };
const NAME_CELL: i32 = 8;
const TITLE_BAR: i32 = 24;
/// What a card adds to its code: padding, and a column for `+` and `-`.
const AROUND_CODE: Size = Size { width: 26, height: 8 };
/// What it adds to its name: padding, and room for a tag such as `matched`, or for its sign alone.
const AROUND_NAME_AND_TAG: i32 = 92;
const AROUND_NAME_AND_SIGN: i32 = 34;
const AROUND_PILL: Size = Size { width: 14, height: 4 };

#[derive(Clone, Copy)]
pub enum Mode {
    Code,
    NamesOnly,
}

/// All that the layout needs to know of a block.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Footprint {
    title: String,
    arrows: Vec<Arrow>,
    fans_out: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    faults: Vec<FaultRows>,
    #[serde(skip)]
    code: Size,
}

/// A fault, with the rows that it takes on its card.
#[derive(PartialEq, Serialize)]
struct FaultRows {
    #[serde(flatten)]
    fault: Fault,
    name: &'static str,
    rows: Vec<String>,
}

impl Footprint {
    pub fn new<'a>(block: &Block, rows: impl Iterator<Item = &'a String>) -> Self {
        let faults = Vec::from_iter(block.marks.faults.iter().map(|fault| FaultRows {
            fault: fault.clone(),
            name: fault.kind.name(),
            rows: rows_of_fault(fault).into_iter().map(|row| row.text).collect(),
        }));
        let rows = Vec::from_iter(rows).into_iter().chain(faults.iter().flat_map(|it| &it.rows));
        Self {
            title: shortened(&block.label),
            arrows: arrows::of_block(block),
            fans_out: arrows::fans_out(block),
            code: text_size(rows, AROUND_CODE),
            faults,
        }
    }

    fn node(&self, mode: Mode, position: impl Fn(u32) -> usize) -> Node {
        let name = columns(&self.title) as i32 * NAME_CELL;
        let size = match mode {
            Mode::NamesOnly => Size { width: name + AROUND_NAME_AND_SIGN, height: TITLE_BAR },
            Mode::Code => Size {
                width: self.code.width.max(name + AROUND_NAME_AND_TAG),
                height: TITLE_BAR + self.code.height,
            },
        };
        let padding = if self.fans_out { AROUND_PILL } else { Size::default() };
        let link = |arrow: &Arrow| Link {
            to: position(arrow.to),
            label: text_size(arrow.label.iter(), padding),
            style: if arrow.is_on_fault_path { 2 } else { arrow.is_unwind.into() },
            aside: arrow.is_unwind,
        };
        Node { size, links: self.arrows.iter().map(link).collect(), fans_out: self.fans_out }
    }
}

/// No rows take no room, not even for padding.
fn text_size<'a>(rows: impl Iterator<Item = &'a String>, padding: Size) -> Size {
    let (widest, count) = rows.fold((0, 0), |(widest, n), row| (columns(row).max(widest), n + 1));
    if count == 0 {
        return Size::default();
    }
    let width = widest as i32 * CELL.width + padding.width;
    Size { width, height: count * CELL.height + padding.height }
}

/// The geometry of each frame, as its difference from the one before.
pub fn lay_out(frames: &[Frame], mode: Mode) -> Vec<Delta> {
    let mut footprints = BTreeMap::new();
    let mut geometry = history::Frame::default();
    let mut entry = None;
    let mut deltas = Vec::with_capacity(frames.len());
    for frame in frames {
        let mut has_moved = entry.replace(frame.entry) != Some(frame.entry);
        for edit in &frame.edits {
            has_moved |= footprints.insert(edit.id, &edit.footprint) != Some(&edit.footprint);
        }
        for id in &frame.removed {
            has_moved |= footprints.remove(id).is_some();
        }
        deltas.push(if has_moved {
            let next = place(&footprints, frame.entry, mode, &geometry);
            Delta::between(&replace(&mut geometry, next), &geometry)
        } else {
            Delta::default()
        });
    }
    deltas
}

fn place(
    footprints: &BTreeMap<u32, &Footprint>,
    entry: u32,
    mode: Mode,
    before: &history::Frame,
) -> history::Frame {
    let mut blocks: Vec<_> = footprints.iter().map(|(&id, &footprint)| (id, footprint)).collect();
    blocks.sort_by_key(|&(id, _)| id != entry);
    let positions: FxHashMap<u32, usize> = blocks.iter().map(|block| block.0).zip(0..).collect();
    let nodes = blocks.iter().map(|(_, footprint)| footprint.node(mode, |id| positions[&id]));
    let ids: Vec<u32> = blocks.iter().map(|block| block.0).collect();
    before.followed_by(&ids, &nodes.collect::<Vec<_>>())
}
