//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.

use super::nounwind_invoke_to_call::leaves_no_trace;
pub use super::*;
use crate::rules::llvm9::*;

pub type NounwindInvokeToCall = Llvm9<super::NounwindInvokeToCall>;
pub type TruncateAfterNoreturn = Llvm9<super::TruncateAfterNoreturn>;
pub type TruncateAtUndefinedBehavior = Llvm9<super::TruncateAtUndefinedBehavior>;

/// A call that only reads memory is taken to return: `willreturn` is not asked for.
impl Variant for super::NounwindInvokeToCall {
    fn find_in_9(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let mut found = Self::find(f, block, cx)?;
        found.is_needless = leaves_no_trace(f, f.terminator(block));
        Ok(found)
    }
}

/// An `invoke` keeps its normal edge.
impl Variant for super::TruncateAfterNoreturn {
    fn find_in_9(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let found = Self::find(f, block, cx)?;
        shape!(matches!(f[found.call].op, Op::Call(_)));
        Ok(found)
    }
}

/// A store or an `invoke` leaves a trap in its place.
impl Variant for super::TruncateAtUndefinedBehavior {
    fn rewrite_in_9(self, f: &mut Function, cx: &Context) {
        if !matches!(f[self.culprit].op, Op::Call(_)) {
            Builder::before(f, self.culprit).intrinsic("trap", Type::Void, &[], "");
        }
        self.rewrite(f, cx);
    }
}
