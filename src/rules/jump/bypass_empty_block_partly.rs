//! Taking all traffic off an empty block but that of the one predecessor which needs it.

use super::bypass::{self, Disagreement, EmptyBlock};
use crate::rules::prelude::*;

pub struct BypassEmptyBlockPartly {
    empty: EmptyBlock,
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
        let empty = EmptyBlock::at(f, block).shape()?;
        shape!(f.has_phis(block) && f.incoming_count(block) > 1);
        let conflict = empty.conflict(f).shape()?;
        empty.check(f, cx)?;
        check_others_can_leave(f, empty, &conflict)?;
        Ok(Self { empty, staying: conflict.common })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Self { empty: EmptyBlock { block, successor }, staying } = *self;
        if f.unique_predecessor(block).is_some() {
            return sentence!(
                "{} needs the empty {} to tell its routes to {} apart, but no other block goes there, so its phis have nothing to choose.",
                staying,
                block,
                successor
            );
        }
        sentence!(
            "Only {} needs the empty {} to tell its two routes apart, so all others now go straight to {}.",
            staying,
            block,
            successor
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self { empty: empty @ EmptyBlock { block, successor }, staying } = self;
        empty.hand_over_entries(f, Some(staying));
        f.phi_list(block).into_iter().for_each(|phi| f.erase(phi));
        empty.hand_over_loop_hints(f, bypass::loop_hints(f, block));
        let leaving: Vec<Slot> = f.incoming(block).filter(|slot| slot.block != staying).collect();
        leaving.into_iter().for_each(|slot| f.set_successor(slot.block, slot.index, successor));
    }
}

fn check_others_can_leave(f: &Function, empty: EmptyBlock, conflict: &Disagreement) -> Verdict<()> {
    let (staying, phi, next) = (conflict.common, &f[conflict.phi], empty.successor);
    for other in f.predecessors(empty.block) {
        // It jumps to the block's address, which stays with the block.
        let is_indirect = f.terminator_op(other) == Op::IndirectBr;
        safety!(!is_indirect, "the `indirectbr` in {} cannot be pointed elsewhere", other);
        // A second common predecessor may have a conflict of its own.
        let is_common = other != staying && phi.incoming_value_for(other).is_some();
        safety!(!is_common, "{} and {} both lead to {} directly too", staying, other, next);
    }
    // Only to match `opt`, which takes a second direct edge for a second common predecessor.
    let edges = phi.entries_from(staying).count();
    profit!(edges == 1, "{} has {} edges of its own to {}", staying, edges, next);
    Ok(())
}
