//! A switch that only picks constants, replaced by working them out or looking them up.
//!
//! Both rules see the switch as a [table](plan::Plan). It has a *row* for each value from the least
//! case to the greatest, and a [column](column::Column) for each phi of the *join*, the block where
//! all the cases meet. A value in that range with no case is a *hole*.
//!
//! ```text
//!   switch %x                      row   %a   %b
//!     10 → %a = 5,  %b = 7          0     5    7
//!     11 → %a = 15, %b = 1          1    15    1
//!     13 → %a = 35, %b = 4          2    25    0    ← the hole at 12 has the default's constants
//!     default → %a = 25, %b = 0     3    35    4
//! ```
//!
//! The new code finds the row, `%x - 10`. A *range check* sends values outside the table to the
//! default, unless none can occur. If the default gives no constants for the holes, a *mask* with a
//! bit for each case sends those values there too. Then each column is read: `%a` is `row * 10 + 5`,
//! and `%b` is shifted out of one integer, or loaded from an array.
//!
//! `switch-to-arithmetic` takes the tables whose columns are all formulas and that need no mask.
//! `switch-to-lookup-table` takes the rest. [`plan`] is their matcher, and [`build`] their rewrite.

mod build;
pub(super) mod column;
pub(super) mod plan;

use self::column::Column;
use self::plan::Plan;
use super::prelude::*;

pub type SwitchToArithmetic = SwitchToTable<true>;
pub type SwitchToLookupTable = SwitchToTable<false>;

pub struct SwitchToTable<const IS_ARITHMETIC: bool>(pub(super) Plan);

const ARITHMETIC: &About = about! {
    name: "switch-to-arithmetic",
    llvm: "simplifySwitchLookup",
    summary: "Replaces a switch whose constant results are all equal, or evenly spaced, by a \
        range check and arithmetic.",
    picture: "
                 switch %x                      br (%x < 3)
            0/  1|  2|   \\default              T/        \\F
             \\   |   |   /            ⇒    %x * 10 + 5    |
            phi [5, 15, 25, 0]                  \\        /
                                               phi [that, 0]",
    soundness: "No case does anything but bring the phis constants, and a formula gives the \
        same constant for each. Values outside the cases' range still take the default.",
};

const LOOKUP_TABLE: &About = about! {
    name: "switch-to-lookup-table",
    llvm: "simplifySwitchLookup",
    summary: "Replaces a switch that only picks constants by a range check and a lookup, in \
        an array or in the bits of one integer.",
    picture: "
                 switch %x                      br (%x < 3)
            0/  1|  2|   \\default              T/        \\F
             \\   |   |   /            ⇒   [7, 1, 9][%x]   |
            phi [7, 1, 9, 0]                    \\        /
                                               phi [that, 0]",
    soundness: "No case does anything but bring the phis constants, so a table can hold them. \
        A hole between the cases holds the default's constant; if the default gives none, a \
        mask of the cases sends the holes there. It is done late, since other passes see less \
        in a load than in a switch.",
};

impl<const IS_ARITHMETIC: bool> Rule for SwitchToTable<IS_ARITHMETIC> {
    const ABOUT: &'static About = if IS_ARITHMETIC { ARITHMETIC } else { LOOKUP_TABLE };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        Self::if_its_kind(Plan::at(f, block, cx))
    }

    fn explain(&self, f: &Function) -> Sentence {
        let CaseResults { switch: SwitchInst { block, default, .. }, join } = self.0.results;
        let sources = f.phis(join).zip(&self.0.columns).map(|(phi, column)| {
            sentence!("{} is now {}", Value::Inst(phi), column.describe()).into()
        });
        let sent = |by| sentence!(", after {} sent other values to {}", by, default);
        let checks = match (self.0.needs_range_check(), self.0.needs_mask) {
            (true, true) => sent("a range check and a mask have"),
            (true, false) => sent("a range check has"),
            (false, true) => sent("a mask has"),
            (false, false) => sentence!(", and no value needs a range check"),
        };
        sentence!(
            "The switch in {} only picks constants for {}, so {}{}.",
            block,
            join,
            crate::rules::Fact::List(sources.collect()),
            checks
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.0.build(f);
    }

    fn unsoundness(&self, _: &Function) -> Option<Sentence> {
        // The last rows of a short table all hold the default, so a formula for it is that constant.
        let forgotten = self.0.forgotten.filter(|_| !IS_ARITHMETIC)?;
        Some(sentence!(
            "the table is meant to cover every value of {}, but is one row short, so {} no longer \
            gives the default's result",
            self.0.results.switch.condition,
            forgotten
        ))
    }
}

impl<const IS_ARITHMETIC: bool> SwitchToTable<IS_ARITHMETIC> {
    pub(super) fn if_its_kind(plan: Verdict<Plan>) -> Verdict<Self> {
        // What stands in the way of any table is told once, by `switch-to-lookup-table`.
        let plan = if IS_ARITHMETIC { plan.ok().shape()? } else { plan? };
        let is_formula =
            |it: &Column| matches!(it, Column::SingleValue(_) | Column::LinearMap { .. });
        shape!(IS_ARITHMETIC == (!plan.needs_mask && plan.columns.iter().all(is_formula)));
        Ok(Self(plan))
    }
}
