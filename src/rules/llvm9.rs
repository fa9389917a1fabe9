//! How LLVM 9's variants of today's rules are plugged in. Each family keeps them in its `llvm9`.
//!
//! Nothing else in `rules` knows of that version, so a reader who wants today's LLVM may skip them.

pub(super) use super::prelude::*;

/// What LLVM 9 did otherwise in a rule. A method that is left out was as it is today.
pub trait Variant: Rule {
    fn find_in_9(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        Self::find(f, block, cx)
    }

    fn rewrite_in_9(self, f: &mut Function, cx: &Context) {
        self.rewrite(f, cx);
    }

    fn unsoundness_in_9(&self, f: &Function) -> Option<Sentence> {
        self.unsoundness(f)
    }
}

/// The rule `R` as LLVM 9 had it. It keeps its name and its page in the manual.
pub struct Llvm9<R>(R);

impl<R: Variant> Rule for Llvm9<R> {
    const ABOUT: &'static About = R::ABOUT;
    const NEEDS: BlockKind = R::NEEDS;

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        R::find_in_9(f, block, cx).map(Self)
    }

    fn explain(&self, f: &Function) -> Sentence {
        self.0.explain(f)
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        self.0.rewrite_in_9(f, cx);
    }

    fn reshaped_blocks(&self, f: &Function) -> Vec<BlockId> {
        self.0.reshaped_blocks(f)
    }

    fn unsoundness(&self, f: &Function) -> Option<Sentence> {
        self.0.unsoundness_in_9(f)
    }

    fn invites_revisit(&self) -> bool {
        self.0.invites_revisit()
    }
}
