//! A listing reduced to what survives renumbering: hashes of its instructions, and its edges.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};

use crate::text::diff::{Alignment, Run};
use crate::text::listing::{EdgeKind, Listing};
use crate::text::{Instruction, Kind, is_number, locals, tokens_of};

pub struct Digest<'a> {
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

impl<'a> Line<'a> {
    /// The locals that it defines or uses, without their `%`.
    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        tokens_of(self.code, &[Kind::Local]).map(|local| local.name())
    }

    pub fn key(&self, likeness: Likeness) -> u64 {
        self.keys[likeness as usize]
    }

    /// Plain jumps all look the same, so they say nothing of where they are.
    pub fn is_jump(&self) -> bool {
        self.code.starts_with("br label ")
    }

    pub fn is_phi(&self) -> bool {
        Instruction::new(self.code).opcode() == "phi" || self.code.contains("PHI ")
    }

    pub fn is_machine_branch(&self) -> bool {
        self.code.contains(" %bb.") && !self.code.contains(" = ")
    }
}

impl<'a> Digest<'a> {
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
                blocks[positions[&edge.to]].predecessors.push(from);
            }
        }
        blocks.iter_mut().for_each(|block| block.predecessors.dedup());
        hash_operands(&mut lines);
        Self { blocks, lines }
    }

    pub fn lines_of(&self, block: usize) -> &[Line<'a>] {
        &self.lines[self.blocks[block].lines.clone()]
    }

    /// Each edge's source and target.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let blocks = self.blocks.iter().enumerate();
        blocks.flat_map(|(from, block)| block.successors.iter().map(move |&(_, to)| (from, to)))
    }

    pub fn block_key(&self, block: usize, likeness: Likeness) -> u64 {
        let mut hasher = FxHasher::default();
        self.lines_of(block).iter().for_each(|line| line.key(likeness).hash(&mut hasher));
        hasher.finish()
    }
}

fn read_line(code: &str, block: usize) -> Line<'_> {
    let Instruction { result, operation, .. } = Instruction::new(code);
    let opcode = operation.split(' ').find(|&word| word != "tail");
    let mut text = FxHasher::default();
    locals(operation).for_each(|(between, _)| between.hash(&mut text));
    let keys = [0, text.finish(), FxBuildHasher.hash_one(opcode)];
    Line { code, block, result, keys }
}

/// Fills in the keys for [`Likeness::Operands`].
fn hash_operands(lines: &mut [Line]) {
    let makers: FxHashMap<&str, u64> =
        lines.iter().filter_map(|line| Some((line.result?, line.key(Likeness::Text)))).collect();
    for line in lines {
        let mut hasher = FxHasher::default();
        line.key(Likeness::Text).hash(&mut hasher);
        for name in line.names() {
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
    (old, old_lines): (&Digest, &[usize]),
    (new, new_lines): (&Digest, &[usize]),
    likenesses: &[Likeness],
    pair: &mut impl FnMut(usize, usize),
) {
    let Some((&likeness, looser)) = likenesses.split_first() else { return };
    let keys = |digest: &Digest, lines: &[usize]| -> Vec<u64> {
        lines.iter().map(|&line| digest.lines[line].key(likeness)).collect()
    };
    let (old_keys, new_keys) = (keys(old, old_lines), keys(new, new_lines));
    for Run { is_same, old: from, new: to } in Alignment::anchored(&old_keys, &new_keys).runs() {
        if is_same {
            from.zip(to).for_each(|(a, b)| pair(old_lines[a], new_lines[b]));
        } else if !from.is_empty() && !to.is_empty() {
            align((old, &old_lines[from]), (new, &new_lines[to]), looser, pair);
        }
    }
}
