//! A switch that picks one of two or three constants.
//!
//! All its edges lead to one phi, in the *join*, and do nothing but bring that a constant: their
//! *result*. The cases with one result are a *group*. Two forms need few enough compares to pay:
//!
//! ```text
//!   two cases    1 → 10, 2 → 20, default → 30       ⇒   x == 1 ? 10 : x == 2 ? 20 : 30
//!   one group    0, 2, 4, 6 → 10, default → 30      ⇒   (x & ~6) == 0 ? 10 : 30
//! ```
//!
//! With two cases and an `unreachable` default, the second needs no test. One group must be told
//! from all other values by a single mask, or else have just two cases, to be compared one by one.
//!
//! The compares and selects cannot trap, and the arms that they replace had no effects.

use super::prelude::*;

pub struct SwitchToSelect {
    results: CaseResults,
    /// The first test that holds gives its result.
    choices: Vec<(Test, Value)>,
    otherwise: Value,
}

/// A test of the switched value `x`.
#[derive(Clone, Copy)]
enum Test {
    Is(Int),
    IsEither(Int, Int),
    /// `(x & mask) == mask`
    HasBits(Int),
    /// `((x - least) & mask) == 0`
    DiffersOutside {
        least: Int,
        mask: Int,
    },
}

/// The cases that give one result.
pub(super) struct Group {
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
        // The shape, which is also why it is safe: each edge only brings the one phi a constant.
        let results = CaseResults::at(f, block)?;
        let groups = groups(f, results)?;
        check_group_size(&groups, cx)?;
        let default = default_result(f, results)?;
        // Which of the two forms it has.
        let ([only], Some(otherwise)) = (&groups[..], default) else {
            return Self::for_two_cases(results, &groups, default);
        };
        let Some(test) = Test::for_group(f, results.switch, &only.values, cx) else {
            refuse!(Shape, "no one mask tells {} from all other values", &only.values[..]);
        };
        Ok(Self { results, choices: vec![(test, only.result)], otherwise })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let CaseResults { switch, join } = self.results;
        let constants: Vec<_> =
            self.choices.iter().map(|choice| choice.1).chain([self.otherwise]).collect();
        let selects = if self.choices.len() == 1 { "a select does" } else { "two selects do" };
        sentence!(
            "The switch in {} only chooses between the constants {} for the phi {} in {}, so {} \
            that instead.",
            switch.block,
            &constants[..],
            Value::Inst(f.first_inst(join)),
            join,
            selects
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let weights = branch_weights(f, self.results.switch.block);
        self.replace_switch(f, weights);
    }
}

/// The cases by what they give the first phi, if that is at most two things.
pub(super) fn groups(f: &Function, results: CaseResults) -> Verdict<Vec<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    for (value, target) in results.switch.cases(f) {
        let row = results.row(f, Some((value, target)));
        // Of a larger switch, one would sooner ask why it is no table.
        shape!(row.is_ok() || results.switch.case_count == 2);
        let result = row?[0];
        match groups.iter_mut().find(|group| group.result == result) {
            Some(group) => group.values.push(value),
            None => groups.push(Group { result, values: vec![value] }),
        }
        shape!(groups.len() <= 2);
    }
    Ok(groups)
}

/// LLVM looks no further than this, though the mask for a larger group would be as cheap.
fn check_group_size(groups: &[Group], cx: &Context) -> Verdict<()> {
    let largest = groups.iter().map(|group| group.values.len() as u64).max().shape()?;
    cx.check_limit(largest, Threshold::SwitchCasesPerResult, |limit| {
        refusal!(Profit, "{} cases give one result, and the limit is {}", largest, limit)
    })
}

/// What the default gives the join's one phi. Only an `unreachable` default may give nothing.
pub(super) fn default_result(f: &Function, results: CaseResults) -> Verdict<Option<Value>> {
    let CaseResults { switch, join } = results;
    shape!(
        f.phis(join).nth(1).is_none(),
        "{} has several phis, and selects are made for only one",
        join
    );
    match results.row(f, None) {
        Err(miss) if switch.has_reachable_default(f) => Err(miss),
        row => Ok(row.ok().map(|row| row[0])),
    }
}

