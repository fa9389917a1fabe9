//! Pictures, the page and terminal text, all drawn from listings.

pub mod page;

pub mod layout;

pub mod walk;
