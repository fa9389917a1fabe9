//! Whether it pays to flatten an if: to run both of its arms, and turn its phis into selects.
//!
//! ```text
//! head:  br %c, then, else                              head:  %a = mul %x, 3
//! then:  %a = mul %x, 3      else:  %d = sub %x, 1             %b = add %a, 1
//!        %b = add %a, 1                             ⇒          %d = sub %x, 1
//! join:  %r = phi [%b, then], [%d, else]                       %r = select %c, %b, %d
//! ```
//!
//! The *arms* are `then` and `else`; an if may have just one. To *speculate* an instruction is to
//! run it on paths that did not. That is sound if it can neither trap nor have an effect, since the
//! select ignores the value that it does not choose. The *speculation cost* is what the target
//! charges for all that the phis need from both arms together: here 3, as most instructions cost 1.
//!
//! `if-to-select` finds the shape (two edges enter the join, both from one if, and it has phis) and
//! checks safety (all code in the arms can be speculated, and no arm's address is taken). This file
//! is its third part, [`check_worth_flattening`]: without the `Profit` refusals here the result would
//! still be right, but the wasted work might cost more than the branch did. [`crate::rules`] explains
//! the guards, and LLVM's words.

use rustc_hash::FxBuildHasher;
use smallvec::smallvec;

use super::if_shape::is_expression;
use super::prelude::*;

const MOST_PHIS: usize = 3;

pub fn check_worth_flattening(f: &Function, fork: If, cx: &Context) -> Verdict<()> {
    check_few_selects(f, fork)?;
    // If branch weights say that an arm is skipped 99% of the time, the branch is next to free.
    fork.check_arms_are_likely_enough(f, cx)?;
    let mut cost = SpeculationCost::new(fork);
    f.phis(fork.join).try_for_each(|phi| cost.add_phi(f, phi, cx))?;
    cost.check_budget(f, cx)?;
    cost.check_covers_arms(f)?;
    check_not_a_chain_of_tests(f, fork)
}

/// The branch only goes if all phis become selects, and the budget does not count those.
pub fn check_few_selects(f: &Function, fork: If) -> Verdict<()> {
    let If { condition, join, .. } = fork;
    // A constant branch is about to be folded. Only unreachable code gets its condition from below.
    shape!(condition.as_int().is_none() && f.def_in(condition, join).is_none());
    let phis = f.phis(join).count();
    profit!(
        phis <= MOST_PHIS,
        "{} has {} phis, and at most {} become selects",
        join,
        phis,
        MOST_PHIS
    );
    Ok(())
}

/// The instructions of the arms that some phis need.
pub struct SpeculationCost {
    fork: If,
    /// In the order in which they were found. One that is needed twice is paid for once.
    pub needed: IndexSet<InstId, FxBuildHasher>,
}

impl SpeculationCost {
    pub fn new(fork: If) -> Self {
        Self { fork, needed: IndexSet::default() }
    }

    pub fn add_phi(&mut self, f: &Function, phi: InstId, cx: &Context) -> Verdict<()> {
        f[phi].operands.iter().try_for_each(|&input| self.add_input(f, phi, input, cx))
    }

    /// Adds what the arms do to compute one incoming value of `phi`: that value, its operands, theirs
    /// and so on. Whatever is computed above the branch runs anyway, and is free.
    pub fn add_input(
        &mut self,
        f: &Function,
        phi: InstId,
        input: Value,
        cx: &Context,
    ) -> Verdict<()> {
        let phi = Value::Inst(phi);
        let too_deep =
            |n| refusal!(Profit, "{} depends on a chain of {} or more instructions", phi, n);
        let mut pending: SmallVec<[_; 8]> = smallvec![(input, 1)];
        while let Some((value, depth)) = pending.pop() {
            // Some instructions cost nothing, so the budget alone would let a chain of any length
            // through. By default a chain of 10 is too long.
            cx.check_limit(depth, Threshold::SpeculationDepth, too_deep)?;
            let Some(inst) = value.as_inst() else { continue };
            let block = f.block_of(inst);
            // Only in an unreachable loop can the join compute what flows into it.
            shape!(block != self.fork.join);
            if self.fork.arms().any(|arm| arm == block) && self.needed.insert(inst) {
                // What cannot be speculated has no price. Not every caller has checked that yet.
                check_speculatable(f, inst, self.fork.head, cx)?;
                pending.extend(f[inst].operands.iter().rev().map(|&operand| (operand, depth + 1)));
            }
        }
        Ok(())
    }

