//! The textbook way to fewer exits: only blocks that do nothing but return are merged.

use crate::rules::prelude::*;

pub struct MergeEmptyReturns {
    /// The first such block in the layout, which becomes the only one.
    kept: BlockId,
    others: Vec<BlockId>,
}

impl Rule for MergeEmptyReturns {
    const ABOUT: &'static About = about! {
        name: "merge-empty-returns",
        llvm: "mergeEmptyReturnBlocks",
        summary: "Sends all blocks that only return to the first of them.",
        picture: "
              a        b              a   b
              |        |       ⇒      |   second
            first    second           |  /
            ret 1    ret 2           first: ret phi [1, 2]",
        soundness: "A block that returns the same value as the first is simply replaced by it. Any \
            other jumps there, and a phi carries its value along. No block has other code, so none \
            runs twice. A `callbr` may not name one block twice, which keeps two of its targets apart.",
    };

    fn find(f: &Function, _entry: BlockId, _: &Context) -> Verdict<Self> {
        let mut returns = f.blocks().filter(|&block| is_empty_return(f, block));
        let kept = returns.next().shape()?;
        let is_callbr_to_kept = |source| {
            matches!(f.terminator_op(source), Op::CallBr(_))
                && f.successors(source).any(|target| target == kept)
        };
        let (blocked, others): (Vec<_>, Vec<_>) =
            returns.partition(|&block| f.predecessors(block).any(is_callbr_to_kept));
        shape!(!others.is_empty() || !blocked.is_empty());
        safety!(kept != f.entry(), "{} is the entry, and nothing may jump there", kept);
        safety!(!others.is_empty(), "one `callbr` leads to both {} and {}", kept, &blocked[..]);
        Ok(Self { kept, others })
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!(
            "{} does nothing but return, and now does so for {} too.",
            self.kept,
            &self.others[..]
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self { kept, others } = self;
        for block in others {
            match returned(f, block).filter(|&value| Some(value) != returned(f, kept)) {
                None => {
                    f.redirect_all(block, kept);
                    f.discard_block(block, Fate::MergedInto(kept));
                }
                Some(value) => {
                    let phi = result_phi(f, kept);
                    f.add_incoming(phi, value, block);
                    f.set_jump(block, kept);
                }
            }
        }
    }
}

fn returned(f: &Function, block: BlockId) -> Option<Value> {
    f[f.terminator(block)].operands.first().copied()
}

/// A `ret` alone, or with the one phi that it returns.
fn is_empty_return(f: &Function, block: BlockId) -> bool {
    let first = f.first_inst(block);
    let returns_its_phi = || {
        f[first].is_phi() && f.insts(block).count() == 2 && returned(f, block) == Some(first.into())
    };
    f.terminator_op(block) == Op::Ret && (f.is_bare(block) || returns_its_phi())
}

/// The phi that `block` returns, made if there is none yet.
fn result_phi(f: &mut Function, block: BlockId) -> InstId {
    let (first, ret) = (f.first_inst(block), f.terminator(block));
    if first != ret {
        return first;
    }
    let phi = f.create_phi(block, f[ret].operands[0], "merge");
    f.set_operand(ret, 0, phi.into());
    phi
}
