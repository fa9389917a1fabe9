//! Integers of which only some bits are known, and arithmetic on them.

use super::prelude::*;

/// A bit in neither mask is unknown. One in both can only belong to a value that is never computed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bits {
    pub width: u32,
    pub zeros: u128,
    pub ones: u128,
}

/// A mask of the lowest `count` bits.
pub(super) fn low_bits(count: u32) -> u128 {
    u128::MAX.checked_shr(128_u32.saturating_sub(count)).unwrap_or(0)
}

impl Bits {
    pub fn unknown(width: u32) -> Self {
        Self { width, zeros: 0, ones: 0 }
    }

    pub fn exactly(value: Int) -> Self {
        Self::unknown(value.width()).with(!value.unsigned(), value.unsigned())
    }

    /// The leading bits that all members share.
    pub(super) fn of_range(range: Range) -> Self {
        let unknown = Self::unknown(range.first().width());
        let Some((least, most)) = range.bounds(false) else { return unknown };
        let shared = !low_bits(128 - (least.unsigned() ^ most.unsigned()).leading_zeros());
        unknown.with(!least.unsigned() & shared, least.unsigned() & shared)
    }

    /// With these bits known as well.
    pub(super) fn with(self, zeros: u128, ones: u128) -> Self {
        let mask = low_bits(self.width);
        Self { zeros: (self.zeros | zeros) & mask, ones: (self.ones | ones) & mask, ..self }
    }

    /// What is known if both descriptions hold.
    pub(super) fn and_also(self, other: Self) -> Self {
        self.with(other.zeros, other.ones)
    }

