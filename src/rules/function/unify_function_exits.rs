//! One `ret` for the whole function, and one `resume`.

use crate::rules::prelude::*;
use crate::rules::shared::moving::merged_location;

pub struct UnifyFunctionExits {
    /// Two or more, that all end in `ret` or all in `resume`.
    blocks: Vec<BlockId>,
}

impl Rule for UnifyFunctionExits {
    const ABOUT: &'static About = about! {
        name: "unify-function-exits",
        llvm: "tailMergeBlocksWithSimilarFunctionTerminators",
        summary: "Makes all blocks that return jump to one new block, and the same for `resume`.",
        picture: "
              a        b             a     b
            ret 1    ret 2     ⇒      \\   /
                                    common.ret: ret phi [1, 2]",
        soundness: "Each block still runs its own code, and a phi carries its value to the one exit. \
            This adds a block, but gives two-sided shapes a join, which other rules need. The `ret` \
            after a `musttail` or deoptimizing call must stay where it is, and no phi can carry a token.",
    };

    fn find(f: &Function, _entry: BlockId, _: &Context) -> Verdict<Self> {
        let exits =
            || f.blocks().filter(|&block| matches!(f.terminator_op(block), Op::Ret | Op::Resume));
        shape!(exits().nth(1).is_some());
        let movable: Vec<_> = exits().filter(|&block| obstacle(f, block).is_none()).collect();
        let ending_in = |op| movable.iter().copied().filter(move |&it| f.terminator_op(it) == op);
        // There are two kinds, so if the first has just one member, the second block is of the other.
        let mut kinds = movable.iter().take(2).map(|&block| f.terminator_op(block));
        match kinds.find(|&op| ending_in(op).nth(1).is_some()) {
            Some(op) => Ok(Self { blocks: ending_in(op).collect() }),
            None => exits().find_map(|block| obstacle(f, block)).shape()?.into(),
        }
    }

    fn explain(&self, f: &Function) -> Sentence {
        let keyword = f.terminator_op(self.blocks[0]).keyword();
        sentence!(
            "{} each end in `{}`, and now jump to one new block that does it for all.",
            &self.blocks[..],
            keyword
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let mut terminator = f[f.terminator(self.blocks[0])].clone();
        let name = format!("common.{}", terminator.op.keyword());
        let common = f.add_block(&name, Some(self.blocks[0]));
        if let Some(result) = terminator.operands.first_mut() {
            let entries =
                self.blocks.iter().map(|&block| (f[f.terminator(block)].operands[0], block));
            let phi = Inst::phi(f.type_of(*result), entries).named(&format!("{name}.op"));
            *result = f.insert_phi(common, phi).into();
        }
        for &block in &self.blocks {
            let location = merged_location(f, &terminator, &f[f.terminator(block)]);
            terminator.metadata.set("dbg", location);
            f.set_jump(block, common);
        }
        f.terminate(common, terminator, []);
    }
}

/// What keeps the terminator of `block` in place.
fn obstacle(f: &Function, block: BlockId) -> Option<Refusal> {
    let terminator = f.terminator(block);
    if f[terminator].operands.iter().any(|&value| f.type_of(value).is_token_like()) {
        return Some(refusal!(Safety, "{} returns a token, which no phi can carry", block));
    }
    // A cast of the call's result may stand between it and the `ret`.
    let pinning = f.insts(block).rev().skip(1).take(2).find(|&inst| {
        f[inst].call().is_some_and(|call| {
            call.site.tail == Tail::Must || call.is_intrinsic("experimental.deoptimize")
        })
    });
    pinning.map(|call| refusal!(Safety, "the `ret` of {} must directly follow {}", block, call))
}
