//! A listing reduced to what survives renumbering: hashes of its instructions, and its edges.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::listing::{EdgeKind, Listing};
use crate::parity::printed::{is_number, locals};

pub struct Outline<'a> {
    pub blocks: Vec<Block<'a>>,
    /// The instructions of all blocks, in layout order.
    pub lines: Vec<Line<'a>>,
}

pub struct Block<'a> {
    pub label: &'a str,
    pub lines: Range<usize>,
    pub successors: Vec<(&'a EdgeKind, usize)>,
    /// Each one once.
    pub predecessors: Vec<usize>,
}

pub struct Line<'a> {
    pub code: &'a str,
    pub block: usize,
    /// The value that it defines, without its `%`.
    pub result: Option<&'a str>,
    keys: [u64; 3],
}

/// How alike two instructions must be to count as the same.
#[derive(Clone, Copy)]
pub enum Likeness {
    /// The same text, with operands that are made in the same way.
    Operands,
    /// The same text, whatever the local operands.
    Text,
    Opcode,
}

impl Line<'_> {
    pub fn key(&self, likeness: Likeness) -> u64 {
        self.keys[likeness as usize]
    }

    /// Plain jumps all look the same, so they say nothing of where they are.
    pub fn is_jump(&self) -> bool {
        self.code.starts_with("br label ")
    }
}

impl<'a> Outline<'a> {
    pub fn of(listing: &'a Listing) -> Self {
        let positions: FxHashMap<u32, usize> =
            listing.blocks.iter().enumerate().map(|(at, block)| (block.id, at)).collect();
        let (mut blocks, mut lines) = (Vec::new(), Vec::new());
        for (at, block) in listing.blocks.iter().enumerate() {
            let start = lines.len();
            let code = block.lines.iter().filter(|line| !line.is_debug_record);
            lines.extend(code.map(|line| read_line(&line.code, at)));
            blocks.push(Block {
                label: &block.label,
                lines: start..lines.len(),
                successors: block.edges.iter().map(|it| (&it.kind, positions[&it.to])).collect(),
                predecessors: Vec::new(),
            });
        }
        for (from, block) in listing.blocks.iter().enumerate() {
            for edge in &block.edges {
                let predecessors = &mut blocks[positions[&edge.to]].predecessors;
                if predecessors.last() != Some(&from) {
                    predecessors.push(from);
                }
            }
        }
        hash_operands(&mut lines);
        Self { blocks, lines }
    }

    pub fn lines_of(&self, block: usize) -> &[Line<'a>] {
        &self.lines[self.blocks[block].lines.clone()]
    }

    pub fn block_key(&self, block: usize, likeness: Likeness) -> u64 {
        let mut hasher = FxHasher::default();
        self.lines_of(block).iter().for_each(|line| line.key(likeness).hash(&mut hasher));
        hasher.finish()
    }
}

fn read_line(code: &str, block: usize) -> Line<'_> {
    let first = locals(code).next().filter(|(before, _)| before.is_empty());
    let definition = first.and_then(|(_, name)| {
        Some((name.strip_prefix('%')?, code[name.len()..].strip_prefix(" = ")?))
    });
    let operation = definition.map_or(code, |(_, operation)| operation);
    let opcode = operation.split(' ').find(|&word| word != "tail");
    let mut text = FxHasher::default();
    locals(operation).for_each(|(between, _)| between.hash(&mut text));
    let keys = [0, text.finish(), FxBuildHasher.hash_one(opcode)];
    Line { code, block, result: definition.map(|(name, _)| name), keys }
}

/// Fills in the keys for [`Likeness::Operands`].
fn hash_operands(lines: &mut [Line]) {
    let makers: FxHashMap<&str, u64> =
        lines.iter().filter_map(|line| Some((line.result?, line.key(Likeness::Text)))).collect();
    for line in lines {
        let mut hasher = FxHasher::default();
        line.key(Likeness::Text).hash(&mut hasher);
        for name in locals(line.code).filter_map(|(_, name)| name.strip_prefix('%')) {
            if let Some(&maker) = makers.get(name) {
                maker.hash(&mut hasher);
                if !is_number(name) {
                    name.hash(&mut hasher);
                }
            }
        }
        line.keys[Likeness::Operands as usize] = hasher.finish();
    }
}

/// Pairs instructions without crossing: by the first likeness, and in the gaps by the next ones.
pub fn align(
    (old, old_lines): (&Outline, &[usize]),
    (new, new_lines): (&Outline, &[usize]),
    likenesses: &[Likeness],
    pair: &mut impl FnMut(usize, usize),
) {
    let Some((&likeness, looser)) = likenesses.split_first() else { return };
    let keys = |outline: &Outline, lines: &[usize]| -> Vec<u64> {
        lines.iter().map(|&line| outline.lines[line].key(likeness)).collect()
    };
    let (old_keys, new_keys) = (keys(old, old_lines), keys(new, new_lines));
    for operation in capture_diff_slices(Algorithm::Patience, &old_keys, &new_keys) {
        let (tag, from, to) = operation.as_tag_tuple();
        match tag {
            DiffTag::Equal => from.zip(to).for_each(|(a, b)| pair(old_lines[a], new_lines[b])),
            DiffTag::Replace => align((old, &old_lines[from]), (new, &new_lines[to]), looser, pair),
            DiffTag::Delete | DiffTag::Insert => {}
        }
    }
}
