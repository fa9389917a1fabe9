//! Finding and running other programs: `opt`, `llc`, `clang`, `rustc`, `dot` and `z3`, and a browser.

mod block_freq;
pub mod browser;
mod compile;
pub mod dependencies;
mod dot_cfg;
mod find;
pub mod interrupt;
mod job;
mod opt;
pub mod watched;
pub mod z3;

pub use compile::{Compilation, Language, RUSTC_FLAGS, crate_name};
pub use find::{Program, Tool};
pub use interrupt::Scratch;
pub use job::{Job, failure, path_argument};
pub use opt::{Opt, SimplifyCfg};
