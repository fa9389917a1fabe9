//! Integer constants of up to 128 bits. Wider ones stay text, and rules leave them alone.

use std::fmt::{self, Display};

/// A bit pattern of a given width, with no sign of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Int {
    width: u32,
    bits: u128,
}

impl Int {
    pub const MAX_WIDTH: u32 = 128;

    /// The low `width` bits of `bits`.
    pub fn new(width: u32, bits: u128) -> Self {
        debug_assert!((1..=Self::MAX_WIDTH).contains(&width));
        Self { width, bits: bits & (u128::MAX >> (Self::MAX_WIDTH - width)) }
    }

    pub fn from_signed(width: u32, value: i128) -> Self {
        Self::new(width, value as u128)
    }

    pub fn all_ones(width: u32) -> Self {
        Self::new(width, u128::MAX)
    }

    pub fn signed_min(width: u32) -> Self {
        Self::new(width, 1 << (width - 1))
    }

    pub fn width(self) -> u32 {
        self.width
    }

    pub fn unsigned(self) -> u128 {
        self.bits
    }

    pub fn signed(self) -> i128 {
        let spare = Self::MAX_WIDTH - self.width;
        (self.bits << spare) as i128 >> spare
    }

    pub fn is_zero(self) -> bool {
        self.bits == 0
    }

    pub fn is_all_ones(self) -> bool {
        self == Self::all_ones(self.width)
    }

    /// Other bits at the same width.
    pub fn with_bits(self, bits: u128) -> Self {
        Self::new(self.width, bits)
    }

    pub fn wrapping_add(self, other: Self) -> Self {
        self.with_bits(self.bits.wrapping_add(other.bits))
    }

    pub fn wrapping_sub(self, other: Self) -> Self {
        self.with_bits(self.bits.wrapping_sub(other.bits))
    }

    pub fn wrapping_mul(self, other: Self) -> Self {
        self.with_bits(self.bits.wrapping_mul(other.bits))
    }

    pub fn wrapping_neg(self) -> Self {
        self.with_bits(self.bits.wrapping_neg())
    }
}

impl Display for Int {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.width {
            1 => (self.bits == 1).fmt(out),
            ..=64 => (self.signed() as i64).fmt(out),
            _ => self.signed().fmt(out),
        }
    }
}