impl SwitchToSelect {
    pub(super) fn for_two_cases(
        results: CaseResults,
        groups: &[Group],
        default: Option<Value>,
    ) -> Verdict<Self> {
        if let Some(Group { result, values }) = groups.iter().find(|it| it.values.len() > 1) {
            refuse!(
                Shape,
                "the cases for {} share the result {}, but here a select can test for just one",
                &values[..],
                *result
            );
        }
        let mut choices: Vec<_> =
            groups.iter().map(|it| (Test::Is(it.values[0]), it.result)).collect();
        let otherwise = default.or_else(|| Some(choices.pop()?.1)).shape()?;
        Ok(Self { results, choices, otherwise })
    }

    /// The `weights` are those of the switch.
    pub(super) fn replace_switch(self, f: &mut Function, weights: Option<Vec<u64>>) {
        let CaseResults { switch: SwitchInst { block, condition, .. }, join } = self.results;
        let mut result = self.otherwise;
        for (&(test, chosen), slot) in self.choices.iter().zip(1..self.choices.len() + 1).rev() {
            let mut code = Builder::before_terminator(f, block);
            let holds = test.build(&mut code, condition);
            let name = if let Test::Is(_) = test { "switch.select" } else { "" };
            result = code.select(holds, chosen, result, name);
            if let (Some(weights), Some(select)) = (&weights, result.as_inst()) {
                let total: u64 = weights.iter().sum();
                let taken = if let Test::Is(_) = test { weights[slot] } else { total - weights[0] };
                weigh_unless_zero(f, select, &[taken, total - taken]);
            }
        }

        let phi = f.first_inst(join);
        let (direct, arms): (Vec<_>, Vec<_>) = f.successors(block).partition(|&it| it == join);
        f.set_jump(block, join);
        direct.iter().for_each(|_| _ = f.remove_entry_from(phi, block));
        f.add_incoming(phi, result, block);
        arms.into_iter().for_each(|arm| f.remove_predecessor(arm, block));
    }
}

impl Test {
    /// A mask that ignores N bits lets exactly 2ᴺ values through. So if 2ᴺ cases differ in only N
    /// bits, they are all of those values, and no other passes the test.
    fn for_group(f: &Function, switch: SwitchInst, values: &[Int], cx: &Context) -> Option<Self> {
        let fills = |free: u128| 1_usize.checked_shl(free.count_ones()) == Some(values.len());
        // If `x` is below 8, then 5 and 7 are all the values with the bits of 5.
        let shared = values.iter().fold(u128::MAX, |bits, value| bits & value.unsigned());
        let greatest = cx.query(f).known_bits(switch.condition)?.max();
        let usable = u128::MAX.checked_shr(greatest.leading_zeros()).unwrap_or(0);
        if shared != 0
            && values.iter().all(|value| value.unsigned() <= usable)
            && fills(usable & !shared)
        {
            return Some(Self::HasBits(Int::new(switch.width, shared)));
        }
        // Less their least, 10, 12, 14 and 16 are all the values with no bits but those of 6.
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

    fn build(self, code: &mut Builder, x: Value) -> Value {
        let (tested, wanted) = match self {
            Self::Is(value) => (x, value),
            Self::HasBits(mask) => (code.binary(BinaryOp::And, x, mask.into(), ""), mask),
            Self::DiffersOutside { least, mask } => {
                let offset = match least.is_zero() {
                    true => x,
                    false => code.binary(BinaryOp::Sub, x, least.into(), ""),
                };
                (code.binary(BinaryOp::And, offset, mask.into(), "switch.and"), mask.with_bits(0))
            }
            Self::IsEither(first, second) => {
                let first = code.compare(Predicate::Eq, x, first.into(), "switch.selectcmp.case1");
                let second =
                    code.compare(Predicate::Eq, x, second.into(), "switch.selectcmp.case2");
                return code.binary(BinaryOp::Or, first, second, "switch.selectcmp");
            }
        };
        let name = if let Self::HasBits(_) = self { "" } else { "switch.selectcmp" };
        code.compare(Predicate::Eq, tested, wanted.into(), name)
    }
}
