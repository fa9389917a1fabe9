//! The three profiles, each a table of rules in order.

mod basic;
mod llvm22;
mod llvm9;

use super::stage::Stage;
use crate::ir::Op;
use crate::rules::{Dialect, Options, Switch};

/// Which SimplifyCFG to redo.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Profile {
    /// All that `opt` 22 does.
    #[default]
    Llvm22,
    /// All that `opt` 9 does.
    Llvm9,
    /// The textbook core: unreachable blocks, constant branches, empty returns and block merging.
    Basic,
}

impl Profile {
    pub(crate) const ALL: [Self; 3] = [Self::Llvm22, Self::Llvm9, Self::Basic];

    /// The name that `--profile` takes.
    pub fn name(self) -> &'static str {
        self.tables().name
    }

    pub(crate) fn tables(self) -> &'static Tables {
        match self {
            Self::Llvm22 => &llvm22::TABLES,
            Self::Llvm9 => &llvm9::TABLES,
            Self::Basic => &basic::TABLES,
        }
    }
}

pub const NO_RULES: Tables = Tables {
    name: "none",
    on_reaching: &[],
    after_walk: &[],
    merge_exits: &[],
    every_block: &[],
    jump: &[],
    ..basic::TABLES
};

#[derive(Debug)]
pub struct Tables {
    pub name: &'static str,
    pub dialect: Dialect,
    /// The switches that are on unless the user says otherwise.
    pub defaults: Options,
    /// The switches that the user may set.
    pub adjustable: Options,
    /// Tried on each block that the pruning walk reaches.
    pub on_reaching: &'static [Stage],
    /// Tried once the walk is done.
    pub after_walk: &'static [Stage],
    /// Tried once, after the first pruning.
    pub merge_exits: &'static [Stage],
    /// A visit tries these, and then those for the block's terminator.
    pub every_block: &'static [Stage],
    pub jump: &'static [Stage],
    pub branch: &'static [Stage],
    pub switch: &'static [Stage],
    pub other_terminators: &'static [Stage],
}

impl Tables {
    pub fn for_terminator(&self, op: Op) -> &'static [Stage] {
        match op {
            Op::Jump => self.jump,
            Op::Branch => self.branch,
            Op::Switch => self.switch,
            _ => self.other_terminators,
        }
    }

    /// Every section with its title, in the order in which a run meets them.
    pub fn sections(&self) -> [(&'static str, &'static [Stage]); 8] {
        [
            ("On each block that the pruning walk reaches", self.on_reaching),
            ("After the walk", self.after_walk),
            ("Once per function", self.merge_exits),
            ("On every block", self.every_block),
            ("On an unconditional branch", self.jump),
            ("On a conditional branch", self.branch),
            ("On a switch", self.switch),
            ("On other terminators", self.other_terminators),
        ]
    }
}

/// One option, or one attribute of the function, turns all rules for conditional branches off.
const fn gated<const N: usize>(mut stages: [Stage; N]) -> [Stage; N] {
    let mut index = 0;
    while index < N {
        stages[index] = stages[index].needs(Switch::SimplifyCondBranch).unless_fuzzing();
        index += 1;
    }
    stages
}
