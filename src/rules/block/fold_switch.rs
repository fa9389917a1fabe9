//! Switches with less choice than they seem to have.

use crate::rules::prelude::*;

pub struct DropCasesToDefault {
    block: BlockId,
    default: BlockId,
    values: Vec<Value>,
}

impl Rule for DropCasesToDefault {
    const ABOUT: &'static About = about! {
        name: "drop-cases-to-default",
        llvm: "ConstantFoldTerminator",
        summary: "Removes the cases of a switch that go where its default goes.",
        picture: "
                 switch                  switch
            1/  2|   \\default   ⇒     1/    \\default
            a    other ◀┘              a     other",
        soundness: "Without its case the value takes the default, which is the same block, and parallel \
            edges bring a phi the same value. The default gains the weight of each case.",
    };
    const NEEDS: BlockKind = BlockKind::SWITCH;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let (condition, default) = f.switch(block).shape()?;
        shape!(condition.as_int().is_none() && f.incoming_count(default) > 1);
        let operands = &f[f.terminator(block)].operands;
        let case_slots = f.slots_between(block, default).into_iter().skip(1);
        let values: Vec<_> = case_slots.map(|slot| operands[slot]).collect();
        shape!(!values.is_empty());
        Ok(Self { block, default, values })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { block, default, ref values } = *self;
        sentence!(
            "The switch in {} needs no case for {}: its default goes to {} as well.",
            block,
            &values[..],
            default
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self { block, default, .. } = self;
        let switch = f.terminator(block);
        // The weights are set aside, so that they are rewritten once and not for each case.
        let mut weights = f.weights(switch);
        f.set_metadata(switch, "prof", None);
        let mut slot = 1;
        while slot < f.successor_count(block) {
            if f.successor(block, slot) != default {
                slot += 1;
                continue;
            }
            if let Some(Weights { counts, .. }) = &mut weights {
                let weight = counts.swap_remove(slot);
                counts[0] = counts[0].wrapping_add(weight); // As in LLVM.
            }
            f.remove_predecessor(default, block);
            f.remove_successor(block, slot);
        }
        f.set_metadata(switch, "prof", weights.map(Into::into));
    }
}

pub struct FoldSingleTargetSwitch {
    block: BlockId,
    target: BlockId,
    /// What it is about the switch that leaves no choice.
    reason: Sentence,
}

impl Rule for FoldSingleTargetSwitch {
    const ABOUT: &'static About = about! {
        name: "fold-single-target-switch",
        llvm: "ConstantFoldTerminator",
        summary: "Turns a switch on a constant, or with one real target, into a jump.",
        picture: "
               switch 2               br
            1/  2|   \\default   ⇒     |
            a    b    c           a   b   c",
        soundness: "A constant picks one edge. A default that holds only `unreachable` promises that \
            it is never taken, so it does not count as a target.",
    };
    const NEEDS: BlockKind = BlockKind::SWITCH;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let (condition, default) = f.switch(block).shape()?;
        let mut targets = f.cases(block).map(|(_, target)| target);
        let is_constant = condition.as_int().is_some();
        let case = is_constant.then(|| f.cases(block).find(|case| case.0 == condition)).flatten();
        // LLVM takes the first case for the one target, and so misses any other.
        let first = targets.clone().next().filter(|&first| {
            first != default && f.terminator_op(default) == Op::Unreachable && f.is_empty(default)
        });
        let constant = || sentence!("is on the constant {}", condition);
        let (target, reason) = match (case, first) {
            (Some((_, target)), _) => (target, constant()),
            (_, Some(first)) if targets.clone().all(|other| other == first || other == default) => {
                (
                    first,
                    sentence!(
                        "has one target besides its default {}, which is `unreachable`",
                        default
                    ),
                )
            }
            _ if is_constant => (default, constant()),
            _ if targets.len() == 0 => (default, sentence!("has no cases")),
            _ => {
                shape!(targets.all(|target| target == default));
                (default, sentence!("sends every case where its default goes"))
            }
        };
        Ok(Self { block, target, reason })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { block, target, reason } = self;
        sentence!(
            "The switch in {} {}, so it becomes a jump to {}.",
            *block,
            reason.clone(),
            *target
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        dropping_condition(f, self.block, |f| f.fold_to_jump(self.block, self.target));
    }
}

pub struct SingleCaseSwitchToBranch {
    block: BlockId,
    condition: Value,
    value: Value,
    targets: [BlockId; 2],
}

impl Rule for SingleCaseSwitchToBranch {
    const ABOUT: &'static About = about! {
        name: "single-case-switch-to-branch",
        llvm: "ConstantFoldTerminator",
        summary: "Turns a switch with one case into a compare and a branch.",
        picture: "
             switch %x            br (%x == 7)
            7/    \\default   ⇒     T/   \\F
            a      b               a     b",
        soundness: "The edges and their phi entries stay as they are. A branch is the form that the \
            other rules know best.",
    };
    const NEEDS: BlockKind = BlockKind::SWITCH;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let (condition, default) = f.switch(block).shape()?;
        shape!(f.successor_count(block) == 2);
        let (value, target) = f.cases(block).next().shape()?;
        Ok(Self { block, condition, value, targets: [target, default] })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { block, condition, value, targets: [target, _] } = *self;
        sentence!(
            "The switch in {} has one case, so it becomes a branch to {} if {} is {}.",
            block,
            target,
            condition,
            value
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let switch = f.terminator(self.block);
        let compare =
            Builder::before(f, switch).compare(Predicate::Eq, self.condition, self.value, "cond");
        let metadata = f[switch].metadata.only(&["dbg", "prof", "make.implicit"]);
        let branch = Inst::void(Op::Branch, [compare]).with_metadata(metadata);
        let branch = f.replace_terminator(self.block, branch, self.targets);
        if let Some(Weights { counts, .. }) = f.weights(branch) {
            f.set_weights(branch, Weights { counts: vec![counts[1], counts[0]], expected: false });
        }
    }
}
