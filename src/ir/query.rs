//! Reading a function. Nothing here takes longer than its answer is long, unless it says so.

use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::function::PackedUse;
use super::use_list::UseList;
use super::{Addition, Argument, Attrs, BlockId, Constant, Function, Global, Inst, InstId};
use super::{Metadata, ModuleFacts, Name, Op, Record, Slot, Type, Use, Value, Weights};

/// The function as a whole.
impl Function {
    /// The symbol, without its `@`.
    pub fn name(&self) -> String {
        self.global().name.readable()
    }

    pub(crate) fn global(&self) -> &'static Global {
        self.signature.global
    }

    pub(crate) fn attrs(&self) -> Attrs {
        self.global().attrs()
    }

    pub(crate) fn arguments(&self) -> &[Argument] {
        &self.signature.arguments
    }

    pub(crate) fn personality(&self) -> Option<Value> {
        self.signature.personality
    }

    /// The node of its `DISubprogram`.
    pub(crate) fn subprogram(&self) -> Option<u32> {
        self.signature.subprogram
    }

    /// Whether a profile has seen the function run.
    pub(crate) fn has_been_profiled(&self) -> bool {
        let mut members = self
            .signature
            .entry_count
            .and_then(|node| self.facts.members(node))
            .into_iter()
            .flatten();
        members.next() == Some("!\"function_entry_count\"")
            && !matches!(members.next(), Some("i64 0" | "i64 -1"))
    }

    pub(crate) fn facts(&self) -> &ModuleFacts {
        &self.facts
    }

    pub(crate) fn additions(&self) -> &[Addition] {
        &self.additions
    }

    /// How many blocks there are.
    pub fn block_count(&self) -> usize {
        self.block_count
    }

    /// How many edges there are. Parallel edges count separately.
    pub fn edge_count(&self) -> usize {
        self.cfg.edge_count()
    }

    /// The length of a table with a row for every [`BlockId::index`] so far.
    pub(crate) fn block_id_bound(&self) -> usize {
        self.blocks.len()
    }

    /// The length of a table with a row for every [`InstId::index`] so far.
    pub(crate) fn inst_id_bound(&self) -> usize {
        self.insts.len()
    }
}

/// Blocks.
impl Function {
    /// The block where the function starts.
    pub fn entry(&self) -> BlockId {
        BlockId(self.layout.first.expect("a function has an entry"))
    }

