//! The instructions that neither call nor jump.

use smallvec::SmallVec;

use super::access::joined;
use super::machine::Machine;
use super::memory::Home;
use super::value::{Datum, Scalar, mask, member_count, member_types};
use super::{Going, integer, unmodelled};
use crate::ir::{
    Access, BinaryOp, CastOp, Flags, Function, Inst, Op, OtherOp, Predicate, Type, Value,
};
use crate::text::tokens;

pub type Operands = SmallVec<[Datum; 3]>;

impl Machine<'_> {
    /// Applies `operation` to each lane of a vector of type `ty`, or once if that is a scalar.
    pub(super) fn lanewise(
        &mut self,
        ty: Type,
        operands: &[Datum],
        mut operation: impl FnMut(&mut Self, &[Scalar]) -> Going<Scalar>,
    ) -> Going<Datum> {
        self.check_size(ty)?;
        let mut lane = |index| {
            let scalars: SmallVec<[_; 3]> = operands.iter().map(|all| all.lane(index)).collect();
            operation(self, &scalars).map(Datum::One)
        };
        match member_count(ty) {
            Some(count) => (0..count).map(lane).collect(),
            None => lane(0),
        }
    }

    /// The result of an instruction or a constant expression.
    pub(super) fn evaluate(&mut self, f: &Function, inst: &Inst) -> Going<Datum> {
        let x = self.operands(&inst.operands)?;
        let (ty, flags) = (inst.ty, inst.flags);
        let first = inst.operands.first().map_or(Type::Void, |&operand| f.type_of(operand));
        match inst.op {
            Op::Binary(op) => self.lanewise(ty, &x, |m, x| m.binary(op, flags, x, ty.scalar())),
            Op::FNeg | Op::FCmp(_) | Op::ICmp(_) => {
                self.lanewise(ty, &x, |m, x| match (inst.op, first.scalar()) {
                    (Op::ICmp(test), ty) => {
                        m.integer_compare(test, flags, [x[0], x[1]], m.width(ty)?)
                    }
                    (Op::FCmp(test), Type::Float(format)) => {
                        m.float_compare(test, flags, [x[0], x[1]], format)
                    }
                    (_, Type::Float(format)) => m.float_sign("fneg", flags, x, format),
                    (_, other) => unmodelled(format!("the type {other}")),
                })
            }
            Op::Cast(CastOp::BitCast) => self.bitcast(&x[0], first, ty),
            Op::Cast(op) => {
                self.lanewise(ty, &x, |m, x| m.cast(op, flags, x[0], [first, ty].map(Type::scalar)))
            }
            Op::Select => {
                let chosen = self.select_members(&x[0], [&x[1], &x[2]], ty)?;
                self.with_float_flags(chosen, inst)
            }
            Op::Freeze => {
                x[0].map(ty, &mut |x, ty| self.width(ty).map(|w| self.chooser.freeze(x, w)))
            }
            Op::Gep(source) => {
                let widths = inst.operands[1..].iter().map(|&x| self.width(f.type_of(x).scalar()));
                let widths = widths.collect::<Going<SmallVec<[_; 3]>>>()?;
                self.lanewise(ty, &x, |m, x| {
                    let indices: SmallVec<[_; 3]> =
                        x[1..].iter().copied().zip(widths.iter().copied()).collect();
                    m.element_pointer((source, flags), (x[0], ty.scalar()), &indices)
                })
            }
            Op::Alloca { contents, align, .. } => self.alloca(inst, contents, align, x[0].scalar()),
            Op::Load(access) => {
                let loaded = self.load(x[0].scalar(), ty, access)?;
                self.keep_metadata(loaded, inst)
            }
            Op::Store(access) => {
                self.store(x[1].scalar(), &x[0], first, access).map(|()| Datum::void())
            }
            Op::ExtractValue(path) => Ok(path
                .iter()
                .fold(&x[0], |whole, &index| &whole.members()[index as usize])
                .clone()),
            Op::InsertValue(path) => Ok(inserted(&x[0], &path, &x[1])),
            Op::Other(op, text) => self.other(op, &text, &x, [first, ty]),
            other => unmodelled(format!("`{}`", other.keyword())),
        }
    }

    pub(super) fn operands(&mut self, values: &[Value]) -> Going<Operands> {
        values.iter().map(|&value| self.operand(value)).collect()
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        x: &[Scalar],
        ty: Type,
    ) -> Going<Scalar> {
        match ty {
            Type::Float(format) => self.float_arithmetic(op.keyword(), flags, x, format),
            _ => self.integer_binary(op, flags, [x[0], x[1]], self.width(ty)?),
        }
    }

    fn cast(
        &mut self,
        op: CastOp,
        flags: Flags,
        x: Scalar,
        [from, to]: [Type; 2],
    ) -> Going<Scalar> {
        use CastOp::*;
        match op {
            Trunc | ZExt | SExt | PtrToInt | PtrToAddr | IntToPtr => {
                self.resize(op, flags, x, [self.width(from)?, self.width(to)?])
            }
            AddrSpaceCast => unmodelled("`addrspacecast`"),
            _ => self.float_cast((op, false), flags, x, [from, to]),
        }
    }

    pub(super) fn bitcast(&mut self, datum: &Datum, from: Type, to: Type) -> Going<Datum> {
        let (old, new) = (self.width(from.scalar())?, self.width(to.scalar())?);
        let count = member_count(from).unwrap_or(1);
        let mut lanes: Vec<_> = (0..count).map(|index| datum.lane(index)).collect();
        if old != new {
            let is_big_endian = self.layout().is_big_endian();
            let piece = (1..=old).rfind(|size| old % size == 0 && new % size == 0).unwrap_or(1);
            lanes.iter_mut().for_each(|lane| *lane = self.exposed(*lane, old));
            is_big_endian.then(|| lanes.reverse());
            let cut = |lane: Scalar| (0..old / piece).map(move |at| lane.slice(at * piece, piece));
            let pieces: Vec<_> = lanes.into_iter().flat_map(cut).collect();
            let groups = pieces.chunks((new / piece) as usize);
            lanes = groups.map(|group| joined(group.iter().copied(), piece)).collect();
            is_big_endian.then(|| lanes.reverse());
        }
        Ok(if to.is_vector() {
            lanes.into_iter().map(Datum::One).collect()
        } else {
            lanes[0].into()
        })
    }

    fn select_members(&mut self, condition: &Datum, arms: [&Datum; 2], ty: Type) -> Going<Datum> {
        if member_count(ty).is_none() {
            let width = self.width(ty)?;
            return Ok(self.select(condition.scalar(), arms.map(Datum::scalar), width).into());
        }
        (member_types(ty).enumerate())
            .map(|(at, ty)| {
                self.select_members(
                    &condition.lane(at).into(),
                    arms.map(|arm| &arm.members()[at]),
                    ty,
                )
            })
            .collect()
    }

    pub(super) fn with_float_flags(&mut self, datum: Datum, inst: &Inst) -> Going<Datum> {
        if inst.flags.is_empty() {
            return Ok(datum);
        }
        datum.map(inst.ty, &mut |x, ty| match ty {
            Type::Float(format) => Ok(self.float_flags(inst.flags, x, format)),
            _ => Ok(x),
        })
    }

    fn alloca(&mut self, inst: &Inst, contents: Type, align: u64, count: Scalar) -> Going<Datum> {
        let count = self.settled(count, "the number of elements")?;
        let size = u64::try_from(count).unwrap_or(u64::MAX).saturating_mul(self.stride(contents)?);
        let fill = Scalar::undef(8, self.origin("nothing has been stored there"));
        let label = format!("%{}", inst.name).into();
        let pointer = self.memory.allocate(Home::Local, label, size, align, fill.into())?;
        self.adopt(pointer.object);
        Ok(pointer.into())
    }

    fn other(
        &mut self,
        op: OtherOp,
        text: &str,
        x: &[Datum],
        [first, ty]: [Type; 2],
    ) -> Going<Datum> {
        match op {
            OtherOp::ExtractElement => {
                let lane = self.at_lane(x[1].scalar(), first, |at| x[0].lane(at).into())?;
                Ok(lane.scalar().into())
            }
            OtherOp::InsertElement => {
                self.at_lane(x[2].scalar(), ty, |at| inserted(&x[0], &[at as u32], &x[1]))
            }
            OtherOp::ShuffleVector => self.shuffle(text, x, first, ty),
            OtherOp::Fence => Ok(Datum::void()),
            OtherOp::AtomicRmw => self.read_modify_write(text, x, ty),
            OtherOp::CmpXchg => self.compare_exchange(text, x, ty.member(0).unwrap_or(ty)),
            OtherOp::LandingPad => Ok(self.landed.clone()),
            _ => unmodelled(format!("`{}`", op.keyword())),
        }
    }

    /// What `action` makes of a lane of `vector`, or poison if there is no such lane.
    fn at_lane(
        &mut self,
        index: Scalar,
        vector: Type,
        action: impl Fn(usize) -> Datum,
    ) -> Going<Datum> {
        if index.is_poison()
            || index.bits | index.undef >= member_count(vector).unwrap_or(0) as u128
        {
            let origin =
                if index.is_poison() { index.origin } else { self.origin("there is no such lane") };
            return self.filled(vector, &|_| Scalar::poison(origin));
        }
        self.rely_on(index, "the number of a lane");
        Ok(action(index.bits as usize))
    }

    fn shuffle(&mut self, text: &str, x: &[Datum], from: Type, ty: Type) -> Going<Datum> {
        let picks = text.rsplit(Op::HOLE).next().and_then(|rest| rest.strip_prefix(", "));
        let Some(picks) = picks.and_then(|picks| self.program.main.facts().read_constant(picks))
        else {
            return unmodelled("this mask of a `shufflevector`");
        };
        let (picks, count) = (self.operand(picks)?, member_count(from).unwrap_or(1));
        self.lanewise(ty, &[picks], |m, pick| {
            let at = pick[0].bits as usize;
            Ok(match pick[0].flaw() {
                Some(_) => Scalar::poison(m.origin("its mask picks no lane")),
                None => x[at / count].lane(at % count),
            })
        })
    }

    /// There is only one thread, so an atomic operation is a load and a store.
    fn read_modify_write(&mut self, text: &str, x: &[Datum], ty: Type) -> Going<Datum> {
        use BinaryOp::*;
        let (access, pointer) = (atomic_access(text), x[0].scalar());
        let old = self.load(pointer, ty, access)?;
        let name = tokens(text)
            .map(|token| token.text)
            .find(|word| !matches!(word.trim(), "" | "volatile"));
        let (name, none) = (name.unwrap_or(""), Flags::empty());
        let new = self.lanewise(ty, &[old.clone(), x[1].clone()], |m, x| {
            let (ty, width) = (ty.scalar(), m.width(ty.scalar())?);
            let plain =
                [Add, Sub, And, Or, Xor, FAdd, FSub].into_iter().find(|op| op.keyword() == name);
            match (plain, name, ty) {
                (Some(op), ..) => m.binary(op, none, x, ty),
                (_, "xchg", _) => Ok(x[1]),
                (_, "nand", _) => {
                    let both = m.binary(And, none, x, ty)?;
                    m.binary(Xor, none, &[both, Scalar::exact(mask(width))], ty)
                }
                (_, "max" | "min", _) => m.integer_intrinsic(&format!("s{name}"), x, [width; 2]),
                (_, "fmax" | "fmin", Type::Float(format)) => {
                    m.float_arithmetic(&format!("{}num", &name[1..]), none, x, format)
                }
                _ => m.integer_intrinsic(name, x, [width; 2]),
            }
        })?;
        self.store(pointer, &new, ty, access).map(|()| old)
    }

    fn compare_exchange(&mut self, text: &str, x: &[Datum], ty: Type) -> Going<Datum> {
        let (access, pointer) = (atomic_access(text), x[0].scalar());
        let old = self.load(pointer, ty, access)?;
        let operands = [old.scalar(), x[1].scalar()];
        let is_equal =
            self.integer_compare(Predicate::Eq, Flags::empty(), operands, self.width(ty)?)?;
        if self.settled(is_equal, "the comparison")? == 1 {
            if tokens(text).any(|token| token.text == "weak") {
                self.doubt("whether a weak `cmpxchg` fails");
            }
            self.store(pointer, &x[2], ty, access)?;
        }
        Ok([old, is_equal.into()].into_iter().collect())
    }

    /// `name` is one that [`integer::intrinsic`] knows. The widths are of operands and result.
    pub(super) fn integer_intrinsic(
        &mut self,
        name: &str,
        x: &[Scalar],
        [from, to]: [u32; 2],
    ) -> Going<Scalar> {
        let Some((count, operation)) = integer::intrinsic(name) else {
            return unmodelled(format!("the operation `{name}`"));
        };
        let x: SmallVec<[_; 3]> = x.iter().take(count).map(|&x| self.exposed(x, from)).collect();
        let may_be_poison = matches!(name, "abs" | "ctlz" | "cttz") && x[1].bits == 1;
        let spread = || super::choice::Spread::anywhere(to, may_be_poison);
        self.compute(&x, spread, |x| operation(x, from).map(|bits| bits & mask(to)))
    }
}

fn atomic_access(text: &str) -> Access {
    let align = text.rsplit(' ').next().and_then(|number| number.parse().ok()).unwrap_or(1);
    Access { volatile: tokens(text).any(|token| token.text == "volatile"), ..Access::simple(align) }
}

fn inserted(whole: &Datum, path: &[u32], new: &Datum) -> Datum {
    let Some((&index, rest)) = path.split_first() else { return new.clone() };
    let members = whole.members().iter().zip(0..);
    members
        .map(|(old, at)| if at == index { inserted(old, rest, new) } else { old.clone() })
        .collect()
}
