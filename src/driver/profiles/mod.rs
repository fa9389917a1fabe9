//! The three profiles. All that tells LLVM 9 from LLVM 22 is in these tables.
//!
//! Each file holds one section: its stages in order, and the dialect of its rules.

mod block;
mod branch;
mod exit;
mod function;
mod jump;
mod motion;
mod switch;

use super::stage::Stage;
use crate::analysis::Powers;
use crate::ir::{EditingStyle, Op};
use crate::rules::Switch::*;
use crate::rules::{Dialect, Options};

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
            Self::Llvm22 => &LLVM22,
            Self::Llvm9 => &LLVM9,
            Self::Basic => &BASIC,
        }
    }
}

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
    pub other_exits: &'static [Stage],
}

impl Tables {
    pub fn for_terminator(&self, exit: Op) -> &'static [Stage] {
        match exit {
            Op::Jump => self.jump,
            Op::Branch => self.branch,
            Op::Switch => self.switch,
            _ => self.other_exits,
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
            ("On other terminators", self.other_exits),
        ]
    }
}

const DIALECT_22: Dialect = Dialect {
    editing: EditingStyle {
        keeps_phi_order: false,
        leaves_undef: false,
        renews_swapped_edges: false,
    },
    powers: Powers::LLVM22,
    function: function::DIALECT_22,
    block: block::DIALECT_22,
    jump: jump::DIALECT_22,
    branch: branch::DIALECT_22,
    switch: switch::DIALECT_22,
    motion: motion::DIALECT_22,
    exit: exit::DIALECT_22,
};

const DIALECT_9: Dialect = Dialect {
    editing: EditingStyle { keeps_phi_order: true, leaves_undef: true, renews_swapped_edges: true },
    powers: Powers::LLVM9,
    function: function::DIALECT_9,
    block: block::DIALECT_9,
    jump: jump::DIALECT_9,
    branch: branch::DIALECT_9,
    switch: switch::DIALECT_9,
    motion: motion::DIALECT_9,
    exit: exit::DIALECT_9,
};

static LLVM22: Tables = Tables {
    name: "llvm22",
    dialect: DIALECT_22,
    defaults: Options::of(&[KeepLoops, SpeculateBlocks, SimplifyCondBranch]),
    adjustable: Options::ALL,
    on_reaching: function::ON_REACHING,
    after_walk: function::AFTER_WALK,
    merge_exits: function::UNIFY_EXITS,
    every_block: block::LLVM22,
    jump: jump::LLVM22,
    branch: branch::LLVM22,
    switch: switch::LLVM22,
    other_exits: exit::LLVM22,
};

static LLVM9: Tables = Tables {
    name: "llvm9",
    dialect: DIALECT_9,
    // What later became an option is always on.
    defaults: Options::of(&[
        KeepLoops,
        SpeculateBlocks,
        SimplifyCondBranch,
        HoistCommonInsts,
        SwitchRangeToIcmp,
    ]),
    adjustable: Options::of(&[KeepLoops, ForwardSwitchCond, SwitchToLookup, SinkCommonInsts]),
    on_reaching: function::ON_REACHING,
    after_walk: function::AFTER_WALK,
    merge_exits: function::MERGE_RETURNS,
    every_block: block::LLVM9,
    jump: jump::LLVM9,
    branch: branch::LLVM9,
    switch: switch::LLVM9,
    other_exits: exit::LLVM9,
};

static BASIC: Tables = Tables {
    name: "basic",
    dialect: DIALECT_22,
    defaults: Options::of(&[KeepLoops]),
    adjustable: Options::of(&[KeepLoops]),
    on_reaching: &[block::FOLD_TERMINATOR],
    after_walk: function::AFTER_WALK,
    merge_exits: function::MERGE_RETURNS,
    every_block: block::BASIC,
    jump: jump::BASIC,
    branch: &[],
    switch: &[],
    other_exits: &[],
};
