//! A step's effect on the text of the IR.

use indexmap::IndexMap;

use super::replay::Touched;
use crate::ir::{BlockId, Function, InstId, Printer};
use crate::text::diff::{Alignment, Item};

/// Of a longer block only the touched instructions are compared, so that a diff costs no more than its step.
const LONGEST_WHOLE_BLOCK: usize = 60;
/// A phi or switch with more operands is not spelled out.
const MOST_OPERANDS: usize = 300;
const CONTEXT_LINES: usize = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Removed,
    Added,
    Kept,
    /// Stands for lines that are left out.
    Gap,
}

/// The first line is the label, and instructions are indented as in a module.
#[derive(Debug, Clone)]
pub struct BlockDiff {
    pub block: BlockId,
    /// Empty if only debug records or locations changed.
    pub lines: Vec<(Sign, String)>,
}

/// The text of the touched blocks at one moment.
pub struct Excerpts(IndexMap<BlockId, Excerpt>);

#[derive(Default)]
struct Excerpt {
    whole: Option<Vec<String>>,
    touched: Vec<String>,
}

impl Excerpts {
    pub fn of(f: &Function, touched: &Touched) -> Self {
        let mut excerpts = IndexMap::new();
        for &block in &touched.blocks {
            let mut excerpt = Excerpt { whole: Some(Vec::new()), touched: Vec::new() };
            if f.has_block(block) {
                let label = format!("{}:", f.block_name(block));
                excerpt.touched.push(label.clone());
                let code = f.insts(block).flat_map(|inst| lines_of(f, inst));
                let is_short = f.insts(block).nth(LONGEST_WHOLE_BLOCK).is_none();
                excerpt.whole = is_short.then(|| [label].into_iter().chain(code).collect());
            }
            excerpts.insert(block, excerpt);
        }
        for &inst in touched.insts.iter().filter(|&&inst| f.has_inst(inst)) {
            excerpts.entry(f.block_of(inst)).or_default().touched.extend(lines_of(f, inst));
        }
        Self(excerpts)
    }

    pub fn diff(self, mut after: Self, f: &Function) -> Vec<BlockDiff> {
        let mut diffs = Vec::new();
        for (block, old) in self.0 {
            let new = after.0.swap_remove(&block).unwrap_or_default();
            let (old, new) = old.whole.zip(new.whole).unwrap_or((old.touched, new.touched));
            diffs.push(BlockDiff { block, lines: compare(&old, &new) });
        }
        // What is gone reads best before what has taken it in.
        diffs.sort_by_key(|diff| (f.has_block(diff.block), diff.block));
        diffs
    }
}

fn lines_of(f: &Function, inst: InstId) -> Vec<String> {
    let mut printer = Printer::new(f);
    printer.text("  ").abridged_code(inst, MOST_OPERANDS);
    for (kind, node) in f[inst].metadata.iter().filter(|(kind, _)| *kind != "dbg") {
        printer.text(", !").text(kind).text(" ").show(node);
    }
    printer.take().lines().map(str::to_owned).collect()
}

fn compare(old: &[String], new: &[String]) -> Vec<(Sign, String)> {
    let mut lines = Vec::new();
    for (start, hunk) in Alignment::shortest(old, new).hunks(CONTEXT_LINES) {
        if lines.is_empty() && start > 0 {
            lines.push((Sign::Kept, new[0].clone()));
        }
        if start > 1 {
            lines.push((Sign::Gap, "  …".to_owned()));
        }
        lines.extend(hunk.items().into_iter().map(|item| match item {
            Item::Removed(at) => (Sign::Removed, old[at].clone()),
            Item::Added(at) => (Sign::Added, new[at].clone()),
            Item::Kept(at, _) => (Sign::Kept, old[at].clone()),
        }));
    }
    lines
}

impl Sign {
    /// As in a unified diff.
    pub fn mark(self) -> char {
        match self {
            Self::Removed => '-',
            Self::Added => '+',
            Self::Kept | Self::Gap => ' ',
        }
    }
}
