//! A switch whose cases stand evenly spaced, renumbered to stand side by side.

use super::prelude::*;

pub struct CompressSwitchRange {
    switch: SwitchInst,
    least: Int,
    /// How many low bits are zero in every case's distance from the least.
    shift: u32,
}

impl Rule for CompressSwitchRange {
    const ABOUT: &'static About = about! {
        name: "compress-switch-range",
        llvm: "reduceSwitchRange",
        summary: "Makes a sparse switch dense, by subtracting its least case and rotating shared \
            zero bits out.",
        picture: "
                 switch %x              switch rotr(%x - 5, 3)
            5/ 13|  21|  \\29      ⇒      0/  1|   2|  \\3
            a    b    c   d              a    b    c   d",
        soundness: "Subtracting and rotating lose nothing, so each case still has its own number. \
            A value between the cases has a low bit set, which the rotation moves to the top, and \
            takes the default as before. Dense cases suit a jump table or a lookup table.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let switch = SwitchInst::at(f, block)?;
        shape!(switch.case_count >= FEWEST_CASES_FOR_JUMP_TABLE);
        let (least, greatest) = switch.bounds(f);
        let distance = |value: Int| value.wrapping_sub(least).unsigned();
        let shift = switch.values(f).fold(0, |bits, value| bits | distance(value)).trailing_zeros();
        shape!(shift > 0 && !switch.is_dense_in(distance(greatest) + 1));

        let len = (distance(greatest) >> shift) + 1;
        switch.check_fits_register(f)?;
        profit!(
            switch.is_dense_in(len),
            "its {} cases would still fill under {}% of {} values",
            switch.case_count,
            DENSE as u64,
            len as u64
        );
        Ok(Self { switch, least, shift })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Self { switch, least, shift } = *self;
        sentence!(
            "Each case in {} is {} plus a multiple of {}, so it switches on which multiple, and \
            the cases become dense.",
            switch.block,
            least,
            1_u64 << shift
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.renumber(f, |code, value, [_, left]| {
            let ty = code.f.type_of(value);
            code.intrinsic(&format!("fshl.{ty}"), ty, &[value, value, left], "").into()
        });
    }
}

impl CompressSwitchRange {
    /// `rotate` is told how far, both to the right and, which comes to the same, to the left.
    pub(super) fn renumber(
        self,
        f: &mut Function,
        rotate: fn(&mut Builder, Value, [Value; 2]) -> Value,
    ) {
        let Self { switch: switch @ SwitchInst { width, .. }, least, shift } = self;
        let amounts = [shift, width - shift].map(|bits| Value::int(width, bits.into()));
        let mut code = Builder::before_terminator(f, switch.block);
        let distance = code.binary(BinaryOp::Sub, switch.condition, least.into(), "");
        let rotated = rotate(&mut code, distance, amounts);
        switch.renumber(f, rotated, |value| value.wrapping_sub(least).unsigned() >> shift);
    }
}
