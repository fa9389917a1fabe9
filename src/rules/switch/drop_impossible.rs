//! Edges of a switch that its value can never take.

use super::prelude::*;
use crate::analysis::bits::Bits;
use crate::analysis::sign_bits::significant_bits_of;
use crate::analysis::value_range::possible_constants;

/// A value that may be any of more constants is not followed through its phis and selects.
const MOST_LISTED: usize = 4;

/// What is known of the switched value.
pub(super) struct Possibilities {
    bits: Bits,
    /// How many bits it needs as a signed number.
    significant_bits: u32,
    listed: Option<Vec<Value>>,
}

impl Possibilities {
    fn of(f: &Function, switch: SwitchInst, cx: &Context) -> Verdict<Self> {
        let by_bits = Self::by_bits(f, switch, cx)?;
        Ok(Self { listed: possible_constants(f, switch.condition, MOST_LISTED), ..by_bits })
    }

    pub(super) fn by_bits(f: &Function, switch: SwitchInst, cx: &Context) -> Verdict<Self> {
        let query = cx.query(f).at(f.terminator(switch.block));
        let bits = query.known_bits(switch.condition).shape()?;
        let significant_bits = query.significant_bits(switch.condition).shape()?;
        Ok(Self { bits, significant_bits, listed: None })
    }

    pub(super) fn impossible_cases(
        &self,
        f: &Function,
        switch: SwitchInst,
    ) -> Verdict<DropImpossibleCases> {
        let values: Vec<_> =
            switch.values(f).filter(|&value| self.objection(value).is_some()).collect();
        let objection = values.first().and_then(|&first| self.objection(first)).shape()?;
        Ok(DropImpossibleCases { switch, values, objection })
    }

    /// How many possible values have no case, if that is one at most.
    pub(super) fn left_for_default(&self, f: &Function, switch: SwitchInst) -> Option<usize> {
        let has_case = |value: &Value| f.cases(switch.block).any(|case| case.0 == *value);
        let left = match &self.listed {
            Some(listed) if listed.iter().all(|it| it.is_undefined() || has_case(it)) => 0,
            _ => 1_usize.checked_shl(self.bits.unknown_count())?.checked_sub(switch.case_count)?,
        };
        // On `x & 1`, the cases 0 and 8 are as many as the possible values, but do not cover them.
        (left <= 1 && switch.values(f).all(|value| self.objection(value).is_none())).then_some(left)
    }

    /// Why the value cannot be `value`.
    fn objection(&self, value: Int) -> Option<Sentence> {
        if !self.bits.allows(value) {
            let differing = value.unsigned() & self.bits.zeros | !value.unsigned() & self.bits.ones;
            let bit = differing.trailing_zeros();
            let state = if self.bits.ones >> bit & 1 == 1 { "set" } else { "clear" };
            Some(sentence!("always has bit {} {}", bit, state))
        } else if significant_bits_of(value) > self.significant_bits {
            Some(sentence!("fits in {} bits with its sign", self.significant_bits))
        } else {
            let listed = self.listed.as_ref().filter(|listed| !listed.contains(&value.into()))?;
            Some(sentence!("is picked from {}", &listed[..]))
        }
    }
}

pub struct DropImpossibleCases {
    pub(super) switch: SwitchInst,
    pub(super) values: Vec<Int>,
    /// To the first of the values.
    objection: Sentence,
}

impl Rule for DropImpossibleCases {
    const ABOUT: &'static About = about! {
        name: "drop-impossible-cases",
        llvm: "eliminateDeadSwitchCases",
        summary: "Removes the cases of a switch that its value can never be.",
        picture: "
               switch (%x & 3)             switch (%x & 3)
            1/  2|  8|   \\default    ⇒    1/  2|   \\default
            a    b   c    d               a    b    d",
        soundness: "The value's known bits, the number of bits that it needs, or the few constants \
            that it is picked from show that the edge is never taken.",
    };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let switch = SwitchInst::at(f, block)?;
        Possibilities::of(f, switch, cx)?.impossible_cases(f, switch)
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { switch, values, objection } = self;
        let SwitchInst { block, condition, .. } = *switch;
        let reason = sentence!("{} {}, so it is never {}", condition, objection.clone(), values[0]);
        match values.len() {
            1 => sentence!("The switch in {} loses a case: {}.", block, reason),
            _ => sentence!(
                "The switch in {} loses the impossible cases {}; for instance, {}.",
                block,
                &values[..],
                reason
            ),
        }
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        drop_cases(f, self.switch.block, &self.values);
    }
}

pub struct DropImpossibleDefault {
    pub(super) switch: SwitchInst,
    /// The one value that takes the default, if any does.
    pub(super) last_value: Option<Int>,
}

impl Rule for DropImpossibleDefault {
    const ABOUT: &'static About = about! {
        name: "drop-impossible-default",
        llvm: "eliminateDeadSwitchCases",
        summary: "Makes the default of a switch `unreachable` if the cases cover every possible \
            value.",
        picture: "
              switch (%x & 1)           switch (%x & 1)
             0/  1|   \\default    ⇒    0/  1|   \\default
             a    b    c               a    b   unreachable",
        soundness: "A value with N unknown bits has 2ᴺ possibilities, so that many possible cases \
            leave none for the default. If just one is left, it can become a case first. A switch \
            must have a default, and `unreachable` tells later passes that no range check is \
            needed.",
    };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let switch = SwitchInst::at(f, block)?;
        shape!(switch.has_reachable_default(f));
        if Possibilities::of(f, switch, cx)?.left_for_default(f, switch).shape()? == 0 {
            return Ok(Self { switch, last_value: None });
        }

        // Each bit is set in an even number of the possibilities, so the cases cancel to the last.
        let last =
            Int::new(switch.width, switch.values(f).fold(0, |bits, value| bits ^ value.unsigned()));
        check_has_registers(f)?;
        profit!(
            switch.fits_register(f),
            "only {} takes the default, but {} fits no register of the target",
            last,
            Type::Int(switch.width)
        );
        Ok(Self { switch, last_value: Some(last) })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let SwitchInst { block, condition, default, .. } = self.switch;
        match self.last_value {
            None => sentence!(
                "The cases in {} cover all that {} can be, so the default leads to `unreachable` \
                instead of {}.",
                block,
                condition,
                default
            ),
            Some(last) => sentence!(
                "The cases in {} cover all that {} can be but {}, so that becomes a case for {}, \
                and the default `unreachable`.",
                block,
                condition,
                last,
                default
            ),
        }
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let SwitchInst { block, default, .. } = self.switch;
        if let Some(last) = self.last_value {
            let weights = branch_weights(f, block);
            f.add_case(block, last.into(), default, 0);
            if let Some(mut weights) = weights {
                let weight = std::mem::take(&mut weights[0]);
                weights.push(weight);
                weigh(f, f.terminator(block), &weights);
            }
        } else {
            f.remove_predecessor(default, block);
        }
        self.switch.make_default_unreachable(f);
    }
}
