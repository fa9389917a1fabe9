//! Calls, returns, exceptions, and all else that the two versions must do in the same order.

use super::Cause;
use super::claims::new_claim_of_call;
use super::execute::Operands;
use super::memory::Store;
use super::metadata::new_claim;
use super::path::{End, Flow, Path, SOURCE, Side, State, TARGET};
use super::value::{Claim, Val};
use crate::ir::{Attr, Constant, Function, Global, Inst, InstId, Op, OtherOp, Type};

/// With these, a fault in any instruction unwinds.
const ASYNCHRONOUS_PERSONALITIES: [&str; 3] =
    ["__C_specific_handler", "_except_handler3", "_except_handler4"];

/// Something that the source has done.
pub struct Effect<'a> {
    id: InstId,
    /// `None` for an exception that leaves the function from a plain call.
    inst: Option<&'a Inst>,
    operands: Operands,
    result: Option<Val>,
    /// The source's stores before it.
    pub stores: Vec<Store>,
    epoch_after: u32,
    reads: bool,
    pub writes: bool,
    always_returns: bool,
    /// Nobody can tell if it is left out.
    pub is_optional: bool,
}

/// What an instruction may do.
#[derive(Default)]
struct Conduct {
    reads: bool,
    writes: bool,
    always_returns: bool,
    is_optional: bool,
}

fn conduct(f: &Function, inst: &Inst) -> Conduct {
    let Some(call) = inst.call().filter(|_| !matches!(inst.op, Op::CallBr(_))) else {
        let is_private = matches!(
            inst.op,
            Op::Alloca { .. } | Op::Binary(_) | Op::Other(OtherOp::LandingPad, _)
        );
        let is_quiet = matches!(inst.op, Op::Load(how) if how.is_unordered());
        let (always_returns, writes) = (is_private || is_quiet, !is_private && !is_quiet);
        return Conduct { reads: !is_private, writes, always_returns, is_optional: always_returns };
    };
    let has_bundles = !call.site.bundles.is_empty();
    let limits =
        [call.site.attrs.get("memory"), call.callee_attrs().get("memory").filter(|_| !has_bundles)];
    let is_marker = ["assume", "donothing", "pseudoprobe", "experimental.noalias.scope.decl"]
        .iter()
        .any(|name| call.is_intrinsic(name));
    let reads = !is_marker && !limits.contains(&Some("none"));
    let writes = reads && limits.iter().flatten().all(|limit| limit.contains("write"));
    let always_returns = call.has_attr("willreturn") && !may_unwind(f, inst);
    let is_optional = always_returns && (!writes || call.is_intrinsic("lifetime.end"));
    Conduct { reads, writes, always_returns, is_optional }
}

fn may_unwind(f: &Function, inst: &Inst) -> bool {
    let personality = f.personality().and_then(|it| it.as_global()).map_or("", |it| it.name.text());
    let catches_faults = is_invoke(inst) && ASYNCHRONOUS_PERSONALITIES.contains(&personality);
    catches_faults || inst.call().is_some_and(|call| !call.has_attr("nounwind"))
}

fn is_invoke(inst: &Inst) -> bool {
    matches!(inst.op, Op::Invoke(_))
}

fn is_exit(inst: &Inst) -> bool {
    matches!(inst.op, Op::Ret | Op::Resume)
}

/// Whether two instructions do the same if their operands are the same.
fn are_alike(old: &Inst, new: &Inst) -> bool {
    let is_same_operation = match (old.op, new.op) {
        (Op::Call(a) | Op::Invoke(a), Op::Call(b) | Op::Invoke(b))
        | (Op::CallBr(a), Op::CallBr(b)) => {
            a.ty == b.ty && a.bundles == b.bundles && a.forwards_varargs == b.forwards_varargs
        }
        (a, b) => a == b,
    };
    is_same_operation && old.ty == new.ty && old.operands.len() == new.operands.len()
}

