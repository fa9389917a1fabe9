//! The table of `--stats`.

use std::ops::Add;

use super::{count, table};
use crate::ir::Function;
use crate::trace::Outcome;

#[derive(Debug, Clone, Copy, Default)]
pub struct Size {
    pub blocks: usize,
    pub edges: usize,
    pub instructions: usize,
}

impl Size {
    pub fn of(f: &Function) -> Self {
        let instructions = f.blocks().map(|block| f.insts(block).count()).sum();
        Self { blocks: f.block_count(), edges: f.edge_count(), instructions }
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            blocks: self.blocks + other.blocks,
            edges: self.edges + other.edges,
            instructions: self.instructions + other.instructions,
        }
    }
}

pub fn statistics(
    outcome: &Outcome,
    (changed, functions): (usize, usize),
    [before, after]: [Size; 2],
) -> String {
    let mut tallies = outcome.tallies().to_vec();
    tallies.sort_by_key(|tally| (std::cmp::Reverse(tally.steps), tally.rule));
    let rows =
        tallies.iter().map(|tally| vec![format!("{:>5}", tally.steps), tally.rule.to_owned()]);
    format!(
        "{changed} of {} changed in {}: blocks {} → {}, edges {} → {}, instructions {} → {}\n{}",
        count(functions, "function"),
        count(outcome.steps(), "step"),
        before.blocks,
        after.blocks,
        before.edges,
        after.edges,
        before.instructions,
        after.instructions,
        if tallies.is_empty() { String::new() } else { table(&["steps", "rule"], rows) }
    )
}
