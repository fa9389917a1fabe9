//! Symbolic values: bits, poison and `undef`.
//!
//! A value that depends on `undef` is a set, and each use may see another member. Its `bits` are
//! those of the member that results when every input is read just once. A proof covers all such
//! readings, so it covers the whole set unless an input is read twice, which `repeats` tells.

use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::term::{FALSE, Symbol, TRUE, Term, Terms};
use crate::ir::{DataLayout, Int, Type};

/// Values of the types that are not looked into are only told apart, by names of this width.
const OPAQUE_WIDTH: u32 = 64;
pub const ORIGIN_WIDTH: u32 = 16;
const MOST_LOOSE_INPUTS: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Val(u32);

/// How a value is computed, apart from flags. Values of one shape are the same set of bits.
/// The lowest bit says that a truth value is negated.
pub type Shape = u32;

#[derive(Debug, Clone)]
pub struct Parts {
    pub ty: Type,
    /// Of a pointer, its address. Those of a vector or an aggregate include which members are poison.
    pub bits: Term,
    /// The object that a pointer may be used to reach. `FALSE` for other types.
    pub origin: Term,
    pub poison: Term,
    /// The set has more than one member.
    pub undef: Term,
    /// The set is known to hold every bit pattern.
    pub is_any: Term,
    /// Some input that has several members is read more than once.
    pub repeats: Term,
    /// The `undef` terms of the inputs that may have several members.
    pub loose: SmallVec<[Term; 4]>,
    pub shape: Shape,
}

/// Something to prove: `holds`, wherever `unless` is false.
#[derive(Debug, Clone, Copy)]
pub struct Claim {
    pub unless: Term,
    pub holds: Term,
}

impl From<Term> for Claim {
    fn from(holds: Term) -> Self {
        Self { unless: FALSE, holds }
    }
}

pub struct Values<'a> {
    pub t: Terms,
    pub layout: &'a DataLayout,
    parts: Vec<Parts>,
    shapes: IndexSet<(Symbol, SmallVec<[Shape; 4]>), FxBuildHasher>,
}

impl Index<Val> for Values<'_> {
    type Output = Parts;

    fn index(&self, value: Val) -> &Parts {
        &self.parts[value.0 as usize]
    }
}

/// The width of an integer type whose arithmetic is modelled.
pub fn int_width(ty: Type) -> Option<u32> {
    ty.int_width().filter(|&width| width <= Int::MAX_WIDTH)
}

/// Whether some members of such a value can be poison while others are not.
pub fn has_members(ty: Type) -> bool {
    matches!(ty, Type::Vector(_) | Type::Array(_) | Type::Struct(_))
}

impl<'a> Values<'a> {
    pub fn new(layout: &'a DataLayout) -> Self {
        Self { t: Terms::new(), layout, parts: Vec::with_capacity(32), shapes: IndexSet::default() }
    }

    pub fn width(&self, ty: Type) -> u32 {
        match ty {
            Type::Ptr(_) => self.layout.pointer_width(ty).clamp(2, Int::MAX_WIDTH),
            _ => int_width(ty).unwrap_or(OPAQUE_WIDTH),
        }
    }

    pub fn add(&mut self, parts: Parts) -> Val {
        self.parts.push(parts);
        Val(self.parts.len() as u32 - 1)
    }

    pub fn changed(&mut self, value: Val, change: impl FnOnce(&mut Parts)) -> Val {
        let mut parts = self[value].clone();
        change(&mut parts);
        self.add(parts)
    }

    fn shape(&mut self, symbol: Symbol, operands: &[Val]) -> Shape {
        let mut shapes: SmallVec<[_; 4]> = operands.iter().map(|&it| self[it].shape).collect();
        if commutes(symbol) {
            shapes.sort_unstable();
        }
        (self.shapes.insert_full((symbol, shapes)).0 as u32) << 1
    }

    /// A value that is neither poison nor `undef`, with these bits or else unknown ones.
    pub fn plain(&mut self, symbol: Symbol, ty: Type, bits: Option<Term>) -> Val {
        let bits = bits.unwrap_or_else(|| self.t.apply(symbol, self.width(ty), &[]));
        let shape = self.shape(symbol, &[]);
        let origin = match ty {
            Type::Ptr(_) => self.t.apply(Symbol::Property("origin", shape, 0), ORIGIN_WIDTH, &[]),
            _ => FALSE,
        };
        let [poison, undef, is_any, repeats] = [FALSE; 4];
        self.add(Parts {
            ty,
            bits,
            origin,
            poison,
            undef,
            is_any,
            repeats,
            loose: smallvec![],
            shape,
        })
    }

    /// A value about which nothing is known.
    pub fn unknown(&mut self, ty: Type) -> Val {
        let symbol = self.t.fresh_symbol();
        let value = self.plain(symbol, ty, None);
        let (poison, undef) = (self.t.fresh(1), self.t.fresh(1));
        let parts = &mut self.parts[value.0 as usize];
        (parts.poison, parts.undef, parts.loose) = (poison, undef, smallvec![undef]);
        value
    }

