//! Flattening `a < b || a == b` when it is a value rather than a branch.

use crate::rules::prelude::*;

pub struct FoldCompareIntoPhi {
    head: BlockId,
    arm: BlockId,
    join: BlockId,
    /// What the head branches on.
    condition: Value,
    /// The first instruction of the arm.
    inst: InstId,
    step: Step,
}

#[derive(Clone, Copy)]
enum Step {
    /// The arm starts with arithmetic that the head has done already. LLVM drops that while it is
    /// still looking for the compare, so it goes even if the arm then stays.
    Reuse(InstId),
    /// The arm is one compare for `phi`, which is `shortcut` when the arm is skipped.
    Flatten { phi: InstId, shortcut: bool },
}

impl Rule for FoldCompareIntoPhi {
    const ABOUT: &'static About = about! {
        name: "fold-compare-into-phi",
        llvm: "FoldBranchToCommonDest",
        summary: "Flattens a triangle whose arm only compares the same two values again, for a phi.",
        picture: "
              br x < y
             T/     \\F
             |    x == y      ⇒     %r = x < y | (!(x < y) & x == y)
              \\     /
          %r = phi [true, …], [x == y, …]",
        soundness: "A compare cannot trap, so it may run on both paths, and logic on the two results gives \
            what the phi would have. The operands are those that the head has branched on, so they are \
            not poison. Arithmetic that the arm repeats from the head is dropped first.",
    };

    fn find(f: &Function, arm: BlockId, _: &Context) -> Verdict<Self> {
        let (head, join) = (f.single_predecessor(arm).shape()?, f.jump_target(arm).shape()?);
        let (condition, targets) = f.branch(head).shape()?;
        shape!(targets.contains(&join) && join != arm);
        let inst = f.first_inst(arm);
        let found = |step| Ok(Self { head, arm, join, condition, inst, step });
        if let Op::Binary(_) = f[inst].op {
            return found(Step::Reuse(twin_in(f, head, inst).shape()?));
        }
        let phi = phi_of_lone_compare(f, inst, join).shape()?;
        check_safe(f, condition, inst.into(), phi)?;
        match f.incoming_value(phi, head).as_bool() {
            Some(shortcut) => found(Step::Flatten { phi, shortcut }),
            None => refusal!(
                Shape,
                "{} is not `true` or `false` when {} is skipped",
                Value::Inst(phi),
                arm
            )
            .into(),
        }
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { head, arm, join, condition, inst, step } = *self;
        match step {
            Step::Reuse(original) => sentence!(
                "{} need not compute {}, since {} already has that as {}.",
                arm,
                inst,
                head,
                Value::Inst(original)
            ),
            Step::Flatten { phi, .. } => sentence!(
                "{} only compares the operands of {} again, so {} now works out {} from both compares and jumps to {}.",
                arm,
                condition,
                head,
                Value::Inst(phi),
                join
            ),
        }
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self { head, arm, join, inst, .. } = self;
        match self.step {
            Step::Reuse(original) => f.replace(inst, original.into()),
            Step::Flatten { phi, shortcut } => {
                let input = self.compute_in_head(f, shortcut);
                f.set_value_from(phi, head, input);
                let hints = f[f.terminator(arm)].metadata.get("llvm.loop").cloned();
                let jump = f.set_jump(head, join);
                f.set_metadata(jump, "llvm.loop", hints);
            }
        }
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        vec![self.head, self.arm]
    }

    fn unsoundness(&self, f: &Function) -> Option<Sentence> {
        (matches!(self.step, Step::Flatten { .. }) && poison::can_create_poison(f, &f[self.inst]))
            .then(|| sentence!("the flags of {} may make it poison where it used to be skipped, and `and` passes that on", self.inst))
    }

    fn invites_revisit(&self) -> bool {
        matches!(self.step, Step::Flatten { .. })
    }
}

impl FoldCompareIntoPhi {
    /// `entered & compare`, or with a true shortcut `skipped | entered & compare`.
    fn compute_in_head(&self, f: &mut Function, shortcut: bool) -> Value {
        let (branch, enters_on) = (f.terminator(self.head), f.successor(self.head, 0) == self.arm);
        let name = f[self.inst].name.text().to_owned();
        f.rename(self.inst, &format!("{name}.old"));
        let compare = Copier::default().copy(f, self.inst, branch, &name).into();

        let mut builder = Builder::before(f, branch);
        let condition_is = |builder: &mut Builder, outcome| {
            if outcome { self.condition } else { builder.not(self.condition, "not.cond") }
        };
        let entered = condition_is(&mut builder, enters_on);
        let by_arm = builder.binary(BinaryOp::And, entered, compare, "and.cond");
        if !shortcut {
            return by_arm;
        }
        let skipped = condition_is(&mut builder, !enters_on);
        builder.binary(BinaryOp::Or, skipped, by_arm, "or.cond")
    }
}

/// The `i1` phi of `join` that alone uses `compare`, if only a jump follows that.
fn phi_of_lone_compare(f: &Function, compare: InstId, join: BlockId) -> Option<InstId> {
    compared_values(f, compare.into())?;
    f.next_inst(compare).filter(|&next| f[next].op == Op::Jump)?;
    f.phi_in(f.sole_use(compare)?.user.into(), join).filter(|&phi| f[phi].ty == Type::BOOL)
}

fn check_safe(f: &Function, first: Value, second: Value, phi: InstId) -> Verdict<()> {
    // Other operands might be poison where the arm was skipped, which `and` would pass on.
    let operands = compared_values(f, first).zip(compared_values(f, second));
    let is_alike = operands.is_some_and(|([a, b], other)| other == [a, b] || other == [b, a]);
    safety!(is_alike, "{} does not compare the same two values as {}", second, first);
    // Another phi would lose its value for the arm.
    let join = f.block_of(phi);
    safety!(f.phis(join).nth(1).is_none(), "{} has more phis than {}", join, Value::Inst(phi));
    Ok(())
}

fn compared_values(f: &Function, value: Value) -> Option<[Value; 2]> {
    let compare = f.def(value).filter(|inst| matches!(inst.op, Op::ICmp(_) | Op::FCmp(_)))?;
    Some([compare.operands[0], compare.operands[1]])
}

/// The first instruction of `block` that is identical to `inst`.
fn twin_in(f: &Function, block: BlockId, inst: InstId) -> Option<InstId> {
    let is_twin = |other| f.block_of(other) == block && f[other].is_identical(&f[inst]);
    // A twin is in the block and among the users of an operand. Walking both ends with the shorter.
    let operand = f[inst]
        .operands
        .iter()
        .filter(|operand| !operand.is_constant())
        .min_by_key(|&&operand| f.use_count(operand));
    if let Some(&operand) = operand {
        f.uses(operand)
            .zip(f.insts(block))
            .find(|&(found, member)| is_twin(found.user) || is_twin(member))?;
    }
    f.body(block).find(|&other| is_twin(other))
}
