//! Making a conditional store unconditional, by storing the old value again where it was skipped.

use super::prelude::*;

/// How many instructions of the head, its branch included, are searched for an earlier access.
const LOOK_BACK: usize = 9;

pub struct SpeculateStore {
    pub(super) speculation: Speculation,
    pub(super) store: InstId,
    /// The load or store in the head that shows what the memory holds.
    pub(super) earlier: InstId,
}

impl Rule for SpeculateStore {
    const ABOUT: &'static About = about! {
        name: "speculate-store",
        llvm: "isSafeToSpeculateStore",
        summary: "Turns a triangle's lone store into an unconditional store of a select.",
        picture: "
            store %old, %p              store %old, %p
             |  \\                       %s = select %c, %new, %old
             |  store %new, %p    ⇒     store %s, %p
             |  /                        |
            join                        join",
        soundness: "Writing back what is there changes nothing, if the memory may be written and no \
            other thread can be using it. A store just above shows both. A load shows neither, so it \
            only counts for memory that is the function's own and whose address has not escaped.",
    };

    fn find(f: &Function, head: BlockId, cx: &Context) -> Verdict<Self> {
        let (fork, arm) = triangle::below(f, head).shape()?;
        let store = triangle::first_store(f, arm).shape()?;
        check_simple(f, store)?;
        let earlier = earlier_access(f, head, store, cx)?;
        let mut speculation = Speculation::of(f, fork, arm);
        speculation.guarded.push(store);
        speculation.check_safe(f, cx)?;
        speculation.check_profitable(f, cx)?;
        super::check_turned_on(Threshold::HoistCondStores, cx)?;
        Ok(Self { speculation, store, earlier })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Speculation { fork, arm, .. } = self.speculation;
        sentence!(
            "{} shows that {} holds {} and may be written, so the store of {} moves up into {} and writes that again if it would have been skipped.",
            self.earlier,
            f[self.store].operands[1],
            self.old_value(f),
            arm,
            fork.head
        )
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let Self { speculation: Speculation { fork, arm, .. }, store, .. } = self;
        let branch = f.terminator(fork.head);
        let (new, old) = (f[store].operands[0], self.old_value(f));
        let inputs = if fork.outcome_for(arm) { [new, old] } else { [old, new] };
        let select = select_like_branch(f, fork.head, inputs).named("spec.store.select");
        let select = f.insert_before(branch, select);
        f.set_operand(store, 0, select.into());
        let location = moving::merged_location(f, &f[branch], &f[store]);
        self.speculation.move_code(f, cx);
        f.set_metadata(store, "dbg", location);
        self.speculation.select_inputs(f);
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.speculation.fork.blocks()
    }
}

impl SpeculateStore {
    fn old_value(&self, f: &Function) -> Value {
        match f[self.earlier].op {
            Op::Store(_) => f[self.earlier].operands[0],
            _ => self.earlier.into(),
        }
    }
}

/// One more volatile or atomic store could be noticed, even if it wrote the old value.
pub fn check_simple(f: &Function, store: InstId) -> Verdict<()> {
    let is_simple = matches!(f[store].op, Op::Store(access) if access.is_simple());
    safety!(is_simple, "{} is volatile or atomic", store);
    let ty = f.type_of(f[store].operands[0]);
    safety!(moving::can_be_chosen(ty), "no select may choose between values of type {}", ty);
    Ok(())
}

/// A load or store near the end of `head` that shows what `store` would overwrite, and that it may.
fn earlier_access(f: &Function, head: BlockId, store: InstId, cx: &Context) -> Verdict<InstId> {
    let (ty, address) = (f.type_of(f[store].operands[0]), f[store].operands[1]);
    let writes = |inst: InstId| effects::may_write_memory(&f[inst]);
    let mut since_last_write = look_back(f, head).take_while(|&inst| !writes(inst));
    if let Some(load) = since_last_write.find(|&inst| covers(f, inst, store)) {
        if cx.query(f).is_private_and_writable(address, ty) {
            return Ok(load);
        }
        // Writing back what was read could undo another thread's store, or hit a constant.
        if !look_back(f, head).any(writes) {
            let refusal = refusal!(
                Safety,
                "{} must stay conditional: {} may be read-only, or in use by another thread",
                store,
                address
            );
            return refusal.unless_forced().map(|()| load);
        }
    }
    earlier_store(f, head, store)
}

/// The last write of `head`, which must be to the same place: any other might change what is there.
pub fn earlier_store(f: &Function, head: BlockId, store: InstId) -> Verdict<InstId> {
    let Some(last) = look_back(f, head).find(|&inst| effects::may_write_memory(&f[inst])) else {
        refuse!(
            Safety,
            "{} must stay conditional: nothing near the end of {} shows that {} may be written",
            store,
            head,
            f[store].operands[1]
        );
    };
    safety!(
        covers(f, last, store),
        "{} would have to write back the old value, which is not known after {}",
        store,
        last
    );
    Ok(last)
}

fn look_back(f: &Function, head: BlockId) -> impl Iterator<Item = InstId> {
    f.insts(head).rev().take(LOOK_BACK).filter(|&inst| !is_probe(f, inst))
}

/// Whether `earlier` is a simple access of the same address and type as `store`, and as aligned.
fn covers(f: &Function, earlier: InstId, store: InstId) -> bool {
    let (access, ty, address) = match (f[earlier].op, &f[earlier].operands[..]) {
        (Op::Store(access), &[value, address]) => (access, f.type_of(value), address),
        (Op::Load(access), &[address]) => (access, f[earlier].ty, address),
        _ => return false,
    };
    address == f[store].operands[1]
        && ty == f.type_of(f[store].operands[0])
        && matches!(f[store].op, Op::Store(own) if access.is_simple() && access.align >= own.align)
}