    /// What is known if either description holds.
    pub(super) fn or_else(self, other: Self) -> Self {
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones, ..self }
    }

    pub(super) fn at_most(self, limit: u128) -> Self {
        self.with(!low_bits(128 - limit.leading_zeros()), 0)
    }

    pub(super) fn at_least(self, limit: u128) -> Self {
        self.not().at_most(low_bits(self.width).saturating_sub(limit)).not()
    }

    /// Whether the value could be `value`.
    pub fn allows(self, value: Int) -> bool {
        value.unsigned() & self.zeros == 0 && !value.unsigned() & self.ones == 0
    }

    pub fn unknown_count(self) -> u32 {
        self.width - (self.zeros | self.ones).count_ones()
    }

    pub(super) fn is_contradictory(self) -> bool {
        self.zeros & self.ones != 0
    }

    pub fn constant(self) -> Option<Int> {
        (self.unknown_count() == 0).then(|| Int::new(self.width, self.ones))
    }

    /// The greatest value, unsigned. The least is `ones`.
    pub fn max(self) -> u128 {
        !self.zeros & low_bits(self.width)
    }

    pub(super) fn sign_bit(self) -> u128 {
        1 << (self.width - 1)
    }

    /// Whether the value is negative, if that is known.
    pub(super) fn sign(self) -> Option<bool> {
        ((self.zeros | self.ones) & self.sign_bit() != 0)
            .then_some(self.ones & self.sign_bit() != 0)
    }

    pub(super) fn with_sign(self, is_negative: Option<bool>) -> Self {
        let bit = |wanted| if is_negative == Some(wanted) { self.sign_bit() } else { 0 };
        if self.sign().is_some() { self } else { self.with(bit(false), bit(true)) }
    }

    /// How many leading bits are known to equal the sign, which is one of them.
    pub(super) fn sign_bits(self) -> u32 {
        let leading = |mask: u128| (mask << (128 - self.width)).leading_ones();
        leading(self.zeros).max(leading(self.ones)).max(1)
    }

    pub(super) fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    pub(super) fn not(self) -> Self {
        Self { zeros: self.ones, ones: self.zeros, ..self }
    }

    /// With the sign flipped, which turns signed order into unsigned order.
    pub(super) fn biased(self) -> Self {
        let flip = (self.zeros ^ self.ones) & self.sign_bit();
        Self { zeros: self.zeros ^ flip, ones: self.ones ^ flip, ..self }
    }

    /// Of the greater of the two, unsigned.
    pub(super) fn greater(self, other: Self) -> Self {
        // While the winner's leading bits cannot exceed those of the floor, they must match its ones.
        let winning = |bits: Self, floor: u128| {
            let level = ((bits.zeros | floor) << (128 - self.width)).leading_ones();
            bits.with(0, floor & !low_bits(self.width - level))
        };
        match (self.ones >= other.max(), other.ones >= self.max()) {
            (true, _) => self,
            (_, true) => other,
            _ => winning(self, other.ones).or_else(winning(other, self.ones)),
        }
    }

    /// Truncated, or extended with zeros or with the sign.
    pub(super) fn resized(self, width: u32, signed: bool) -> Self {
        let extended = |mask| Int::new(self.width, mask).signed() as u128;
        match signed {
            true => Self::unknown(width).with(extended(self.zeros), extended(self.ones)),
            false => Self::unknown(width).with(!self.max(), self.ones),
        }
    }

    /// Of the result of an integer operation, whenever that is not poison.
    pub(super) fn binary(self, op: BinaryOp, flags: Flags, other: Self) -> Self {
        let unknown = Self::unknown(self.width);
        match op {
            And => unknown.with(self.zeros | other.zeros, self.ones & other.ones),
            Or => unknown.with(self.zeros & other.zeros, self.ones | other.ones),
            Xor => unknown.with(
                self.zeros & other.zeros | self.ones & other.ones,
                self.zeros & other.ones | self.ones & other.zeros,
            ),
            Add if flags.contains(Flags::NUW) => {
                self.sum(other, 0, flags).at_least(self.ones.saturating_add(other.ones))
            }
            Add => self.sum(other, 0, flags),
            Sub if flags.contains(Flags::NUW) => {
                self.sum(other.not(), 1, flags).at_most(self.max().saturating_sub(other.ones))
            }
            Sub => self.sum(other.not(), 1, flags),
            Mul => self.product(other, flags),
            Shl | LShr | AShr => self.shifted(op, flags, other),
            // Dividing by zero is undefined, so any answer will do. This one is LLVM's.
            UDiv | SDiv if self.max() == 0 || other.max() == 0 => unknown.at_most(0),
            UDiv => unknown.at_most(self.max() / other.ones.max(1)),
            SDiv if self.sign() == Some(false) && other.sign() == Some(false) => {
                self.binary(UDiv, flags, other)
            }
            SDiv => self.signed_quotient(other).unwrap_or(unknown),
            URem => self.remainder(other).at_most(self.max().min(other.max().saturating_sub(1))),
            SRem if other.max() == 1 => unknown.at_most(0),
            SRem if self.sign() == Some(false) && other.sign() == Some(false) => {
                self.binary(URem, flags, other)
            }
            SRem if self.sign() == Some(false) => self.remainder(other).at_most(self.max()),
            SRem => self.remainder(other),
            _ => unknown,
        }
    }

    /// A bit is known where both inputs are, and the least and greatest sums carry alike into it.
    fn sum(self, other: Self, carry: u128, flags: Flags) -> Self {
        let least = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        let most = self.max().wrapping_add(other.max()).wrapping_add(carry);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & !(least ^ most);
        let keeps_sign = flags.contains(Flags::NSW) && self.sign() == other.sign();
        let sum = Self::unknown(self.width).with(!least & known, least & known);
        sum.with_sign(self.sign().filter(|_| keeps_sign))
    }

    fn product(self, other: Self, flags: Flags) -> Self {
        // Low bits of a product depend on low bits alone, and trailing zeros shift them up.
        let known = |bits: Self| (bits.zeros | bits.ones).trailing_ones();
        let settled =
            (known(self) + other.trailing_zeros()).min(known(other) + self.trailing_zeros());
        let (low, mask) = (self.ones.wrapping_mul(other.ones), low_bits(settled));
        let product = Self::unknown(self.width).with(!low & mask, low & mask);
        let is_positive =
            flags.contains(Flags::NSW) && self.sign().is_some() && self.sign() == other.sign();
        product
            .at_most(self.max().saturating_mul(other.max()))
            .with_sign(is_positive.then_some(false))
    }

    /// The leading bits of a quotient whose sign is known, and so that is not rounded to zero.
    fn signed_quotient(self, divisor: Self) -> Option<Self> {
        let magnitudes = |bits: Self| {
            let [a, b] = [bits.ones, bits.max()]
                .map(|end| Int::new(bits.width, end).signed().unsigned_abs());
            (a.min(b), a.max(b))
        };
        let ((least, most), (least_divisor, most_divisor)) =
            (magnitudes(self), magnitudes(divisor));
        let (unknown, largest) = (Self::unknown(self.width), most / least_divisor.max(1));
        match self.sign()? == divisor.sign()? {
            true => Some(unknown.at_most(largest).with_sign(Some(false))),
            false => (least >= most_divisor).then(|| unknown.at_most(largest - 1).not()),
        }
    }

    /// The low bits of the dividend survive division by a multiple of a power of two.
    fn remainder(self, divisor: Self) -> Self {
        let kept = low_bits(divisor.trailing_zeros());
        Self::unknown(self.width).with(self.zeros & kept, self.ones & kept)
    }

    fn shifted(self, op: BinaryOp, flags: Flags, amount: Self) -> Self {
        let unknown = Self::unknown(self.width);
        let signed = |mask, by| (Int::new(self.width, mask).signed() >> by) as u128;
        let amounts = (0..self.width).filter(|&by| amount.allows(Int::new(self.width, by.into())));
        let results = amounts.map(|by| match op {
            Shl => unknown.with(!(self.max() << by), self.ones << by),
            LShr => unknown.with(!(self.max() >> by), self.ones >> by),
            _ => unknown.with(signed(self.zeros, by), signed(self.ones, by)),
        });
        let result = results.reduce(Self::or_else).unwrap_or(unknown);
        result.with_sign(self.sign().filter(|_| flags.contains(Flags::NSW)))
    }
}
