//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.

mod returns;

pub use self::returns::{DuplicateReturn, TwoReturnsToSelect};
use super::unreachable::cut_edges;
pub use super::*;
use crate::rules::llvm9::*;

pub type CutEdgesToUnreachable = Llvm9<super::CutEdgesToUnreachable>;
pub type DropCodeBeforeUnreachable = Llvm9<super::DropCodeBeforeUnreachable>;
pub type RemoveEmptyLandingPad = Llvm9<super::RemoveEmptyLandingPad>;

/// The call that replaces an `invoke` is not marked `nounwind`.
impl Variant for super::CutEdgesToUnreachable {
    fn rewrite_in_9(self, f: &mut Function, _: &Context) {
        for source in self.sources {
            match f.terminator_op(source) {
                Op::Invoke(_) => remove_unwind_edge(f, source),
                _ => cut_edges(f, source, self.block),
            }
        }
        delete_if_orphan(f, self.block);
    }
}

/// Every call and volatile access stays, even one that is sure to go on.
impl Variant for super::DropCodeBeforeUnreachable {
    fn find_in_9(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        Self::as_far_as(f, block, |inst| match f[inst].op {
            Op::Load(access) | Op::Store(access) => !access.volatile,
            Op::Other(OtherOp::CmpXchg | OtherOp::AtomicRmw, text) => !text.contains(" volatile "),
            op => op.call_site().is_none(),
        })
    }
}

/// Ending a lifetime counts as work.
impl Variant for super::RemoveEmptyLandingPad {
    fn find_in_9(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let work_in = |block| f.body(block).find(|&inst| !f[inst].op.is_pad());
        Self::resumed_in(f, block)?.keep_idle(f, work_in)
    }
}
