//! The values that a path finds when it starts, and what is known of them.
//!
//! All premises are about the source. The target's values refine their counterparts, and a more
//! defined input only makes it do less, so it is run on the source's values.

use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::Cause;
use super::execute::{Operands, is_computation};
use super::path::{Flow, Path, Reader, SOURCE, Side, TARGET};
use super::term::{FALSE, Symbol, TRUE};
use super::value::{Parts, Val, has_members, int_width};
use crate::graph::Dominators;
use crate::ir::{BinaryOp, BlockId, CastOp, Constant, Function, Inst, InstId, Int, Op, Value};

const DEEPEST_DEFINITION: u32 = 8;
const MOST_DOMINATORS: usize = 16;
const LARGEST_WEB: usize = 200;

impl Path<'_, '_> {
    pub fn read(&mut self, side: Side, value: Value, reader: Reader) -> Flow<Val> {
        if let Some(&known) = value.as_inst().and_then(|inst| self.sides[side].values.get(&inst)) {
            return Ok(known);
        }
        match side {
            SOURCE => self.input(value, DEEPEST_DEFINITION),
            _ => self.target_input(value, reader, DEEPEST_DEFINITION),
        }
    }

    fn target_input(&mut self, value: Value, reader: Reader, depth: u32) -> Flow<Val> {
        let id = match (self.cuts.counterpart(self, value, reader), value) {
            (Some(counterpart), _) => return self.input(counterpart, DEEPEST_DEFINITION),
            (None, Value::Arg(_)) => return self.input(value, 0),
            (None, Value::Const(_)) => return Ok(self.constant(TARGET, value)),
            (None, Value::Inst(id)) => id,
        };
        if let Some(&known) = self.inputs.get(&(TARGET, value)) {
            return Ok(known);
        } else if self.cuts.shares_ids() {
            return Err(Cause::Values.into());
        }
        let inst = &self.f[TARGET][id];
        let result = if depth > 0 && is_computation(inst) {
            let operands = inst.operands.iter().map(|&it| self.target_input(it, None, depth - 1));
            let operands = operands.collect::<Flow<Operands>>()?;
            self.evaluate(TARGET, inst, operands)?
        } else {
            self.v.unknown(self.type_held(TARGET, id))
        };
        self.inputs.insert((TARGET, value), result);
        Ok(result)
    }

    /// What a value of the source was at the start. Its definition must dominate the start.
    fn input(&mut self, value: Value, depth: u32) -> Flow<Val> {
        let value = value.as_inst().map_or(value, |inst| self.cuts.representative(inst));
        if let Some(&known) = self.inputs.get(&(SOURCE, value)) {
            return Ok(known);
        }
        let f = self.f[SOURCE];
        let result = match value {
            Value::Const(_) => return Ok(self.constant(SOURCE, value)),
            Value::Arg(index) => {
                let argument = &f.arguments()[index as usize];
                let passed = self.v.unknown(argument.ty);
                self.inputs.insert((TARGET, value), passed);
                self.note_argument(passed, argument.attrs);
                self.apply_attributes(SOURCE, passed, &[argument.attrs])?
            }
            Value::Inst(id) if self.effort.premises && depth > 0 && is_computation(&f[id]) => {
                let operands = f[id].operands.iter().map(|&it| self.input(it, depth - 1));
                let operands = operands.collect::<Flow<Operands>>()?;
                self.evaluate(SOURCE, &f[id], operands)?
            }
            Value::Inst(id) if self.cuts.is_variable(SOURCE, id) => {
                self.v.unknown(self.type_held(SOURCE, id))
            }
            Value::Inst(id) => self.opaque_input(id)?,
        };
        self.inputs.insert((SOURCE, value), result);
        Ok(result)
    }

    fn opaque_input(&mut self, id: InstId) -> Flow<Val> {
        let f = self.f[SOURCE];
        let value = self.result_of(&f[id]);
        if self.effort.premises {
            for (part, of_poison) in [(self.v[value].poison, true), (self.v[value].undef, false)] {
                if is_always_defined(f, id, of_poison) {
                    let is_defined = self.v.t.not(part);
                    self.assume(is_defined)?;
                }
            }
        }
        if let Some(choices) = self.effort.premises.then(|| constant_choices(f, id)).flatten() {
            let Parts { bits, poison, .. } = self.v[value];
            let is_one: Vec<_> =
                choices.iter().map(|it| self.v.t.is(bits, it.unsigned())).collect();
            let fact = self.v.t.any(is_one.into_iter().chain([poison]));
            self.assume(fact)?;
        }
        self.receive_result(SOURCE, &f[id], value)
    }

