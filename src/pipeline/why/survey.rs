//! What is left of each branch at the end: in the optimised IR, and in the assembly.

use indexmap::IndexMap;

use super::answer::{Branch, Copy, Fate, Kind, Marks, Position};
use super::atlas::{Atlas, is_select};
use crate::ir::{Function, InstId, Op};
use crate::text::assembly::{Effect, MachineInstruction};
use crate::text::listing::BlockFrequency;

/// The beginnings of the names that SimplifyCFG gives to the parts of a table.
const TABLE_PARTS: [&str; 8] = [
    "switch.gep",
    "switch.load",
    "switch.masked",
    "switch.downshift",
    "switch.offset",
    "switch.idx.mult",
    "switch.tableidx",
    "reltable",
];

const FEW_INSTRUCTIONS: usize = 8;

/// The remains of one copy of a branch.
#[derive(Default)]
pub struct Remains {
    pub ir: Marks,
    pub has_table: bool,
    /// Its test is now a part of a larger condition.
    pub is_joined: bool,
    /// Its test is now an operand of arithmetic, or of a select with another position.
    is_computed: bool,
    has_indirect_jump: bool,
    jumps: usize,
    moves: usize,
    code: Vec<(String, Effect)>,
    heat: f64,
}

/// The branch, the function that holds the copy, and the line of the call that was inlined there.
pub type Key = (usize, String, Option<u32>);

/// `heat` has a row for each function, and in that one for each block.
pub fn survey(
    atlas: &Atlas,
    functions: &[Function],
    heat: &[Vec<BlockFrequency>],
    assembly: &[MachineInstruction],
) -> IndexMap<Key, Remains> {
    let mut found = IndexMap::<Key, Remains>::new();
    for (index, f) in functions.iter().enumerate() {
        for (block, inst) in f.blocks().flat_map(|block| f.insts(block).map(move |it| (block, it)))
        {
            let Some(position) = atlas.position_of(f, inst) else { continue };
            let Some(branch) = atlas.branch_near(position) else { continue };
            let remains = found.entry((branch, f.name(), call_line(f, inst))).or_default();
            if remains.add(f, inst, position, atlas) {
                let frequency = heat.get(index).and_then(|blocks| blocks.get(block.index()));
                remains.heat = remains.heat.max(
                    frequency.map_or(0.0, |it| it.count.map_or(it.relative, |count| count as f64)),
                );
            }
        }
    }
    for inst in assembly {
        let position = inst.source.as_ref().and_then(|it| atlas.position(it));
        let Some(branch) = position.and_then(|it| atlas.branch_near(it)) else { continue };
        let remains = found.entry((branch, inst.function.to_owned(), inst.call_line)).or_default();
        remains.jumps += usize::from(inst.effect.is_jump());
        remains.moves += usize::from(inst.effect == Effect::ConditionalMove);
        remains.has_indirect_jump |= inst.effect == Effect::IndirectJump;
        remains.code.push((inst.code.clone(), inst.effect));
    }
    found.retain(|_, remains| remains.fate().is_some());
    found
}

pub fn call_line(f: &Function, inst: InstId) -> Option<u32> {
    let own = f.facts().location(f[inst].location()?);
    let calls = std::iter::successors(own, |it| f.facts().location(it.inlined_at.as_ref()?));
    calls.skip(1).last().map(|call| call.line)
}

impl Remains {
    /// Says whether the instruction tells of the branch.
    fn add(&mut self, f: &Function, inst: InstId, position: Position, atlas: &Atlas) -> bool {
        match f[inst].op {
            Op::Branch => self.ir.branches += 1,
            Op::Switch | Op::IndirectBr => self.ir.switches += 1,
            _ if TABLE_PARTS.iter().any(|it| f[inst].name.text().starts_with(it)) => {
                self.has_table = true
            }
            _ if is_select(f, inst) => self.ir.selects += 1,
            Op::ICmp(_) | Op::FCmp(_) => {
                for user in f.users(inst) {
                    let branch = |position| atlas.branch_near(position);
                    let is_own = atlas.position_of(f, user).and_then(branch) == branch(position);
                    match f[user].op {
                        Op::Branch => self.is_joined |= !is_own,
                        _ if f[user].ty == f[inst].ty && !is_select(f, user) => {
                            self.is_joined |= !is_own
                        }
                        Op::Call(_) => {}
                        _ => self.is_computed = true,
                    }
                }
            }
            _ => return false,
        }
        true
    }

    /// None if code has the position, but none that could stand for a branch.
    fn fate(&self) -> Option<Fate> {
        Some(match self.jumps {
            _ if self.has_indirect_jump => Fate::JumpTable,
            _ if self.has_table => Fate::Table,
            jumps if jumps > self.ir.jumps() && self.ir.jumps() == 0 && self.ir.selects > 0 => {
                Fate::SelectToJump
            }
            1.. => Fate::Jump,
            0 if self.moves + self.ir.selects > 0 => Fate::Select,
            0 if self.ir.jumps() > 0 => Fate::Lost,
            0 if self.is_joined => Fate::Merged,
            0 if self.is_computed => Fate::Select,
            0 => return None,
        })
    }

    pub fn copy(&self, (_, holder, call_line): &Key) -> Copy {
        let is_plain = |at: usize| self.code.get(at).is_none_or(|it| it.1 == Effect::Other);
        let are_many = self.code.len() > FEW_INSTRUCTIONS && self.jumps + self.moves > 0;
        let shown =
            (0..self.code.len()).filter(|&at| !(are_many && is_plain(at) && is_plain(at + 1)));
        let (fate, code) = (
            self.fate().unwrap_or(Fate::Removed),
            shown.map(|at| self.code[at].0.clone()).collect(),
        );
        let Self { jumps, moves, heat, .. } = *self;
        Copy {
            holder: holder.clone(),
            call_line: *call_line,
            fate,
            jumps,
            moves,
            code,
            heat,
            reason: None,
        }
    }
}

/// A branch for each position in the file that has a jump, but no branch of the source.
pub fn added_branches(
    atlas: &Atlas,
    assembly: &[MachineInstruction],
    owner: impl Fn(u32) -> Option<String>,
) -> Vec<Branch> {
    let mut added = IndexMap::new();
    for inst in assembly.iter().filter(|inst| inst.effect.is_jump()) {
        let position = inst.source.as_ref().and_then(|it| atlas.position(it));
        if let Some(position) = position.filter(|&it| atlas.branch_near(it).is_none()) {
            let function = owner(position.line).unwrap_or_else(|| inst.function.to_owned());
            added
                .entry(position)
                .or_insert_with(|| Branch::new(position, Kind::Added, function, String::new()));
        }
    }
    added.into_values().collect()
}
