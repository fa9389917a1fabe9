//! Folding a block that is nothing but a branch into the branch above it.

use super::cascade::{Cascade, Join, SHORT_CIRCUIT, Test, negated, weigh_select};
use crate::rules::prelude::*;

/// Each phi of the shared target may need a select.
const MOST_PHIS: usize = 3;

pub struct MergeBareBranch(pub(super) Cascade);

impl Rule for MergeBareBranch {
    const ABOUT: &'static About = about! {
        name: "merge-bare-branch",
        llvm: "SimplifyCondBranchToCondBranch",
        summary: "Folds a block that only branches into a predecessor with which it shares a target.",
        picture: "
              br %a
             T/   \\F              br %a || %b
             |    br %b     ⇒      T/     \\F
             |   T/   \\F         either  neither
            either   neither",
        soundness: "Both conditions are known before the upper branch, so no code runs that did not. Where \
            a phi of the shared target told the two routes apart, a select on the upper condition now \
            does. The lower condition may be poison when it is not needed, which `select` hides and \
            `or` does not. LLVM 9 uses `or` regardless, which is unsound. A lower block that loops to \
            itself would do so for ever, since its condition cannot change, and becomes a loop that says so.",
    };
    const NEEDS: BlockKind = BlockKind::EMPTY;

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let found = Self::at(f, block, cx)?;
        found.0.check_not_predictable(f, cx)?;
        found.check_few_selects(f)?;
        Ok(found)
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Cascade { upper, lower, shared, other } = self.0;
        let leaving =
            |test: Test| sentence!("{}{}", if test.leaves_on { "" } else { "!" }, test.condition);
        let otherwise = if other == lower.block {
            sentence!("into an endless loop")
        } else {
            sentence!("to {}", other)
        };
        let phis: Vec<_> = self.0.telling_phis(f).map(Value::Inst).collect();
        let selects = if phis.is_empty() {
            sentence!("")
        } else {
            sentence!("; it selects what to give {}", &phis[..])
        };
        sentence!(
            "{} only branches, so {} now goes to their shared target {} if {} || {}, and otherwise {}{}.",
            lower.block,
            upper.block,
            shared,
            leaving(upper),
            leaving(lower),
            otherwise,
            selects
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.merge(f, SHORT_CIRCUIT, |[upper, _]| upper);
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        vec![self.0.upper.block, self.0.lower.block]
    }
}

impl MergeBareBranch {
    /// The shape: `block` is the lower of two branches, and has no other code.
    pub(super) fn at(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        shape!(f.is_bare(block));
        let cascade = Cascade::between(f, cx.predecessor().shape()?, block).shape()?;
        // LLVM takes the upper branch's first target that the lower one has too, be it the lower block.
        shape!(cascade.other != block || cascade.upper.leaves_on);
        Ok(Self(cascade))
    }

    pub(super) fn check_few_selects(&self, f: &Function) -> Verdict<()> {
        profit!(
            f.phis(self.0.shared).nth(MOST_PHIS).is_none(),
            "{} has more than {} phis, each of which might need a select",
            self.0.shared,
            MOST_PHIS
        );
        Ok(())
    }

    /// From the odds of both branches, `select_odds` gives those that a phi gets the upper one's value.
    pub(super) fn merge(self, f: &mut Function, join: Join, select_odds: fn([Odds; 2]) -> Odds) {
        let Cascade { upper, lower, shared, other } = self.0;
        let other = if other == lower.block { add_endless_loop(f) } else { other };
        let (branch, odds) = (f.terminator(upper.block), self.0.odds(f));
        let phis: Vec<_> = self.0.telling_phis(f).collect();

        let mut builder = Builder::before(f, branch).without_folding();
        let leaving @ [first, _] = [upper, lower].map(|test| match test.leaves_on {
            true => test.condition,
            false => negated(&mut builder, test.condition),
        });
        let either =
            join(&mut builder, BinaryOp::Or, leaving, odds.map(|[first, _]| first), "brmerge");
        for phi in phis {
            let [direct, indirect] =
                [upper, lower].map(|test| builder.f.incoming_value(phi, test.block));
            let name = format!("{}.mux", builder.f.name_of(direct));
            let input = builder.select(first, direct, indirect, &name);
            weigh_select(builder.f, input, odds.map(select_odds));
            builder.f.set_value_from(phi, upper.block, input);
        }

        f.set_operand(branch, 0, either);
        f.set_successor(upper.block, 0, shared);
        f.set_successor(upper.block, 1, other);
        f.add_predecessor(other, upper.block, lower.block);
        if let Some([first, second]) = odds {
            first.or(second).attach_to(f, branch);
        }
    }
}
