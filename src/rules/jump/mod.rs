//! Rules for a block that ends in an unconditional branch.

mod bypass;
mod bypass_empty_block;
mod bypass_empty_block_partly;
mod fold_compare_into_phi;
pub mod llvm9;
mod merge_identical_landing_pads;

pub use bypass_empty_block::BypassEmptyBlock;
pub use bypass_empty_block_partly::BypassEmptyBlockPartly;
pub use fold_compare_into_phi::FoldCompareIntoPhi;
pub use merge_identical_landing_pads::MergeIdenticalLandingPads;

/// How these rules differ between LLVM's versions.
#[derive(Debug)]
pub struct Dialect {
    /// A bypass may not add very many phi entries.
    pub limits_phi_growth: bool,
    /// A bypass may not overwrite a predecessor's loop metadata, and passes on only real hints.
    pub protects_loop_metadata: bool,
}
