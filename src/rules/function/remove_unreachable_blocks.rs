//! Deleting the blocks that no execution can reach.

use crate::graph;
use crate::rules::prelude::*;

pub struct RemoveUnreachableBlocks {
    blocks: Vec<BlockId>,
}

impl Rule for RemoveUnreachableBlocks {
    const ABOUT: &'static About = about! {
        name: "remove-unreachable-blocks",
        llvm: "removeUnreachableBlocks",
        summary: "Deletes every block that no path from the entry reaches.",
        picture: "
            entry   dead ⇄ dead2         entry
               \\    /              ⇒       |
                exit                      exit",
        soundness: "Code that never runs has no effect. A walk from the entry is needed to find it, \
            since the blocks of a dead cycle all have predecessors. Live code can see a dead value \
            only through a phi, and the phi loses that entry along with the edge.",
    };

    fn find(f: &Function, _entry: BlockId, _: &Context) -> Verdict<Self> {
        let blocks = graph::unreachable(f, f.entry());
        shape!(!blocks.is_empty());
        Ok(Self { blocks })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let outcome = if self.blocks.len() == 1 { "it is" } else { "they are" };
        sentence!("No path from the entry reaches {}, so {} deleted.", &self.blocks[..], outcome)
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.delete_blocks(&self.blocks);
    }
}
