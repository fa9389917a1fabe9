//! A three-way comparison of which only two ways matter.

use super::prelude::*;

pub struct ThreeWayCompareToBranch {
    block: BlockId,
    call: InstId,
    /// The test for the outcome that goes its own way.
    predicate: Predicate,
    /// The slot of that outcome, then those of the other two.
    slots: [usize; 3],
}

impl Rule for ThreeWayCompareToBranch {
    const ABOUT: &'static About = about! {
        name: "three-way-compare-to-branch",
        llvm: "simplifySwitchOfCmpIntrinsic",
        summary: "Turns a switch on `llvm.scmp` or `llvm.ucmp` with two targets into a compare \
            and a branch.",
        picture: "
             switch scmp(%a, %b)         br (%a < %b)
            default/   0\\  1|      ⇒       T/    \\F
                less     other           less    other",
        soundness: "The intrinsic gives -1, 0 or 1. If two of those lead to one block, an ordinary \
            compare for the third tells all that the switch asks.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        use Predicate::*;
        let switch = SwitchInst::at(f, block)?;
        let call = switch.condition.as_inst().shape()?;
        let kinds = [("scmp", [Slt, Eq, Sgt]), ("ucmp", [Ult, Eq, Ugt])];
        let (_, predicates) =
            kinds.into_iter().find(|(name, _)| f[call].is_intrinsic(name)).shape()?;
        shape!(switch.values(f).all(|value| (-1..=1).contains(&value.signed())));
        shape!(switch.case_count == 2 || !switch.has_reachable_default(f));

        let slots =
            [-1, 0, 1].map(|outcome| switch.slot_of(f, Int::from_signed(switch.width, outcome)));
        let ways =
            (0..3).map(|odd| (predicates[odd], [0, 1, 2].map(|step| slots[(odd + step) % 3])));
        let mut two_ways = ways.filter(|(_, [_, a, b])| {
            *a > 0 && *b > 0 && f.successor(block, *a) == f.successor(block, *b)
        });
        let Some((predicate, slots)) = two_ways.next() else {
            refuse!(Shape, "no two cases of {} lead to the same block", switch.condition);
        };
        // The rewrite deletes the call.
        safety!(f.use_count(call) == 1, "{} has other uses than the switch", call);
        Ok(Self { block, call, predicate, slots })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let [odd, shared, _] = self.slots.map(|slot| f.successor(self.block, slot));
        sentence!(
            "Two outcomes of {} lead from {} to {}, so one `icmp {}` tells whether to go to {} \
            instead.",
            self.call,
            self.block,
            shared,
            self.predicate.keyword(),
            odd
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self { block, call, predicate, slots: [odd, a, b] } = self;
        let (left, right) = (f[call].operands[0], f[call].operands[1]);
        let targets = [odd, a].map(|slot| f.successor(block, slot));
        let (weights, lost) = (branch_weights(f, block), f.lost_edges(block, &targets));
        let hint = f[f.terminator(block)].metadata.get("unpredictable").cloned();

        let condition = Builder::before_terminator(f, block).compare(predicate, left, right, "");
        let branch = f.set_branch(block, condition, targets);
        if let Some(weights) = weights {
            weigh(f, branch, &[weights[odd], weights[a] + weights[b]]);
        }
        f.set_metadata(branch, "unpredictable", hint);
        lost.into_iter().for_each(|target| f.remove_predecessor(target, block));
        f.erase(call);
    }
}
