//! Pictures, the page and terminal text, all drawn from listings.

pub mod page;

pub mod layout;

pub mod walk;

pub mod dot;

pub mod names;

pub mod picture;

pub mod sheet;

pub mod text;

mod function;

mod theme;

mod xml;