    /// The values that the caller passes, of the arguments that have been read.
    pub fn passed(&self, index: usize) -> Option<Val> {
        self.inputs.get(&(TARGET, Value::Arg(index as u32))).copied()
    }

    pub fn constant(&mut self, side: Side, value: Value) -> Val {
        if let Some(&known) = self.inputs.get(&(SOURCE, value)) {
            return known;
        }
        let constant = value.as_const().expect("it is a constant");
        let (symbol, ty) = (Symbol::Constant(value), constant.ty());
        let result = match constant {
            Constant::Int(int) => {
                let bits = self.v.t.int(*int);
                self.v.plain(symbol, ty, Some(bits))
            }
            Constant::Zero(_) if ty.is_ptr() => {
                let bits = self.v.t.number(self.v.width(ty), 0);
                self.v.plain(symbol, ty, Some(bits))
            }
            Constant::Global(global) => self.address_of(side, global),
            Constant::Expression { .. } => self.expression(side, value),
            _ => self.literal(value, constant),
        };
        self.inputs.insert((SOURCE, value), result);
        result
    }

    fn literal(&mut self, value: Value, constant: &Constant) -> Val {
        let plain = self.v.plain(Symbol::Constant(value), constant.ty(), None);
        let bits = self.v[plain].bits;
        let has = |kind: fn(&Constant) -> bool| contains(constant, kind);
        let mut fact = TRUE;
        if has_members(constant.ty())
            && !has(|it| matches!(it, Constant::Poison(_) | Constant::Expression { .. }))
        {
            let poison = self.v.holds_poison(plain);
            fact = self.v.t.not(poison);
        } else if let Some(block) = self.f[SOURCE].addressed_block(value) {
            let label = self.label_at(bits);
            fact = self.v.t.is(label, block.index() as u128);
        }
        // Nothing has been said of these bits yet, so the fact contradicts no other.
        _ = self.v.t.assume(fact);
        let holds_undef = has(|it| matches!(it, Constant::Undef(_)));
        self.v.changed(plain, |parts| match constant {
            Constant::Poison(_) => parts.poison = TRUE,
            Constant::Undef(_) => {
                (parts.undef, parts.is_any, parts.loose) = (TRUE, TRUE, smallvec![TRUE])
            }
            _ if holds_undef => (parts.undef, parts.loose) = (TRUE, smallvec![TRUE]),
            _ => {}
        })
    }

    fn expression(&mut self, side: Side, value: Value) -> Val {
        let inst = self.f[side].operation(value).filter(|inst| is_computation(inst));
        let result = inst.and_then(|inst| {
            let operands = inst.operands.iter().map(|&it| self.constant(side, it)).collect();
            self.evaluate(side, &inst, operands).ok()
        });
        result.unwrap_or_else(|| self.v.unknown(self.f[side].type_of(value)))
    }

    /// Assumes what the branches and the `llvm.assume`s on every way to the start have established.
    pub fn assume_way_here(&mut self, dominators: &Dominators<BlockId>) -> Flow {
        let (f, start) = (self.f[SOURCE], self.sides[SOURCE].start);
        let above = std::iter::successors(Some(start), |&block| dominators.parent(block));
        for block in above.take(MOST_DOMINATORS) {
            let assumes =
                f.insts(block).filter(|&it| block != start && f[it].is_intrinsic("assume"));
            for assume in assumes {
                let condition = self.input(f[assume].operands[0], DEEPEST_DEFINITION)?;
                let is_false = self.v.negate(condition);
                self.demand_false(SOURCE, is_false, "")?;
            }
            let Some(from) = dominators.parent(block) else { break };
            if !matches!(f.terminator_op(from), Op::Branch | Op::Switch) {
                continue;
            }
            let condition = self.input(f[f.terminator(from)].operands[0], DEEPEST_DEFINITION)?;
            self.demand_well_defined(SOURCE, condition, "")?;
            if f.unique_predecessor(block) == Some(from) {
                self.assume_edge(from, block, condition)?;
            }
        }
        Ok(())
    }

