//! The size of each block's card.
//!
//! The measures are those that web/src/card.js and web/src/arrow.js draw with.

use serde::Serialize;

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
    /// `rows` has the width of each row of its code.
    pub fn new(block: &Block, rows: impl Iterator<Item = usize>) -> Self {
        let faults = Vec::from_iter(block.marks.faults.iter().map(|fault| FaultRows {
            fault: fault.clone(),
            name: fault.kind.name(),
            rows: rows_of_fault(fault).into_iter().map(|row| row.text).collect(),
        }));
        let rows = rows.chain(faults.iter().flat_map(|it| &it.rows).map(|row| columns(row)));
        Self {
            title: shortened(&block.label),
            arrows: arrows::of_block(block),
            fans_out: arrows::fans_out(block),
            code: text_size(rows, AROUND_CODE),
            faults,
        }
    }

    /// `position` says where among the nodes a block is.
    pub fn node(&self, mode: Mode, position: impl Fn(u32) -> usize) -> Node {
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
            label: text_size(arrow.label.iter().map(|row| columns(row)), padding),
            style: if arrow.is_on_fault_path { 2 } else { arrow.is_unwind.into() },
            aside: arrow.is_unwind,
        };
        Node { size, links: self.arrows.iter().map(link).collect(), fans_out: self.fans_out }
    }
}

/// No rows take no room, not even for padding.
fn text_size(rows: impl Iterator<Item = usize>, padding: Size) -> Size {
    let (widest, count) = rows.fold((0, 0), |(widest, n), row| (row.max(widest), n + 1));
    if count == 0 {
        return Size::default();
    }
    let width = widest as i32 * CELL.width + padding.width;
    Size { width, height: count * CELL.height + padding.height }
}