    /// The result of an operation that is poison if an operand is.
    pub fn derive(&mut self, symbol: Symbol, ty: Type, operands: &[Val], bits: Term) -> Parts {
        let shape = self.shape(symbol, operands);
        let (mut poison, mut undef, mut repeats) = (FALSE, FALSE, FALSE);
        let mut loose = SmallVec::new();
        for &operand in operands {
            poison = self.t.or(poison, self[operand].poison);
            undef = self.t.or(undef, self[operand].undef);
            let repeated = self.read_loose(operand, &mut loose);
            repeats = self.t.or(repeats, repeated);
        }
        if loose.len() > MOST_LOOSE_INPUTS {
            (repeats, loose) = (undef, smallvec![]);
        }
        let undef = self.varies(shape, undef);
        Parts { ty, bits, origin: FALSE, poison, undef, is_any: FALSE, repeats, loose, shape }
    }

    /// An operation may have one result although its operands have several, as `and undef, 0` does.
    pub fn varies(&mut self, shape: Shape, operands_vary: Term) -> Term {
        if operands_vary == FALSE {
            return FALSE;
        }
        let passes_on = self.t.apply(Symbol::Property("varies", shape, 0), 1, &[]);
        self.t.and(passes_on, operands_vary)
    }

    /// Adds the value's loose inputs to those `seen`. Returns when that reads one twice.
    pub fn read_loose(&mut self, value: Val, seen: &mut SmallVec<[Term; 4]>) -> Term {
        let Parts { undef, mut repeats, ref loose, .. } = self.parts[value.0 as usize];
        if self.t.current(undef) == FALSE {
            return FALSE;
        }
        for &input in loose {
            match seen.contains(&input) {
                true => repeats = self.t.or(repeats, input),
                false => seen.push(input),
            }
        }
        self.t.and(undef, repeats)
    }

    /// The value, but poison where `broken`. `promise` tells apart the promises made of one shape.
    pub fn poison_if(&mut self, value: Val, promise: (&'static str, u32), broken: Term) -> Val {
        let Parts { poison, repeats, shape, .. } = self[value];
        // `broken` is blind to what happens when two uses of an input differ.
        let unseen = match repeats {
            FALSE => FALSE,
            _ => self.t.apply(Symbol::Property(promise.0, shape, promise.1), 1, &[]),
        };
        let unseen = self.t.and(repeats, unseen);
        let poison = self.t.any([poison, broken, unseen]);
        self.changed(value, |parts| parts.poison = poison)
    }

    pub fn negate(&mut self, value: Val) -> Val {
        let bits = self.t.not(self[value].bits);
        self.changed(value, |parts| (parts.bits, parts.shape) = (bits, parts.shape ^ 1))
    }

    /// Whether it, or any member of it, is poison.
    pub fn holds_poison(&mut self, value: Val) -> Term {
        let Parts { ty, bits, poison, .. } = self[value];
        let member =
            if has_members(ty) { self.t.property("poison member", &[bits]) } else { FALSE };
        self.t.or(poison, member)
    }

    /// Neither poison nor `undef`, in any part.
    pub fn is_well_defined(&mut self, value: Val) -> Term {
        let poison = self.holds_poison(value);
        self.t.neither(poison, self[value].undef)
    }

    /// Whether the set has members that `bits` does not speak for.
    pub fn has_unseen_members(&mut self, value: Val) -> Term {
        self.t.and(self[value].undef, self[value].repeats)
    }

    /// Null reaches no object, so its origin does not matter.
    pub fn same_bits(&mut self, a: Val, b: Val) -> Term {
        let same = self.t.equal(self[a].bits, self[b].bits);
        if self[a].origin == self[b].origin {
            return same;
        }
        let same_origin = self.t.equal(self[a].origin, self[b].origin);
        let is_null = if self[a].ty == Type::Ptr(0) { self.t.is(self[a].bits, 0) } else { FALSE };
        let is_alike = self.t.or(same_origin, is_null);
        self.t.and(same, is_alike)
    }

    /// That `target` may stand where `source` did: it is a subset, or `source` is poison.
    pub fn refines(&mut self, source: Val, target: Val) -> Claim {
        if source == target {
            return TRUE.into();
        } else if self[source].ty != self[target].ty {
            return FALSE.into();
        }
        let mut is_subset = TRUE;
        if self[source].shape != self[target].shape {
            let (same, unseen) = (self.same_bits(source, target), self.has_unseen_members(target));
            let (seen, poison) = (self.t.not(unseen), self.holds_poison(target));
            let (is_same, no_poison) = (self.t.and(same, seen), self.t.not(poison));
            let is_allowed = self.t.and(self[source].is_any, no_poison);
            is_subset = self.t.or(is_same, is_allowed);
        }
        let no_poison = self.t.not(self[target].poison);
        Claim { unless: self[source].poison, holds: self.t.and(no_poison, is_subset) }
    }
}

fn commutes(symbol: Symbol) -> bool {
    use crate::ir::{Op, Predicate};
    match symbol {
        Symbol::Operation(Op::Binary(op), ty) => op.is_commutative() && int_width(ty).is_some(),
        Symbol::Operation(op, _) => op == Op::ICmp(Predicate::Eq),
        _ => false,
    }
}
