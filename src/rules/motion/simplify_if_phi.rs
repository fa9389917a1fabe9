//! Removing the phis at an if's join that have nothing to choose between.

use super::prelude::*;
use super::speculation_cost::{SpeculationCost, check_few_selects};

pub struct SimplifyIfPhi {
    join: BlockId,
    /// Each phi with the value that takes its place.
    pub(super) trivial: Vec<(InstId, Value)>,
}

impl Rule for SimplifyIfPhi {
    const ABOUT: &'static About = about! {
        name: "simplify-if-phi",
        llvm: "foldTwoEntryPHINode",
        summary: "Replaces a phi at the join of an if by the one value that it can have.",
        picture: "
            join:
              %r = phi [%x, a], [%x, b]       ⇒     %x
              %s = phi [%y, a], [undef, b]    ⇒     %y",
        soundness: "`undef` and `poison` may stand for any value, so they may stand for the other \
            input, provided that is computed on both paths. Poison is worse than `undef`, so an \
            input that may be poison must not replace one; LLVM 9 overlooks this. The phis are only \
            looked at while `if-to-select` sizes up the if, so whatever stops that early stops this too.",
    };
    const NEEDS: BlockKind = BlockKind::PHIS;

    fn find(f: &Function, join: BlockId, cx: &Context) -> Verdict<Self> {
        let may_be_trivial = |phi: InstId| match f[phi].operands[..] {
            [a, b] => a == b || a.is_undefined() || b.is_undefined(),
            _ => false,
        };
        shape!(f.incoming_count(join) == 2 && f.phis(join).any(may_be_trivial));
        let fork = If::above(f, join).shape()?;
        // To match `opt`, this gives up where `if-to-select` does, which is left to say why.
        shape!(check_few_selects(f, fork).is_ok());
        shape!(fork.check_arms_are_likely_enough(f, cx).is_ok());
        let mut cost = SpeculationCost::new(fork);
        let pay_for = |phi| cost.add_phi(f, phi, cx).and_then(|()| cost.check_budget(f, cx));
        Self::scan(f, join, |phi| only_input(f, phi, cx), pay_for)
    }

    fn explain(&self, _: &Function) -> Sentence {
        let clause =
            |&(phi, value): &(InstId, Value)| sentence!("{} is {}", Value::Inst(phi), value).into();
        let clauses = Fact::List(self.trivial.iter().map(clause).collect());
        sentence!(
            "Whichever way {} is entered, {}, undefined inputs aside, so there is nothing for a phi to choose.",
            self.join,
            clauses
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.trivial.into_iter().for_each(|(phi, value)| f.replace(phi, value));
    }
}

impl SimplifyIfPhi {
    /// Collects the phis that `simplify`, up to the first other one that it cannot `pay_for`.
    pub(super) fn scan(
        f: &Function,
        join: BlockId,
        simplify: impl Fn(InstId) -> Verdict<Value>,
        mut pay_for: impl FnMut(InstId) -> Verdict<()>,
    ) -> Verdict<Self> {
        let (mut trivial, mut miss) = (Vec::new(), Miss::OtherShape);
        for phi in f.phis(join) {
            match simplify(phi) {
                Ok(value) => {
                    trivial.push((phi, value));
                    continue;
                }
                Err(Miss::OtherShape) => {}
                Err(refused) => miss = refused,
            }
            if pay_for(phi).is_err() {
                break;
            }
        }
        if trivial.is_empty() { Err(miss) } else { Ok(Self { join, trivial }) }
    }
}

/// The one value that the phi can have, undefined inputs aside.
pub fn only_input(f: &Function, phi: InstId, cx: &Context) -> Verdict<Value> {
    if let Some(value) = cx.query(f).simplify_phi(phi) {
        // Only in unreachable code can it come from the join itself.
        return Some(value).filter(|&value| f.def_in(value, f.block_of(phi)).is_none()).shape();
    }
    let careless = Query::new(f, Precision { knows_poison: false, ..cx.dialect.precision });
    let value = careless.simplify_phi(phi).shape()?;
    refusal!(Safety, "{} may be poison, so it cannot replace the `undef` in {}", value, phi)
        .unless_forced()
        .map(|()| value)
}
