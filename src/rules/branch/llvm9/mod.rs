//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.

mod repeated_condition_to_phi;

pub use self::repeated_condition_to_phi::RepeatedConditionToPhi;
use super::cascade::{Cascade, Join};
use super::merge_conditions::*;
use super::thread_known_condition::{Thread, known_outcomes, lone_phi};
use super::threadable::{check_safe_to_copy, check_small, for_each_outside_use};
pub use super::*;
use crate::rules::llvm9::*;

pub type MergeBareBranch = Llvm9<super::MergeBareBranch>;
pub type MergeConditions = Llvm9<super::MergeConditions>;
pub type ThreadKnownCondition = Llvm9<super::ThreadKnownCondition>;

/// Conditions are joined by `and` or `or` even where that spreads poison.
const PLAIN: Join = |builder, op, [first, second], _, name| builder.binary(op, first, second, name);

/// A predictable branch is merged too, and a select's weights count only the runs that reach its phi.
impl Variant for super::MergeBareBranch {
    fn find_in_9(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let found = Self::at(f, block, cx)?;
        found.check_few_selects(f)?;
        Ok(found)
    }

    fn rewrite_in_9(self, f: &mut Function, _: &Context) {
        self.merge(f, PLAIN, |[a, b]| Odds { yes: a.yes * b.total(), no: a.no * b.yes });
    }

    fn unsoundness_in_9(&self, f: &Function) -> Option<Sentence> {
        poison_warning(f, self.0)
    }
}

/// The code must be a tree that ends in the condition. Weights and the target's costs are ignored:
/// each bonus instruction counts once for every predecessor. Copies keep their debug location.
impl Variant for super::MergeConditions {
    fn find_in_9(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let cascades = cascades_into(f, block)?;
        check_safe_to_speculate(f, block, cx)?;
        let is_test = |op| matches!(op, Op::ICmp(_) | Op::FCmp(_) | Op::Binary(_));
        check_worthy_test(f, block, is_test)?;
        for inst in f.body(block) {
            check_no_escape(f, inst, |f, used| f.block_of(used.user))?;
            profit!(f.use_count(inst) == 1, "{} does not have exactly one use", Value::Inst(inst));
        }
        let cascade = first_match(cascades.map(|it| check_safe_for_phis(f, it).and(Ok(it))))?;
        let paid = f.body(block).map(Value::Inst).filter(|&it| it != cascade.lower.condition);
        Bonus { paid: paid.collect(), allowance: 1 }
            .check_budget(|| f.incoming_count(block), cx)?;
        Ok(Self::new(f, cascade, cx))
    }

    fn rewrite_in_9(self, f: &mut Function, cx: &Context) {
        self.merge(f, PLAIN, |f, copy| moving::drop_promises(f, copy, cx.dialect.precision));
    }

    fn unsoundness_in_9(&self, f: &Function) -> Option<Sentence> {
        self.unsoundness(f).or_else(|| poison_warning(f, self.cascade))
    }
}

/// What may go wrong if the two conditions are joined by a plain `and` or `or`.
fn poison_warning(f: &Function, Cascade { upper, lower, .. }: Cascade) -> Option<Sentence> {
    let (first, second) = (upper.condition, lower.condition);
    // That the lower block branches on a value proves nothing once its code has moved out.
    let is_moved = |value| f.def_in(value, lower.block).is_some();
    let is_harmless = |value| is_moved(value) || poison::implies_poison(f, value, first);
    let stays_clean = |inst| {
        !poison::can_create_poison(f, &f[inst])
            && f[inst].operands.iter().all(|&operand| is_harmless(operand))
    };
    (!is_harmless(second) || !f.body(lower.block).all(stays_clean)).then(|| {
        sentence!(
            "{} may be poison where {} used to skip it, and a plain `and` or `or` passes that on to the branch",
            second, upper.block
        )
    })
}

/// Only a phi tells an outcome, each edge gets a copy of its own, and loop headers are not spared.
impl Variant for super::ThreadKnownCondition {
    fn find_in_9(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let (condition, _) = f.branch(block).shape()?;
        f.phi_in(condition, block).shape()?;
        let known = known_outcomes(f, block, condition);
        let lone_phi = lone_phi(f, block, condition);
        shape!(lone_phi.is_some() || known.clone().next().is_some());

        profit!(f.use_count(condition) == 1, "{} is needed for more than the branch", condition);
        if let Some(phi) = lone_phi {
            return Ok(Self::LonePhi { block, phi });
        }
        check_safe_to_copy(f, block)?;
        check_small_and_closed(f, block, cx)?;
        f.body(block).try_for_each(|inst| moving::check_known(f, inst))?;
        let threads = known.map(|(outcome, source)| Thread::new(f, block, outcome, vec![source]));
        first_match(threads).map(Self::Thread)
    }
}

/// All but the branch adds to the size, and no value may be used in another block, wherever that is.
fn check_small_and_closed(f: &Function, block: BlockId, cx: &Context) -> Verdict<()> {
    check_small(block, f.insts(block).count() - 1, cx)?;
    for_each_outside_use(f, block, |inst, place| {
        refusal!(Safety, "{} is also needed in {}", Value::Inst(inst), place).unless_forced()
    })
}
