//! Pictures, the page and terminal text, all drawn from listings.

pub mod dot;
mod function;
pub mod layout;
pub mod names;
pub mod page;
pub mod picture;
pub mod sheet;
pub mod text;
mod theme;

mod xml;
