//! A switch that picks one of two or three constants.

use super::results::Picker;
use super::switch_inst::{SwitchInst, slot_weights, weigh_unless_zero};
use crate::ir::{BinaryOp, Int, Predicate};
use crate::rules::prelude::*;
use crate::rules::shared::builder::Builder;

pub struct SwitchToSelect {
    picker: Picker,
    /// The first test that holds gives its result.
    choices: Vec<(Test, Value)>,
    otherwise: Value,
}

/// A test of the switched value `x`.
#[derive(Clone, Copy)]
enum Test {
    Is(Int),
    IsEither(Int, Int),
    /// `x & mask == mask`
    HasBits(Int),
    /// `(x - least) & mask == 0`
    DiffersOutside {
        least: Int,
        mask: Int,
    },
}

/// The cases that give one result.
struct Group {
    result: Value,
    values: Vec<Int>,
}

impl Rule for SwitchToSelect {
    const ABOUT: &'static About = about! {
        name: "switch-to-select",
        llvm: "trySwitchToSelect",
        summary: "Turns a switch that only picks one of a few constants for a phi into selects.",
        picture: "
                switch %x
            1/    2|    \\default     ⇒    %x == 1 ? 10 : %x == 2 ? 20 : 30
            phi [10, 20, 30]",
        soundness: "No edge does anything but bring the phi a constant, so compares can pick it \
            without a branch. That pays for two cases, or for a group with one result that a \
            single mask tells from all other values.",
    };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let picker @ Picker { switch, join } = Picker::at(f, block)?;
        let groups = groups(f, picker, cx)?;
        guard!(
            f.phis(join).nth(1).is_none(),
            "{} has several phis, and selects are made for only one",
            join
        );
        let default = match picker.default_row(f) {
            Err(miss) if switch.has_live_default(f) => return Err(miss),
            row => row.ok().map(|row| row[0]),
        };
        let is = |group: &Group| (Test::Is(group.values[0]), group.result);
        let (choices, otherwise) = match (&groups[..], default) {
            ([first, second], Some(default)) if switch.case_count == 2 => {
                (vec![is(first), is(second)], default)
            }
            ([first, second], None) if switch.case_count == 2 => (vec![is(first)], second.result),
            ([only], Some(default)) if cx.dialect.switch.selects_for_groups => {
                let Some(test) = Test::for_group(f, switch, &only.values, cx) else {
                    return refusal!(
                        "no one mask tells {} from all other values",
                        &only.values[..]
                    )
                    .into();
                };
                (vec![(test, only.result)], default)
            }
            _ => {
                let Group { result, values } =
                    groups.iter().find(|group| group.values.len() > 1).shape()?;
                return refusal!(
                    "the cases for {} share the result {}, but here a select can test for just one",
                    &values[..],
                    *result
                )
                .into();
            }
        };
        Ok(Self { picker, choices, otherwise })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Picker { switch, join } = self.picker;
        let results: Vec<_> =
            self.choices.iter().map(|choice| choice.1).chain([self.otherwise]).collect();
        let selects = if self.choices.len() == 1 { "a select does" } else { "two selects do" };
        sentence!(
            "The switch in {} only chooses between the constants {} for the phi {} in {}, so {} \
            that instead.",
            switch.block,
            &results[..],
            Value::Inst(f.first_inst(join)),
            join,
            selects
        )
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let Picker { switch: SwitchInst { block, subject, .. }, join } = self.picker;
        let weights = slot_weights(f, block).filter(|_| cx.dialect.switch.passes_weights_on);
        let mut result = self.otherwise;
        for (&(test, chosen), slot) in self.choices.iter().zip(1..self.choices.len() + 1).rev() {
            let mut code = Builder::before_exit(f, block);
            let condition = test.build(&mut code, subject);
            let name = if let Test::Is(_) = test { "switch.select" } else { "" };
            result = code.select(condition, chosen, result, name);
            if let (Some(weights), Some(select)) = (&weights, result.as_inst()) {
                let total: u64 = weights.iter().sum();
                let taken = if let Test::Is(_) = test { weights[slot] } else { total - weights[0] };
                weigh_unless_zero(f, select, &[taken, total - taken]);
            }
        }

        let (phi, lost): (_, Vec<_>) = (f.first_inst(join), f.successors(block).collect());
        f.set_jump(block, join);
        lost.iter()
            .filter(|&&target| target == join)
            .for_each(|_| _ = f.remove_entry_from(phi, block));
        f.add_entry(phi, result, block);
        lost.into_iter()
            .filter(|&target| target != join)
            .for_each(|target| f.remove_predecessor(target, block));
    }
}

