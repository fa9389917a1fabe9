//! Values at run time.

use std::sync::Arc;

use super::memory::ObjectId;
use crate::ir::{Int, Type};

/// Where some poison or `undef` arose: a row of the run's table of sources.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Origin(pub u32);

impl Origin {
    pub const NONE: Self = Self(0);

    pub fn or(self, other: Self) -> Self {
        if self == Self::NONE { other } else { self }
    }
}

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Marks: u8 {
        const POISON = 1;
        /// Other choices might have made it poison.
        const MAYBE_POISON = 2;
        /// Its loose bits might differ from use to use, and not only from run to run.
        const MAYBE_UNDEF = 4;
    }
}

/// An integer, the bits of a float, or an address.
///
/// What `undef` makes of a value is bounded from both sides. `undef` never says too much, so all
/// that a run does can really happen. `loose` never says too little, so all else is certain.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Scalar {
    pub bits: u128,
    /// The bits that each use is sure to be free to choose.
    pub undef: u128,
    /// The bits that other choices might change. With an `object`, only those of the offset count.
    pub loose: u128,
    pub marks: Marks,
    /// The provenance of a pointer. It survives in an integer until that is computed with.
    pub object: ObjectId,
    pub origin: Origin,
}

/// The low `width` bits.
pub fn mask(width: u32) -> u128 {
    u128::MAX.checked_shr(Int::MAX_WIDTH.saturating_sub(width)).unwrap_or(0)
}

pub fn signed(bits: u128, width: u32) -> i128 {
    Int::new(width, bits).signed()
}

/// The lowest bit of `bits`, and all above it: as far as a carry can reach.
pub fn upwards(bits: u128) -> u128 {
    bits | bits.wrapping_neg()
}

impl Scalar {
    pub fn exact(bits: u128) -> Self {
        Self { bits, ..Self::default() }
    }

    pub fn poison(origin: Origin) -> Self {
        Self { marks: Marks::POISON, origin, ..Self::default() }
    }

    pub fn undef(width: u32, origin: Origin) -> Self {
        let all = mask(width);
        Self { undef: all, loose: all, marks: Marks::MAYBE_UNDEF, origin, ..Self::default() }
    }

    pub fn is_poison(self) -> bool {
        self.marks.contains(Marks::POISON)
    }

    pub fn may_be_poison(self) -> bool {
        self.marks.intersects(Marks::POISON | Marks::MAYBE_POISON)
    }

    /// The same whatever is chosen.
    pub fn is_certain(self) -> bool {
        self.loose == 0 && !self.may_be_poison()
    }

    /// `poison` or `undef`, if it is sure to be one of them.
    pub fn flaw(self) -> Option<&'static str> {
        if self.is_poison() { Some("poison") } else { (self.undef != 0).then_some("undef") }
    }

    /// `width` of its bits, from bit `start` up.
    pub fn slice(self, start: u32, width: u32) -> Self {
        let [bits, undef, loose] =
            [self.bits, self.undef, self.loose].map(|all| all >> start & mask(width));
        Self { bits, undef, loose, ..self }.tidied()
    }

    pub fn tidied(mut self) -> Self {
        if self.loose == 0 {
            self.marks.remove(Marks::MAYBE_UNDEF);
        }
        if self.marks.is_empty() {
            self.origin = Origin::NONE;
        }
        self
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Datum {
    One(Scalar),
    /// The members of a vector, array or struct. `void` has none.
    Many(Arc<[Datum]>),
}

impl From<Scalar> for Datum {
    fn from(scalar: Scalar) -> Self {
        Self::One(scalar)
    }
}

impl FromIterator<Datum> for Datum {
    fn from_iter<I: IntoIterator<Item = Datum>>(members: I) -> Self {
        Self::Many(members.into_iter().collect())
    }
}

impl Datum {
    pub fn void() -> Self {
        Self::Many(Arc::default())
    }

    pub fn members(&self) -> &[Self] {
        if let Self::Many(members) = self { members } else { &[] }
    }

    /// A vector's element. A scalar stands in every lane.
    pub fn lane(&self, index: usize) -> Scalar {
        match self {
            Self::One(scalar) => *scalar,
            Self::Many(members) => members.get(index).map_or_else(Scalar::default, Self::scalar),
        }
    }

    pub fn scalar(&self) -> Scalar {
        self.lane(0)
    }

    /// The first scalar in it that passes `test`.
    pub fn find(&self, test: &impl Fn(Scalar) -> bool) -> Option<Scalar> {
        match self {
            Self::One(scalar) => test(*scalar).then_some(*scalar),
            Self::Many(members) => members.iter().find_map(|member| member.find(test)),
        }
    }

    /// Changes each scalar, given its type.
    pub fn map<E>(
        &self,
        ty: Type,
        change: &mut impl FnMut(Scalar, Type) -> Result<Scalar, E>,
    ) -> Result<Self, E> {
        match self {
            Self::One(scalar) => change(*scalar, ty).map(Self::One),
            Self::Many(members) => (members.iter().zip(member_types(ty)))
                .map(|(member, ty)| member.map(ty, change))
                .collect(),
        }
    }
}

/// How many members a vector, array or struct has.
pub fn member_count(ty: Type) -> Option<usize> {
    match ty {
        Type::Vector(sequence) | Type::Array(sequence) => Some(sequence.len as usize),
        Type::Struct(record) => Some(record.fields.len()),
        _ => None,
    }
}

pub fn member_types(ty: Type) -> impl Iterator<Item = Type> {
    (0..member_count(ty).unwrap_or(0)).filter_map(move |index| ty.member(index))
}
