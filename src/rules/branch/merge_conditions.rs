//! Giving up the short circuit of `a && b` or `a || b`, where `b` is cheap and harmless.
//!
//! ```text
//!   upper:  br %a, lower, shared            upper:  %n = add %x, 1
//!   lower:  %n = add %x, 1          ⇒               %b = icmp slt %n, %y
//!           %b = icmp slt %n, %y                    %both = select %a, %b, false
//!           br %b, other, shared                    br %both, other, shared
//! ```
//!
//! The rule is tried at `lower`. Such a pair of branches is a [`Cascade`], and each *leaves* for the
//! shared target on one outcome, here false. If those outcomes differ, `upper` is inverted first.
//!
//! The code of `lower` is *speculated*: it now also runs when `%a` is false, and is then of no use.
//! What it computes besides the condition, here `%n`, are its *bonus instructions*. They are the
//! price of having one branch less, and by default one is allowed.
//!
//! The conditions are joined by a `select`, and not by `and`: when `%a` is false, `%b` may be poison,
//! and `and` would pass that on. [`crate::rules`] explains poison, and the guards.
//!
//! One firing serves one predecessor, the first that qualifies. `lower` itself stays for as long as
//! an edge leads to it.

use super::cascade::{Cascade, Join, SHORT_CIRCUIT, negated};
use super::first_match;
use crate::analysis::cost;
use crate::analysis::merged::location;
use crate::rules::prelude::*;

pub struct MergeConditions {
    pub(super) cascade: Cascade,
    /// A load whose alignment the profile has only guessed, which is unsound. LLVM 22 never does.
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
        let cascades = cascades_into(f, block)?; // The shape.

        // Whether the block's code can run in any predecessor at all.
        check_safe_to_speculate(f, block, cx)?;
        check_worthy_test(f, block, is_test)?;
        f.body(block).try_for_each(|inst| check_no_escape(f, inst, Function::block_of_use))?;

        // Which predecessors can take it, and gain by it.
        let mut candidates = cascades.map(|cascade| {
            check_safe_for_phis(f, cascade)?;
            cascade.check_not_predictable(f, cx)?;
            check_cheap_to_join(f, cascade, cx)?;
            Ok(cascade)
        });
        let cascade = first_match(&mut candidates)?;

        // Whether all their copies together pay: the others are likely to follow in later firings.
        let copies = || 1 + candidates.flatten().count();
        Bonus::priced(f, cascade, cx).check_budget(copies, cx)?;
        Ok(Self::new(f, cascade, cx))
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
        let branch = f.terminator(self.cascade.upper.block);
        self.merge(f, SHORT_CIRCUIT, |f, copy| {
            moving::drop_promises(f, copy, cx.dialect.precision);
            // A debugger would step into a test that the source skips.
            if !location::is_same_place(f, f[copy].location(), f[branch].location()) {
                moving::drop_location(f, copy);
            }
        });
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        vec![self.cascade.upper.block, self.cascade.lower.block]
    }

    fn unsoundness(&self, _: &Function) -> Option<Sentence> {
        self.unaligned.map(moving::alignment_warning)
    }
}

/// Each predecessor's branch that shares a target with that of `block`.
pub(super) fn cascades_into(
    f: &Function,
    block: BlockId,
) -> Verdict<impl Iterator<Item = Cascade>> {
    let (_, targets) = f.branch(block).shape()?;
    // A block with no code is for `merge-bare-branch`. One that loops would be unrolled for ever.
    shape!(!f.is_bare(block) && !targets.contains(&block));
    let cascades = f.predecessors(block).filter_map(move |upper| Cascade::between(f, upper, block));
    shape!(cascades.clone().next().is_some());
    Ok(cascades)
}

/// In `p != null && *p > 0`, only the first test keeps the load from faulting.
pub(super) fn check_safe_to_speculate(f: &Function, block: BlockId, cx: &Context) -> Verdict<()> {
    safety!(!f.has_phis(block), "{} has a phi, which cannot move into a predecessor", block);
    for inst in f.body(block) {
        if let Some(hazard) = cx.query(f).speculation_hazard(inst) {
            refusal!(Safety, "{} cannot run ahead of the first test: it {}", inst, hazard)
                .unless_forced()?;
        }
    }
    Ok(())
}

