//! Ranges and known bits, for all their values at three bits.

use crate::analysis::bits::Bits;
use crate::analysis::fold::{self, compare_ints};
use crate::analysis::range::Range;
use crate::ir::Predicate::*;
use crate::ir::{BinaryOp, Flags, Function, Inst, Int, Op, Predicate, Type};

const WIDTH: u32 = 3;
const PREDICATES: [Predicate; 10] = [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle];

fn ints() -> impl Iterator<Item = Int> + Clone {
    (0..1 << WIDTH).map(|bits| Int::new(WIDTH, bits))
}

fn pairs<T: Copy>(all: impl Iterator<Item = T> + Clone) -> impl Iterator<Item = (T, T)> + Clone {
    all.clone().flat_map(move |a| all.clone().map(move |b| (a, b)))
}

fn ranges() -> impl Iterator<Item = Range> + Clone {
    pairs(ints()).map(|(first, last)| Range::inclusive(first, last)).chain([Range::empty(WIDTH)])
}

#[test]
fn a_range_agrees_with_its_members() {
    for range in ranges() {
        let members: Vec<_> = range.members().collect();
        for x in ints() {
            assert_eq!(range.contains(x), members.contains(&x));
            assert_ne!(range.inverse().contains(x), range.contains(x));
        }
        let (unsigned, signed) = (members.iter().copied(), |x: &Int| x.signed());
        let least_signed = unsigned.clone().min_by_key(signed);
        assert_eq!(range.bounds(true), least_signed.zip(unsigned.clone().max_by_key(signed)));
        assert_eq!(range.bounds(false), unsigned.clone().min().zip(unsigned.max()));
    }
}

#[test]
fn union_and_intersection_are_the_smallest_that_will_do() {
    let smallest = |is_wanted: &dyn Fn(Int) -> bool| {
        let enough = ranges().filter(|range| ints().all(|x| range.contains(x) || !is_wanted(x)));
        enough.map(Range::len).min()
    };
    for (a, b) in pairs(ranges()) {
        let (either, both) = (a.union(b), a.intersection(b));
        assert!(a.members().chain(b.members()).all(|x| either.contains(x)));
        assert!(a.members().all(|x| both.contains(x) || !b.contains(x)));
        assert_eq!(Some(either.len()), smallest(&|x| a.contains(x) || b.contains(x)));
        assert_eq!(Some(both.len()), smallest(&|x| a.contains(x) && b.contains(x)));
        assert_eq!(a.includes(b), b.members().all(|x| a.contains(x)));
    }
}

#[test]
fn ranges_decide_just_the_compares_that_their_members_agree_on() {
    for (a, b) in pairs(ranges().filter(|range| !range.is_empty())) {
        for predicate in PREDICATES {
            let always = |outcome| {
                a.members().all(|x| b.members().all(|y| compare_ints(predicate, x, y) == outcome))
            };
            let expected = [true, false].into_iter().find(|&outcome| always(outcome));
            assert_eq!(a.compare(predicate, b), expected, "{a:?} {predicate:?} {b:?}");
        }
    }
}

#[test]
fn known_bits_allow_every_result_and_are_exact_for_sums_and_logic() {
    use BinaryOp::*;
    let f = Function::parse("define void @f() {\n  ret void\n}");
    let masks = pairs(0..1_u128 << WIDTH).filter(|(zeros, ones)| zeros & ones == 0);
    let all = masks.map(|(zeros, ones)| Bits { width: WIDTH, zeros, ones });
    for op in [Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor] {
        for (a, b) in pairs(all.clone()) {
            let inputs = pairs(ints()).filter(|&(x, y)| a.allows(x) && b.allows(y));
            let results = inputs.filter_map(|(x, y)| {
                let inst = Inst::new(Op::Binary(op), Type::Int(WIDTH), [x.into(), y.into()]);
                fold::constant(&f, &inst)?.as_int()
            });
            let Some(best) = results.map(Bits::exactly).reduce(Bits::or_else) else { continue };
            let found = a.binary(op, Flags::empty(), b);
            assert_eq!(found.or_else(best), found, "{a:?} {op:?} {b:?}");
            assert!(found == best || !matches!(op, Add | Sub | And | Or | Xor));
        }
    }
}
