//! Pieces that several rules are built from.

pub mod dead_code;
