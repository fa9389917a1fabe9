//! What LLVM's passes did, for people and for programs: as a table, as JSON, and as a page.

pub mod json;
pub mod page;
pub mod terminal;
