//! Flattening `a < b || a == b` when it is a value rather than a branch.

use crate::analysis::poison;
use crate::ir::BinaryOp;
use crate::rules::prelude::*;
use crate::rules::shared::builder::Builder;
use crate::rules::shared::copying::Copier;

pub struct FoldCompareIntoPhi {
    head: BlockId,
    arm: BlockId,
    join: BlockId,
    step: Step,
}

enum Step {
    /// The arm starts with arithmetic that the head has done already. LLVM drops that while it is
    /// still looking for the compare, so it goes even if the arm then stays.
    Reuse {
        repeat: InstId,
        original: InstId,
    },
    Flatten(Flattening),
}

struct Flattening {
    /// The head's condition, and the outcome of it that enters the arm.
    first: Value,
    enters_on: bool,
    second: InstId,
    phi: InstId,
    /// What the phi is when the arm is skipped.
    shortcut: bool,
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
        let (first, targets) = f.branch(head).shape()?;
        shape!(targets.contains(&join) && join != arm);
        let second = f.first_inst(arm);
        if let Op::Binary(_) = f[second].op {
            let original = twin_in(f, head, second).shape()?;
            return Ok(Self { head, arm, join, step: Step::Reuse { repeat: second, original } });
        }

        let compared = compared_values(f, second.into()).shape()?;
        shape!(f.next_inst(second) == Some(f.terminator(arm)));
        let phi = f.sole_use(second).shape()?.user;
        shape!(f.phi_in(phi.into(), join).is_some() && f[phi].ty == Type::BOOL);
        let is_alike = compared_values(f, first)
            .is_some_and(|[a, b]| compared == [a, b] || compared == [b, a]);
        // Other operands might be poison where the arm was skipped, which `and` would pass on.
        let (compare, result) = (Value::Inst(second), Value::Inst(phi));
        safety!(is_alike, "{} does not compare the same two values as {}", compare, first);
        // Another phi would lose its value for the arm.
        safety!(f.phis(join).nth(1).is_none(), "{} has more phis than {}", join, result);
        let Some(shortcut) = f.incoming_value(phi, head).as_bool() else {
            return refusal!(Shape, "{} is not `true` or `false` when {} is skipped", result, arm)
                .into();
        };
        let flattening = Flattening { first, enters_on: targets[0] == arm, second, phi, shortcut };
        Ok(Self { head, arm, join, step: Step::Flatten(flattening) })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { head, arm, join, .. } = *self;
        match self.step {
            Step::Reuse { repeat, original } => {
                sentence!(
                    "{} need not compute {}, since {} already has that as {}.",
                    arm,
                    repeat,
                    head,
                    Value::Inst(original)
                )
            }
            Step::Flatten(Flattening { first, phi, .. }) => sentence!(
                "{} only compares the operands of {} again, so {} now works out {} from both compares and jumps to {}.",
                arm,
                first,
                head,
                Value::Inst(phi),
                join
            ),
        }
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self { head, arm, join, step } = self;
        let flattening = match step {
            Step::Reuse { repeat, original } => return f.replace(repeat, original.into()),
            Step::Flatten(flattening) => flattening,
        };
        let input = flattening.compute_before(f, f.terminator(head));
        f.set_value_from(flattening.phi, head, input);
        let hints = f[f.terminator(arm)].metadata.get("llvm.loop").cloned();
        let jump = f.set_jump(head, join);
        f.set_metadata(jump, "llvm.loop", hints);
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        vec![self.head, self.arm]
    }

    fn unsoundness(&self, f: &Function) -> Option<Sentence> {
        let Step::Flatten(Flattening { second, .. }) = self.step else { return None };
        poison::can_create_poison(f, &f[second])
            .then(|| sentence!("the flags of {} may make it poison where it used to be skipped, and `and` passes that on", second))
    }

    fn invites_revisit(&self) -> bool {
        matches!(self.step, Step::Flatten(_))
    }
}

impl Flattening {
    /// `entered & second`, or with a true shortcut `skipped | entered & second`.
    fn compute_before(&self, f: &mut Function, branch: InstId) -> Value {
        let name = f[self.second].name.text().to_owned();
        f.rename(self.second, &format!("{name}.old"));
        let second = Copier::default().copy(f, self.second, branch, &name).into();

        let mut builder = Builder::before(f, branch);
        let first_is = |builder: &mut Builder, outcome| {
            if outcome { self.first } else { builder.not(self.first, "not.cond") }
        };
        let entered = first_is(&mut builder, self.enters_on);
        let by_arm = builder.binary(BinaryOp::And, entered, second, "and.cond");
        if !self.shortcut {
            return by_arm;
        }
        let skipped = first_is(&mut builder, !self.enters_on);
        builder.binary(BinaryOp::Or, skipped, by_arm, "or.cond")
    }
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
