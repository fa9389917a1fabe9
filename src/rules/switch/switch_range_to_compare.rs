//! A switch that only asks whether its value lies in a range.

use super::switch_inst::{SwitchInst, narrow_to_branch, slot_weights};
use crate::analysis::range::Range;
use crate::ir::{BinaryOp, Int, Predicate};
use crate::rules::prelude::*;
use crate::rules::shared::builder::Builder;

pub struct SwitchRangeToCompare {
    switch: SwitchInst,
    range: Range,
    /// Where the values in the range go, and where the others do.
    targets: [BlockId; 2],
}

/// One of the two targets, with its cases in ascending order.
struct Side {
    target: BlockId,
    values: Vec<Int>,
}

impl Rule for SwitchRangeToCompare {
    const ABOUT: &'static About = about! {
        name: "switch-range-to-compare",
        llvm: "turnSwitchRangeIntoICmp",
        summary: "Turns a switch with two targets, one of them for consecutive cases, into a \
            compare and a branch.",
        picture: "
                switch %x              br (%x - 4 < 3)
            4\\ 5| 6/   \\default   ⇒      T/     \\F
                a       b                a       b",
        soundness: "Subtracting the first case moves the range to zero, and wraps all lower \
            values round to large ones, so one unsigned compare tests both ends. A default that \
            holds only `unreachable` is not a target.",
    };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let switch = SwitchInst::at(f, block)?;
        let [first, second] = sides(f, switch).shape()?;
        let finds_more = cx.dialect.switch.finds_more_ranges;

        // A live default takes more than its cases, so they are not the whole of its range.
        let mut views = vec![(&first, &second), (&second, &first)];
        views.retain(|(side, _)| side.target != switch.default || !switch.has_live_default(f));
        if finds_more {
            views.sort_by_key(|(side, _)| side.values.len() > 1);
        }
        let possible = finds_more.then(|| cx.query(f).range(switch.subject)).flatten();
        let found = views.into_iter().find_map(|(side, other)| match side.range() {
            Some(range) => Some((range, [side.target, other.target])),
            None => Some((side.gap(possible?)?, [other.target, side.target])),
        });
        let Some((range, targets)) = found else {
            return refusal!(
                "the cases for {} are {}, which are not consecutive",
                second.target,
                &second.values[..]
            )
            .into();
        };
        Ok(Self { switch, range, targets })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { switch, range, targets: [inside, outside] } = *self;
        let (first, last) = (range.first(), range.end().wrapping_sub(range.end().with_bits(1)));
        let values =
            if first == last { sentence!("{}", first) } else { sentence!("{} to {}", first, last) };
        sentence!(
            "The switch in {} goes to {} for {} and otherwise to {}, so one compare of {} is \
            enough.",
            switch.block,
            inside,
            values,
            outside,
            switch.subject
        )
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let Self { switch: SwitchInst { block, .. }, range, targets: targets @ [inside, _] } = self;
        if range.is_full() {
            return narrow_to_branch(f, block, Value::bool(true), [inside; 2], None);
        }
        let weights = slot_weights(f, block).map(|weights| {
            let mut sums = [0, 0];
            for (target, weight) in f.successors(block).zip(weights) {
                sums[usize::from(target != inside)] += weight;
            }
            sums
        });
        let condition = self.compare(f, cx);
        // LLVM gives the switch a new dead end on the way, and leaves it for `remove-orphan-block`.
        if cx.dialect.switch.finds_more_ranges && !self.switch.has_live_default(f) {
            f.remove_predecessor(self.switch.default, block);
            self.switch.give_dead_default(f);
        }
        narrow_to_branch(f, block, condition, targets, weights);
    }
}

impl SwitchRangeToCompare {
    fn compare(&self, f: &mut Function, cx: &Context) -> Value {
        let (SwitchInst { block, mut subject, width, .. }, first) =
            (self.switch, self.range.first());
        let name = format!("{}.off", f.name_of(subject));
        let mut code = Builder::before_exit(f, block);
        if self.range.len() == 1 && cx.dialect.switch.finds_more_ranges {
            return code.compare(Predicate::Eq, subject, first.into(), "");
        }
        if !first.is_zero() {
            subject = code.binary(BinaryOp::Add, subject, first.wrapping_neg().into(), &name);
        }
        code.compare(Predicate::Ult, subject, Value::int(width, self.range.len()), "switch")
    }
}

/// The switch's targets, if there are two. A live default is the first.
fn sides(f: &Function, switch: SwitchInst) -> Option<[Side; 2]> {
    let mut targets = f.successors(switch.block).skip(usize::from(!switch.has_live_default(f)));
    let first = targets.next()?;
    let second = targets.find(|&target| target != first)?;
    let side = |target| {
        let mut values: Vec<_> =
            switch.cases(f).filter(|case| case.1 == target).map(|case| case.0).collect();
        values.sort_unstable();
        Side { target, values }
    };
    targets.all(|target| target == first || target == second).then(|| [side(first), side(second)])
}

impl Side {
    /// The cases, if they are consecutive.
    fn range(&self) -> Option<Range> {
        let range = Range::inclusive(*self.values.first()?, *self.values.last()?);
        (range.len() == self.values.len() as u128).then_some(range)
    }

    /// The values that are missing, if the cases cover all that is `possible` but one range.
    fn gap(&self, possible: Range) -> Option<Range> {
        let neighbours = self.values.iter().zip(&self.values[1..]);
        let between =
            neighbours.map(|(&low, &high)| Range::half_open(Range::single(low).end(), high));
        let mut gaps = between.filter(|gap| !gap.is_empty());
        let reaches_both_ends =
            possible.bounds(false)? == (*self.values.first()?, *self.values.last()?);
        gaps.next().filter(|_| reaches_both_ends && gaps.next().is_none())
    }
}
