//! An edge that brings a phi a value which the block cannot survive.

use crate::analysis::undefined::{Reach, undefined_use_within};
use crate::rules::prelude::*;
use crate::rules::shared::assumption::assume_not_taken;

pub struct CutEdgeIntoUndefinedBehavior {
    phi: InstId,
    value: Value,
    source: BlockId,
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

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let reach = cx.dialect.block.undefined_uses;
        let mut miss = Miss::OtherShape;
        for phi in f.phis(block) {
            // A phi may have very many entries, but only a few values can be at fault.
            let mut harmless = smallvec::SmallVec::<[Value; 4]>::new();
            for (value, source) in
                f[phi].entries().filter(|(value, _)| value.is_zero() || value.is_undefined())
            {
                if harmless.contains(&value) {
                    continue;
                }
                match (undefined_use_within(reach, f, value, phi), f.terminator_op(source)) {
                    (None, _) => harmless.push(value),
                    (Some(user), Op::Jump | Op::Branch) => {
                        return Ok(Self { phi, value, source, user });
                    }
                    (Some(user), Op::Switch) if reach == Reach::AllUses => {
                        return Ok(Self { phi, value, source, user });
                    }
                    (Some(_), exit) => {
                        miss = refusal!(
                            "the edge from the `{}` in {} cannot be cut",
                            exit.keyword(),
                            source
                        )
                        .into()
                    }
                }
            }
        }
        Err(miss)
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

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let (block, source) = (f.block_of(self.phi), self.source);
        if f.terminator_op(source) == Op::Switch {
            let dead_end = f.add_dead_end("unreachable", block);
            let mut slots = f.slots_between(source, block);
            slots.sort_by_key(|&slot| slot == 0);
            for slot in slots {
                f.remove_predecessor(block, source);
                f.set_successor(source, slot, dead_end);
            }
            return;
        }
        let Some((_, [on_true, on_false])) = f.branch(source) else {
            return f.truncate_at(f.terminator(source));
        };
        f.remove_predecessor(block, source);
        if cx.dialect.block.undefined_uses == Reach::AllUses {
            assume_not_taken(f, source, block);
        } else {
            f.set_jump(source, if on_true == block { on_false } else { on_true });
        }
    }
}
