//! Text that holds IR, but is no whole module.

mod frame;

pub use frame::ir_in;
