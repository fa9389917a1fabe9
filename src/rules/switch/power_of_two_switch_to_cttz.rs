//! A switch on flags, renumbered by the position of each flag's bit.

use super::prelude::*;

/// Where `cttz` is no instruction, it would cost more than a jump table saves.
const CTTZ_BUDGET: u32 = 2;

pub struct PowerOfTwoSwitchToCttz(SwitchInst);

impl Rule for PowerOfTwoSwitchToCttz {
    const ABOUT: &'static About = about! {
        name: "power-of-two-switch-to-cttz",
        llvm: "simplifySwitchOfPowersOfTwo",
        summary: "Makes a switch whose cases are powers of two switch on the count of trailing \
            zeros.",
        picture: "
                 switch %x                 switch cttz(%x)
            1/  8|  32|  \\64      ⇒      0/  3|   5|  \\6
            a    b    c   d              a    b    c   d",
        soundness: "A power of two is told by its one set bit, and small consecutive cases suit a \
            jump table. Other values have trailing zeros too, so unless the default is \
            `unreachable`, a test for exactly one set bit comes first.",
    };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let switch = SwitchInst::at(f, block)?;
        shape!(switch.case_count >= FEWEST_CASES_FOR_JUMP_TABLE);
        shape!(switch.values(f).all(|value| value.unsigned().is_power_of_two()));
        switch.check_fits_register(f)?;
        let cost = cx.costs(f).trailing_zeros(Type::Int(switch.width));
        profit!(
            cost <= CTTZ_BUDGET,
            "counting trailing zeros costs {} on this target, the budget is {}",
            u64::from(cost),
            u64::from(CTTZ_BUDGET)
        );
        let positions = switch.values(f).map(bit_position);
        let len = positions.clone().max().shape()? - positions.min().shape()? + 1;
        profit!(
            switch.is_dense_in(len),
            "its {} cases would fill under {}% of {} bit positions",
            switch.case_count,
            DENSE as u64,
            len as u64
        );
        Ok(Self(switch))
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Self(switch @ SwitchInst { block, condition, default, .. }) = *self;
        let sent =
            sentence!(", once a new test has sent all that is no power of two to {}", default);
        let check = if switch.has_reachable_default(f) { sent } else { sentence!("") };
        sentence!(
            "Every case in {} is a power of two, so it switches on the trailing zeros of {}{}.",
            block,
            condition,
            check
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self(mut switch) = self;
        if switch.has_reachable_default(f) {
            switch.block = turn_other_values_away(f, switch);
        }
        let ty = Type::Int(switch.width);
        let mut code = Builder::before_terminator(f, switch.block);
        // `true` says that zero cannot occur.
        let args = [switch.condition, Value::bool(true)];
        let zeros = code.intrinsic(&format!("cttz.{ty}"), ty, &args, "");
        switch.renumber(f, zeros.into(), bit_position);
    }

    fn reshaped_blocks(&self, f: &Function) -> Vec<BlockId> {
        if self.0.has_reachable_default(f) { vec![self.0.block] } else { Vec::new() }
    }
}

fn bit_position(power: Int) -> u128 {
    power.unsigned().trailing_zeros().into()
}

/// Moves the switch into a new block that only powers of two reach, and returns that.
fn turn_other_values_away(f: &mut Function, switch: SwitchInst) -> BlockId {
    let SwitchInst { block, condition, width, default, .. } = switch;
    let mut code = Builder::before_terminator(f, block);
    let set_bits =
        code.intrinsic(&format!("ctpop.i{width}"), Type::Int(width), &[condition], "").into();
    let is_power = code.compare(Predicate::Eq, set_bits, Value::int(width, 1), "");
    let rest = f.split_block(f.terminator(block), &format!("{}.split", f.block_name(block).text()));
    let branch = f.set_branch(block, is_power, [rest, default]);
    f.add_predecessor(default, block, rest);
    if let Some(mut weights) = branch_weights(f, rest) {
        // Nothing tells how often the default's value is a power of two, so it is taken as half.
        let total: u64 = weights.iter().sum();
        weights[0] /= 2;
        weigh(f, branch, &[total - weights[0], weights[0]]);
        weigh(f, f.terminator(rest), &weights);
    }
    rest
}
