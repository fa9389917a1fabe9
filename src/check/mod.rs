//! Whether a result can be trusted.

pub mod parity;
