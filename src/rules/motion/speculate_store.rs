//! Making a conditional store unconditional, by storing the old value again where it was skipped.

use super::if_shape::{is_probe, select_like_branch};
use super::triangle::{self, Speculation};
use crate::analysis::effects;
use crate::rules::prelude::*;
use crate::rules::shared::moving;

/// How many instructions of the head, its branch included, are searched for an earlier access.
const LOOK_BACK: usize = 9;

pub struct SpeculateStore {
    speculation: Speculation,
    store: InstId,
    /// The load or store in the head that shows what the memory holds.
    witness: InstId,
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
        let witness = find_witness(f, head, store, cx)?;
        let speculation = Speculation::of(f, fork, arm, cx);
        speculation.check(f, &[store], 0, cx)?;
        super::check_turned_on(Threshold::HoistCondStores, cx)?;
        Ok(Self { speculation, store, witness })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Speculation { fork, arm, .. } = self.speculation;
        sentence!(
            "{} shows that {} holds {} and may be written, so the store of {} moves up into {} and writes that again if it would have been skipped.",
            self.witness,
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
        let select = f.insert_before(
            branch,
            select_like_branch(f, fork.head, inputs).named("spec.store.select"),
        );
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
        match f[self.witness].op {
            Op::Store(_) => f[self.witness].operands[0],
            _ => self.witness.into(),
        }
    }
}

fn find_witness(f: &Function, head: BlockId, store: InstId, cx: &Context) -> Verdict<InstId> {
    let (Op::Store(access), &[value, address]) = (f[store].op, &f[store].operands[..]) else {
        return Err(Miss::OtherShape);
    };
    guard!(access.is_simple(), "{} is volatile or atomic", store);
    let ty = f.type_of(value);
    guard!(moving::can_be_chosen(ty), "no select may choose between values of type {}", ty);
    let covers_store = |earlier: &Inst| match (earlier.op, &earlier.operands[..]) {
        (Op::Store(other), &[old, at]) => {
            at == address
                && f.type_of(old) == ty
                && other.is_simple()
                && other.align >= access.align
        }
        (Op::Load(other), &[at]) => {
            at == address && earlier.ty == ty && other.is_simple() && other.align >= access.align
        }
        _ => false,
    };

    let mut shared_load = None;
    for earlier in f.insts(head).rev().take(LOOK_BACK).filter(|&inst| !is_probe(f, inst)) {
        if effects::may_write_memory(&f[earlier]) {
            guard!(
                covers_store(&f[earlier]),
                "{} would have to write back the old value, which is not known after {}",
                store,
                earlier
            );
            return Ok(earlier);
        }
        if cx.dialect.motion.trusts_earlier_loads
            && shared_load.is_none()
            && covers_store(&f[earlier])
        {
            if cx.query(f).is_private_and_writable(address, ty) {
                return Ok(earlier);
            }
            shared_load = Some(earlier);
        }
    }
    guard!(
        shared_load.is_none(),
        "{} must stay conditional: {} may be read-only, or in use by another thread",
        store,
        address
    );
    refusal!(
        "{} must stay conditional: nothing near the end of {} shows that {} may be written",
        store,
        head,
        address
    )
    .into()
}
