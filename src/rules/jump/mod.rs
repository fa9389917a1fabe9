//! Rules for a block that ends in an unconditional branch.

mod bypass;
mod bypass_empty_block;
mod bypass_empty_block_partly;
pub mod llvm9;
mod merge_identical_landing_pads;

pub use bypass_empty_block::BypassEmptyBlock;
pub use bypass_empty_block_partly::BypassEmptyBlockPartly;
pub use merge_identical_landing_pads::MergeIdenticalLandingPads;
