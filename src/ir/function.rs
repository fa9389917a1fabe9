//! How a function is stored, and how it is first put together.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::cfg::Cfg;
use super::chain::{Chains, Ends};
use super::name::SymbolTable;
use super::use_list::{Ticket, UseList};
use super::verify::Changes;
use super::{
    Addition, Attrs, BlockId, Edit, EditCount, EditingStyle, Global, Inst, InstId, ModuleFacts,
    Name, Record, Type, Value,
};

/// The body of one function: blocks, instructions and the graph between them.
#[derive(Debug, Clone)]
pub struct Function {
    pub(super) facts: Arc<ModuleFacts>,
    pub(super) signature: Arc<Signature>,
    pub(super) cfg: Cfg,
    pub(super) blocks: Vec<BlockData>,
    pub(super) block_order: Chains,
    pub(super) layout: Ends,
    pub(super) block_count: usize,
    pub(super) insts: Vec<InstData>,
    pub(super) inst_order: Chains,
    pub(super) argument_uses: Vec<UseList<PackedUse>>,
    /// The block that each `blockaddress` label of the input stands for now.
    pub(super) addresses: FxHashMap<Name, BlockId>,
    pub(super) symbols: SymbolTable,
    pub(super) next_number: u32,
    pub(super) additions: Vec<Addition>,
    pub(super) added_names: FxHashSet<Name>,
    pub(super) style: EditingStyle,
    pub(super) journal: Option<Vec<Edit>>,
    /// Kept for a [`super::Verifier`].
    pub(super) changes: Option<Box<Changes>>,
    pub(super) edit_count: EditCount,
}

#[derive(Debug)]
pub(super) struct Signature {
    pub global: &'static Global,
    /// The `define` line, which no rule changes.
    pub header: String,
    pub arguments: Vec<Argument>,
    pub personality: Option<Value>,
    /// The node of its `DISubprogram`.
    pub subprogram: Option<u32>,
    /// The node of its `!prof`.
    pub entry_count: Option<u32>,
}

#[derive(Debug, Clone)]
pub struct Argument {
    pub name: Name,
    pub ty: Type,
    pub attrs: Attrs,
}

#[derive(Debug, Clone)]
pub(super) struct BlockData {
    pub name: Name,
    pub insts: Ends,
    pub live: bool,
    pub address_taken: bool,
}

#[derive(Debug, Clone)]
pub(super) struct InstData {
    pub inst: Inst,
    /// Its last block, if it has been removed.
    pub block: BlockId,
    pub live: bool,
    /// Each operand's seat in the use list of its value.
    pub tickets: SmallVec<[Ticket; 4]>,
    pub uses: UseList<PackedUse>,
    pub records: Vec<Record>,
    /// What its uses were replaced by. Debug records follow this.
    pub replacement: Option<Value>,
}

/// One operand of one instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Use {
    pub user: InstId,
    pub index: usize,
}

pub(super) type PackedUse = (InstId, u32);

/// What only LLVM's own data structures can tell of a function: the order of its use lists.
///
/// Instructions and blocks are numbered in layout order. Users come newest first.
#[derive(Debug, Clone, Default)]
pub struct UseListOrder {
    /// How many operands LLVM counts for each instruction, successors included.
    pub operand_counts: Vec<u32>,
    /// For each value with several uses: how many entries of `users` are its own.
    pub used_values: Vec<(Value, u32)>,
    pub users: Vec<InstId>,
    /// For each block with several predecessors: how many entries of `jumpers` are its own.
    pub used_blocks: Vec<(BlockId, u32)>,
    pub jumpers: Vec<InstId>,
}

impl InstData {
    pub fn new(inst: Inst, block: BlockId) -> Self {
        let (tickets, uses, records) = Default::default();
        Self { inst, block, live: true, tickets, uses, records, replacement: None }
    }
}

