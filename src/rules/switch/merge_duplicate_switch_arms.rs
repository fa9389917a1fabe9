//! Arms of a switch that no phi can tell apart.

use super::results::Row;
use crate::rules::prelude::*;

pub struct MergeDuplicateSwitchArms {
    block: BlockId,
    /// Each arm that is to go, with the earlier one that is just like it.
    twins: Vec<(BlockId, BlockId)>,
}

impl Rule for MergeDuplicateSwitchArms {
    const ABOUT: &'static About = about! {
        name: "merge-duplicate-switch-arms",
        llvm: "simplifyDuplicateSwitchArms",
        summary: "Points the cases of a switch at the first of several empty arms that do the \
            same.",
        picture: "
              switch %x            switch %x
             1/  2|   \\           1\\  2|   \\
             a    b    |     ⇒        a     |
              \\   |   /               |    /
            phi [7, 7, 0]          phi [7, 0]",
        soundness: "The arms only jump to one block and give each phi there the same value, so \
            one of them serves all their cases. They cannot simply be bypassed where the switch \
            has a direct edge that brings the phi another value.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        f.switch(block).shape()?;
        let mut first_alike: FxHashMap<(BlockId, Row), BlockId> = FxHashMap::default();
        let (mut twins, mut shared) = (Vec::new(), Vec::new());
        let arms = f.distinct_successors(block).into_iter().filter(|&arm| f.is_bare(arm));
        for (arm, join) in arms.filter_map(|arm| Some((arm, f.jump_target(arm)?))) {
            let effect = (join, f.phis(join).map(|phi| f.incoming_value(phi, arm)).collect());
            // Such an arm would stay for its other predecessors, so no block would be saved.
            if f.unique_predecessor(arm).is_none() {
                shared.push((arm, effect));
                continue;
            }
            let first = *first_alike.entry(effect).or_insert(arm);
            if first != arm {
                twins.push((arm, first));
            }
        }
        if twins.is_empty() {
            let mut alike =
                shared.iter().filter_map(|(arm, it)| Some((*arm, *first_alike.get(it)?)));
            let (arm, twin) = alike.next().shape()?;
            refusal!(Profit, "{} does the same as {}, but other blocks lead to it too", arm, twin)
                .unless_forced()?;
            twins.push((arm, twin));
        }
        Ok(Self { block, twins })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let (arms, firsts): (Vec<_>, Vec<_>) = self.twins.iter().copied().unzip();
        if firsts.iter().all(|&first| first == firsts[0]) {
            let join = f.successor(firsts[0], 0);
            sentence!(
                "The switch in {} now goes to {} instead of {}: they only jump to {}, and give \
                its phis the same values.",
                self.block,
                firsts[0],
                &arms[..],
                join
            )
        } else {
            sentence!(
                "The switch in {} no longer needs {}: for each, an earlier arm jumps to the same \
                block with the same phi values.",
                self.block,
                &arms[..]
            )
        }
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.twins.into_iter().for_each(|(arm, first)| f.redirect(self.block, arm, first));
    }
}
