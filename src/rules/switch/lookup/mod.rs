//! A switch that only picks constants, replaced by working them out or looking them up.
//!
//! Both rules see the switch as a [table](plan::Plan) with a row for each value and a column for
//! each phi. They differ in how the [columns](column::Column) are stored.

mod build;
mod column;
mod plan;

use self::column::Column;
use self::plan::Plan;
use crate::rules::prelude::*;

pub struct SwitchToArithmetic(Plan);

impl Rule for SwitchToArithmetic {
    const ABOUT: &'static About = about! {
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

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        // What stands in the way of any table is for the next rule to tell.
        let plan = Plan::at(f, block, cx).ok().shape()?;
        shape!(plan.is_arithmetic());
        Ok(Self(plan))
    }

    fn explain(&self, f: &Function) -> Sentence {
        self.0.explain(f)
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        self.0.build(f, cx);
    }

    fn unsoundness(&self, _: &Function) -> Option<Sentence> {
        self.0.unsoundness()
    }
}

pub struct SwitchToLookupTable(Plan);

impl Rule for SwitchToLookupTable {
    const ABOUT: &'static About = about! {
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

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let plan = Plan::at(f, block, cx)?;
        shape!(!plan.is_arithmetic());
        Ok(Self(plan))
    }

    fn explain(&self, f: &Function) -> Sentence {
        self.0.explain(f)
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        self.0.build(f, cx);
    }

    fn unsoundness(&self, _: &Function) -> Option<Sentence> {
        self.0.unsoundness()
    }
}

impl Plan {
    fn is_arithmetic(&self) -> bool {
        !self.needs_mask
            && self
                .columns
                .iter()
                .all(|column| matches!(column, Column::Uniform(_) | Column::Linear { .. }))
    }

    fn explain(&self, f: &Function) -> Sentence {
        let (switch, join) = (self.picker.switch, self.picker.join);
        let sources = f.phis(join).zip(&self.columns).map(|(phi, column)| {
            sentence!("{} is now {}", Value::Inst(phi), column.describe()).into()
        });
        let checks = match (self.needs_range_check, self.needs_mask) {
            (true, true) => sentence!(
                ", after a range check and a mask have sent other values to {}",
                switch.default
            ),
            (true, false) => {
                sentence!(", after a range check has sent other values to {}", switch.default)
            }
            (false, true) => {
                sentence!(", after a mask has sent other values to {}", switch.default)
            }
            (false, false) => sentence!(", and no value needs a range check"),
        };
        sentence!(
            "The switch in {} only picks constants for {}, so {}{}.",
            switch.block,
            join,
            crate::rules::Fact::List(sources.collect()),
            checks
        )
    }

    fn unsoundness(&self) -> Option<Sentence> {
        let forgotten = self.forgotten?;
        Some(sentence!(
            "the table is meant to cover every value of {}, but is one row short, so {} no longer \
            gives the default's result",
            self.picker.switch.subject,
            forgotten
        ))
    }
}
