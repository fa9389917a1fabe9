//! Deleting a block that an earlier rewrite has cut off.

use crate::rules::prelude::*;

pub struct RemoveOrphanBlock {
    block: BlockId,
}

impl Rule for RemoveOrphanBlock {
    const ABOUT: &'static About = about! {
        name: "remove-orphan-block",
        llvm: "DeleteDeadBlock",
        summary: "Deletes a block that no other block leads to.",
        picture: "
            entry   orphan         entry
               \\    /        ⇒       |
                next                next",
        soundness: "Only the entry runs without being jumped to. This is the cheap, local part of \
            `remove-unreachable-blocks`: it needs no walk, so it can follow each rewrite at once.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        shape!(block != f.entry());
        shape!(f.incoming_count(block) == 0 || f.single_predecessor(block) == Some(block));
        Ok(Self { block })
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!("No other block leads to {}, so it is deleted.", self.block)
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.delete_blocks(&[self.block]);
    }
}
