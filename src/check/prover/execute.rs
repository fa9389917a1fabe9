//! Running one instruction on one side of a path.

use smallvec::SmallVec;

use super::Cause;
use super::path::{End, Flow, Path, SOURCE, Side, State, TARGET};
use super::term::{FALSE, Symbol, TRUE, Term};
use super::value::{Val, has_members, int_width};
use crate::ir::{
    BinaryOp, BlockId, Flags, Function, Inst, InstId, Int, Op, OtherOp, Predicate, Type, Value,
};

/// In edges, of both sides together. It ends a path round a loop that has no cut.
const LONGEST_PATH: u32 = 2000;

const DEEPEST_TREE: u32 = 8;

pub type Operands = SmallVec<[Val; 3]>;

/// Whether the result depends on the operands alone. Division may still be undefined.
pub fn is_computation(inst: &Inst) -> bool {
    use OtherOp::{ExtractElement, InsertElement, ShuffleVector};
    match inst.op {
        Op::Binary(op) => !is_division(op) || int_width(inst.ty).is_some(),
        Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Gep(_) => true,
        Op::ExtractValue(_) | Op::InsertValue(_) => true,
        Op::Other(op, _) => matches!(op, ExtractElement | InsertElement | ShuffleVector),
        Op::Call(_) => inst.call().is_some_and(super::claims::is_pure),
        _ => false,
    }
}

/// Whether a value is computed from arguments in such a way that each of those has no other use.
fn is_read_once(f: &Function, value: Value, depth: u32) -> bool {
    let is_tree = |inst: &Inst| {
        depth > 0
            && is_computation(inst)
            && inst.operands.iter().all(|&it| is_read_once(f, it, depth - 1))
    };
    value.as_int().is_some() || f.use_count(value) == 1 && f.def(value).is_none_or(is_tree)
}

fn is_division(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem)
}

