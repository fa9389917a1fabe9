//! The four classic transforms.

use super::Tables;
use super::llvm22::{self, FOLD_TERMINATOR};
use crate::driver::stage::stage;
use crate::rules::block::{MergeIntoPredecessor, RemoveOrphanBlock};
use crate::rules::function::{MergeEmptyReturns, RemoveUnreachableBlocks};
use crate::rules::jump::BypassEmptyBlock;
use crate::rules::{Options, Switch};

pub const TABLES: Tables = Tables {
    name: "basic",
    dialect: llvm22::TABLES.dialect,
    defaults: Options::of(&[Switch::KeepLoops]),
    adjustable: Options::of(&[Switch::KeepLoops]),
    on_reaching: &[FOLD_TERMINATOR],
    after_walk: &[stage!(RemoveUnreachableBlocks => CarryOn)],
    merge_exits: &[stage!(MergeEmptyReturns => CarryOn)],
    every_block: &[
        stage!(RemoveOrphanBlock => NextBlock),
        FOLD_TERMINATOR,
        stage!(MergeIntoPredecessor => NextBlock),
    ],
    jump: &[stage!(BypassEmptyBlock => NextBlock)],
    branch: &[],
    switch: &[],
    other_terminators: &[],
};
