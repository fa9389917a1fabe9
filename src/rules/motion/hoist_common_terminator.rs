//! Removing a branch whose successors do nothing but leave in the same way.

use rustc_hash::FxHashMap;

use super::if_shape::{check_inputs_are_defined, select_for_phi};
use super::lockstep::{self, Lockstep, Row};
use super::twins;
use crate::ir::Metadata;
use crate::rules::prelude::*;
use crate::rules::shared::dead_code;

pub struct HoistCommonTerminator {
    common: Lockstep,
    /// The phis further down that tell the arms apart.
    differing: Vec<InstId>,
}

impl Rule for HoistCommonTerminator {
    const ABOUT: &'static About = about! {
        name: "hoist-common-terminator",
        llvm: "hoistSuccIdenticalTerminatorToSwitchOrIf",
        summary: "Replaces a branch or switch by the terminator that is all its successors hold.",
        picture: "
                head                  head
               /    \\                 %s = select %c, 1, 2
            br next  br next    ⇒     br next
               \\    /                  |
             phi 1, 2                 phi %s",
        soundness: "Only a phi further down can tell which successor ran, and a select on the branch's \
            condition tells it just as well. The select stands before the terminator, so it cannot \
            choose the result of an `invoke`. A switch has no such condition, so there the phis must agree.",
    };

    fn find(f: &Function, head: BlockId, cx: &Context) -> Verdict<Self> {
        let is_ending = |inst| f[inst].op.is_terminator() || lockstep::is_tied_to_return(f, inst);
        shape!(f.successors(head).all(|arm| is_ending(f.first_inst(arm))));
        let common = Lockstep::below(f, head, cx)?;
        shape!(common.ends_alike);
        let (first, is_branch) = (common.arms[0], f.terminator_op(head) == Op::Branch);
        let is_supported = match f.terminator_op(first) {
            Op::CallBr(_) => false,
            Op::Invoke(_) => is_branch,
            _ => true,
        };
        guard!(
            is_supported,
            "{} is never hoisted above {}",
            f.terminator(first),
            f.terminator(head)
        );

        let mut differing = Vec::new();
        for phi in f.distinct_successors(first).into_iter().flat_map(|target| f.phis(target)) {
            let input = f.incoming_value(phi, first);
            let Some(other) = common
                .arms
                .iter()
                .map(|&arm| f.incoming_value(phi, arm))
                .find(|&other| other != input)
            else {
                continue;
            };
            guard!(is_branch, "{} tells the cases of {} apart", phi, head);
            let is_result =
                |value: Value| common.arms.iter().any(|&arm| value == f.terminator(arm).into());
            guard!(
                !is_result(input) && !is_result(other),
                "a select for {} would need the result of the `invoke` before it is made",
                phi
            );
            check_inputs_are_defined(f, phi, [input, other], cx)?;
            differing.push(phi);
        }
        common.check_allowed(f, cx)?;
        Ok(Self { common, differing })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Lockstep { head, ref arms, .. } = self.common;
        let hoisting = sentence!(
            "Each of {} ends in {} and does nothing else, so {} does that itself",
            &arms[..],
            f.terminator(arms[0]),
            head
        );
        let phis: Vec<_> = self.differing.iter().map(|&phi| Value::Inst(phi)).collect();
        if phis.is_empty() {
            sentence!("{}.", hoisting)
        } else {
            sentence!("{}, and selects the input for {}.", hoisting, &phis[..])
        }
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let Lockstep { head, ref arms, ref rows, .. } = self.common;
        let ends: Row = arms.iter().map(|&arm| f.terminator(arm)).collect();
        let location = twins::shared_location(f, &ends);
        rows.iter().for_each(|row| lockstep::hoist(f, head, row));
        self.select_inputs(f, location.as_ref(), cx);

        let records = lockstep::take_common_records(f, &ends);
        let targets: Vec<_> = f.successors(arms[0]).collect();
        let mut copy = f[ends[0]].clone();
        copy.metadata.set("dbg", location);
        let name = copy.name.clone();
        f.rename(ends[0], "");
        // The arms are left for `remove-orphan-block`, as in LLVM.
        let end = dead_code::dropping_condition(f, head, |f| {
            let end = f.replace_terminator(head, copy.named(name.text()), targets.iter().copied());
            for &twin in &ends {
                twins::share_attributes(f, end, twin);
                f.replace_all_uses(twin, end.into());
            }
            targets.iter().for_each(|&target| f.add_predecessor(target, head, arms[0]));
            end
        });
        if rows.is_empty() {
            f.set_records(end, [f.records(end), &records].concat());
        }
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.common.blocks()
    }
}

impl HoistCommonTerminator {
    /// Makes both arms bring each phi the same value. Phis with the same inputs share a select.
    fn select_inputs(&self, f: &mut Function, location: Option<&Metadata>, cx: &Context) {
        let Lockstep { head, ref arms, .. } = self.common;
        let mut selects = FxHashMap::default();
        for &phi in &self.differing {
            let inputs = [0, 1].map(|side| f.incoming_value(phi, arms[side]));
            let select = *selects.entry(inputs).or_insert_with(|| {
                let name = format!("{}.{}", f.name_of(inputs[0]), f.name_of(inputs[1]));
                let mut select = select_for_phi(f, head, inputs, phi, cx).named(&name);
                select.metadata.set("dbg", location.cloned());
                f.insert_before(f.terminator(head), select)
            });
            arms.iter().for_each(|&arm| f.set_value_from(phi, arm, select.into()));
        }
    }
}