impl<'a> Path<'a, '_> {
    pub fn execute(&mut self, side: Side, id: InstId) -> Flow {
        let f = self.f[side];
        let (inst, block) = (&f[id], f.block_of(id));
        // The cases of a switch are read as they are needed.
        let count = if inst.op == Op::Switch { 1 } else { inst.operands.len() };
        let operands = (0..count).map(|at| self.read(side, inst.operands[at], Some((id, at))));
        let operands = operands.collect::<Flow<Operands>>()?;
        if inst.op.is_terminator() {
            self.check_loop_promises(side, id)?;
        } else if self.use_variable(side, id, &operands)? {
            return Ok(());
        }
        let result = match inst.op {
            Op::Jump => return self.follow(side, block, 0),
            Op::Branch | Op::Switch => return self.branch(side, block, operands[0]),
            Op::IndirectBr => return self.jump_indirectly(side, block, operands[0]),
            Op::Unreachable if side == SOURCE => return Err(End::Done),
            Op::Unreachable => return self.fail(Cause::Undefined("reach `unreachable`")),
            Op::Freeze => Some(self.freeze(side, id, operands[0])),
            Op::Load(how) if how.is_simple() => Some(self.load(side, inst, operands[0])?),
            Op::Store(how) if how.is_simple() => {
                self.store(side, inst, operands[0], operands[1]).map(|()| None)?
            }
            Op::Call(_) if inst.call().is_some_and(super::claims::is_plain_assume) => {
                let is_false = self.v.negate(operands[0]);
                self.demand_false(side, is_false, "break an `llvm.assume`").map(|()| None)?
            }
            _ if is_computation(inst) => Some(self.evaluate(side, inst, operands)?),
            _ => return self.perform(side, id, operands),
        };
        self.sides[side].values.extend(result.map(|result| (id, result)));
        self.go_on_after(side, id);
        Ok(())
    }

    pub fn go_on_after(&mut self, side: Side, inst: InstId) {
        let next = self.f[side].next_inst(inst).expect("a block ends with its terminator");
        self.sides[side].state = State::Before(next);
    }

    /// Of an instruction that [`is_computation`].
    pub fn evaluate(&mut self, side: Side, inst: &Inst, mut operands: Operands) -> Flow<Val> {
        let symbol = match inst.call() {
            Some(call) => {
                operands = self.pass_arguments(side, call, &operands)?;
                operands.pop();
                Symbol::Intrinsic(call.intrinsic().expect("only intrinsics are pure"))
            }
            None => Symbol::Operation(inst.op, inst.ty),
        };
        if let Op::Binary(op) = inst.op
            && is_division(op)
        {
            self.check_division(side, op, operands[0], operands[1])?;
        }
        let key = (symbol, inst.flags - Flags::FAST, operands);
        let value = self.computed.get(&key).copied().unwrap_or_else(|| {
            let (flags, operands) = (key.1, &key.2[..]);
            let known = match (symbol, inst.op) {
                (Symbol::Intrinsic(name), _) => self.v.intrinsic(name, inst.ty, operands),
                (_, Op::Gep(indexed)) => self.element_address(indexed, flags, inst.ty, operands),
                (_, op) => Some(self.v.compute(op, flags, inst.ty, operands)),
            };
            known.unwrap_or_else(|| self.v.opaque(symbol, flags, inst.ty, operands))
        });
        let inputs = if inst.op == Op::Select { &[][..] } else { &key.2 };
        let relaxed = self.relax(side, inst.flags, value, inputs);
        self.computed.insert(key, value);
        self.check_metadata(side, inst, value)?;
        self.receive_result(side, inst, relaxed)
    }

    fn check_division(&mut self, side: Side, op: BinaryOp, a: Val, b: Val) -> Flow {
        let width = self.v.width(self.v[a].ty);
        let is = |path: &mut Self, value, int: Int| {
            let constant = path.constant(side, int.into());
            path.v.compare(Predicate::Eq, Flags::empty(), value, constant)
        };
        let is_zero = is(self, b, Int::new(width, 0));
        self.demand_false(side, is_zero, "divide by zero")?;
        if matches!(op, BinaryOp::UDiv | BinaryOp::URem) {
            return Ok(());
        }
        let by_minus_one = is(self, b, Int::all_ones(width));
        let of_least = is(self, a, Int::signed_min(width));
        let never = self.constant(side, Value::bool(false));
        let overflows = self.v.select(by_minus_one, of_least, never);
        self.demand_false(side, overflows, "overflow in a division")
    }

    /// Applies fast-math flags. Some promise that no NaN or infinity is seen, and the others let
    /// the result be inexact. An exact result is one of those allowed, so the target may be given the source's.
    fn relax(&mut self, side: Side, flags: Flags, value: Val, inputs: &[Val]) -> Val {
        let (ty, bits) = (self.v[value].ty, self.v[value].bits);
        let promises = if has_members(ty) { Flags::empty() } else { Flags::NNAN | Flags::NINF };
        let mut licence = (flags & Flags::FAST) - promises;
        if side == SOURCE {
            if matches!(ty.scalar(), Type::Float(_)) || !licence.is_empty() {
                self.relaxed.entry(bits).or_default().push(licence);
            }
        } else if let Some(given) = self.relaxed.get(&bits).filter(|it| !it.contains(&licence)) {
            licence = given.iter().copied().find(|it| it.contains(licence)).unwrap_or(licence);
        }
        let mut result = value;
        if !licence.is_empty() {
            let symbol = Symbol::Property("inexact", licence.bits().into(), 0);
            let operands: Operands = inputs.iter().copied().chain([value]).collect();
            let inexact = self.computed.get(&(symbol, licence, operands.clone())).copied();
            result = inexact.unwrap_or_else(|| self.inexact(symbol, value, &operands));
            self.computed.insert((symbol, licence, operands), result);
        }
        for flag in (flags & promises).iter() {
            let name = if flag == Flags::NNAN { "nnan" } else { "ninf" };
            let mut broken = FALSE;
            for &number in inputs.iter().chain([&value]) {
                let kind = self.v.t.apply(Symbol::Operation(Op::Freeze, self.v[number].ty), 8, &[]);
                let is_special = self.v.t.property(name, &[kind, self.v[number].bits]);
                broken = self.v.t.or(broken, is_special);
            }
            result = self.v.poison_if(result, (name, 0), broken);
        }
        result
    }

    fn inexact(&mut self, symbol: Symbol, exact: Val, operands: &[Val]) -> Val {
        let args: Vec<_> = operands.iter().map(|&it| self.v[it].bits).collect();
        let ty = self.v[exact].ty;
        let bits = self.v.t.apply(symbol, self.v.width(ty), &args);
        let parts = self.v.derive(symbol, ty, &[exact], bits);
        self.v.add(parts)
    }

    /// The source may pick what the target picks, once for each `freeze`.
    fn freeze(&mut self, side: Side, id: InstId, operand: Val) -> Val {
        let twin = (0..self.frozen.len()).filter(|_| side == TARGET).find(|&at| {
            let claim = self.v.refines(self.frozen[at].0, operand);
            self.is_plain(claim)
        });
        if let Some(at) = twin {
            return self.frozen.remove(at).1;
        }
        let (old, symbol) = (self.v[operand].clone(), self.v.t.fresh_symbol());
        let picked = self.v.plain(symbol, old.ty, None);
        let thaws = side == TARGET && self.effort.thaws && !has_members(old.ty);
        let keeps = if thaws { self.v.t.not(old.poison) } else { self.v.is_well_defined(operand) };
        if self.v.t.resolve(keeps) == TRUE {
            return operand;
        }
        let mut new = if thaws { old.clone() } else { self.v[picked].clone() };
        new.bits = self.v.t.ite(keeps, old.bits, self.v[picked].bits);
        new.origin = self.v.t.ite(keeps, old.origin, self.v[picked].origin);
        (new.poison, new.is_any, new.shape) = (FALSE, FALSE, self.v[picked].shape);
        let f = self.f[side];
        if thaws && f.block_of(id) == f.entry() && is_read_once(f, f[id].operands[0], DEEPEST_TREE)
        {
            // No other use can see these inputs differently, so the one reading is the frozen one.
            (new.undef, new.repeats, new.loose) = (FALSE, FALSE, SmallVec::new());
        }
        let result = self.v.add(new);
        self.frozen.extend((side == SOURCE).then_some((operand, result)));
        result
    }

    fn branch(&mut self, side: Side, block: BlockId, condition: Val) -> Flow {
        const WHAT: &str = "branch on poison or undef";
        if side == SOURCE {
            self.demand_well_defined(side, condition, WHAT)?;
        }
        let (slot, is_forced) = self.pick_slot(side, block, self.v[condition].bits)?;
        if side == TARGET {
            // If the source's path leaves one way only, then every member of the set goes that way.
            let can_differ = match is_forced && self.f[side].successor_count(block) > 1 {
                true => self.v.has_unseen_members(condition),
                false => self.v[condition].undef,
            };
            let is_defined = self.v.t.neither(self.v[condition].poison, can_differ);
            self.demand(side, is_defined, WHAT)?;
        }
        self.follow(side, block, slot)
    }

    /// Also says whether the facts allowed no other slot.
    fn pick_slot(&mut self, side: Side, block: BlockId, bits: Term) -> Flow<(usize, bool)> {
        let (f, bits) = (self.f[side], self.v.t.resolve(bits));
        if f.terminator_op(block) == Op::Branch {
            let opposite = self.v.t.not(bits);
            return self.pick(side, block, &[bits, opposite]);
        }
        if let Some(known) = self.v.t.constant(bits).filter(|_| self.is_modelled(side, block)) {
            let case = f.cases(block).position(|(case, _)| case.as_int() == Some(known));
            return Ok((case.map_or(0, |case| case + 1), true));
        } else if !self.is_modelled(side, block) {
            return Err(Cause::Unmodelled("a switch on more than 128 bits").into());
        }
        self.spend(f.successor_count(block) as u32 / 8)?;
        let case = |(case, _): (Value, _)| self.v.t.is(bits, case.int_bits().unwrap_or(0));
        let mut conditions: Vec<_> = f.cases(block).map(case).collect();
        let default = conditions.iter().fold(TRUE, |none, &case| {
            let other = self.v.t.not(case);
            self.v.t.and(none, other)
        });
        conditions.insert(0, default);
        self.pick(side, block, &conditions)
    }

    fn is_modelled(&self, side: Side, switch: BlockId) -> bool {
        let f = self.f[side];
        f.switch(switch).is_some_and(|(value, _)| int_width(f.type_of(value)).is_some())
    }

    /// Forks over the slots of a block, of whose conditions some is true. Also says whether
    /// the facts alone rule out some successor, and leave just one.
    fn pick(&mut self, side: Side, block: BlockId, conditions: &[Term]) -> Flow<(usize, bool)> {
        let mut open: Vec<_> =
            (0..conditions.len()).filter(|&at| conditions[at] != FALSE).collect();
        if side == TARGET && open.len() > 1 {
            if self.holds(conditions[open[0]]) {
                open.truncate(1);
            } else if open.len() > 2 || conditions.len() > 2 {
                open.retain(|&at| self.is_possible(conditions[at]));
            } else if !self.is_possible(conditions[0]) {
                open.remove(0);
            }
        }
        let f = self.f[side];
        let end = |slot: usize| (slot < f.successor_count(block)).then(|| f.successor(block, slot));
        if let [first, _, ..] = open[..]
            && side == TARGET
            && open.iter().all(|&slot| end(slot) == end(first))
        {
            return Ok((first, f.unique_successor(block).is_none()));
        }
        let way = open[self.choose(open.len())?];
        if self.effort.prunes && open.len() > 1 && !self.is_possible(conditions[way]) {
            return Err(End::Done);
        }
        self.assume(conditions[way])?;
        Ok((way, open.len() == 1))
    }

    fn is_possible(&mut self, condition: Term) -> bool {
        let opposite = self.v.t.not(condition);
        !self.holds(opposite)
    }

    /// The number of the block that an address stands for.
    pub fn label_at(&mut self, address: Term) -> Term {
        self.v.t.apply(Symbol::Property("label", 0, 0), self.v.width(Type::Int(32)), &[address])
    }

    fn jump_indirectly(&mut self, side: Side, block: BlockId, address: Val) -> Flow {
        const WHAT: &str = "jump to an address that is not listed";
        if !self.cuts.shares_ids() {
            return Err(Cause::Unmodelled("`indirectbr`").into());
        }
        self.demand_well_defined(side, address, WHAT)?;
        let (label, [source, _], f) = (self.label_at(self.v[address].bits), self.f, self.f[side]);
        // An address is known by the source's block, and may stand for another in the target.
        let mut stands_for = |target| {
            let names = f.addressed_blocks().filter(|&(_, meant)| meant == Some(target));
            let olds =
                names.filter_map(|(name, _)| source.addressed_blocks().find(|it| it.0 == name)?.1);
            let is_one: Vec<_> = olds.map(|old| self.v.t.is(label, old.index() as u128)).collect();
            self.v.t.any(is_one)
        };
        let mut conditions: Vec<_> = f.successors(block).map(&mut stands_for).collect();
        let is_listed = self.v.t.any(conditions.clone());
        conditions.push(self.v.t.not(is_listed));
        match self.pick(side, block, &conditions)?.0 {
            slot if slot + 1 < conditions.len() => self.follow(side, block, slot),
            _ if side == SOURCE => Err(End::Done),
            _ => self.fail(Cause::Undefined(WHAT)),
        }
    }

    /// Takes an edge, and gives the phis at its end their values, all at once.
    pub fn follow(&mut self, side: Side, from: BlockId, slot: usize) -> Flow {
        let f = self.f[side];
        let to = f.successor(from, slot);
        self.length += 1;
        if self.length > LONGEST_PATH {
            return Err(Cause::TooLarge.into());
        }
        let mut arrivals = SmallVec::<[_; 8]>::new();
        for phi in f.phis(to) {
            let entry = f[phi].entries_from(from).next().expect("a phi has an entry for each edge");
            let value = self.read(side, f[phi].operands[entry], Some((phi, entry)))?;
            let value = self.relax(side, f[phi].flags, value, &[]);
            arrivals.push((phi, self.receive_result(side, &f[phi], value)?));
        }
        self.sides[side].values.extend(arrivals);
        self.sides[side].state = match self.cuts.stops(side, from, to) {
            true => State::AtCut(to),
            false => State::Before(f.first_non_phi(to)),
        };
        Ok(())
    }
}
