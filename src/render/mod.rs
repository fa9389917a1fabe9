//! Pictures, the page and terminal text, all drawn from finished records.

pub mod dot;
mod function;
pub mod layout;
pub mod measure;
pub mod mermaid;
pub mod names;
pub mod page;
pub mod passes;
pub mod picture;
pub mod sheet;
pub mod structure;
pub mod text;
mod theme;

pub mod why;
mod xml;
