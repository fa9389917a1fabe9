//! Computed gotos with fewer targets than they list.

use crate::rules::prelude::*;

pub struct PruneIndirectBrTargets {
    block: BlockId,
    /// The distinct targets whose address is taken.
    possible: usize,
}

impl Rule for PruneIndirectBrTargets {
    const ABOUT: &'static About = about! {
        name: "prune-indirectbr-targets",
        llvm: "simplifyIndirectBr",
        summary: "Drops the targets of an `indirectbr` that are repeated, or whose address nobody has.",
        picture: "
            indirectbr [a, a, b, c]    ⇒    indirectbr [a, b]",
        soundness: "Only a `blockaddress` can lead to a block, so one whose address is never taken is \
            never the target. With one target left the instruction is a jump, and with none it cannot run.",
    };
    const NEEDS: BlockKind = BlockKind::INDIRECTBR;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        shape!(f.terminator_op(block) == Op::IndirectBr);
        let targets = f.distinct_successors(block);
        let possible = targets.into_iter().filter(|&target| f.is_address_taken(target)).count();
        shape!(possible < f.successor_count(block) || possible < 2);
        Ok(Self { block, possible })
    }

    fn explain(&self, f: &Function) -> Sentence {
        sentence!(
            "The list of the `indirectbr` in {} shrinks from {} to {}: only distinct blocks whose address is taken can be reached.",
            self.block,
            f.successor_count(self.block),
            self.possible
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let block = self.block;
        let (mut seen, mut slot) = (FxHashSet::default(), 0);
        while slot < f.successor_count(block) {
            let target = f.successor(block, slot);
            if f.is_address_taken(target) && seen.insert(target) {
                slot += 1;
            } else {
                f.remove_predecessor(target, block);
                f.remove_successor(block, slot);
            }
        }
        match self.possible {
            0 => dropping_condition(f, block, |f| f.truncate_at(f.terminator(block))),
            1 => dropping_condition(f, block, |f| f.fold_to_jump(block, f.successor(block, 0))),
            _ => {}
        }
    }
}

pub struct IndirectBrOnSelectToBranch {
    block: BlockId,
    select: InstId,
    targets: [BlockId; 2],
}

impl Rule for IndirectBrOnSelectToBranch {
    const ABOUT: &'static About = about! {
        name: "indirectbr-on-select-to-branch",
        llvm: "simplifyIndirectBrOnSelect",
        summary: "Turns an `indirectbr` on a select of two addresses into a branch.",
        picture: "
            indirectbr (%c ? &&a : &&b)          br %c
                 /     |     \\           ⇒      /   \\
                a      b      c                a     b    c",
        soundness: "The select's condition decides the target. Jumping to a block that the instruction \
            does not list is undefined behaviour, so that side of the select is never chosen.",
    };
    const NEEDS: BlockKind = BlockKind::INDIRECTBR;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        shape!(f.terminator_op(block) == Op::IndirectBr);
        let select = f[f.terminator(block)].operands[0].as_inst().shape()?;
        shape!(f[select].op == Op::Select);
        let [Some(yes), Some(no)] = [1, 2].map(|arm| f.addressed_block(f[select].operands[arm]))
        else {
            refuse!(Shape, "{} does not choose between two addresses of blocks", select);
        };
        Ok(Self { block, select, targets: [yes, no] })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { block, select, targets: [yes, no] } = *self;
        sentence!(
            "{} picks the address of {} or of {}, so {} now branches on its condition.",
            Value::Inst(select),
            yes,
            no,
            block
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self { block, select, targets } = self;
        let condition = f[select].operands[0];
        let weights = f.weights(select).map(|weights| [0, 1].map(|arm| weights.counts[arm].into()));
        let listed = targets.map(|target| f.successors(block).any(|other| other == target));
        dropping_condition(f, block, |f| match (listed, targets) {
            ([false, false], _) => f.truncate_at(f.terminator(block)),
            ([true, true], _) => narrow_to_branch(f, block, condition, targets, weights),
            ([true, _], [only, _]) | (_, [_, only]) => {
                narrow_to_branch(f, block, condition, [only; 2], None)
            }
        });
    }
}
