//! Giving up the short circuit of `a && b` or `a || b`, where `b` is cheap and harmless.

use super::cascade::{Cascade, join, negated};
use crate::analysis::cost;
use crate::analysis::merged::location;
use crate::ir::{BinaryOp, CastOp, Use};
use crate::rules::prelude::*;
use crate::rules::shared::builder::Builder;
use crate::rules::shared::copying::Copier;
use crate::rules::shared::moving;

pub struct MergeConditions {
    cascade: Cascade,
    guards_against_poison: bool,
    /// A load whose alignment is only a guess.
    unaligned: Option<InstId>,
}

impl Rule for MergeConditions {
    const ABOUT: &'static About = about! {
        name: "merge-conditions",
        llvm: "foldBranchToCommonDest",
        summary: "Joins the conditions of two branches in a row that share a target.",
        picture: "
              br %a
             T/   \\F              %b = …
          %b = …   |              br %a && %b
           br %b   |       ⇒       T/     \\F
          T/   \\F  |              both    else
         both   else",
        soundness: "The lower block's code now runs even when the upper test would have skipped it, so it \
            must not trap or have effects, and the phis of the shared target must not care which branch \
            led there. The lower condition may be poison when it is not needed, which `select` hides and \
            a plain `and` or `or` does not. LLVM 9 uses the plain forms regardless, which is unsound. \
            The code is copied, since the lower block may have other predecessors.",
    };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let (condition, targets) = f.branch(block).shape()?;
        shape!(!f.is_bare(block) && !targets.contains(&block));
        let cascades = f.predecessors(block).filter_map(|upper| Cascade::between(f, upper, block));
        let newest = cascades.clone().next().shape()?;
        check_code(f, block, condition, cx)?;

        let mut willing = cascades.filter(|&cascade| check_predecessor(f, cascade, cx).is_ok());
        let cascade = willing.next().unwrap_or(newest);
        check_predecessor(f, cascade, cx)?;
        let dialect = &cx.dialect.branch.merging;
        let copies =
            || if dialect.prices_copies { 1 + willing.count() } else { f.incoming_count(block) };
        check_budget(f, block, condition, copies, cx)?;
        let unaligned = cx.query(f).load_of_guessed_alignment(f.body(block));
        Ok(Self { cascade, guards_against_poison: dialect.guards_against_poison, unaligned })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Cascade { upper, lower, shared, .. } = self.cascade;
        sentence!(
            "{} and {} can both go to {}, and {} is cheap and safe to compute early, so {} now tests {}{} {} {} in one branch.",
            upper.block,
            lower.block,
            shared,
            lower.condition,
            upper.block,
            if upper.leaves_on == lower.leaves_on { "" } else { "!" },
            upper.condition,
            if lower.leaves_on { "||" } else { "&&" },
            lower.condition,
        )
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let Cascade { upper, lower, other, .. } = self.cascade;
        let (branch, lower_branch) = (f.terminator(upper.block), f.terminator(lower.block));
        let odds = self
            .cascade
            .odds(f)
            .map(|[first, second]| first.or(second).negated_if(!lower.leaves_on));

        // The merged branch has the lower one's targets, in the same order.
        let mut first = upper.condition;
        if upper.leaves_on != lower.leaves_on {
            first = invert(f, branch);
            f.swap_successors(upper.block);
        }
        f.set_successor(upper.block, lower.leaves_on.into(), other);

        let copier = copy_up(f, lower.block, branch, cx);
        for phi in f.phi_list(other) {
            f.add_entry(phi, copier.translate(f.incoming_value(phi, lower.block)), upper.block);
        }
        let op = if lower.leaves_on { BinaryOp::Or } else { BinaryOp::And };
        let parts = [first, copier.translate(lower.condition)];
        let both = join(&mut Builder::before(f, branch), cx, op, parts, odds, "or.cond");
        f.set_operand(branch, 0, both);
        if let Some(joined) = both.as_inst() {
            f.set_metadata(
                joined,
                "annotation",
                f[lower_branch].metadata.get("annotation").cloned(),
            );
        }

        if let Some(odds) = odds {
            odds.attach_to(f, branch);
        }
        // If the lower block was a loop's latch, the upper one is now.
        if let Some(hints) = f[lower_branch].metadata.get("llvm.loop").cloned() {
            f.set_metadata(branch, "llvm.loop", Some(hints));
        }
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        vec![self.cascade.upper.block, self.cascade.lower.block]
    }

    fn unsoundness(&self, f: &Function) -> Option<Sentence> {
        let poison =
            || if self.guards_against_poison { None } else { self.cascade.poison_warning(f) };
        self.unaligned.map(moving::alignment_warning).or_else(poison)
    }
}