/// The condition is copied free of charge, so it must be a plain test that only the branch needs.
pub(super) fn check_worthy_test(
    f: &Function,
    block: BlockId,
    is_test: fn(Op) -> bool,
) -> Verdict<()> {
    let (condition, _) = f.branch(block).shape()?;
    let is_here = f.def_in(condition, block).is_some();
    profit!(is_here, "{} holds code, but not that of its condition {}", block, condition);
    let test = condition.as_inst().shape()?;
    profit!(is_test(f[test].op), "the condition {} is not a compare or a logical operation", test);
    profit!(f.use_count(test) == 1, "{} is needed for more than the branch", condition);
    Ok(())
}

/// `opt` takes any binary operation for a logical one, since on an `i1` it is one.
fn is_test(op: Op) -> bool {
    matches!(op, Op::ICmp(_) | Op::FCmp(_) | Op::Binary(_) | Op::Select | Op::Cast(CastOp::Trunc))
}

/// The new edge to `other` goes round the lower block, so a later use of a value that the lower
/// block computes would be reached without its definition.
///
/// A phi may use it on the edge out of the block: its entry for the new
/// edge gets the copy. So `place_of` a phi's use is its incoming block.
pub(super) fn check_no_escape(
    f: &Function,
    inst: InstId,
    place_of: fn(&Function, Use) -> BlockId,
) -> Verdict<()> {
    let outside = f.uses(inst).find(|&used| place_of(f, used) != f.block_of(inst));
    let Some(Use { user, .. }) = outside else { return Ok(()) };
    refusal!(Safety, "{} is also needed in {}", Value::Inst(inst), f.block_of(user)).unless_forced()
}

/// Both routes to the shared target become one edge, on which `phi [1, upper], [2, lower]` could
/// have only one of its values.
pub(super) fn check_safe_for_phis(f: &Function, cascade: Cascade) -> Verdict<()> {
    let Some(phi) = cascade.telling_phis(f).next() else { return Ok(()) };
    refusal!(
        Safety,
        "the phi {} in {} needs to know whether {} or {} led there",
        Value::Inst(phi),
        cascade.shared,
        cascade.upper.block,
        cascade.lower.block
    )
    .unless_forced()
}

/// The branch is traded for the select, which is priced as the `and` or `or` that it will become,
/// and perhaps a `not` for the upper condition. By default the two may cost 2.
fn check_cheap_to_join(f: &Function, cascade: Cascade, cx: &Context) -> Verdict<()> {
    let Cascade { upper, lower, .. } = cascade;
    let needs_not =
        upper.leaves_on != lower.leaves_on && private_compare(f, upper.condition).is_none();
    let price = |op| u64::from(cx.costs(f).minding_minsize().logic(op));
    let cost = price(joining_op(cascade)) + u64::from(needs_not) * price(BinaryOp::Xor);
    let budget = cx.limit(Threshold::BranchFold);
    if cost > budget {
        let refusal =
            refusal!(Profit, "joining the conditions costs {}, and the budget is {}", cost, budget);
        refusal.unless(Remedy::Raise(Threshold::BranchFold, cost)).unless_forced()?;
    }
    Ok(())
}

/// The bonus instructions that must be paid for.
pub(super) struct Bonus {
    pub paid: Vec<Value>,
    /// How many times `bonus-inst-threshold` they may count.
    pub allowance: u64,
}

