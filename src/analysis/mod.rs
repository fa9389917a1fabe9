//! Questions about a function. Nothing here changes one, or knows of rules.

pub mod back_edges;

pub mod effects;

pub mod loops;

pub mod undefined;
