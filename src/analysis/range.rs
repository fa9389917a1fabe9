//! Sets of consecutive integers, which may wrap round from the highest to zero.

use super::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Range {
    first: Int,
    /// How far the last member is from the first. An empty range has none.
    span: Option<u128>,
}

impl Range {
    pub fn full(width: u32) -> Self {
        Self { first: Int::new(width, 0), span: Some(Int::all_ones(width).unsigned()) }
    }

    pub fn empty(width: u32) -> Self {
        Self { first: Int::new(width, 0), span: None }
    }

    pub fn single(value: Int) -> Self {
        Self::inclusive(value, value)
    }

    pub fn inclusive(first: Int, last: Int) -> Self {
        let span = last.wrapping_sub(first);
        if span.is_all_ones() {
            Self::full(first.width())
        } else {
            Self { first, span: Some(span.unsigned()) }
        }
    }

    /// Up to but without `end`, as `!range` and `range(…)` spell it.
    pub fn half_open(first: Int, end: Int) -> Self {
        if first == end {
            Self::empty(first.width())
        } else {
            Self::inclusive(first, step(end, -1))
        }
    }

    /// The values `x` for which `x PREDICATE constant` is true.
    pub fn satisfying(predicate: Predicate, constant: Int) -> Self {
        let lowest = if predicate.is_signed() {
            Int::signed_min(constant.width())
        } else {
            constant.with_bits(0)
        };
        match predicate {
            Eq => Self::single(constant),
            Ult | Slt => Self::half_open(lowest, constant),
            Ule | Sle => Self::inclusive(lowest, constant),
            Ne | Uge | Sge | Ugt | Sgt => Self::satisfying(predicate.inverse(), constant).inverse(),
        }
    }

    /// The values `x` for which `x PREDICATE y` is true for some `y` in `other`.
    pub fn allowed_by(predicate: Predicate, other: Self) -> Self {
        let Some((least, most)) = other.bounds(predicate.is_signed()) else { return other };
        match predicate {
            Eq => other,
            Ne if least != most => Self::full(other.width()),
            Ult | Ule | Slt | Sle => Self::satisfying(predicate, most),
            Ne | Ugt | Uge | Sgt | Sge => Self::satisfying(predicate, least),
        }
    }

    fn width(self) -> u32 {
        self.first.width()
    }

    pub fn is_empty(self) -> bool {
        self.span.is_none()
    }

    pub fn is_full(self) -> bool {
        self == Self::full(self.width())
    }

    /// How many members there are. All 2¹²⁸ count as one fewer.
    pub fn len(self) -> u128 {
        self.span.map_or(0, |span| span.saturating_add(1))
    }

    pub fn first(self) -> Int {
        self.first
    }

    /// The value after the last member.
    pub fn end(self) -> Int {
        let len = self.span.map_or(0, |span| span.wrapping_add(1));
        self.first.wrapping_add(self.first.with_bits(len))
    }

    pub fn members(self) -> impl Iterator<Item = Int> {
        (0..self.len()).map(move |offset| self.first.wrapping_add(self.first.with_bits(offset)))
    }

    /// The least and the greatest member, in signed or unsigned order.
    pub fn bounds(self, signed: bool) -> Option<(Int, Int)> {
        let lowest = if signed { Int::signed_min(self.width()) } else { self.first.with_bits(0) };
        let highest = step(lowest, -1);
        let wraps = highest.wrapping_sub(self.first).unsigned() < self.span?;
        Some(if wraps { (lowest, highest) } else { (self.first, step(self.end(), -1)) })
    }

    pub fn contains(self, value: Int) -> bool {
        Some(value.wrapping_sub(self.first).unsigned()) <= self.span
    }

    pub fn includes(self, other: Self) -> bool {
        let Some(other_span) = other.span else { return true };
        let start = other.first.wrapping_sub(self.first).unsigned();
        self.is_full() || self.span.and_then(|span| span.checked_sub(start)) >= Some(other_span)
    }

    /// Every value that is not a member.
    pub fn inverse(self) -> Self {
        if self.is_empty() {
            Self::full(self.width())
        } else {
            Self::half_open(self.end(), self.first)
        }
    }

    /// With `amount` added to every member.
    pub fn shifted(self, amount: Int) -> Self {
        if self.is_empty() || self.is_full() {
            self
        } else {
            Self { first: self.first.wrapping_add(amount), ..self }
        }
    }

    /// The smallest range that holds both.
    pub fn union(self, other: Self) -> Self {
        let reaching = |from: Self, to: Self| Self::inclusive(from.first, step(to.end(), -1));
        let candidates = [self, other, reaching(self, other), reaching(other, self)];
        let enough =
            candidates.into_iter().filter(|both| both.includes(self) && both.includes(other));
        enough.min_by_key(|both| both.span).unwrap_or(Self::full(self.width()))
    }

    /// The smallest range that holds what the two share.
    pub fn intersection(self, other: Self) -> Self {
        match (self.contains(other.first), other.contains(self.first)) {
            _ if self.includes(other) => other,
            _ if other.includes(self) => self,
            (true, true) => std::cmp::min_by_key(self, other, |range| range.span),
            (true, false) => Self::half_open(other.first, self.end()),
            (false, true) => Self::half_open(self.first, other.end()),
            (false, false) => Self::empty(self.width()),
        }
    }

    /// The outcome of `x PREDICATE y`, if it is the same for all `x` here and all `y` in `other`.
    pub fn compare(self, predicate: Predicate, other: Self) -> Option<bool> {
        let never = |predicate| Self::allowed_by(predicate, other).inverse().includes(self);
        if never(predicate.inverse()) { Some(true) } else { never(predicate).then_some(false) }
    }
}

pub(super) fn step(value: Int, by: i128) -> Int {
    value.wrapping_add(Int::from_signed(value.width(), by))
}
