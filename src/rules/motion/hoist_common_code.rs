//! Doing once, before a branch, what all of its successors do. [`lockstep`] explains the guards.

use super::prelude::*;

pub struct HoistCommonCode(pub(super) Lockstep);

impl Rule for HoistCommonCode {
    const ABOUT: &'static About = about! {
        name: "hoist-common-code",
        llvm: "hoistCommonCodeFromSuccessors",
        summary: "Moves instructions that all successors start with above the branch or switch.",
        picture: "
               head               head; x
              /    \\       ⇒      /    \\
            x; a   x; b          a      b",
        soundness: "Every path ran the instruction anyway, so even a call or a store may move. It may \
            pass instructions that differ only if the order of the two cannot matter. The copy that is \
            kept promises only what all copies did. Without `hoist-common-insts` the successors must \
            be exact copies of each other, so that the branch itself is sure to go.",
    };

    fn find(f: &Function, head: BlockId, cx: &Context) -> Verdict<Self> {
        let common = safe_rows(f, Lockstep::scan(f, head, cx)?, cx)?;
        super::check_addresses_not_taken(f, f.successors(head))?;
        common.check_worth_hoisting(f, cx)?;
        Ok(Self(common))
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Lockstep { head, ref arms, ref rows, .. } = self.0;
        let code: Vec<_> = rows.iter().map(|row| row[0]).collect();
        sentence!("Each of {} runs {}, so one copy moves up into {}.", &arms[..], &code[..], head)
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.0.rows.iter().for_each(|row| lockstep::hoist(f, self.0.head, row));
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.0.blocks()
    }
}

/// Keeps the rows that can move without the terminators. Misses if there are none.
pub fn safe_rows(f: &Function, mut common: Lockstep, cx: &Context) -> Verdict<Lockstep> {
    common.rows.retain(|row| !lockstep::is_tied_to_return(f, row[0]));
    if common.rows.is_empty() {
        return Err(common.obstacle.filter(|_| cx.is_on(Switch::HoistCommonInsts)).shape()?);
    }
    Ok(common)
}
