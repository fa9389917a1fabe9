//! The terminators that have only a rule or two each.

use crate::driver::stage::Stage;
use crate::rules::exit::*;

pub const LLVM22: &[Stage] = &[];

pub const LLVM9: &[Stage] = &[];

pub const DIALECT_22: Dialect = Dialect {};

pub const DIALECT_9: Dialect = Dialect {};
