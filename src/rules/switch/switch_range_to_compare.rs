//! A switch that only asks whether its value lies in a range.

use super::prelude::*;

pub struct SwitchRangeToCompare {
    switch: SwitchInst,
    range: Range,
    /// Where the values in the range go, and where the others do.
    targets: [BlockId; 2],
}

/// One of the two targets, with its cases in ascending order.
pub(super) struct Side {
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
        let sides = sides(f, switch).shape()?;
        // A lone case goes first, since `==` is the simplest test.
        let mut order = [0, 1];
        order.sort_by_key(|&side| sides[side].values.len() > 1);
        Self::for_either(f, switch, &sides, order, cx.query(f).range(switch.condition))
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
            switch.condition
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self { switch: switch @ SwitchInst { block, condition, .. }, range, .. } = self;
        self.replace_switch(f, |f| {
            let mut code = Builder::before_terminator(f, block);
            let test = match range.len() {
                1 => code.compare(Predicate::Eq, condition, range.first().into(), ""),
                _ => self.range_check(f),
            };
            // Only to match `opt`, which makes a new dead end and leaves it for `remove-orphan-block`.
            if !switch.has_reachable_default(f) {
                f.remove_predecessor(switch.default, block);
                switch.make_default_unreachable(f);
            }
            test
        });
    }
}

impl SwitchRangeToCompare {
    /// The first side, in this `order`, that is a range, or all that is `possible` but a range.
    pub(super) fn for_either(
        f: &Function,
        switch: SwitchInst,
        sides: &[Side; 2],
        order: [usize; 2],
        possible: Option<Range>,
    ) -> Verdict<Self> {
        for (side, other) in order.map(|at| (&sides[at], &sides[1 - at])) {
            // A reachable default takes more than its cases, so they are not the whole of its range.
            if side.target == switch.default && switch.has_reachable_default(f) {
                continue;
            }
            if let Some(range) = side.range() {
                return Ok(Self { switch, range, targets: [side.target, other.target] });
            }
            if let Some(range) = possible.and_then(|possible| side.gap(possible)) {
                return Ok(Self { switch, range, targets: [other.target, side.target] });
            }
        }
        let Side { target, values } = &sides[1];
        refusal!(Shape, "the cases for {} are {}, which are not consecutive", *target, &values[..])
            .into()
    }

    pub(super) fn replace_switch(
        &self,
        f: &mut Function,
        test: impl FnOnce(&mut Function) -> Value,
    ) {
        let (block, [inside, _]) = (self.switch.block, self.targets);
        if self.range.is_full() {
            return narrow_to_branch(f, block, Value::bool(true), [inside; 2], None);
        }
        let weights = branch_weights(f, block).map(|weights| {
            let mut sums = [0, 0];
            for (target, weight) in f.successors(block).zip(weights) {
                sums[usize::from(target != inside)] += weight;
            }
            sums
        });
        let test = test(f);
        narrow_to_branch(f, block, test, self.targets, weights);
    }

    pub(super) fn range_check(&self, f: &mut Function) -> Value {
        let SwitchInst { block, condition: mut offset, width, .. } = self.switch;
        let (first, name) = (self.range.first(), format!("{}.off", f.name_of(offset)));
        let mut code = Builder::before_terminator(f, block);
        if !first.is_zero() {
            offset = code.binary(BinaryOp::Add, offset, first.wrapping_neg().into(), &name);
        }
        code.compare(Predicate::Ult, offset, Value::int(width, self.range.len()), "switch")
    }
}

/// The switch's targets, if there are two. A reachable default is the first.
pub(super) fn sides(f: &Function, switch: SwitchInst) -> Option<[Side; 2]> {
    let mut targets =
        f.successors(switch.block).skip(usize::from(!switch.has_reachable_default(f)));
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
