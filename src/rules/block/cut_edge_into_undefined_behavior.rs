//! An edge that brings a phi a value which the block cannot survive.

use crate::analysis::undefined::undefined_use_within;
use crate::rules::prelude::*;

pub struct CutEdgeIntoUndefinedBehavior {
    pub(super) phi: InstId,
    value: Value,
    pub(super) source: BlockId,
    user: InstId,
}

impl Rule for CutEdgeIntoUndefinedBehavior {
    const ABOUT: &'static About = about! {
        name: "cut-edge-into-undefined-behavior",
        llvm: "removeUndefIntroducingPredecessor",
        summary: "Removes an edge that brings `null` or `undef` to a phi which is then sure to be misused.",
        picture: "
              a       b                  a          b
               \\     /          ⇒   unreachable     |
            %p = phi [null, %q]                  load %q
            load %p",
        soundness: "An execution that takes the edge has undefined behaviour a few instructions later, \
            and nothing in between can stop it from getting there. So it may be assumed that none does. \
            LLVM looks at one use of the phi only, the newest that seems promising.",
    };
    const NEEDS: BlockKind = BlockKind::PHIS;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        Self::search(f, block, Reach::AllUses, &[Op::Jump, Op::Branch, Op::Switch])
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Self { phi, value, source, user } = *self;
        sentence!(
            "Coming from {}, {} in {} is {}, which makes {} undefined behaviour, so that edge is never taken.",
            source,
            Value::Inst(phi),
            f.block_of(phi),
            value,
            user
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let (block, source) = (f.block_of(self.phi), self.source);
        match f.terminator_op(source) {
            Op::Branch => {
                f.remove_predecessor(block, source);
                assume_not_taken(f, source, block);
            }
            Op::Switch => {
                let dead_end = f.add_dead_end("unreachable", block);
                let mut slots = f.slots_between(source, block);
                slots.sort_by_key(|&slot| slot == 0); // The default last, only to match `opt`'s order.
                for slot in slots {
                    f.remove_predecessor(block, source);
                    f.set_successor(source, slot, dead_end);
                }
            }
            _ => f.truncate_at(f.terminator(source)),
        }
    }
}

impl CutEdgeIntoUndefinedBehavior {
    /// The first edge that brings a phi a fatal value, from one of the `cuttable` terminators.
    pub(super) fn search(
        f: &Function,
        block: BlockId,
        reach: Reach,
        cuttable: &[Op],
    ) -> Verdict<Self> {
        let is_suspect = |entry: &(Value, BlockId)| entry.0.is_zero() || entry.0.is_undefined();
        let mut miss = Miss::OtherShape;
        for phi in f.phis(block) {
            // A phi may have very many entries, but only a few values can be at fault.
            let mut harmless = SmallVec::<[Value; 4]>::new();
            for (value, source) in f[phi].entries().filter(is_suspect) {
                if harmless.contains(&value) {
                    continue;
                }
                match (undefined_use_within(reach, f, value, phi), f.terminator_op(source)) {
                    (None, _) => harmless.push(value),
                    (Some(user), op) if cuttable.contains(&op) => {
                        return Ok(Self { phi, value, source, user });
                    }
                    (Some(_), op) => {
                        let kind = op.keyword();
                        miss = refusal!(
                            Shape,
                            "the edge from the `{}` in {} cannot be cut",
                            kind,
                            source
                        )
                        .into();
                    }
                }
            }
        }
        Err(miss)
    }
}
