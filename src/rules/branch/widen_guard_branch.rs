//! Letting two checks of a JIT compiler's share one way back to the interpreter.

use crate::rules::prelude::*;

pub struct WidenGuardBranch {
    block: BlockId,
    slot: usize,
    guard: BlockId,
    guard_exit: BlockId,
}

impl Rule for WidenGuardBranch {
    const ABOUT: &'static About = about! {
        name: "widen-guard-branch",
        llvm: "tryWidenCondBranchToCondBranch",
        summary: "Points a deoptimizing exit at the exit of the widenable branch above it.",
        picture: "
            br %a & widenable        br %a & widenable
             T/      \\F               T/      \\F
           br %b     exit      ⇒     br %b     |
           T/  \\F                    T/  \\F    |
          fast  deoptimize          fast   exit",
        soundness: "`llvm.experimental.widenable.condition` may be false whenever the compiler likes, so the \
            upper exit is always a right way to go on. If the block has no effects, leaving after it is \
            the same as having left before it.",
    };
    const NEEDS: BlockKind = BlockKind::ONE_EDGE_IN;

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let guard = cx.predecessor().filter(|_| f.incoming_count(block) == 1).shape()?;
        let (condition, [guarded, guard_exit]) = f.branch(guard).shape()?;
        shape!(guarded == block && is_widenable(f, condition));
        let is_own_exit = |&slot: &usize| {
            f.successor(block, slot) != guard_exit && deoptimizes(f, f.successor(block, slot))
        };
        let slot = [1, 0].into_iter().find(is_own_exit).shape()?;

        safety!(
            !f.has_phis(guard_exit),
            "{} has a phi, which has no value for an edge from {}",
            guard_exit,
            block
        );
        // Otherwise this rule and `merge-bare-branch` might undo each other for ever.
        profit!(f.successor_count(guard_exit) == 0, "{} does not leave the function", guard_exit);
        // The interpreter would start again from the upper branch, and make a store a second time.
        for inst in f.body(block) {
            safety!(
                !effects::has_side_effects(f, inst),
                "{} has side effects, which {} does not expect to have happened",
                inst,
                guard_exit
            );
        }
        Ok(Self { block, slot, guard, guard_exit })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Self { block, slot, guard, guard_exit } = *self;
        sentence!(
            "{} has no effects and the widenable branch in {} may always go to {}, so it now leaves that way in place of {}.",
            block,
            guard,
            guard_exit,
            f.successor(block, slot)
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.remove_predecessor(f.successor(self.block, self.slot), self.block);
        f.set_successor(self.block, self.slot, self.guard_exit);
    }
}

/// A widenable condition, alone or in an `and`, that nothing else can observe.
fn is_widenable(f: &Function, condition: Value) -> bool {
    let is_free_choice = |value| {
        pattern::intrinsic(f, value, "experimental.widenable.condition").is_some()
            && f.use_count(value) == 1
    };
    let parts = pattern::binary(f, condition, BinaryOp::And).unwrap_or([condition; 2]);
    f.use_count(condition) == 1 && parts.into_iter().any(is_free_choice)
}

fn deoptimizes(f: &Function, block: BlockId) -> bool {
    let last = f.previous_inst(f.terminator(block));
    f.terminator_op(block) == Op::Ret
        && last.is_some_and(|call| f[call].is_intrinsic("experimental.deoptimize"))
}
