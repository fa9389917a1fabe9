//! Whether a result can be trusted.

pub mod compare;
pub mod interpreter;
pub mod parity;
pub mod proofs;
pub mod prover;