    /// Refuses code that costs more than the branch is thought to: by default, 4.
    pub fn check_budget(&self, f: &Function, cx: &Context) -> Verdict<()> {
        // A single instruction may cost anything: the code generator can put a branch round it again.
        if self.needed.len() == 1 && cx.limit(Threshold::SpeculateOneExpensiveInst) != 0 {
            return Ok(());
        }
        // A branch that is marked `!unpredictable` is dearer, if an option lets that count.
        let is_unpredictable = f[f.terminator(self.fork.head)].metadata.has("unpredictable");
        let penalty = if is_unpredictable { Target::of(f).mispredict_penalty().into() } else { 0 };
        let bonus = if cx.is_on(Switch::SpeculateUnpredictables) { penalty } else { 0 };
        let budget = cx.limit(Threshold::TwoEntryPhiFolding).saturating_add(bonus);
        let cost: u64 = self.needed.iter().map(|&inst| cost_of(f, inst, cx)).sum();
        if cost <= budget {
            return Ok(());
        }
        let remedy = match bonus == 0 && cost <= budget + penalty {
            true => Remedy::Enable(Switch::SpeculateUnpredictables),
            false => Remedy::Raise(Threshold::TwoEntryPhiFolding, cost - bonus),
        };
        let arms: Vec<_> = self.fork.arms().collect();
        refusal!(Profit, "the code of {} costs {}, the budget is {}", &arms[..], cost, budget)
            .unless(remedy)
            .unless_forced()
    }

    /// `opt` moves only what it has paid for. Anything else, even dead code, would keep the branch.
    pub fn check_covers_arms(&self, f: &Function) -> Verdict<()> {
        let (join, mut code) = (self.fork.join, self.fork.code(f));
        let Some(idle) = code.find(|inst| !self.needed.contains(inst)) else { return Ok(()) };
        refusal!(Profit, "{} feeds no phi of {}, so it would stay behind the branch", idle, join)
            .unless_forced()
    }
}

/// Arithmetic that is only asked whether it overflows, such as `umul.with.overflow` and the
/// `extractvalue` of its flag, counts as one cheap test: 0 for the first and 1 for the second.
fn cost_of(f: &Function, inst: InstId, cx: &Context) -> u64 {
    let asks_for_overflow = |user: InstId| {
        matches!(f[user].op, Op::ExtractValue(path) if *path == [1])
            && f.use_count(f[user].operands[0]) == 1
            && f.def(f[user].operands[0]).and_then(pattern::checked_arithmetic).is_some()
    };
    match f.sole_use(inst) {
        _ if asks_for_overflow(inst) => 1,
        Some(only) if asks_for_overflow(only.user) => 0,
        _ => cx.costs(f).inst(inst).into(),
    }
}

/// An `i1` phi next to `and`s and `or`s is often a part of `x == 1 || x == 2 || …`. As branches
/// that may yet become one switch. Only the join's first phi is looked at.
fn check_not_a_chain_of_tests(f: &Function, fork: If) -> Verdict<()> {
    let [a, b] = fork.inputs(f, f.first_inst(fork.join));
    let is_not = |value| pattern::not(f, value).is_some();
    // `!x` is written `xor x, true`, but is no such logic: `c ? !x : !y` is just `!(c ? x : y)`,
    // and likewise with a constant for `!y`.
    let negates = |one, other: Value| is_not(one) && (is_not(other) || other.as_int().is_some());
    if negates(a, b) || negates(b, a) {
        return Ok(());
    }
    check_buries_no_logic(f, fork, |inst| match inst.op {
        // `select %a, true, %b` is `%a || %b`. As in `opt`, any literal in either place counts.
        Op::Select => inst.operands[1..].iter().any(|&it| it.is_constant() && !is_expression(it)),
        op => matches!(op, Op::Binary(_)),
    })
}

/// Refuses if the first phi is an `i1`, and one of its inputs or the condition `is_logic`.
pub fn check_buries_no_logic(f: &Function, fork: If, is_logic: fn(&Inst) -> bool) -> Verdict<()> {
    let phi = f.first_inst(fork.join);
    let [a, b] = fork.inputs(f, phi);
    let mut insts = [a, b, fork.condition].into_iter().filter_map(Value::as_inst);
    let logic = insts.find(|&inst| f[phi].ty == Type::BOOL && is_logic(&f[inst]));
    let Some(it) = logic else { return Ok(()) };
    refusal!(Profit, "a select would bury {}, which other rules may yet turn into a switch", it)
        .unless_forced()
}
