//! The last compare of `x == 1 || x == 2 || x == 3`, left behind when the others became a switch.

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

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let target = f.jump_target(block).shape()?;
        let source = f.single_predecessor(block).shape()?;
        let (condition, default) = f.switch(source).shape()?;
        let compare = f.first_inst(block);
        let (predicate, compared, constant) =
            pattern::compare_with_constant(f, compare.into()).shape()?;
        shape!(compared == condition && predicate.is_equality());
        let (result, mut outcomes) = result_of(f, compare).shape()?;

        let shared = if f.use_count(compare) == 1 { result } else { compare };
        let (uses, constant) = (f.use_count(shared), Value::from(constant));
        if block != default || f.cases(source).any(|case| case.0 == constant) {
            profit!(uses == 1, "{} has {} uses, not just one", shared, uses);
            let slot = f.incoming(block).next().shape()?.index;
            let is_equal = block != default && f[f.terminator(source)].operands[slot] == constant;
            let change = Change::Decide(is_equal == (predicate == Predicate::Eq));
            return Ok(Self { block, source, compare, change });
        }

        // Only the phi learns which way was taken. Any other user would get the default's outcome.
        safety!(uses == 1, "{} has {} uses, not just one", shared, uses);
        let phi = f.first_inst(target);
        safety!(
            f.phis(target).eq([phi]) && f.incoming_value(phi, block) == result.into(),
            "a new case could stand in for {} only if that fed the one phi of {}",
            result,
            target
        );
        if predicate == Predicate::Ne {
            outcomes.reverse();
        }
        let [if_equal, otherwise] = outcomes;
        let change = Change::AddCase(NewCase { constant, phi, result, if_equal, otherwise });
        Ok(Self { block, source, compare, change })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { block, source, compare, .. } = *self;
        match &self.change {
            Change::Decide(outcome) => sentence!(
                "{} is entered only from the switch in {}, which shows that {} is {}.",
                block,
                source,
                compare,
                *outcome
            ),
            Change::AddCase(case) => sentence!(
                "The switch in {} gets a case for {}, so its default {} no longer needs {}.",
                source,
                case.constant,
                block,
                compare
            ),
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
        let (switch, weights) = (f.terminator(self.source), branch_weights(f, self.source));
        let edge = f.add_block("switch.edge", Some(self.block));
        f.add_case(self.source, case.constant, edge, 0);
        let jump = Inst::void(Op::Jump, []).located_like(&f[switch]);
        f.terminate(edge, jump, [f.block_of(case.phi)]);
        f.add_incoming(case.phi, case.if_equal, edge);
        if let Some(mut weights) = weights {
            weights[0] = weights[0].div_ceil(2);
            weights.push(weights[0]);
            weigh(f, switch, &weights);
        }
    }
}

/// The last instruction before the jump, and what it gives when the compare is true and when false.
fn result_of(f: &Function, compare: InstId) -> Option<(InstId, [Value; 2])> {
    let next = f.next_inst(compare)?;
    match (f[next].op, &f[next].operands[..]) {
        (Op::Jump, _) => Some((compare, [true, false].map(Value::bool))),
        (Op::Select, &[condition, on_true, on_false]) => {
            let is_last = f[f.next_inst(next)?].op == Op::Jump;
            (is_last && condition == compare.into()).then_some((next, [on_true, on_false]))
        }
        _ => None,
    }
}
