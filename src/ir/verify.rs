//! Checking that a function is well formed, so that a faulty step is caught where it happens.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BlockId, Dominance, Function, Inst, InstId, Op, Printer, Type, Value};

type Check = Result<(), &'static str>;

fn require(holds: bool, complaint: &'static str) -> Check {
    if holds { Ok(()) } else { Err(complaint) }
}

impl Function {
    /// Checks blocks, edges, phis, use lists, types and dominance. The error names the offender.
    pub(crate) fn verify(&self) -> Result<(), String> {
        for block in self.blocks() {
            self.check_block(block)
                .map_err(|complaint| format!("block %{} {complaint}", self.label(block)))?;
        }
        let dominance = Dominance::of(self);
        let position: FxHashMap<_, usize> =
            self.blocks().flat_map(|block| self.insts(block)).zip(0..).collect();
        for inst in self.blocks().flat_map(|block| self.insts(block)) {
            let checked = self
                .check_inst(inst)
                .and_then(|()| self.check_operands(inst, &dominance, &position));
            checked.map_err(|complaint| {
                let (code, label) =
                    (Printer::new(self).code(inst).take_line(), self.label(self.block_of(inst)));
                format!("`{code}` in %{label} {complaint}")
            })?;
        }
        Ok(())
    }

    fn check_block(&self, block: BlockId) -> Check {
        let last = self.insts(block).next_back();
        require(last.is_some_and(|last| self[last].op.is_terminator()), "has no terminator")?;
        require(
            self.insts(block).rev().skip(1).all(|inst| !self[inst].op.is_terminator()),
            "has two terminators",
        )?;
        require(self.body(block).all(|inst| !self[inst].is_phi()), "has a phi below other code")?;
        require(
            self.body(block).skip(1).all(|inst| !self[inst].op.is_pad()),
            "has a pad below other code",
        )?;
        require(
            block != self.entry() || self.incoming_count(block) == 0,
            "is the entry, but has a predecessor",
        )?;
        for (slot, target) in self.successors(block).enumerate() {
            require(self.has_block(target), "leads to a block that is gone")?;
            let unwinds = self.unwind_slot(block) == Some(slot)
                || matches!(self.exit(block), Op::CatchSwitch { .. });
            let is_pad = self
                .insts(target)
                .map(|inst| self[inst].op)
                .find(|op| *op != Op::Phi)
                .is_some_and(Op::is_pad);
            require(
                unwinds == is_pad,
                "has a normal edge to a pad, or unwinds to a block that is none",
            )?;
        }
        Ok(())
    }

    fn check_inst(&self, id: InstId) -> Check {
        let (inst, block) = (&self[id], self.block_of(id));
        let has_type =
            |values: &[Value], ty: Type| values.iter().all(|&value| self.type_of(value) == ty);
        let slots = self.successor_count(block);
        let fits = match inst.op {
            Op::Binary(_) => has_type(&inst.operands, inst.ty),
            Op::ICmp(_) | Op::FCmp(_) => has_type(&inst.operands, self.type_of(inst.operands[0])),
            Op::Select => {
                self.type_of(inst.operands[0]).scalar() == Type::BOOL
                    && has_type(&inst.operands[1..], inst.ty)
            }
            Op::Phi => {
                self.check_entries(inst, block).map(|()| has_type(&inst.operands, inst.ty))?
            }
            Op::Jump => slots == 1,
            Op::Branch => slots == 2 && has_type(&inst.operands, Type::BOOL),
            Op::Switch => {
                let distinct: FxHashSet<_> = inst.operands[1..].iter().collect();
                require(distinct.len() == inst.operands.len() - 1, "repeats a case")?;
                slots == inst.operands.len()
                    && has_type(&inst.operands, self.type_of(inst.operands[0]))
            }
            Op::Ret | Op::Resume | Op::Unreachable => slots == 0,
            _ => true,
        };
        require(fits, "has operands or targets that do not fit it")?;
        let arms = match inst.op {
            Op::Branch | Op::Switch | Op::IndirectBr => slots..=slots,
            Op::Select => 2..=2,
            Op::Call(_) => 1..=1,
            _ => 1..=slots.max(1),
        };
        require(
            self.weights(id).is_none_or(|weights| arms.contains(&weights.counts.len())),
            "has the wrong number of weights",
        )
    }

    fn check_entries(&self, phi: &Inst, block: BlockId) -> Check {
        let mut sources: Vec<_> = phi.entries().map(|(_, source)| source).collect();
        let mut predecessors: Vec<_> = self.predecessors(block).collect();
        sources.sort_unstable();
        predecessors.sort_unstable();
        require(sources == predecessors, "does not have one entry per incoming edge")?;
        let is_consistent =
            phi.entries().all(|(value, source)| phi.value_from(source) == Some(value));
        require(is_consistent, "gets two values from one block")
    }

    fn check_operands(
        &self,
        user: InstId,
        dominance: &Dominance,
        position: &FxHashMap<InstId, usize>,
    ) -> Check {
        let is_current = |used: super::Use| {
            self.has_inst(used.user)
                && self[used.user].operands.get(used.index) == Some(&user.into())
        };
        require(self.uses(user).all(is_current), "has a stale use")?;
        for (index, &operand) in self[user].operands.iter().enumerate() {
            let Value::Inst(def) = operand else { continue };
            require(self.has_inst(def), "uses an instruction that is gone")?;
            let is_phi = self[user].is_phi();
            let place = if is_phi { self[user].source(index) } else { self.block_of(user) };
            let comes_first =
                is_phi || self.block_of(def) != place || position[&def] < position[&user];
            let is_available = dominance.dominates(self.block_of(def), place) && comes_first;
            require(
                is_available || !dominance.is_reachable(place),
                "uses a value whose definition does not dominate it",
            )?;
        }
        Ok(())
    }
}