impl Bonus {
    /// They count unless they cost the target nothing, as many casts do.
    fn priced(f: &Function, Cascade { lower, .. }: Cascade, cx: &Context) -> Self {
        let all = f.body(lower.block).filter(|&inst| Value::Inst(inst) != lower.condition);
        let is_paid = |&inst: &InstId| cx.costs(f).minding_minsize().inst(inst) != cost::FREE;
        // Moving a vector's lanes into a condition takes an instruction more.
        let is_vector = |&value: &Value| f.type_of(value).is_vector();
        let has_vectors =
            |inst: InstId| f[inst].ty.is_vector() || f[inst].operands.iter().any(is_vector);
        let multiplier = cx.limit(Threshold::BranchFoldVectorMultiplier);
        let allowance = if all.clone().any(has_vectors) { multiplier } else { 1 };
        Self { paid: all.filter(is_paid).map(Value::Inst).collect(), allowance }
    }

    /// Each counts once for each of its `copies`.
    pub fn check_budget(self, copies: impl FnOnce() -> usize, cx: &Context) -> Verdict<()> {
        let copies = if self.paid.is_empty() { 0 } else { copies() };
        let needed = (self.paid.len() * copies) as u64;
        let budget = cx.limit(Threshold::BonusInsts).saturating_mul(self.allowance);
        if needed <= budget {
            return Ok(());
        }
        let times = if copies > 1 {
            sentence!(" for each of {} predecessors", copies)
        } else {
            sentence!("")
        };
        refusal!(
            Profit,
            "besides the condition it would copy {}{}, which counts as {}, and the budget is {}",
            &self.paid[..],
            times,
            needed,
            budget
        )
        .unless(Remedy::Raise(Threshold::BonusInsts, needed.div_ceil(self.allowance.max(1))))
        .unless_forced()
    }
}

impl MergeConditions {
    pub(super) fn new(f: &Function, cascade: Cascade, cx: &Context) -> Self {
        let unaligned = cx.query(f).load_of_guessed_alignment(f.body(cascade.lower.block));
        Self { cascade, unaligned }
    }

    /// `speculate` takes from each copy what is no longer true of it in the upper block.
    pub(super) fn merge(
        self,
        f: &mut Function,
        join: Join,
        speculate: impl Fn(&mut Function, InstId),
    ) {
        let cascade @ Cascade { upper, lower, other, .. } = self.cascade;
        let (branch, lower_branch) = (f.terminator(upper.block), f.terminator(lower.block));
        let odds = cascade.odds(f).map(|[a, b]| a.or(b).negated_if(!lower.leaves_on));

        // The merged branch has the lower one's targets, in the same order.
        let mut first = upper.condition;
        if upper.leaves_on != lower.leaves_on {
            first = invert(f, branch);
            f.swap_successors(upper.block);
        }
        f.set_successor(upper.block, lower.leaves_on.into(), other);

        // The copies take the names, as the lower block usually dies.
        let mut copier = Copier::default();
        for original in f.body(lower.block).collect::<Vec<_>>() {
            let name = f[original].name.text().to_owned();
            f.rename(original, &format!("{name}.old"));
            let copy = copier.copy(f, original, branch, &name);
            speculate(f, copy);
        }
        copier.copy_records(f, lower_branch, branch);
        for phi in f.phi_list(other) {
            f.add_incoming(phi, copier.translate(f.incoming_value(phi, lower.block)), upper.block);
        }

        let parts = [first, copier.translate(lower.condition)];
        let both =
            join(&mut Builder::before(f, branch), joining_op(cascade), parts, odds, "or.cond");
        f.set_operand(branch, 0, both);
        if let Some(joined) = both.as_inst() {
            let annotation = f[lower_branch].metadata.get("annotation").cloned();
            f.set_metadata(joined, "annotation", annotation);
        }
        if let Some(odds) = odds {
            odds.attach_to(f, branch);
        }
        // If the lower block closed a loop, the upper one does now, and takes over its hints.
        if let Some(hints) = f[lower_branch].metadata.get("llvm.loop").cloned() {
            f.set_metadata(branch, "llvm.loop", Some(hints));
        }
    }
}

/// If the shared target is the true one, `a || b` leads there. If not, `a && b` leads to the other.
fn joining_op(cascade: Cascade) -> BinaryOp {
    if cascade.lower.leaves_on { BinaryOp::Or } else { BinaryOp::And }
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
