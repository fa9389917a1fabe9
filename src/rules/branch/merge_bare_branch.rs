//! Folding a block that is nothing but a branch into the branch above it.

use super::cascade::{Cascade, Test, join, negated, weigh_select};
use crate::ir::BinaryOp;
use crate::rules::prelude::*;
use crate::rules::shared::builder::Builder;
use crate::rules::shared::odds::Odds;

/// Each phi of the shared target may need a select.
const MOST_PHIS: usize = 3;

pub struct MergeBareBranch {
    cascade: Cascade,
    guards_against_poison: bool,
}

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
        shape!(f.is_bare(block));
        let cascade = Cascade::between(f, cx.predecessor().shape()?, block).shape()?;
        // LLVM takes the upper branch's first target that the lower one has too, be it the lower block.
        shape!(cascade.other != block || cascade.upper.leaves_on);
        cascade.check_not_predictable(f, cx)?;
        guard!(
            f.phis(cascade.shared).nth(MOST_PHIS).is_none(),
            "{} has more than {} phis, each of which might need a select",
            cascade.shared,
            MOST_PHIS
        );
        Ok(Self { cascade, guards_against_poison: cx.dialect.branch.merging.guards_against_poison })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Cascade { upper, lower, shared, other } = self.cascade;
        let leaving =
            |test: Test| sentence!("{}{}", if test.leaves_on { "" } else { "!" }, test.condition);
        let otherwise = if other == lower.block {
            sentence!("into an endless loop")
        } else {
            sentence!("to {}", other)
        };
        let phis: Vec<_> = self.cascade.telling_phis(f).map(Value::Inst).collect();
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

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let Cascade { upper, lower, shared, other } = self.cascade;
        let other = if other == lower.block { add_endless_loop(f) } else { other };
        let (branch, odds) = (f.terminator(upper.block), self.cascade.odds(f));
        let phis: Vec<_> = self.cascade.telling_phis(f).collect();

        let mut builder = Builder::before(f, branch).without_folding();
        let leaving @ [first, _] = [upper, lower].map(|test| match test.leaves_on {
            true => test.condition,
            false => negated(&mut builder, test.condition),
        });
        let either =
            join(&mut builder, cx, BinaryOp::Or, leaving, odds.map(|[first, _]| first), "brmerge");
        for phi in phis {
            let [direct, indirect] =
                [upper, lower].map(|test| builder.f.incoming_value(phi, test.block));
            let name = format!("{}.mux", builder.f.name_of(direct));
            let input = builder.select(first, direct, indirect, &name);
            weigh_select(builder.f, input, odds.map(|odds| direct_route(odds, cx)));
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

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        vec![self.cascade.upper.block, self.cascade.lower.block]
    }

    fn unsoundness(&self, f: &Function) -> Option<Sentence> {
        if self.guards_against_poison { None } else { self.cascade.poison_warning(f) }
    }
}

/// The odds that a select picks what the upper block used to give its phi.
fn direct_route([upper, lower]: [Odds; 2], cx: &Context) -> Odds {
    match cx.dialect.branch.merging.weighs_selects_by_route {
        false => upper,
        true => Odds { yes: upper.yes * lower.total(), no: upper.no * lower.yes },
    }
}

fn add_endless_loop(f: &mut Function) -> BlockId {
    let block = f.add_block("infloop", None);
    f.terminate(block, Inst::void(Op::Jump, []), [block]);
    block
}
