//! LLVM's SimplifyCFG, redone in the open.

#![deny(unsafe_code)]

#[doc(hidden)]
pub mod cli;

mod analysis;

mod demangle;

mod error;

mod files;

mod ir;

mod listing;

mod parity;

mod tools;

mod render;

pub use error::{Error, Result};