    /// The blocks in layout order.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = BlockId> + Clone {
        self.block_order.iter(self.layout).map(BlockId)
    }

    pub(crate) fn next_block(&self, block: BlockId) -> Option<BlockId> {
        self.block_order.next(block.0).map(BlockId)
    }

    /// False once the block has been removed.
    pub fn has_block(&self, block: BlockId) -> bool {
        self.blocks.get(block.index()).is_some_and(|data| data.live)
    }

    /// The block's label, without its `%`. A removed block keeps its last one.
    pub fn label(&self, block: BlockId) -> String {
        self.block_name(block).readable()
    }

    pub(crate) fn block_name(&self, block: BlockId) -> &Name {
        &self.blocks[block.index()].name
    }

    /// Whether a `blockaddress` names the block.
    pub fn is_address_taken(&self, block: BlockId) -> bool {
        self.blocks[block.index()].address_taken
    }

    /// The block of this function that a `blockaddress` stands for.
    pub(crate) fn addressed_block(&self, address: Value) -> Option<BlockId> {
        match address.as_const()? {
            Constant::BlockAddress { function, label, .. } if *function == self.global().name => {
                self.addresses.get(label).copied().filter(|&block| self.has_block(block))
            }
            _ => None,
        }
    }

    /// Whether anything in the module may still hold the block's address. This scans the function.
    pub(crate) fn is_address_in_use(&self, block: BlockId) -> bool {
        let own = self
            .facts
            .definition(&self.global().name)
            .map(|definition| definition.span.clone())
            .unwrap_or_default();
        let mut mentions = self.facts.address_mentions(&self.global().name).iter();
        let mut operands =
            self.blocks().flat_map(|other| self.insts(other)).flat_map(|inst| &self[inst].operands);
        mentions.any(|mention| {
            self.addresses.get(&mention.label) == Some(&block) && !own.contains(&mention.span.start)
        }) || operands.any(|&operand| match operand.as_const() {
            Some(Constant::Aggregate { text, .. } | Constant::Expression { text, .. }) => {
                text.contains("blockaddress")
            }
            _ => self.addressed_block(operand) == Some(block),
        })
    }

    /// Each label that a `blockaddress` of the input names, with its block if that is still there.
    pub(crate) fn addressed_blocks(&self) -> impl Iterator<Item = (&Name, Option<BlockId>)> {
        self.addresses.iter().map(|(label, &block)| (label, self.has_block(block).then_some(block)))
    }

    /// The block's instructions, from its phis to its terminator.
    pub fn insts(&self, block: BlockId) -> impl DoubleEndedIterator<Item = InstId> + Clone {
        self.inst_order.iter(self.blocks[block.index()].insts).map(InstId)
    }

    /// The phis at the top of the block.
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = InstId> + Clone {
        self.insts(block).take_while(|&inst| self[inst].is_phi())
    }

    pub(crate) fn has_phis(&self, block: BlockId) -> bool {
        self.phis(block).next().is_some()
    }

    /// The instructions between the phis and the terminator.
    pub fn body(&self, block: BlockId) -> impl Iterator<Item = InstId> + Clone {
        let after_phis = self.insts(block).skip_while(|&inst| self[inst].is_phi());
        after_phis.take_while(|&inst| !self[inst].op.is_terminator())
    }

    pub(crate) fn first_inst(&self, block: BlockId) -> InstId {
        InstId(self.blocks[block.index()].insts.first.expect("a block has a terminator"))
    }

    pub(crate) fn first_non_phi(&self, block: BlockId) -> InstId {
        self.insts(block).find(|&inst| !self[inst].is_phi()).expect("a block has a terminator")
    }

    /// The block's last instruction.
    pub fn terminator(&self, block: BlockId) -> InstId {
        InstId(self.blocks[block.index()].insts.last.expect("a block has a terminator"))
    }

    /// What the block's terminator does.
    pub(crate) fn terminator_op(&self, block: BlockId) -> Op {
        self[self.terminator(block)].op
    }

    /// Whether the block holds only phis, debug records, a profiler's probes and its terminator.
    #[inline]
    pub fn is_empty(&self, block: BlockId) -> bool {
        let mut code = self.insts(block).rev().skip(1).map(|inst| &self[inst]);
        code.find(|inst| !inst.is_intrinsic("pseudoprobe")).is_none_or(Inst::is_phi)
    }

    /// Whether the block holds only debug records and its terminator.
    pub(crate) fn is_bare(&self, block: BlockId) -> bool {
        self.previous_inst(self.terminator(block)).is_none()
    }

    pub(crate) fn is_pad(&self, block: BlockId) -> bool {
        self[self.first_non_phi(block)].op.is_pad()
    }
}

/// Edges. Parallel edges count separately.
impl Function {
    /// The targets of the block's terminator, slot by slot.
    pub fn successors(
        &self,
        block: BlockId,
    ) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + Clone {
        self.cfg.outgoing(block).iter().map(|&(_, target)| target)
    }

    /// How many edges leave the block.
    pub fn successor_count(&self, block: BlockId) -> usize {
        self.cfg.outgoing(block).len()
    }

    pub(crate) fn successor(&self, block: BlockId, slot: usize) -> BlockId {
        self.cfg.outgoing(block)[slot].1
    }

    /// The source of each incoming edge, newest first.
    pub fn predecessors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> + Clone {
        self.incoming(block).map(|slot| slot.block)
    }

    /// The incoming edges, newest first.
    pub(crate) fn incoming(&self, block: BlockId) -> impl DoubleEndedIterator<Item = Slot> + Clone {
        self.cfg.incoming(block)
    }

    /// How many edges enter the block.
    pub fn incoming_count(&self, block: BlockId) -> usize {
        self.cfg.incoming_count(block)
    }

    /// The predecessor, if there is just one incoming edge.
    pub fn single_predecessor(&self, block: BlockId) -> Option<BlockId> {
        if self.incoming_count(block) == 1 { self.predecessors(block).next() } else { None }
    }

    /// The predecessor, if all incoming edges come from one block.
    pub fn unique_predecessor(&self, block: BlockId) -> Option<BlockId> {
        the_only(self.predecessors(block))
    }

    /// The successor, if all outgoing edges lead to one block.
    pub fn unique_successor(&self, block: BlockId) -> Option<BlockId> {
        the_only(self.successors(block))
    }

