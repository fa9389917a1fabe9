//! Doing once, after paths have met, what each of them ends with. [`tails`] explains the guards.

use super::prelude::*;
use super::tails::{self, Tails};

pub struct SinkCommonCode(pub(super) Tails);

impl Rule for SinkCommonCode {
    const ABOUT: &'static About = about! {
        name: "sink-common-code",
        llvm: "sinkCommonCodeFromPredecessors",
        summary: "Moves the instructions that all jumping predecessors end with into their target.",
        picture: "
            a; f(1)   b; f(2)          a     b
                \\      /         ⇒      \\   /
                  join               f(phi 1, 2); join",
        soundness: "Each path runs the same operation on the same values at the same moment as before, \
            with a phi for any operand that differs. If conditional edges enter the block too, they \
            must not run that code, so it gets a block of its own. One new phi per instruction is \
            thought a fair price, and any number on the way to `unreachable`, where only size matters.",
    };

    fn find(f: &Function, join: BlockId, cx: &Context) -> Verdict<Self> {
        let predecessors = tails::jumping_predecessors(f, join)?;
        let mut tails = Tails::scan(f, join, predecessors, |below, row| {
            tails::check_twins(f, row)?;
            below.check_used_alike(f, row)?;
            tails::check_differing_operands(f, row)
        })?;
        tails.keep_profitable(f, cx)?;
        super::check_turned_on(Threshold::SinkCommon, cx)?;
        Ok(Self(tails))
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Tails { join, ref predecessors, ref rows, .. } = self.0;
        let code: Vec<_> = rows.iter().rev().map(|row| row[0]).collect();
        let place = if self.0.needs_new_block(f) { "a new block before " } else { "" };
        let predecessors: Vec<_> = predecessors.iter().rev().copied().collect();
        let needs_phis = rows.iter().any(|row| self.0.new_phis(f, row, rows.len()).count() > 0);
        let phis = if needs_phis { ", with phis for the operands that differ" } else { "" };
        sentence!(
            "Each of {} ends in code like {}, so one copy moves down into {}{}{}.",
            &predecessors[..],
            &code[..],
            place,
            join,
            phis
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let mut target = self.0.join;
        if self.0.needs_new_block(f) {
            target = f.split_predecessors(target, &self.0.predecessors, ".sink.split");
        }
        let mut below = f.first_non_phi(target);
        for row in &self.0.rows {
            sink(f, row, below);
            below = row[0];
        }
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.0.predecessors.iter().copied().chain([self.0.join]).collect()
    }
}

/// Replaces `row` by one instruction before `below`. Only phis of that block use the row's results:
/// every differing operand of a lower row has got one, which goes again if its own row sinks.
fn sink(f: &mut Function, row: &[InstId], below: InstId) {
    let kept = row[0];
    for index in twins::differing_operands(f, row).collect::<Vec<_>>() {
        let name = format!("{}.sink", f.name_of(f[kept].operands[index]));
        let phi = f.insert_phi(f.block_of(below), twins::operand_phi(f, row, index).named(&name));
        f.set_operand(kept, index, phi.into());
    }
    f.move_ahead_of_records(kept, Place::Before(below));
    for phi in f.users(kept).collect::<Vec<_>>() {
        f.replace(phi, kept.into());
    }
    twins::merge_into_first(f, row);
}
