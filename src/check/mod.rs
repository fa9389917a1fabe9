//! Whether a result can be trusted.

pub mod compare;
pub mod parity;
