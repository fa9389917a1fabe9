//! A computed goto whose address is known.

use crate::rules::prelude::*;

pub struct FoldConstantIndirectBr {
    block: BlockId,
    address: Value,
    /// None if the address is not among those that the instruction lists.
    target: Option<BlockId>,
}

impl Rule for FoldConstantIndirectBr {
    const ABOUT: &'static About = about! {
        name: "fold-constant-indirectbr",
        llvm: "ConstantFoldTerminator",
        summary: "Turns an `indirectbr` on a block's address into a jump.",
        picture: "
            indirectbr &&b          br
               /   \\         ⇒       \\
              a     b            a    b",
        soundness: "The address names the target. Jumping to a block that the instruction does not \
            list is undefined behaviour, so in that case it becomes `unreachable`.",
    };
    const NEEDS: BlockKind = BlockKind::INDIRECTBR;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        shape!(f.terminator_op(block) == Op::IndirectBr);
        let address = f[f.terminator(block)].operands[0];
        shape!(matches!(address.as_const(), Some(Constant::BlockAddress { .. })));
        let target = f
            .addressed_block(address)
            .filter(|&target| f.successors(block).any(|listed| listed == target));
        Ok(Self { block, address, target })
    }

    fn explain(&self, _: &Function) -> Sentence {
        match self.target {
            Some(target) => sentence!(
                "{} jumps to the known address of {}, and now does so directly.",
                self.block,
                target
            ),
            None => sentence!(
                "{} jumps to {}, which it does not list, so it ends in `unreachable`.",
                self.block,
                self.address
            ),
        }
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.fold(f);
        // A block cannot be merged into its predecessor while its address counts as taken.
        if let Some(block) = f.addressed_block(self.address)
            && !f.is_address_in_use(block)
        {
            f.forget_address(block);
        }
    }
}

impl FoldConstantIndirectBr {
    pub(super) fn fold(&self, f: &mut Function) {
        match self.target {
            Some(target) => f.fold_to_jump(self.block, target),
            None => f.truncate_at(f.terminator(self.block)),
        }
    }
}