/// Whether the code of `block` could run in a predecessor, whatever it costs.
fn check_code(f: &Function, block: BlockId, condition: Value, cx: &Context) -> Verdict<()> {
    let takes_any = cx.dialect.branch.merging.copies_any_code;
    guard!(!f.has_phis(block), "{} has a phi, which cannot move into a predecessor", block);
    for inst in f.body(block) {
        if let Some(hazard) = cx.query(f).speculation_hazard(inst) {
            return refusal!("{} cannot run ahead of the first test: it {}", inst, hazard).into();
        }
    }

    let Some(test) = f.def_in(condition, block) else {
        return refusal!("{} holds code, but not that of its condition {}", block, condition)
            .into();
    };
    let is_test = match f[test].op {
        Op::ICmp(_) | Op::FCmp(_) | Op::Binary(_) => true,
        op => takes_any && matches!(op, Op::Select | Op::Cast(CastOp::Trunc)),
    };
    guard!(is_test, "the condition {} is not a compare or a logical operation", test);
    guard!(f.use_count(test) == 1, "{} is needed for more than the branch", condition);

    for inst in f.body(block) {
        // A phi on an outgoing edge can be given the copy. Any other use would need a new phi.
        let is_local = |Use { user, index }| match f[user].is_phi() {
            true => takes_any && f[user].incoming_block(index) == block,
            false => f.block_of(user) == block,
        };
        if let Some(outside) = f.uses(inst).find(|&found| !is_local(found)) {
            return refusal!(
                "{} is also needed in {}",
                Value::Inst(inst),
                f.block_of(outside.user)
            )
            .into();
        }
        guard!(
            takes_any || f.use_count(inst) == 1,
            "{} does not have exactly one use",
            Value::Inst(inst)
        );
    }
    Ok(())
}

/// Whether the upper block can take the lower one's test.
fn check_predecessor(f: &Function, cascade: Cascade, cx: &Context) -> Verdict<()> {
    let Cascade { upper, lower, shared, .. } = cascade;
    if let Some(phi) = cascade.telling_phis(f).next() {
        return refusal!(
            "the phi {} in {} needs to know whether {} or {} led there",
            Value::Inst(phi),
            shared,
            upper.block,
            lower.block
        )
        .into();
    }
    cascade.check_not_predictable(f, cx)?;
    if cx.dialect.branch.merging.prices_copies {
        let needs_not =
            upper.leaves_on != lower.leaves_on && private_compare(f, upper.condition).is_none();
        let price = |op| u64::from(cx.costs(f).minding_minsize().logic(op));
        let join = if lower.leaves_on { BinaryOp::Or } else { BinaryOp::And };
        let cost = price(join) + u64::from(needs_not) * price(BinaryOp::Xor);
        let budget = cx.limit(Threshold::BranchFold);
        if cost > budget {
            let refusal =
                refusal!("joining the conditions costs {}, and the budget is {}", cost, budget);
            return refusal.unless(Remedy::Raise(Threshold::BranchFold, cost)).into();
        }
    }
    Ok(())
}

/// The condition comes free. The rest of the block is paid for once for each of its `copies`.
fn check_budget(
    f: &Function,
    block: BlockId,
    condition: Value,
    copies: impl FnOnce() -> usize,
    cx: &Context,
) -> Verdict<()> {
    let is_priced = cx.dialect.branch.merging.prices_copies;
    let mut extras = f.body(block).filter(|&inst| Value::Inst(inst) != condition);
    let is_free = |inst| is_priced && cx.costs(f).minding_minsize().inst(inst) == cost::FREE;
    let paid: Vec<_> = extras.clone().filter(|&inst| !is_free(inst)).collect();
    if paid.is_empty() {
        return Ok(());
    }

    // Moving a vector's lanes into a condition takes an instruction more.
    let has_vectors = is_priced && extras.any(|inst| handles_vectors(f, inst));
    let allowance = if has_vectors { cx.limit(Threshold::BranchFoldVectorMultiplier) } else { 1 };
    let (copies, budget) = (copies(), cx.limit(Threshold::BonusInsts).saturating_mul(allowance));
    let needed = (paid.len() * copies) as u64;
    if needed <= budget {
        return Ok(());
    }
    let names: Vec<_> = paid.into_iter().map(Value::Inst).collect();
    let times =
        if copies > 1 { sentence!(" for each of {} predecessors", copies) } else { sentence!("") };
    refusal!(
        "besides the condition it would copy {}{}, which counts as {}, and the budget is {}",
        &names[..],
        times,
        needed,
        budget
    )
    .unless(Remedy::Raise(Threshold::BonusInsts, needed.div_ceil(allowance.max(1))))
    .into()
}

fn handles_vectors(f: &Function, inst: InstId) -> bool {
    f[inst].ty.is_vector() || f[inst].operands.iter().any(|&operand| f.type_of(operand).is_vector())
}

/// A compare that only one branch needs, and its opposite.
fn private_compare(f: &Function, condition: Value) -> Option<(InstId, Op)> {
    let compare = condition.as_inst().filter(|&inst| f.use_count(inst) == 1)?;
    Some((compare, f[compare].op.inverse_compare()?))
}

/// The opposite of the branch's condition, without a new instruction if that can be done.
fn invert(f: &mut Function, branch: InstId) -> Value {
    let condition = f[branch].operands[0];
    let Some((compare, opposite)) = private_compare(f, condition) else {
        return negated(&mut Builder::before(f, branch), condition);
    };
    f.amend(compare, |op, _, _| *op = opposite);
    condition
}

/// Copies the code of `block` in front of `branch`. The copies take the names, as the block usually dies.
fn copy_up(f: &mut Function, block: BlockId, branch: InstId, cx: &Context) -> Copier {
    let mut copier = Copier::default();
    for original in f.body(block).collect::<Vec<_>>() {
        let name = f[original].name.text().to_owned();
        f.rename(original, &format!("{name}.old"));
        let copy = copier.copy(f, original, branch, &name);
        moving::drop_promises(f, copy, cx.dialect.precision);
        if cx.dialect.branch.merging.copies_lose_location
            && !location::is_same_place(f, f[copy].location(), f[branch].location())
        {
            moving::drop_location(f, copy);
        }
    }
    copier.copy_records(f, f.terminator(block), branch);
    copier
}
