//! Removing a branch whose successors do nothing but leave in the same way.

use super::hoist_common_records::{append_records, take_common_records};
use super::if_shape::check_inputs_are_defined;
use super::lockstep::Row;
use super::prelude::*;
use crate::rules::shared::dead_code;

pub struct HoistCommonTerminator {
    pub(super) common: Lockstep,
    /// The phis further down that tell the arms apart.
    pub(super) differing: Vec<InstId>,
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
        shape!(are_only_terminators_left(f, head));
        let common = Lockstep::scan(f, head, cx)?;
        shape!(common.ends_alike(f));
        let differing = phis_to_select(f, &common, Reach::AllUses)?;
        super::check_addresses_not_taken(f, f.successors(head))?;
        common.check_worth_hoisting(f, cx)?;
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

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.hoist(f, |phi| phi.flags);
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.common.blocks()
    }
}

pub fn are_only_terminators_left(f: &Function, head: BlockId) -> bool {
    let mut firsts = f.successors(head).map(|arm| f.first_inst(arm));
    firsts.all(|inst| f[inst].op.is_terminator() || lockstep::is_tied_to_return(f, inst))
}

/// The phis further down that tell the arms apart. Refuses unless a select can do so for each.
pub fn phis_to_select(f: &Function, common: &Lockstep, reach: Reach) -> Verdict<Vec<InstId>> {
    let Lockstep { head, ref arms, .. } = *common;
    let (end, fork) = (f.terminator(arms[0]), f.terminator(head));
    let is_branch = f[fork].op == Op::Branch;
    // Only to match `opt`, which does not try these.
    let is_tried = match f[end].op {
        Op::CallBr(_) => false,
        Op::Invoke(_) => is_branch,
        _ => true,
    };
    profit!(is_tried, "{} is never hoisted above {}", end, fork);

    let mut differing = Vec::new();
    for phi in f.distinct_successors(arms[0]).into_iter().flat_map(|target| f.phis(target)) {
        let first = f.incoming_value(phi, arms[0]);
        let mut inputs = arms.iter().map(|&arm| f.incoming_value(phi, arm));
        let Some(other) = inputs.find(|&other| other != first) else { continue };
        shape!(is_branch, "{} tells the cases of {} apart", phi, head);
        safety!(
            !arms.iter().any(|&arm| [first, other].contains(&f.terminator(arm).into())),
            "a select for {} would need the result of the `invoke` before it is made",
            phi
        );
        check_inputs_are_defined(f, phi, [first, other], reach)?;
        differing.push(phi);
    }
    Ok(differing)
}

impl HoistCommonTerminator {
    /// `select_flags` gives the fast-math flags of the select for a phi.
    pub(super) fn hoist(self, f: &mut Function, select_flags: fn(&Inst) -> Flags) {
        let Lockstep { head, ref arms, ref rows, .. } = self.common;
        let ends: Row = arms.iter().map(|&arm| f.terminator(arm)).collect();
        let location = twins::shared_location(f, &ends);
        rows.iter().for_each(|row| lockstep::hoist(f, head, row));

        // Both arms come to bring each phi the same value. Phis with the same inputs share a select.
        let mut selects = FxHashMap::default();
        for phi in self.differing {
            let inputs = [0, 1].map(|side| f.incoming_value(phi, arms[side]));
            let select = *selects.entry(inputs).or_insert_with(|| {
                let name = format!("{}.{}", f.name_of(inputs[0]), f.name_of(inputs[1]));
                let mut select =
                    select_like_branch(f, head, inputs).with_flags(select_flags(&f[phi]));
                select.metadata.set("dbg", location.clone());
                f.insert_before(f.terminator(head), select.named(&name))
            });
            arms.iter().for_each(|&arm| f.set_value_from(phi, arm, select.into()));
        }

        let records = take_common_records(f, &ends);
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
            append_records(f, end, &records);
        }
    }
}
