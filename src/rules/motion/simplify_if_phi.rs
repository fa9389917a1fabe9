//! Removing the phis at an if's join that have nothing to choose between.

use super::budget::{Bill, check_worth_sizing_up};
use super::if_shape::If;
use crate::analysis::poison;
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

    fn find(f: &Function, join: BlockId, cx: &Context) -> Verdict<Self> {
        let is_suspect = |phi: InstId| matches!(f[phi].operands[..], [a, b] if a == b || a.is_undefined() || b.is_undefined());
        shape!(f.incoming_count(join) == 2 && f.phis(join).any(is_suspect));
        let fork = If::above(f, join).shape()?;
        // It is for `if-to-select` to say why it gives up.
        check_worth_sizing_up(f, fork, cx).ok().shape()?;

        let (mut bill, mut trivial, mut miss) = (Bill::new(fork), Vec::new(), Miss::OtherShape);
        for phi in f.phis(join) {
            match only_input(f, fork, phi, cx) {
                Ok(value) => trivial.push((phi, value)),
                Err(reason) => {
                    if let Miss::Refused(_) = reason {
                        miss = reason;
                    }
                    if bill.add(f, phi, cx).and_then(|()| bill.check(f, cx)).is_err() {
                        break;
                    }
                }
            }
        }
        if trivial.is_empty() { Err(miss) } else { Ok(Self { join, trivial }) }
    }

    fn explain(&self, _: &Function) -> Sentence {
        let (phis, values): (Vec<_>, Vec<_>) =
            self.trivial.iter().map(|&(phi, value)| (Value::Inst(phi), value)).unzip();
        sentence!(
            "Neither way into {} brings {} any other defined value than {}, so no phi is needed.",
            self.join,
            &phis[..],
            &values[..]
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

fn only_input(f: &Function, fork: If, phi: InstId, cx: &Context) -> Verdict<Value> {
    let value = match fork.inputs(f, phi) {
        [a, b] if a == b => return Some(a).filter(|&a| f.def_in(a, fork.join).is_none()).shape(),
        [a, b] if a.is_poison() || a.is_undefined() && !b.is_poison() => b,
        [a, b] if b.is_undefined() => a,
        _ => return Err(Miss::OtherShape),
    };
    // The pass keeps no dominator tree, so it is sure only of the entry block.
    let is_everywhere = |inst| f.block_of(inst) == f.entry() && !f[inst].op.is_terminator();
    shape!(value.as_inst().is_none_or(is_everywhere));
    let is_allowed = cx.dialect.motion.trades_undef_for_poison || !worsens_undef(f, phi, value);
    guard!(is_allowed, "{} may be poison, so it cannot replace the `undef` in {}", value, phi);
    Ok(value)
}

fn worsens_undef(f: &Function, phi: InstId, value: Value) -> bool {
    let has_undef = f[phi].operands.iter().any(|input| input.is_undefined() && !input.is_poison());
    has_undef && !value.is_undefined() && !poison::is_never_poison(f, value)
}
