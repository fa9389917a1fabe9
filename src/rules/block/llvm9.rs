//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.

pub use super::*;
use crate::rules::llvm9::*;

pub type CutEdgeIntoUndefinedBehavior = Llvm9<super::CutEdgeIntoUndefinedBehavior>;
pub type FoldConstantIndirectBr = Llvm9<super::FoldConstantIndirectBr>;

/// Fewer misuses count, a switch keeps its edges, and a branch leaves no `assume`.
impl Variant for super::CutEdgeIntoUndefinedBehavior {
    fn find_in_9(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        Self::search(f, block, Reach::MemoryAccesses, &[Op::Jump, Op::Branch])
    }

    fn rewrite_in_9(self, f: &mut Function, cx: &Context) {
        let (block, source) = (f.block_of(self.phi), self.source);
        let Some((_, [on_true, on_false])) = f.branch(source) else { return self.rewrite(f, cx) };
        f.remove_predecessor(block, source);
        f.set_jump(source, if on_true == block { on_false } else { on_true });
    }
}

/// The address goes on counting as taken after its last use has gone.
impl Variant for super::FoldConstantIndirectBr {
    fn rewrite_in_9(self, f: &mut Function, _: &Context) {
        self.fold(f);
    }
}
