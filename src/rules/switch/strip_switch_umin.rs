//! A switch on a value that has been capped.

use super::prelude::*;

pub struct StripSwitchUmin {
    switch: SwitchInst,
    cap: Int,
    /// The cases above the cap.
    too_high: Vec<Int>,
    /// The value before the cap, if the switch can be on that.
    uncapped: Option<Value>,
}

impl Rule for StripSwitchUmin {
    const ABOUT: &'static About = about! {
        name: "strip-switch-umin",
        llvm: "simplifySwitchWhenUMin",
        summary: "Makes a switch on `umin(x, k)` switch on `x`, with the case for `k` as its \
            default.",
        picture: "
              switch umin(%x, 2)                  switch %x
            0/  1|  2|   \\default        ⇒      0/  1|   \\default
            a    b   c   unreachable            a    b    c",
        soundness: "No case above `k` can be taken, and every `x` from `k` up takes the case for \
            `k`. If the old default is `unreachable`, no lower value lacks a case, so that case \
            can be the default.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let switch = SwitchInst::at(f, block)?;
        let (uncapped, cap) = capped(f, switch.condition).shape()?;
        let too_high: Vec<_> = switch.values(f).filter(|&value| value > cap).collect();
        let (is_reachable, has_case) =
            (switch.has_reachable_default(f), switch.slot_of(f, cap) > 0);
        if too_high.is_empty() {
            // A value below the cap that has no case would go where the cap does.
            safety!(
                !is_reachable,
                "the default {} is not `unreachable`, so the case for {} cannot take its place",
                switch.default,
                cap
            );
            shape!(has_case, "there is no case for the cap, {}, to become the default", cap);
        }
        Ok(Self {
            switch,
            cap,
            too_high,
            uncapped: (has_case && !is_reachable).then_some(uncapped),
        })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { switch: SwitchInst { block, condition, .. }, cap, .. } = *self;
        let effect = match self.uncapped {
            Some(value) => {
                sentence!("can be on {} itself, with the case for {} as its default", value, cap)
            }
            None => sentence!("needs no case for {}", &self.too_high[..]),
        };
        sentence!("{} is capped at {}, so the switch in {} {}.", condition, cap, block, effect)
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let SwitchInst { block, default, .. } = self.switch;
        if let Some(uncapped) = self.uncapped {
            let (switch, slot) = (f.terminator(block), self.switch.slot_of(f, self.cap));
            let weights = branch_weights(f, block);
            f.set_successor(block, 0, f.successor(block, slot));
            f.remove_successor(block, slot);
            f.set_operand(switch, 0, uncapped);
            f.remove_predecessor(default, block);
            if let Some(mut weights) = weights {
                weights[0] = weights.swap_remove(slot);
                weigh(f, switch, &weights);
            }
        }
        drop_cases(f, block, &self.too_high);
    }
}

/// `x` and `k`, if `value` is `llvm.umin(x, k)` or `x < k ? x : k`.
fn capped(f: &Function, value: Value) -> Option<(Value, Int)> {
    if let Some(&[uncapped, cap]) = pattern::intrinsic(f, value, "umin") {
        return Some((uncapped, cap.as_int()?));
    }
    let select = f.def(value).filter(|inst| inst.op == Op::Select)?;
    let (predicate, uncapped, cap) = pattern::compare_with_constant(f, select.operands[0])?;
    let arms = match predicate {
        Predicate::Ult | Predicate::Ule => [uncapped, cap.into()],
        Predicate::Ugt | Predicate::Uge => [cap.into(), uncapped],
        _ => return None,
    };
    (select.operands[1..] == arms).then_some((uncapped, cap))
}
