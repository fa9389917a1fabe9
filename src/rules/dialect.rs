//! How a rule behaves where LLVM's versions differ.
//!
//! Each field names a behaviour, and each profile fills them in. No rule asks for a version.

use super::{block, branch, function, jump, motion, switch, terminator};
use crate::analysis::Precision;
use crate::ir::EditingStyle;

#[derive(Debug)]
pub struct Dialect {
    pub editing: EditingStyle,
    pub precision: Precision,
    pub function: function::Dialect,
    pub block: block::Dialect,
    pub jump: jump::Dialect,
    pub branch: branch::Dialect,
    pub switch: switch::Dialect,
    pub motion: motion::Dialect,
    pub terminator: terminator::Dialect,
}
