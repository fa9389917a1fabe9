//! Recognising the small idioms of IR, in whichever way they are spelled.

use super::prelude::*;

/// An integer constant, or the one that fills every lane of a vector.
pub fn uniform_int(value: Value) -> Option<Int> {
    match value.as_const()? {
        Constant::Int(int) => Some(*int),
        Constant::Zero(Type::Vector(vector)) => {
            vector.element.small_int_width().map(|width| Int::new(width, 0))
        }
        Constant::Aggregate { ty: Type::Vector(_), parts, .. } => {
            parts.first().filter(|first| parts.iter().all(|part| part == *first))?.as_int()
        }
        _ => None,
    }
}

pub fn is_all_ones(value: Value) -> bool {
    uniform_int(value).is_some_and(Int::is_all_ones)
}

/// The operands of `value`, if it is the result of `op`.
pub fn binary(f: &Function, value: Value, op: BinaryOp) -> Option<[Value; 2]> {
    flagged(f, value, op, Flags::empty())
}

/// As [`binary`], if the operation also has these flags.
pub(super) fn flagged(
    f: &Function,
    value: Value,
    op: BinaryOp,
    flags: Flags,
) -> Option<[Value; 2]> {
    let inst = f.def(value).filter(|inst| matches!(inst.op, Op::Binary(found) if found == op))?;
    inst.flags.contains(flags).then(|| [inst.operands[0], inst.operands[1]])
}

/// Of two operands, the one that is not `known`, if the other is.
pub(super) fn other_than(known: Value, [left, right]: [Value; 2]) -> Option<Value> {
    if left == known { Some(right) } else { (right == known).then_some(left) }
}

/// The operand of `value`, if it is the result of the cast `op`.
pub fn cast(f: &Function, value: Value, op: CastOp) -> Option<Value> {
    let inst = f.def(value)?;
    matches!(inst.op, Op::Cast(found) if found == op).then(|| inst.operands[0])
}

/// The arguments of `value`, if it is a call of `llvm.NAME`.
pub fn intrinsic<'f>(f: &'f Function, value: Value, name: &str) -> Option<&'f [Value]> {
    f.def(value)?.call().filter(|call| call.is_intrinsic(name)).map(|call| call.args())
}

/// `x`, if `value` is `xor x, -1`.
pub fn not(f: &Function, value: Value) -> Option<Value> {
    let [left, right] = binary(f, value, Xor)?;
    if is_all_ones(right) { Some(left) } else { is_all_ones(left).then_some(right) }
}

/// `And` or `Or` of two truth values, also as `select a, b, false` or `select a, true, b`.
pub fn logical_operation(inst: &Inst) -> Option<(BinaryOp, [Value; 2])> {
    [Or, And].into_iter().find_map(|op| Some((op, logical_operands(inst, op)?)))
}

/// `select a, true, false` can be read as either.
fn logical_operands(inst: &Inst, op: BinaryOp) -> Option<[Value; 2]> {
    match (inst.op, &inst.operands[..]) {
        _ if inst.ty.scalar() != Type::BOOL => None,
        (Op::Binary(found), &[a, b]) if found == op => Some([a, b]),
        (Op::Select, &[a, b, no]) if op == And && no.is_zero() => Some([a, b]),
        (Op::Select, &[a, yes, b]) if op == Or && is_all_ones(yes) => Some([a, b]),
        _ => None,
    }
}

/// The operands of `value`, if it is the logical `op` (`And` or `Or`) in either form.
pub fn logical(f: &Function, value: Value, op: BinaryOp) -> Option<[Value; 2]> {
    logical_operands(f.def(value)?, op).filter(|&[a, b]| f.type_of(a) == f.type_of(b))
}

/// An integer or pointer comparison.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Compare {
    pub predicate: Predicate,
    pub left: Value,
    pub right: Value,
    /// It is poison unless both sides have the same sign.
    pub same_sign: bool,
}

impl Compare {
    pub fn new(predicate: Predicate, left: Value, right: Value) -> Self {
        Self { predicate, left, right, same_sign: false }
    }

    pub fn of(inst: &Inst) -> Option<Self> {
        let Op::ICmp(predicate) = inst.op else { return None };
        let same_sign = inst.flags.contains(Flags::SAMESIGN);
        Some(Self { same_sign, ..Self::new(predicate, inst.operands[0], inst.operands[1]) })
    }

    /// The same statement with its sides exchanged.
    pub fn swapped(self) -> Self {
        Self { predicate: self.predicate.swapped(), left: self.right, right: self.left, ..self }
    }

    /// What is so when the comparison gives `outcome`.
    pub fn giving(self, outcome: bool) -> Self {
        if outcome { self } else { Self { predicate: self.predicate.inverse(), ..self } }
    }

    /// With `value` on the left, if it is one of the sides.
    pub fn about(self, value: Value) -> Option<Self> {
        [self, self.swapped()].into_iter().find(|compare| compare.left == value)
    }
}

pub fn compare(f: &Function, value: Value) -> Option<Compare> {
    Compare::of(f.def(value)?)
}

/// The parts of `icmp PREDICATE x, CONSTANT`.
pub fn compare_with_constant(f: &Function, value: Value) -> Option<(Predicate, Value, Int)> {
    let Compare { predicate, left, right, .. } = compare(f, value)?;
    Some((predicate, left, right.as_int()?))
}

/// `x`, if `value` is `trunc nuw x to i1`, which is to say `x != 0`.
pub fn truth_of(f: &Function, value: Value) -> Option<Value> {
    f.def(value).filter(|inst| inst.ty == Type::BOOL && inst.flags.contains(Flags::NUW))?;
    cast(f, value, Trunc)
}

/// The operands of a minimum or maximum, and the predicate by which the first would be chosen.
pub(super) fn extremum(inst: &Inst) -> Option<(Predicate, [Value; 2])> {
    let call = inst.call()?;
    let kinds = [("umin", Ule), ("umax", Uge), ("smin", Sle), ("smax", Sge)];
    let (_, predicate) = kinds.into_iter().find(|(name, _)| call.is_intrinsic(name))?;
    Some((predicate, call.args().try_into().ok()?))
}

/// As [`extremum`], also for one that is written as `a < b ? a : b`.
pub(super) fn extremum_in_any_form(f: &Function, value: Value) -> Option<(Predicate, [Value; 2])> {
    let inst = f.def(value)?;
    let (Op::Select, &[condition, yes, no]) = (inst.op, &inst.operands[..]) else {
        return extremum(inst);
    };
    let order = match compare(f, condition)?.about(yes).filter(|test| test.right == no)?.predicate {
        Ult | Ule => Ule,
        Ugt | Uge => Uge,
        Slt | Sle => Sle,
        Sgt | Sge => Sge,
        Eq | Ne => return None,
    };
    Some((order, [yes, no]))
}

/// The operation behind `llvm.sadd.with.overflow` and its kin, and whether it is signed.
pub fn checked_arithmetic(inst: &Inst) -> Option<(BinaryOp, bool)> {
    let (name, _) = inst.call()?.intrinsic()?.split_once(".with.overflow")?;
    let op = match name.get(1..)? {
        "add" => Add,
        "sub" => Sub,
        _ => Mul,
    };
    Some((op, name.starts_with('s')))
}
