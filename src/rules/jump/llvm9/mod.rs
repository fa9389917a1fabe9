//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.

mod fold_compare_into_phi;

pub use fold_compare_into_phi::FoldCompareIntoPhi;

use super::bypass::EmptyBlock;
pub use super::*;
use crate::rules::llvm9::*;

pub type BypassEmptyBlock = Llvm9<super::BypassEmptyBlock>;

/// Phis could grow without limit, and any `!llvm.loop` was passed on, even over a predecessor's own.
impl Variant for super::BypassEmptyBlock {
    fn find_in_9(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let empty = EmptyBlock::at(f, block).shape()?;
        empty.check_keeps_loops(f, cx)?;
        empty.check_phis_can_go(f)?;
        bypass_empty_block::check_no_conflict(f, empty)?;
        Ok(Self(empty))
    }

    fn rewrite_in_9(self, f: &mut Function, _: &Context) {
        let hints = f[f.terminator(self.0.block)].metadata.get("llvm.loop").cloned();
        bypass_empty_block::remove(f, self.0, hints);
    }
}
