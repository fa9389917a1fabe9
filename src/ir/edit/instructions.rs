//! Editing instructions and values.

use smallvec::SmallVec;

use crate::ir::{Addition, Attachments, BlockId, Edit, Flags, Function, Inst, InstId, Metadata};
use crate::ir::{Name, Op, Place, Record, Type, Use, Value};

/// The habits of editing in which LLVM's versions differ.
#[derive(Debug, Clone, Copy, Default)]
pub struct EditingStyle {
    /// A phi that loses an entry keeps the order of the rest, instead of moving its last one up.
    pub keeps_phi_order: bool,
    /// What is left of a deleted value is `undef` instead of `poison`.
    pub leaves_undef: bool,
    /// A branch whose targets are swapped becomes the newest predecessor of both.
    pub renews_swapped_edges: bool,
}

impl Function {
    pub(crate) fn set_editing_style(&mut self, style: EditingStyle) {
        self.style = style;
    }

    /// What stands in for a value that no execution can see.
    pub(crate) fn dead_value(&self, ty: Type) -> Value {
        if self.style.leaves_undef { Value::undef(ty) } else { Value::poison(ty) }
    }

    /// Inserts an instruction that is not a terminator.
    pub(crate) fn insert(&mut self, place: Place, inst: Inst) -> InstId {
        let inst = self.insert_with_targets(place, inst, SmallVec::new());
        self.adopt_records(inst);
        inst
    }

    pub(crate) fn insert_before(&mut self, next: InstId, inst: Inst) -> InstId {
        self.insert(Place::Before(next), inst)
    }

    /// Inserts a phi at the very top of `block`, which may still be empty.
    pub(crate) fn insert_phi(&mut self, block: BlockId, phi: Inst) -> InstId {
        let top = self.insts(block).next().map_or(Place::End(block), Place::Before);
        self.insert(top, phi)
    }

    pub(super) fn insert_with_targets(
        &mut self,
        place: Place,
        mut data: Inst,
        targets: SmallVec<[BlockId; 2]>,
    ) -> InstId {
        data.name =
            if data.ty == Type::Void { Name::None } else { self.vacant_name(data.name.text()) };
        let inst = InstId(self.insts.len() as u32);
        self.apply(Edit::Insert { inst, data: Box::new(data), place, targets });
        inst
    }

    /// Deletes an instruction that is not a terminator. Any uses that are left become poison.
    pub fn erase(&mut self, inst: InstId) {
        self.leave_records_behind(inst);
        self.erase_with_records(inst);
    }

    pub(crate) fn erase_with_records(&mut self, inst: InstId) {
        if self.use_count(inst) > 0 {
            self.replace_all_uses(inst, self.dead_value(self[inst].ty));
        }
        self.apply(Edit::Remove { inst });
    }

    /// Makes every user of `inst` use `value` instead, debug records included.
    pub fn replace_all_uses(&mut self, inst: InstId, value: Value) {
        if value == Value::Inst(inst) {
            return;
        }
        let uses: SmallVec<[Use; 8]> = self.uses(inst).collect();
        uses.into_iter().for_each(|Use { user, index }| self.set_operand(user, index, value));
        self.apply(Edit::Supersede { inst, value });
    }

    /// Replaces `inst` by `value` everywhere, and deletes it.
    pub fn replace(&mut self, inst: InstId, value: Value) {
        self.replace_all_uses(inst, value);
        self.erase(inst);
    }

    /// Changes one operand of an instruction.
    pub fn set_operand(&mut self, inst: InstId, index: usize, value: Value) {
        self.apply(Edit::SetOperand { inst, index, value });
    }

    /// Moves an instruction that is not a terminator. Its debug records stay where they are.
    pub(crate) fn move_inst(&mut self, inst: InstId, place: Place) {
        self.move_ahead_of_records(inst, place);
        self.adopt_records(inst);
    }

    /// The same, to a place in front of the records there.
    pub(crate) fn move_ahead_of_records(&mut self, inst: InstId, place: Place) {
        self.leave_records_behind(inst);
        self.move_with_records(inst, place);
    }

    pub(crate) fn move_with_records(&mut self, inst: InstId, place: Place) {
        self.apply(Edit::Move { inst, place });
    }

    pub(crate) fn rename(&mut self, inst: InstId, name: &str) {
        if self[inst].ty != Type::Void && self[inst].name.text() != name {
            let name = self.vacant_name(name);
            self.apply(Edit::Rename { inst, name });
        }
    }

