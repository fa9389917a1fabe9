//! Edges of a switch that its value can never take.

use super::switch_inst::{SwitchInst, drop_cases, slot_weights, weigh};
use crate::analysis::bits::Bits;
use crate::analysis::sign_bits::significant_bits_of;
use crate::analysis::value_range::possible_constants;
use crate::ir::Int;
use crate::rules::prelude::*;

/// A value that may be any of more constants is not followed through its phis and selects.
const MOST_LISTED: usize = 4;

/// What is known of the switched value.
struct Possibilities {
    bits: Bits,
    /// How many bits it needs as a signed number.
    significant_bits: u32,
    listed: Option<Vec<Value>>,
}

impl Possibilities {
    fn of(f: &Function, switch: SwitchInst, cx: &Context) -> Option<Self> {
        let query = cx.query(f).at(f.terminator(switch.block));
        let list = || possible_constants(f, switch.subject, MOST_LISTED);
        Some(Self {
            bits: query.known_bits(switch.subject)?,
            significant_bits: query.significant_bits(switch.subject)?,
            listed: cx.dialect.switch.lists_possible_values.then(list).flatten(),
        })
    }

    /// Why the value cannot be `value`.
    fn objection(&self, value: Int) -> Option<Sentence> {
        if !self.bits.allows(value) {
            let differing = value.unsigned() & self.bits.zeros | !value.unsigned() & self.bits.ones;
            let bit = differing.trailing_zeros();
            Some(sentence!(
                "always has bit {} {}",
                bit,
                if self.bits.ones >> bit & 1 == 1 { "set" } else { "clear" }
            ))
        } else if significant_bits_of(value) > self.significant_bits {
            Some(sentence!("fits in {} bits with its sign", self.significant_bits))
        } else {
            let listed = self.listed.as_ref().filter(|listed| !listed.contains(&value.into()))?;
            Some(sentence!("is picked from {}", &listed[..]))
        }
    }
}

pub struct DropImpossibleCases {
    switch: SwitchInst,
    values: Vec<Int>,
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
        let possible = Possibilities::of(f, switch, cx).shape()?;
        let values: Vec<_> =
            switch.values(f).filter(|&value| possible.objection(value).is_some()).collect();
        let objection = values.first().and_then(|&first| possible.objection(first)).shape()?;
        Ok(Self { switch, values, objection })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { switch, values, objection } = self;
        let SwitchInst { block, subject, .. } = *switch;
        let reason = sentence!("{} {}, so it is never {}", subject, objection.clone(), values[0]);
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

    fn rewrite(self, f: &mut Function, cx: &Context) {
        drop_cases(f, self.switch.block, &self.values, cx);
    }
}

pub struct DropImpossibleDefault {
    switch: SwitchInst,
    /// The one value that takes the default, if any does.
    last_value: Option<Int>,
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
        shape!(switch.has_live_default(f));
        let possible = Possibilities::of(f, switch, cx).shape()?;
        let is_covered =
            |value: &Value| value.is_undefined() || f.cases(block).any(|case| case.0 == *value);
        let left_over = match &possible.listed {
            Some(listed) if listed.iter().all(is_covered) => Some(0),
            _ => 1_usize
                .checked_shl(possible.bits.unknown_count())
                .and_then(|all| all.checked_sub(switch.case_count)),
        };
        shape!(left_over == Some(0) || left_over == Some(1) && cx.dialect.switch.names_last_value);
        shape!(switch.values(f).all(|value| possible.objection(value).is_none()));
        if left_over == Some(0) {
            return Ok(Self { switch, last_value: None });
        }

        // Each bit is set in an even number of the possibilities, so the cases cancel to the last.
        let last =
            Int::new(switch.width, switch.values(f).fold(0, |bits, value| bits ^ value.unsigned()));
        guard!(
            switch.fits_register(f),
            "only {} takes the default, but {} fits no register of the target",
            last,
            Type::Int(switch.width)
        );
        Ok(Self { switch, last_value: Some(last) })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let SwitchInst { block, subject, default, .. } = self.switch;
        match self.last_value {
            None => sentence!(
                "The cases in {} cover all that {} can be, so the default leads to `unreachable` \
                instead of {}.",
                block,
                subject,
                default
            ),
            Some(last) => sentence!(
                "The cases in {} cover all that {} can be but {}, so that becomes a case for {}, \
                and the default `unreachable`.",
                block,
                subject,
                last,
                default
            ),
        }
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let SwitchInst { block, default, .. } = self.switch;
        if let Some(last) = self.last_value {
            let weights = slot_weights(f, block);
            f.add_case(block, last.into(), default, 0);
            if let Some(mut weights) = weights {
                let weight = std::mem::take(&mut weights[0]);
                weights.push(weight);
                weigh(f, f.terminator(block), &weights);
            }
        } else {
            f.remove_predecessor(default, block);
        }
        self.switch.give_dead_default(f);
    }
}
