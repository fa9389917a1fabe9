//! A switch on a value that is one of two constants.

use super::prelude::*;

pub struct SwitchOnSelectToBranch {
    block: BlockId,
    select: InstId,
    /// The slots that the two constants take.
    slots: [usize; 2],
}

impl Rule for SwitchOnSelectToBranch {
    const ABOUT: &'static About = about! {
        name: "switch-on-select-to-branch",
        llvm: "simplifySwitchOnSelect",
        summary: "Turns a switch on a select of two constants into a branch on the select's \
            condition.",
        picture: "
            switch (%c ? 1 : 2)          br %c
             1/  2|   \\default     ⇒    T/   \\F
             a    b    c                a     b    c",
        soundness: "Each constant takes one edge, and no other edge can be taken. If both lead to \
            the same block, a jump is enough.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let switch = SwitchInst::at(f, block)?;
        let select = switch.condition.as_inst().filter(|&inst| f[inst].op == Op::Select).shape()?;
        let constant = |index: usize| f[select].operands[index].as_int().shape();
        let constants = [constant(1)?, constant(2)?];
        EqualityTest::at(f, block).shape()?.check_worth_folding(f)?;
        Ok(Self { block, select, slots: constants.map(|value| switch.slot_of(f, value)) })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let result = match self.slots.map(|slot| f.successor(self.block, slot)) {
            [both, other] if both == other => {
                sentence!("a jump to {}, where both constants lead", both)
            }
            [on_true, on_false] => sentence!(
                "a branch on {} to {} or {}",
                f[self.select].operands[0],
                on_true,
                on_false
            ),
        };
        sentence!("The switch in {} is on {}, so it becomes {}.", self.block, self.select, result)
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.replace_switch(f, self.weights(f));
    }
}

impl SwitchOnSelectToBranch {
    pub(super) fn weights(&self, f: &Function) -> Option<[u64; 2]> {
        branch_weights(f, self.block).map(|weights| self.slots.map(|slot| weights[slot]))
    }

    pub(super) fn replace_switch(&self, f: &mut Function, weights: Option<[u64; 2]>) {
        let Self { block, select, slots } = *self;
        let (condition, targets) = (f[select].operands[0], slots.map(|it| f.successor(block, it)));
        dropping_condition(f, block, |f| narrow_to_branch(f, block, condition, targets, weights));
    }
}