    /// Replaces `old` by `new` everywhere, deletes it, and gives `new` its name.
    pub(crate) fn replace_and_take_name(&mut self, old: InstId, new: InstId) {
        let name = self[old].name.clone();
        self.replace(old, new.into());
        self.inherit_name(new, name);
    }

    /// Gives `inst` the name, or number, of an instruction that has just been deleted.
    pub(crate) fn inherit_name(&mut self, inst: InstId, name: Name) {
        self.apply(Edit::Rename { inst, name });
    }

    /// Changes an instruction's operation, flags or metadata. The operands must still fit.
    pub(crate) fn amend(
        &mut self,
        inst: InstId,
        change: impl FnOnce(&mut Op, &mut Flags, &mut Attachments),
    ) {
        let old = &self[inst];
        let (mut op, mut flags, mut metadata) = (old.op, old.flags, old.metadata.clone());
        change(&mut op, &mut flags, &mut metadata);
        if (op, flags, &metadata) != (old.op, old.flags, &old.metadata) {
            self.apply(Edit::Amend { inst, op, flags, metadata: Box::new(metadata) });
        }
    }

    pub(crate) fn set_metadata(
        &mut self,
        inst: InstId,
        kind: &'static str,
        node: Option<Metadata>,
    ) {
        self.amend(inst, |_, _, metadata| metadata.set(kind, node));
    }

    pub(crate) fn set_records(&mut self, inst: InstId, records: Vec<Record>) {
        if self.records(inst) != records {
            self.apply(Edit::SetRecords { inst, records });
        }
    }

    /// Puts `records` in front of the instruction's own.
    pub(crate) fn prepend_records(&mut self, inst: InstId, mut records: Vec<Record>) {
        if !records.is_empty() {
            records.extend_from_slice(self.records(inst));
            self.set_records(inst, records);
        }
    }

    /// New code comes after the records at its place, which describe what has happened before.
    fn adopt_records(&mut self, inst: InstId) {
        if let Some(next) = self
            .next_inst(inst)
            .filter(|&next| !self.records(next).is_empty() && !self[inst].is_phi())
        {
            self.prepend_records(inst, self.records(next).to_vec());
            self.set_records(next, Vec::new());
        }
    }

    fn leave_records_behind(&mut self, inst: InstId) {
        if let (false, Some(next)) = (self.records(inst).is_empty(), self.next_inst(inst)) {
            self.prepend_records(next, self.records(inst).to_vec());
            self.set_records(inst, Vec::new());
        }
    }

    /// Adds the global that `definition` defines or declares, unless the module has it already.
    pub(crate) fn add_global(&mut self, name: Name, definition: String) -> Value {
        if let Some(known) = self.facts.global(&name) {
            return known;
        }
        let global = self.facts.read_global(&definition).expect("rules write well-formed globals");
        if !self.added_names.contains(&name) {
            self.apply(Edit::AddGlobal(Box::new(Addition { name, definition })));
        }
        global
    }

    /// A name for a new global, `PREFIX` and this function's name, that no other function would choose.
    pub(crate) fn vacant_global_name(&self, prefix: &str) -> Name {
        let own = &self.global().name;
        let stem = if let Name::Text(text) = own { text.to_string() } else { format!(".{own}") };
        // Lower suffixes are likely to be taken.
        let numbered = (self.additions.len().max(1)..).map(|suffix| format!("{stem}.{suffix}"));
        let owners = std::iter::once(stem.clone()).chain(numbered);
        let is_taken = |name: &Name| self.facts.has_global(name) || self.added_names.contains(name);
        owners
            .filter(|owner| owner == own.text() || !self.facts.has_global(&owner.as_str().into()))
            .map(|owner| Name::from(format!("{prefix}{owner}").as_str()))
            .find(|name| !is_taken(name))
            .expect("there is no end to the suffixes")
    }

    /// `wanted` or a variant of it that is free; a new number if it is empty.
    pub(super) fn vacant_name(&mut self, wanted: &str) -> Name {
        if wanted.is_empty() {
            return Name::Number(self.next_number);
        }
        let insts = self.insts.iter().filter(|data| data.live).map(|data| &data.inst.name);
        let blocks = self.blocks.iter().filter(|data| data.live).map(|data| &data.name);
        let arguments = self.signature.arguments.iter().map(|argument| &argument.name);
        self.symbols.vacant(wanted, insts.chain(blocks).chain(arguments))
    }
}
