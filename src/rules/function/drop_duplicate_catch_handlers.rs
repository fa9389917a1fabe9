//! A `catch` that repeats an earlier one.

use crate::rules::prelude::*;

pub struct DropDuplicateCatchHandlers {
    block: BlockId,
    kept: Vec<BlockId>,
    dropped: Vec<BlockId>,
}

impl Rule for DropDuplicateCatchHandlers {
    const ABOUT: &'static About = about! {
        name: "drop-duplicate-catch-handlers",
        llvm: "markAliveBlocks",
        summary: "Removes a handler of a `catchswitch` that catches the same as an earlier one.",
        picture: "
              catchswitch             catchswitch
               /       \\        ⇒       /
            catch A   catch A       catch A   catch A",
        soundness: "Handlers are tried in order, so the earlier one takes every exception that the later \
            one would.",
    };
    const NEEDS: BlockKind = BlockKind::CATCHSWITCH;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let Op::CatchSwitch { has_unwind_target } = f.terminator_op(block) else {
            return Err(Miss::OtherShape);
        };
        let mut caught = FxHashSet::default();
        let (handlers, dropped): (Vec<_>, Vec<_>) =
            f.successors(block).skip(has_unwind_target.into()).partition(|&handler| {
                let pad = &f[f.first_non_phi(handler)];
                caught.insert((pad.op, &pad.operands))
            });
        shape!(!dropped.is_empty());
        let kept = f.successors(block).take(has_unwind_target.into()).chain(handlers).collect();
        Ok(Self { block, kept, dropped })
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!(
            "{} no longer offers exceptions to {}: an earlier handler catches the same.",
            self.block,
            &self.dropped[..]
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.dropped.into_iter().for_each(|handler| f.remove_predecessor(handler, self.block));
        f.replace_terminator(self.block, f[f.terminator(self.block)].clone(), self.kept);
    }
}
