//! LLVM 9's way to thread past a condition that a predecessor has branched on.

use super::check_small_and_closed;
use crate::rules::branch::premise::Premise;
use crate::rules::prelude::*;

pub struct RepeatedConditionToPhi(Premise);

impl Rule for RepeatedConditionToPhi {
    const ABOUT: &'static About = about! {
        name: "repeated-condition-to-phi",
        llvm: "SimplifyCondBranchToCondBranch",
        summary: "Records in a phi which predecessors have already settled a block's condition.",
        picture: "
            br %c   other         br %c   other
              T\\    /       ⇒       T\\    /
               br %c              %c.pr = phi [true, …], [%c, other]
                                  br %c.pr",
        soundness: "On each edge the phi equals the condition: a constant where the predecessor branched on \
            it, and the condition itself elsewhere. This gains nothing yet, but LLVM 9's \
            `thread-known-condition` understands only phis, so it is done only if that rule could copy the block.",
    };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        shape!(f.incoming_count(block) > 1);
        let repeat = Premise::repeated_by(f, block, cx).shape()?;
        check_small_and_closed(f, block, cx)?;
        Ok(Self(repeat))
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Premise { block, predecessor, condition, outcome } = self.0;
        sentence!(
            "{} now tests a phi that records what is known of {}: it is {} on the edge from {}.",
            block,
            condition,
            outcome,
            predecessor
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Premise { block, condition, .. } = self.0;
        let input = |source| {
            let premise = Premise::on_edge(f, source, block).filter(|_| source != block);
            premise.and_then(|it| it.outcome_of(condition)).map_or(condition, Value::bool)
        };
        let entries = f.predecessors(block).map(|source| (input(source), source));
        let phi = Inst::phi(Type::BOOL, entries).named(&format!("{}.pr", f.name_of(condition)));
        let phi = f.insert_phi(block, phi);
        f.set_operand(f.terminator(block), 0, phi.into());
    }
}
