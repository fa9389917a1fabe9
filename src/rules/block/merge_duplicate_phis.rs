//! Two phis that always have the same value.

use crate::rules::prelude::*;

pub struct MergeDuplicatePhis {
    /// Each later phi, with the first one like it.
    pairs: Vec<(InstId, InstId)>,
}

impl Rule for MergeDuplicatePhis {
    const ABOUT: &'static About = about! {
        name: "merge-duplicate-phis",
        llvm: "EliminateDuplicatePHINodes",
        summary: "Replaces a phi by an earlier one with the same entries.",
        picture: "
            %a = phi [1, p], [2, q]        %a = phi [1, p], [2, q]
            %b = phi [1, p], [2, q]   ⇒
            use %a, %b                     use %a, %a",
        soundness: "Along every edge both get the same value. LLVM compares the entries in order, so it \
            misses twins whose entries are listed differently, and so does this rule.",
    };
    const NEEDS: BlockKind = BlockKind::PHIS;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        shape!(f.phis(block).nth(1).is_some());
        let mut firsts = FxHashMap::default();
        let twins = f.phis(block).map(|phi| {
            (phi, *firsts.entry((&f[phi].operands, f[phi].incoming_blocks())).or_insert(phi))
        });
        let pairs: Vec<_> =
            twins.filter(|&(phi, first)| phi != first && f[phi].ty == f[first].ty).collect();
        shape!(!pairs.is_empty());
        Ok(Self { pairs })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let (later, earlier): (Vec<_>, Vec<_>) =
            self.pairs.iter().map(|&(a, b)| (Value::Inst(a), Value::Inst(b))).unzip();
        let block = f.block_of(self.pairs[0].0);
        sentence!(
            "In {}, {} can stand in for {}: the entries are the same.",
            block,
            &earlier[..],
            &later[..]
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        for (later, earlier) in self.pairs {
            let promised = f[later].flags;
            f.amend(earlier, |_, flags, _| *flags &= promised);
            f.replace(later, earlier.into());
        }
    }
}