impl Function {
    /// A function with these blocks, all empty, for the reader to fill.
    pub(super) fn with_blocks(
        facts: Arc<ModuleFacts>,
        signature: Signature,
        labels: Vec<Name>,
        insts: usize,
    ) -> Self {
        // Room for what the rules add, so that the tables seldom have to move.
        let [blocks, insts] = [labels.len(), insts].map(|count| count + count / 4 + 4);
        let mut f = Self {
            facts,
            argument_uses: vec![UseList::default(); signature.arguments.len()],
            signature: Arc::new(signature),
            cfg: Cfg::with_capacity(blocks),
            blocks: Vec::with_capacity(blocks),
            block_order: Chains::with_capacity(blocks),
            layout: Ends::default(),
            block_count: 0,
            insts: Vec::with_capacity(insts),
            inst_order: Chains::with_capacity(insts),
            addresses: FxHashMap::default(),
            symbols: SymbolTable::default(),
            next_number: 0,
            additions: Vec::new(),
            added_names: FxHashSet::default(),
            style: EditingStyle::default(),
            journal: None,
            changes: None,
            edit_count: EditCount::default(),
        };
        labels.into_iter().for_each(|name| f.push_block(name, None));
        f
    }

    pub(super) fn push_block(&mut self, name: Name, before: Option<BlockId>) {
        self.block_order.insert(
            &mut self.layout,
            self.blocks.len() as u32,
            before.map(|block| block.0),
        );
        self.blocks.push(BlockData {
            name,
            insts: Ends::default(),
            live: true,
            address_taken: false,
        });
        self.cfg.add_block();
        self.block_count += 1;
    }

    /// Appends an instruction whose operands may not exist yet. [`Self::link_uses`] must follow.
    pub(super) fn push_unlinked(
        &mut self,
        block: BlockId,
        inst: Inst,
        records: Vec<Record>,
        targets: &[BlockId],
    ) {
        self.inst_order.insert(
            &mut self.blocks[block.index()].insts,
            self.insts.len() as u32,
            None,
        );
        self.insts.push(InstData { records, ..InstData::new(inst, block) });
        targets.iter().for_each(|&target| self.cfg.push_successor(block, target));
    }

    /// Makes the use lists, and puts them and the predecessors in LLVM's order.
    pub(super) fn link_uses(&mut self, order: &UseListOrder) {
        (0..self.insts.len() as u32).for_each(|inst| self.link_operands(InstId(inst)));

        let mut ages = vec![0; self.insts.len()];
        let mut users = order.users.iter();
        for &(value, count) in &order.used_values {
            users
                .by_ref()
                .take(count as usize)
                .zip(0..)
                .for_each(|(user, age)| ages[user.index()] = age);
            let Some(mut uses) = self.uses_mut(value).map(std::mem::take) else { continue };
            uses.sort_by_age(
                |(user, _)| ages[user.index()],
                |(user, index), ticket| self.insts[user.index()].tickets[index as usize] = ticket,
            );
            self.uses_mut(value).into_iter().for_each(|seat| *seat = std::mem::take(&mut uses));
        }

        let mut jumpers = order.jumpers.iter();
        for &(block, count) in &order.used_blocks {
            for (jumper, age) in jumpers.by_ref().take(count as usize).zip(0..) {
                ages[self.insts[jumper.index()].block.index()] = age;
            }
            self.cfg.sort_incoming_by_age(block, |predecessor| ages[predecessor.index()]);
        }
    }

    /// Links those that have no ticket yet.
    pub(super) fn link_operands(&mut self, user: InstId) {
        let data = &self.insts[user.index()];
        for index in data.tickets.len()..data.inst.operands.len() {
            let ticket = self.link_operand(user, index);
            self.insts[user.index()].tickets.push(ticket);
        }
    }

    pub(super) fn link_operand(&mut self, user: InstId, index: usize) -> Ticket {
        let value = self.insts[user.index()].inst.operands[index];
        self.uses_mut(value).map_or(0, |uses| uses.join((user, index as u32)))
    }

    pub(super) fn unlink_operand(&mut self, user: InstId, index: usize) {
        let data = &self.insts[user.index()];
        let (value, ticket) = (data.inst.operands[index], data.tickets[index]);
        if let Some(uses) = self.uses_mut(value) {
            uses.leave(ticket);
        }
    }

    fn uses_mut(&mut self, value: Value) -> Option<&mut UseList<PackedUse>> {
        match value {
            Value::Inst(inst) => Some(&mut self.insts[inst.index()].uses),
            Value::Arg(index) => Some(&mut self.argument_uses[index as usize]),
            Value::Const(_) => None,
        }
    }
}
