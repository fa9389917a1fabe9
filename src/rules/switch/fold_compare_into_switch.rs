//! The last compare of `x == 1 || x == 2 || x == 3`, left behind when the others became a switch.

use super::switch_inst::{slot_weights, weigh};
use crate::analysis::pattern;
use crate::ir::Predicate;
use crate::rules::prelude::*;

pub struct FoldCompareIntoSwitch {
    block: BlockId,
    /// The block of the switch.
    source: BlockId,
    compare: InstId,
    change: Change,
}

enum Change {
    /// The switch has already decided the compare.
    Decide(bool),
    AddCase(NewCase),
}

struct NewCase {
    constant: Value,
    phi: InstId,
    /// What the block gives the phi: the compare, or the select after it.
    result: InstId,
    if_equal: Value,
    otherwise: Value,
}

impl Rule for FoldCompareIntoSwitch {
    const ABOUT: &'static About = about! {
        name: "fold-compare-into-switch",
        llvm: "tryToSimplifyUncondBranchWithICmpInIt",
        summary: "Moves a lone compare of a switched value into the switch, as one more case.",
        picture: "
              switch %x                     switch %x
             1/      \\default             1/  3|    \\default
             |     %c = %x == 3     ⇒     |   edge   empty
              \\      /                     \\   |     /
            phi [true, %c]             phi [true, true, false]",
        soundness: "Behind a case the value is known, and behind the default it is known to be \
            none of the cases, which may decide the compare. If not, its constant gets a case of \
            its own, and then each way has one outcome to give the phi.",
    };
    const NEEDS: BlockKind = BlockKind::ONE_EDGE_IN;

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let target = f.jump_target(block).shape()?;
        let source = f.single_predecessor(block).shape()?;
        let (subject, default) = f.switch(source).shape()?;
        let compare = f.first_inst(block);
        let (predicate, compared, constant) =
            pattern::compare_with_constant(f, compare.into()).shape()?;
        shape!(compared == subject && predicate.is_equality());
        let (result, mut outcomes) = result_of(f, compare, cx).shape()?;
        if let Some(shared) = [compare, result].into_iter().find(|&inst| f.use_count(inst) != 1) {
            return refusal!("{} has {} uses, not just one", shared, f.use_count(shared)).into();
        }

        let constant = Value::from(constant);
        let found = |change| Ok(Self { block, source, compare, change });
        let decide =
            |is_equal: bool| found(Change::Decide(is_equal == (predicate == Predicate::Eq)));
        if block != default {
            let slot = f.incoming(block).next().shape()?.index;
            return decide(f[f.terminator(source)].operands[slot] == constant);
        }
        if f.cases(source).any(|(value, _)| value == constant) {
            return decide(false);
        }

        let phi = f.first_inst(target);
        guard!(
            f.phis(target).eq([phi]) && f.incoming_value(phi, block) == result.into(),
            "a new case could stand in for {} only if that fed the one phi of {}",
            result,
            target
        );
        if predicate == Predicate::Ne {
            outcomes.reverse();
        }
        let [if_equal, otherwise] = outcomes;
        found(Change::AddCase(NewCase { constant, phi, result, if_equal, otherwise }))
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { block, source, compare, .. } = *self;
        match &self.change {
            Change::Decide(outcome) => {
                sentence!(
                    "{} is entered only from the switch in {}, which shows that {} is {}.",
                    block,
                    source,
                    compare,
                    *outcome
                )
            }
            Change::AddCase(case) => {
                sentence!(
                    "The switch in {} gets a case for {}, so its default {} no longer needs {}.",
                    source,
                    case.constant,
                    block,
                    compare
                )
            }
        }
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        match &self.change {
            Change::Decide(outcome) => f.replace(self.compare, Value::bool(*outcome)),
            Change::AddCase(case) => self.add_case(f, case),
        }
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        if self.invites_revisit() { Vec::new() } else { vec![self.source, self.block] }
    }

    fn invites_revisit(&self) -> bool {
        matches!(self.change, Change::Decide(_))
    }
}

impl FoldCompareIntoSwitch {
    fn add_case(&self, f: &mut Function, case: &NewCase) {
        f.replace(case.result, case.otherwise);
        if case.result != self.compare {
            f.erase(self.compare);
        }
        let (switch, weights) = (f.terminator(self.source), slot_weights(f, self.source));
        let edge = f.add_block("switch.edge", Some(self.block));
        f.add_case(self.source, case.constant, edge, 0);
        f.terminate(
            edge,
            Inst::void(Op::Jump, []).located_like(&f[switch]),
            [f.block_of(case.phi)],
        );
        f.add_entry(case.phi, case.if_equal, edge);
        if let Some(mut weights) = weights {
            weights[0] = weights[0].div_ceil(2);
            weights.push(weights[0]);
            weigh(f, switch, &weights);
        }
    }
}

/// The last instruction before the jump, and what it gives when the compare is true and when false.
fn result_of(f: &Function, compare: InstId, cx: &Context) -> Option<(InstId, [Value; 2])> {
    let next = f.next_inst(compare)?;
    match (f[next].op, &f[next].operands[..]) {
        (Op::Jump, _) => Some((compare, [true, false].map(Value::bool))),
        (Op::Select, &[condition, on_true, on_false])
            if cx.dialect.switch.folds_compare_with_select =>
        {
            let is_last = f[f.next_inst(next)?].op == Op::Jump;
            (is_last && condition == compare.into()).then_some((next, [on_true, on_false]))
        }
        _ => None,
    }
}