/// The cases by what they give the first phi, if that is at most two things.
fn groups(f: &Function, picker: Picker, cx: &Context) -> Verdict<Vec<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    for (value, target) in picker.switch.cases(f) {
        // Of a larger switch, one would sooner ask why it is no table.
        let row = picker
            .row(f, value, target)
            .map_err(|miss| if picker.switch.case_count > 2 { Miss::OtherShape } else { miss })?;
        match groups.iter_mut().find(|group| group.result == row[0]) {
            Some(group) => group.values.push(value),
            None => groups.push(Group { result: row[0], values: vec![value] }),
        }
        shape!(groups.len() <= 2);
    }
    let (largest, limit) = (
        groups.iter().map(|group| group.values.len() as u64).max().shape()?,
        Threshold::SwitchCasesPerResult,
    );
    if cx.dialect.switch.selects_for_groups && largest > cx.limit(limit) {
        let refusal =
            refusal!("{} cases give one result, and the limit is {}", largest, cx.limit(limit));
        return refusal.unless(Remedy::Raise(limit, largest)).into();
    }
    Ok(groups)
}

impl Test {
    /// 2ᴺ values are a mask's if they agree in all but N bits.
    fn for_group(f: &Function, switch: SwitchInst, values: &[Int], cx: &Context) -> Option<Self> {
        let fills = |free: u128| 1_usize.checked_shl(free.count_ones()) == Some(values.len());
        let shared = values.iter().fold(u128::MAX, |bits, value| bits & value.unsigned());
        let greatest = cx.query(f).known_bits(switch.subject)?.max();
        let usable = u128::MAX.checked_shr(greatest.leading_zeros()).unwrap_or(0);
        if shared != 0
            && values.iter().all(|value| value.unsigned() <= usable)
            && fills(usable & !shared)
        {
            return Some(Self::HasBits(Int::new(switch.width, shared)));
        }
        let (least, _) = switch.bounds(f);
        let varying =
            values.iter().fold(0, |bits, value| bits | value.wrapping_sub(least).unsigned());
        match *values {
            _ if fills(varying) => {
                Some(Self::DiffersOutside { least, mask: least.with_bits(!varying) })
            }
            [first, second] => Some(Self::IsEither(first, second)),
            _ => None,
        }
    }

    fn build(self, code: &mut Builder, subject: Value) -> Value {
        let (tested, wanted) = match self {
            Self::Is(value) => (subject, value),
            Self::HasBits(mask) => (code.binary(BinaryOp::And, subject, mask.into(), ""), mask),
            Self::DiffersOutside { least, mask } => {
                let offset = if least.is_zero() {
                    subject
                } else {
                    code.binary(BinaryOp::Sub, subject, least.into(), "")
                };
                (code.binary(BinaryOp::And, offset, mask.into(), "switch.and"), mask.with_bits(0))
            }
            Self::IsEither(first, second) => {
                let first =
                    code.compare(Predicate::Eq, subject, first.into(), "switch.selectcmp.case1");
                let second =
                    code.compare(Predicate::Eq, subject, second.into(), "switch.selectcmp.case2");
                return code.binary(BinaryOp::Or, first, second, "switch.selectcmp");
            }
        };
        let name = if let Self::HasBits(_) = self { "" } else { "switch.selectcmp" };
        code.compare(Predicate::Eq, tested, wanted.into(), name)
    }
}