    /// Each predecessor once, newest first.
    pub(crate) fn distinct_predecessors(&self, block: BlockId) -> IndexSet<BlockId, FxBuildHasher> {
        self.predecessors(block).collect()
    }

    /// Each successor once, in slot order.
    pub(crate) fn distinct_successors(&self, block: BlockId) -> IndexSet<BlockId, FxBuildHasher> {
        self.successors(block).collect()
    }

    /// The slots of `from` that lead to `to`, in order. Scans the shorter of the two edge lists.
    pub(crate) fn slots_between(&self, from: BlockId, to: BlockId) -> Vec<usize> {
        let mut slots: Vec<_> = if self.successor_count(from) <= self.incoming_count(to) {
            self.successors(from)
                .enumerate()
                .filter(|&(_, target)| target == to)
                .map(|(slot, _)| slot)
                .collect()
        } else {
            self.incoming(to).filter(|slot| slot.block == from).map(|slot| slot.index).collect()
        };
        slots.sort_unstable();
        slots
    }

    /// The target, if the block ends in an unconditional branch.
    #[inline]
    pub fn jump_target(&self, block: BlockId) -> Option<BlockId> {
        matches!(self.terminator_op(block), Op::Jump).then(|| self.successor(block, 0))
    }

    /// The condition and the targets for true and false, if the block ends in a conditional branch.
    #[inline(always)]
    pub fn branch(&self, block: BlockId) -> Option<(Value, [BlockId; 2])> {
        let Inst { op: Op::Branch, operands, .. } = &self[self.terminator(block)] else {
            return None;
        };
        let &[(_, yes), (_, no)] = self.cfg.outgoing(block) else { return None };
        Some((operands[0], [yes, no]))
    }

    /// The condition and the default target, if the block ends in a switch.
    #[inline]
    pub fn switch(&self, block: BlockId) -> Option<(Value, BlockId)> {
        let switch = &self[self.terminator(block)];
        matches!(switch.op, Op::Switch).then(|| (switch.operands[0], self.successor(block, 0)))
    }

    /// The value and target of each case of the block's switch. Case `i` is in slot `i + 1`.
    pub fn cases(
        &self,
        block: BlockId,
    ) -> impl DoubleEndedIterator<Item = (Value, BlockId)> + ExactSizeIterator + Clone {
        self[self.terminator(block)].operands.iter().copied().zip(self.successors(block)).skip(1)
    }

    /// Where an `invoke`, `cleanupret` or `catchswitch` unwinds to, within the function.
    pub(crate) fn unwind_slot(&self, block: BlockId) -> Option<usize> {
        match self.terminator_op(block) {
            Op::Invoke(_) => Some(1),
            Op::CleanupRet => (self.successor_count(block) == 1).then_some(0),
            Op::CatchSwitch { has_unwind_target: true } => Some(0),
            _ => None,
        }
    }
}

pub(super) fn the_only<T: PartialEq>(mut all: impl DoubleEndedIterator<Item = T>) -> Option<T> {
    let first = all.next()?;
    // Equal ones, such as parallel edges, tend to stand together, so the far end is tried first.
    (all.next_back().is_none_or(|last| last == first) && all.all(|it| it == first)).then_some(first)
}

/// Instructions and values.
impl Function {
    /// False once the instruction has been removed.
    pub(crate) fn has_inst(&self, inst: InstId) -> bool {
        self.insts.get(inst.index()).is_some_and(|data| data.live)
    }

    /// The block that holds the instruction.
    pub fn block_of(&self, inst: InstId) -> BlockId {
        self.insts[inst.index()].block
    }

    pub(crate) fn next_inst(&self, inst: InstId) -> Option<InstId> {
        self.inst_order.next(inst.0).map(InstId)
    }

    /// The instruction, and the rest of its block.
    pub(crate) fn insts_from(&self, inst: InstId) -> impl Iterator<Item = InstId> {
        std::iter::successors(Some(inst), |&inst| self.next_inst(inst))
    }

    pub(crate) fn previous_inst(&self, inst: InstId) -> Option<InstId> {
        self.inst_order.previous(inst.0).map(InstId)
    }

    /// The instruction that computes `value`.
    pub(crate) fn def(&self, value: Value) -> Option<&Inst> {
        value.as_inst().map(|inst| &self[inst])
    }

    /// The instruction that computes `value`, if it is in `block`.
    pub(crate) fn def_in(&self, value: Value, block: BlockId) -> Option<InstId> {
        value.as_inst().filter(|&inst| self.block_of(inst) == block)
    }