    fn assume_edge(&mut self, from: BlockId, to: BlockId, condition: Val) -> Flow {
        let (f, bits) = (self.f[SOURCE], self.v[condition].bits);
        let (cases, default): (Vec<_>, _) = match f.branch(from) {
            Some((_, [yes, no])) => (vec![(Value::bool(true), yes)], no),
            None if int_width(self.v[condition].ty).is_none() => return Ok(()),
            None => (f.cases(from).collect(), f.successor(from, 0)),
        };
        let mut listed = FALSE;
        for (case, _) in cases.into_iter().filter(|&(_, target)| (target == to) != (default == to))
        {
            let is_case = self.v.t.is(bits, case.int_bits().unwrap_or(0));
            listed = self.v.t.or(listed, is_case);
        }
        let fact = if default == to { self.v.t.not(listed) } else { listed };
        self.assume(fact)
    }
}

fn contains(constant: &Constant, kind: fn(&Constant) -> bool) -> bool {
    let (Constant::Aggregate { parts, .. } | Constant::Expression { parts, .. }) = constant else {
        return kind(constant);
    };
    kind(constant) || parts.iter().filter_map(|part| part.as_const()).any(|it| contains(it, kind))
}

/// Whether no poison, or else no `undef`, can enter the web of phis and operations behind a value.
fn is_always_defined(f: &Function, start: InstId, of_poison: bool) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![Value::Inst(start)]);
    while let Some(value) = pending.pop() {
        let is_fine = match value {
            _ if !seen.insert(value) => true,
            _ if seen.len() > LARGEST_WEB || has_members(f.type_of(value)) => false,
            Value::Arg(index) => f.arguments()[index as usize].attrs.has("noundef"),
            Value::Const(constant) => match *constant {
                Constant::Undef(_) => of_poison,
                Constant::Poison(_) => !of_poison,
                Constant::Expression { .. } => false,
                _ => true,
            },
            Value::Inst(id) if is_declared_defined(&f[id]) => true,
            Value::Inst(id) => {
                pending.extend(&f[id].operands);
                if of_poison {
                    adds_no_poison(&f[id])
                } else {
                    f[id].is_phi() || is_computation(&f[id])
                }
            }
        };
        if !is_fine {
            return false;
        }
    }
    true
}

/// The integers among which a web of phis and selects chooses, if it has no other inputs.
fn constant_choices(f: &Function, start: InstId) -> Option<Vec<Int>> {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![Value::Inst(start)]);
    let mut choices = Vec::new();
    while let Some(value) = pending.pop() {
        match f.def(value) {
            _ if !seen.insert(value) || value.is_poison() => {}
            _ if seen.len() > LARGEST_WEB => return None,
            Some(phi) if phi.is_phi() => pending.extend(&phi.operands),
            Some(select) if select.op == Op::Select => pending.extend(&select.operands[1..]),
            _ => choices.push(value.as_int()?),
        }
    }
    int_width(f[start].ty).map(|_| choices)
}

fn is_declared_defined(inst: &Inst) -> bool {
    matches!(inst.op, Op::Freeze | Op::Alloca { .. })
        || matches!(inst.op, Op::Load(_)) && inst.metadata.has("noundef")
        || inst.call().is_some_and(|call| call.result_attr("noundef").is_some())
}

fn adds_no_poison(inst: &Inst) -> bool {
    use {BinaryOp::*, CastOp::*};
    let fits = |by: Value| {
        by.int_bits().zip(inst.ty.int_width()).is_some_and(|(by, width)| by < width.into())
    };
    let is_total = match inst.op {
        Op::Binary(Shl | LShr | AShr) => fits(inst.operands[1]),
        Op::Cast(cast) => !matches!(cast, FpToSi | FpToUi | AddrSpaceCast),
        Op::Binary(_) | Op::Phi | Op::Select | Op::ICmp(_) | Op::FCmp(_) | Op::Gep(_) => true,
        _ => false,
    };
    is_total && inst.flags.is_empty()
}
