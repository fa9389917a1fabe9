//! Finding and running other programs: `opt`, `llc`, `clang`, `rustc` and `dot`.

mod compile;
mod dot_cfg;
mod find;
pub mod interrupt;
mod job;
mod opt;

pub use crate::llvm::linked_llvm;
pub use compile::{Language, compile};
pub use find::{Program, Tool};
pub use interrupt::Scratch;
pub use job::{Job, Output, failure, path_argument};
pub use opt::{Opt, SimplifyCfg};
