//! Removing the phis at an if's join that have nothing to choose between.

use super::if_shape::If;
use super::speculation_cost::{SpeculationCost, check_worth_sizing_up};
use crate::analysis::{Precision, Query, poison};
use crate::rules::Fact;
use crate::rules::prelude::*;

pub struct SimplifyIfPhi {
    join: BlockId,
    /// Each phi with the value that takes its place.
    trivial: Vec<(InstId, Value)>,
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
        let is_suspect = |phi: InstId| matches!(f[phi].operands[..], [a, b] if a == b || a.is_undefined() || b.is_undefined());
        let evaluates = cx.dialect.motion.evaluates_phis;
        shape!(f.incoming_count(join) == 2 && f.phis(join).any(|phi| evaluates || is_suspect(phi)));
        let fork = If::above(f, join).shape()?;
        // It is for `if-to-select` to say why it gives up.
        check_worth_sizing_up(f, fork, cx).ok().shape()?;

        let (mut cost, mut trivial, mut miss) =
            (SpeculationCost::new(fork), Vec::new(), Miss::OtherShape);
        for phi in f.phis(join) {
            match only_input(f, phi, cx).or_else(|miss| known_constant(f, phi, cx).ok_or(miss)) {
                Ok(value) => trivial.push((phi, value)),
                Err(reason) => {
                    if let Miss::Refused(_) = reason {
                        miss = reason;
                    }
                    if cost.add(f, phi, cx).and_then(|()| cost.check(f, cx)).is_err() {
                        break;
                    }
                }
            }
        }
        if trivial.is_empty() { Err(miss) } else { Ok(Self { join, trivial }) }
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

    fn unsoundness(&self, f: &Function) -> Option<Sentence> {
        let &(phi, value) =
            self.trivial.iter().find(|&&(phi, value)| worsens_undef(f, phi, value))?;
        Some(sentence!(
            "the `undef` input of {} becomes {}, which may be poison",
            Value::Inst(phi),
            value
        ))
    }
}

fn only_input(f: &Function, phi: InstId, cx: &Context) -> Verdict<Value> {
    if let Some(value) = cx.query(f).simplify_phi(phi) {
        // Only in unreachable code can it come from the join itself.
        return Some(value).filter(|&value| f.def_in(value, f.block_of(phi)).is_none()).shape();
    }
    let careless = Query::new(f, Precision { knows_poison: false, ..cx.dialect.precision });
    let value = careless.simplify_phi(phi).shape()?;
    refusal!("{} may be poison, so it cannot replace the `undef` in {}", value, phi).into()
}

fn known_constant(f: &Function, phi: InstId, cx: &Context) -> Option<Value> {
    cx.dialect.motion.evaluates_phis.then_some(())?;
    let bits = cx.query(f).at(phi).known_bits(phi.into())?;
    (bits.unknown_count() == 0).then_some(Value::int(f[phi].ty.int_width()?, bits.ones))
}

fn worsens_undef(f: &Function, phi: InstId, value: Value) -> bool {
    let has_undef = f[phi].operands.iter().any(|input| input.is_undefined() && !input.is_poison());
    has_undef && !value.is_undefined() && !poison::is_never_poison(f, value)
}
