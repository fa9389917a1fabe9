//! Taking all traffic off an empty block but that of the one predecessor which needs it.

use super::bypass::Detour;
use crate::ir::Slot;
use crate::rules::prelude::*;

pub struct BypassEmptyBlockPartly {
    detour: Detour,
    /// The one block that leads both to the empty block and to its successor.
    staying: BlockId,
}

impl Rule for BypassEmptyBlockPartly {
    const ABOUT: &'static About = about! {
        name: "bypass-empty-block-partly",
        llvm: "TryToSimplifyUncondBranchFromEmptyBlock",
        summary: "Where one predecessor needs an empty block, points all the others at its successor.",
        picture: "
            a    b              a    b
             \\  / \\             |   / \\
            empty  |      ⇒     | empty |
               \\  /              \\  |  /
               next                next",
        soundness: "One predecessor gives a phi different values directly and through the block, so it \
            must keep both routes. For the others the reasoning of `bypass-empty-block` holds.",
    };
    const NEEDS: BlockKind = BlockKind::PHIS;

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let detour = Detour::at(f, block).shape()?;
        shape!(f.has_phis(block) && f.incoming_count(block) > 1);
        let conflict = detour.conflict(f).shape()?;
        let staying = conflict.shared;
        detour.check(f, cx)?;
        for source in f.predecessors(block) {
            guard!(
                f.terminator_op(source) != Op::IndirectBr,
                "the `indirectbr` in {} cannot be pointed elsewhere",
                source
            );
            let is_shared = f[conflict.phi].incoming_value_for(source).is_some();
            guard!(
                source == staying || !is_shared,
                "{} and {} both lead to {} directly too",
                staying,
                source,
                detour.target
            );
        }
        let direct_edges = f[conflict.phi].entries_from(staying).count();
        guard!(
            direct_edges == 1,
            "{} has {} edges of its own to {}",
            staying,
            direct_edges,
            detour.target
        );
        Ok(Self { detour, staying })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Self { detour: Detour { block, target }, staying } = *self;
        if f.unique_predecessor(block).is_some() {
            return sentence!(
                "{} needs the empty {} to tell its routes to {} apart, but no other block goes there, so its phis have nothing to choose.",
                staying,
                block,
                target
            );
        }
        sentence!(
            "Only {} needs the empty {} to tell its two routes apart, so all others now go straight to {}.",
            staying,
            block,
            target
        )
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let Self { detour: detour @ Detour { block, target }, staying } = self;
        detour.hand_over_entries(f, Some(staying));
        f.phi_list(block).into_iter().for_each(|phi| f.erase(phi));
        detour.hand_over_loop_hints(f, cx);
        let leaving: Vec<Slot> = f.incoming(block).filter(|slot| slot.block != staying).collect();
        leaving.into_iter().for_each(|slot| f.set_successor(slot.block, slot.index, target));
    }
}