    /// The phi of `block` that `value` is.
    pub(crate) fn phi_in(&self, value: Value, block: BlockId) -> Option<InstId> {
        self.def_in(value, block).filter(|&inst| self[inst].is_phi())
    }

    /// What `phi` is when control arrives from `predecessor`.
    pub fn incoming_value(&self, phi: InstId, predecessor: BlockId) -> Value {
        self[phi].incoming_value_for(predecessor).expect("a phi has an entry for each predecessor")
    }

    pub(crate) fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Inst(inst) => self[inst].ty,
            Value::Arg(index) => self.arguments()[index as usize].ty,
            Value::Const(constant) => constant.ty(),
        }
    }

    /// An attribute of an argument, or of the result of a call.
    #[inline]
    pub(crate) fn attr_of(&self, value: Value, name: &str) -> Option<&'static str> {
        match value {
            Value::Arg(index) => self.arguments()[index as usize].attrs.get(name),
            _ => self.def(value)?.call()?.result_attr(name),
        }
    }

    /// Empty for an unnamed value, and for any constant but a global.
    pub(crate) fn name_of(&self, value: Value) -> &str {
        match value {
            Value::Inst(inst) => self[inst].name.text(),
            Value::Arg(index) => self.arguments()[index as usize].name.text(),
            Value::Const(_) => value.as_global().map_or("", |global| global.name.text()),
        }
    }

    /// Newest first. Uses of constants are not tracked.
    pub(crate) fn uses(
        &self,
        value: impl Into<Value>,
    ) -> impl DoubleEndedIterator<Item = Use> + Clone {
        let packed = self.use_list(value.into()).into_iter().flat_map(UseList::newest_first);
        packed.map(|(user, index)| Use { user, index: index as usize })
    }

    /// How many operands refer to the value. Debug records do not count.
    pub fn use_count(&self, value: impl Into<Value>) -> usize {
        self.use_list(value.into()).map_or(0, UseList::len)
    }

    pub(crate) fn sole_use(&self, value: impl Into<Value>) -> Option<Use> {
        let value = value.into();
        if self.use_count(value) == 1 { self.uses(value).next() } else { None }
    }

    /// Where a use happens. A phi uses its value at the end of the block that it comes from.
    pub(crate) fn block_of_use(&self, used: Use) -> BlockId {
        if self[used.user].is_phi() {
            self[used.user].incoming_block(used.index)
        } else {
            self.block_of(used.user)
        }
    }

    fn use_list(&self, value: Value) -> Option<&UseList<PackedUse>> {
        match value {
            Value::Inst(inst) => Some(&self.insts[inst.index()].uses),
            Value::Arg(index) => Some(&self.argument_uses[index as usize]),
            Value::Const(_) => None,
        }
    }

    /// The debug records that stand before the instruction.
    pub(crate) fn records(&self, inst: InstId) -> &[Record] {
        &self.insts[inst.index()].records
    }

    /// What a debug record's `value` has become: its replacement, or poison if it is gone.
    pub(crate) fn recorded_value(&self, mut value: Value) -> Value {
        while let Value::Inst(inst) = value {
            match self.insts[inst.index()].replacement {
                Some(replacement) => value = replacement,
                None if self.has_inst(inst) => break,
                None => return Value::poison(self[inst].ty),
            }
        }
        value
    }

    /// The source line where a natural loop starts, if there is debug info.
    pub(crate) fn loop_line(&self, header: BlockId, latches: &[BlockId]) -> Option<u32> {
        let marked = latches.iter().find_map(|&latch| {
            let hints = self[self.terminator(latch)].metadata.get("llvm.loop")?;
            let &Metadata::Node(node) = hints else { return None };
            let start = self.facts.members(node)?.nth(1)?.strip_prefix('!')?.parse().ok()?;
            self.facts.numeric_field(start, "line")
        });
        marked.or_else(|| self.insts(header).find_map(|inst| Some(self.source_line(inst)?.line)))
    }

    /// The instruction's branch weights.
    pub(crate) fn weights(&self, inst: InstId) -> Option<Weights> {
        self.facts.weights(self[inst].metadata.get("prof")?)
    }
}

#[doc(hidden)]
impl Index<InstId> for Function {
    type Output = Inst;

    fn index(&self, inst: InstId) -> &Inst {
        &self.insts[inst.index()].inst
    }
}