impl<'a> Path<'a, '_> {
    pub fn perform(&mut self, side: Side, id: InstId, mut operands: Operands) -> Flow {
        let (f, inst) = (self.f[side], &self.f[side][id]);
        if let Some(call) = inst.call() {
            operands = self.pass_arguments(side, call, &operands)?;
            let is_named = matches!(
                call.callee().as_const(),
                Some(Constant::Global(_) | Constant::InlineAsm(_))
            );
            if side == SOURCE && !is_named {
                self.assume_points_to_memory(operands[operands.len() - 1])?;
            }
        } else if let (Op::Ret, [value]) = (inst.op, &mut operands[..]) {
            *value = self.apply_attributes(side, *value, &[f.global().result_attrs()])?;
        }
        match side {
            SOURCE => self.record(id, Some(inst), operands),
            _ => self.repeat(id, inst, &operands),
        }
    }

    /// Puts an effect of the source's in the queue.
    fn record(&mut self, id: InstId, inst: Option<&'a Inst>, operands: Operands) -> Flow {
        let Conduct { reads, writes, always_returns, is_optional } =
            inst.map(|inst| conduct(self.f[SOURCE], inst)).unwrap_or_default();
        let result = inst.filter(|inst| inst.ty != Type::Void).map(|inst| self.result_of(inst));
        let source = &mut self.sides[SOURCE];
        let stores =
            if writes { std::mem::take(&mut source.stores) } else { source.stores.clone() };
        source.epoch += u32::from(writes);
        source.state = State::Waiting;
        let epoch_after = source.epoch;
        #[rustfmt::skip]
        self.effects.push_back(Effect {
            id, inst, operands, result, stores, epoch_after, reads, writes, always_returns, is_optional,
        });
        if always_returns { self.complete(SOURCE, id, result, 0) } else { Ok(()) }
    }

    /// The target does the next thing that the source has done.
    fn repeat(&mut self, id: InstId, inst: &'a Inst, operands: &[Val]) -> Flow {
        let (effect, claims) = loop {
            let effect = self.next_effect()?;
            let old = effect.inst.filter(|old| are_alike(old, inst));
            let pairs = effect.operands.iter().zip(operands).filter(|_| old.is_some());
            let claims: Vec<Claim> = pairs.map(|(&old, &new)| self.v.refines(old, new)).collect();
            if old.is_some() && (!effect.is_optional || claims.iter().all(|&it| self.holds(it))) {
                break (effect, claims);
            }
            self.leave_out(effect)?;
        };
        let cause = if is_exit(inst) { Cause::Result } else { Cause::Operands };
        claims.into_iter().for_each(|claim| self.goal(claim, cause.clone()));
        if effect.reads || !effect.always_returns {
            self.compare_memory(&effect, is_exit(inst))?;
        }
        self.check_claims(&effect, id, operands)?;
        if effect.writes {
            (self.sides[TARGET].stores, self.owed) = Default::default();
            self.sides[TARGET].epoch = effect.epoch_after;
        }
        if effect.always_returns {
            return self.complete(TARGET, id, effect.result, 0);
        }
        self.settle()?;
        let slot = self.outcome(effect.id, id)?;
        self.complete(SOURCE, effect.id, effect.result, slot)?;
        self.run(SOURCE)?;
        if slot == 1 && effect.inst.is_some_and(is_invoke) && !may_unwind(self.f[TARGET], inst) {
            return self.fail(Cause::NewClaim("nounwind"));
        }
        self.complete(TARGET, id, effect.result, slot)
    }

    fn next_effect(&mut self) -> Flow<Effect<'a>> {
        loop {
            if let Some(effect) = self.effects.pop_front() {
                return Ok(effect);
            } else if !self.pull_source()? {
                return self.fail(Cause::Effects);
            }
        }
    }

    fn leave_out(&mut self, effect: Effect) -> Flow {
        if !effect.is_optional {
            return self.fail(Cause::Effects);
        } else if effect.writes {
            self.owed.extend(effect.stores);
        }
        Ok(())
    }

    /// What is in the function's own variables does not matter once it is left.
    fn compare_memory(&mut self, effect: &Effect, is_leaving: bool) -> Flow {
        let mut stores =
            [[&self.owed[..], &effect.stores].concat(), self.sides[TARGET].stores.clone()];
        stores.iter_mut().for_each(|list| list.retain(|it| !(is_leaving && self.is_local(it))));
        let Some(claims) = self.same_stores(&stores[SOURCE], &stores[TARGET]) else {
            return self.fail(Cause::Memory);
        };
        claims.into_iter().for_each(|claim| self.goal(claim, Cause::Memory));
        Ok(())
    }

    fn check_claims(&mut self, effect: &Effect, id: InstId, operands: &[Val]) -> Flow {
        let (old, new) = (&self.f[SOURCE][effect.id], &self.f[TARGET][id]);
        let calls = old.call().zip(new.call());
        let is_same_call = self.cuts.shares_ids() && effect.id == id;
        if !is_same_call && calls.is_some_and(|(call, _)| call.has_attr("convergent")) {
            return self.fail(Cause::Unmodelled("which threads make a `convergent` call together"));
        }
        let types: Vec<_> = operands.iter().map(|&it| self.v[it].ty).collect();
        // Where the source's exception leads is looked at on the path that throws.
        let granted = is_invoke(old).then(|| Attr::new("nounwind")).into_iter().collect();
        let claim = calls.and_then(|(old, new)| new_claim_of_call([old, new], &types, granted));
        let claim = claim.or_else(|| new_claim(self.f, &old.metadata, new));
        match claim.or((!old.flags.contains(new.flags)).then_some("flag")) {
            Some(claim) => self.fail(Cause::NewClaim(claim)),
            None => Ok(()),
        }
    }

    /// The slot by which both sides leave an effect. For a call, slot 1 is an exception.
    fn outcome(&mut self, old: InstId, new: InstId) -> Flow<usize> {
        let [source, target] = self.f;
        let slots = |f: &Function, id: InstId| f.successor_count(f.block_of(id));
        if matches!(source[old].op, Op::Call(_) | Op::Invoke(_)) {
            let is_caught = is_invoke(&source[old]) || is_invoke(&target[new]);
            let slot =
                self.choose(if is_caught && may_unwind(source, &source[old]) { 2 } else { 1 })?;
            let never_returns = source[old].call().is_some_and(|call| call.has_attr("noreturn"));
            return if slot == 0 && never_returns { Err(End::Done) } else { Ok(slot) };
        } else if !source[old].op.is_terminator() {
            return Ok(0);
        } else if slots(source, old) != slots(target, new) {
            return self.fail(Cause::Effects);
        }
        self.choose(slots(source, old))
    }

    /// Goes on after an effect.
    fn complete(&mut self, side: Side, id: InstId, result: Option<Val>, slot: usize) -> Flow {
        let (f, inst) = (self.f[side], &self.f[side][id]);
        let unwinds = slot == 1 && matches!(inst.op, Op::Call(_) | Op::Invoke(_));
        if let Some(result) = result.filter(|_| !unwinds) {
            let result = self.receive_result(side, inst, result)?;
            self.sides[side].values.insert(id, result);
        }
        if side == SOURCE
            && let Some(callee) = inst.call().and_then(|call| call.function())
        {
            self.answers.push((callee, result, unwinds));
        }
        match (inst.op.is_terminator(), unwinds, side) {
            (true, ..) => self.follow(side, f.block_of(id), slot),
            (false, false, _) => {
                self.go_on_after(side, id);
                Ok(())
            }
            (false, true, SOURCE) => self.record(id, None, Operands::new()),
            (false, true, _) => self.unwind_unhindered(),
        }
    }

    /// An exception leaves the target. The source may catch it, if only to send it on unchanged.
    fn unwind_unhindered(&mut self) -> Flow {
        let mut exception = None;
        loop {
            let effect = self.next_effect()?;
            let is_pad = effect.inst.is_some_and(|inst| inst.op.is(OtherOp::LandingPad));
            let resumes = effect.inst.is_some_and(|inst| inst.op == Op::Resume);
            exception = exception.or(effect.result.filter(|_| is_pad));
            if effect.inst.is_none() || resumes && exception == effect.operands.first().copied() {
                self.compare_memory(&effect, true)?;
                self.settle()?;
                return Err(End::Done);
            }
            self.leave_out(effect)?;
        }
    }
}

/// How a call of the source's has ended: its callee, its result, and whether it threw.
pub type Answer = (&'static Global, Option<Val>, bool);
