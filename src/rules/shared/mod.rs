//! Pieces that several rules are built from.

pub mod bill;
pub mod builder;
pub mod copying;
pub mod dead_code;
pub mod edges;
pub mod missing;
pub mod moving;
pub mod odds;
pub mod unwinding;
pub mod weights;
