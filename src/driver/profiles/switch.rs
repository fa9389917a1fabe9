//! LLVM's `simplifySwitch`.

use crate::driver::stage::Stage;
use crate::rules::switch::*;

pub const LLVM22: &[Stage] = &[super::motion::HOIST];

pub const LLVM9: &[Stage] = &[];

pub const DIALECT_22: Dialect = Dialect {};

pub const DIALECT_9: Dialect = Dialect {};
