//! What commands leave behind: modules, pictures and pages.
//!
//! Here the records are gathered that `render` draws from, and the results are put into files.

pub mod annotation;
pub mod as_is;
pub mod drawing;
mod files;
pub mod format;
pub mod gallery;
pub mod origin;
pub mod page;
pub mod passes;
pub mod runs;
pub mod server;
pub mod simplified;
mod stale;
pub mod why;

pub use files::{Kind, Output, Outputs, ignoring_closed_pipe, write_data};
