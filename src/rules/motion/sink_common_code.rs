//! Doing once, after paths have met, what each of them ends with.

use super::Sinking;
use super::tails::{Tails, column, differing_operands};
use crate::rules::prelude::*;
use crate::rules::shared::moving;

/// How many blocks ahead the end of the program is looked for.
const LOOK_AHEAD: usize = 8;

pub struct SinkCommonCode(Tails);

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
        shape!(f.incoming_count(join) >= 2);
        let has_code =
            |source| f.previous_inst(f.terminator(source)).is_some_and(|last| !f[last].is_phi());
        let jumps = |source: &BlockId| f.terminator_op(*source) == Op::Jump;
        shape!(f.predecessors(join).filter(jumps).all(|source| source != join && has_code(source)));
        let sources: Vec<_> = f.predecessors(join).filter(jumps).collect();
        shape!(sources.len() >= 2);
        let other_edges = f.incoming_count(join) - sources.len();
        let mut tails = Tails::of(f, join, sources, cx)?;

        let is_thorough = cx.dialect.motion.sinking == Sinking::Thorough;
        if !is_thorough {
            let is_plain =
                |source| matches!(f.terminator_op(source), Op::Jump | Op::Branch | Op::Switch);
            guard!(
                other_edges <= 1 && f.predecessors(join).all(is_plain),
                "besides jumps, only one edge of a branch or switch may enter {}",
                join
            );
        }
        if !(is_thorough && is_cold(f, join)) {
            tails.keep_profitable(f, cx)?;
            let earns_a_block =
                || tails.rows.iter().any(|row| !cx.query(f).is_speculatable(row[0]));
            guard!(
                other_edges == 0 || earns_a_block(),
                "other edges enter {}, and {} is not worth a new block, as it could be speculated instead",
                join,
                tails.rows[0][0]
            );
        }
        tails.keep_used_alike(f);
        shape!(!tails.rows.is_empty());
        super::check_turned_on(Threshold::SinkCommon, cx)?;
        Ok(Self(tails))
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Tails { join, ref sources, ref rows, .. } = self.0;
        let code: Vec<_> = rows.iter().rev().map(|row| row[0]).collect();
        let place = if self.needs_own_block(f) { "a new block before " } else { "" };
        let sources: Vec<_> = sources.iter().rev().copied().collect();
        let needs_phis = rows.iter().any(|row| {
            differing_operands(f, row).any(|index| !self.0.sinks_whole(f, row, index, rows.len()))
        });
        let phis = if needs_phis { ", with phis for the operands that differ" } else { "" };
        sentence!(
            "Each of {} ends in code like {}, so one copy moves down into {}{}{}.",
            &sources[..],
            &code[..],
            place,
            join,
            phis
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Tails { join, ref sources, ref rows, .. } = self.0;
        let target = if self.needs_own_block(f) {
            f.split_predecessors(join, sources, ".sink.split")
        } else {
            join
        };
        let mut below = f.first_non_phi(target);
        for row in rows {
            sink(f, row, below);
            below = row[0];
        }
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.0.sources.iter().copied().chain([self.0.join]).collect()
    }
}

impl SinkCommonCode {
    fn needs_own_block(&self, f: &Function) -> bool {
        f.incoming_count(self.0.join) > self.0.sources.len()
    }
}

/// Whether the block leads straight to `unreachable` or to a deoptimizing exit.
fn is_cold(f: &Function, block: BlockId) -> bool {
    let deoptimizes = |block| {
        f.previous_inst(f.terminator(block))
            .is_some_and(|last| f[last].is_intrinsic("experimental.deoptimize"))
    };
    std::iter::successors(Some(block), |&block| f.unique_successor(block))
        .take(LOOK_AHEAD)
        .any(|block| f.terminator_op(block) == Op::Unreachable || deoptimizes(block))
}

/// Replaces `row` by one instruction before `below`. Only phis of that block use the row's results.
fn sink(f: &mut Function, row: &[InstId], below: InstId) {
    let kept = row[0];
    for index in differing_operands(f, row).collect::<Vec<_>>() {
        let operand = f[kept].operands[index];
        let entries = column(f, row, index).zip(row.iter().map(|&twin| f.block_of(twin)));
        let phi =
            Inst::phi(f.type_of(operand), entries).named(&format!("{}.sink", f.name_of(operand)));
        let phi = f.insert_phi(f.block_of(below), phi);
        f.set_operand(kept, index, phi.into());
    }
    f.move_ahead_of_records(kept, Place::Before(below));
    for phi in f.uses(kept).map(|used| used.user).collect::<Vec<_>>() {
        f.replace(phi, kept.into());
    }
    for &twin in &row[1..] {
        moving::absorb(f, kept, twin);
        f.replace(twin, kept.into());
    }
}
