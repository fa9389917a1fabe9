//! Replacing two conditional stores to one address by one.
//!
//! Two ifs follow each other: the join of the first, the *middle*, is the head of the second. Each
//! has one or two *arms*, and one store among them.
//!
//! ```text
//! if (a) *p = 1;            v = b ? 2 : 1;        <- a phi, which another rule makes a select
//! if (b) *p = 2;      ⇒     if (a | b) *p = v;
//! ```
//!
//! The first store is put off until after the second if, and is lost if the second runs too. That
//! is sound if nothing on the way could have seen it. No path gains a store, so it does not matter
//! whether `p` is valid where neither ran. It pays because arms without stores can be flattened,
//! which leaves one branch of the two.

use super::prelude::*;

#[derive(Clone, Copy)]
pub struct MergeConditionalStores {
    pub(super) first: ConditionalStore,
    pub(super) second: ConditionalStore,
}

/// An if, and the first store in its arms.
#[derive(Clone, Copy)]
pub struct ConditionalStore {
    pub fork: If,
    pub arm: BlockId,
    store: InstId,
    access: Access,
}

impl Rule for MergeConditionalStores {
    const ABOUT: &'static About = about! {
        name: "merge-conditional-stores",
        llvm: "mergeConditionalStores",
        summary: "Gives two ifs in a row that store to one address a single store after both.",
        picture: "
            if %a: store 1, %p          %v = 2 if %b, else 1
            if %b: store 2, %p    ⇒     if %a or %b: store %v, %p",
        soundness: "Nothing between the first store and the end of the second if touches memory, so \
            only the last value stored can be seen. The new store runs exactly when one of the old ones \
            did. It pays if the two ifs are then cheap enough to become selects, leaving one branch.",
    };
    const NEEDS: BlockKind = BlockKind::TWO_EDGES_IN;

    fn find(f: &Function, middle: BlockId, cx: &Context) -> Verdict<Self> {
        let found = Self::around(f, middle, cx)?;
        found.check_safe(f)?;
        found.check_profitable(cx, |arm| cost_without_store(f, arm, cx))?;
        Ok(found)
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Self { first, second } = self;
        sentence!(
            "{} and {} both store to {}, and nothing in between touches memory, so one store at {} writes the later value if either ran.",
            first.arm,
            second.arm,
            f[first.store].operands[1],
            second.fork.join
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self { first, second } = self;
        let (end, value) = self.last_value(f);
        let (branch, jump) = add_if_either(f, end, |at| [first.ran(at), second.ran(at)]);
        if let Some((first, second)) = first.odds(f).zip(second.odds(f)) {
            first.or(second).attach_to(f, branch);
        }
        self.store_once(f, value, jump);
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        let below = self.second.fork;
        below.blocks().into_iter().chain([self.first.arm, below.join]).collect()
    }
}

impl MergeConditionalStores {
    /// The shape: an if that ends in `middle` and one that starts there, storing to one pointer.
    pub(super) fn around(f: &Function, middle: BlockId, cx: &Context) -> Verdict<Self> {
        let above = If::above(f, middle).shape()?;
        // To match `opt`'s order: a triangle has its turn with its head, and a diamond afterwards.
        shape!(cx.predecessor() == above.lone_arm().map(|_| above.head));
        let below = If::below(f, middle).shape()?;
        let first = ConditionalStore::of(f, above).shape()?;
        let second = ConditionalStore::of(f, below).shape()?;
        shape!(f[first.store].operands[1] == f[second.store].operands[1]);
        shape!(!f.is_address_taken(middle));
        Ok(Self { first, second })
    }

    /// Refuses unless one store can stand for both, and nothing can tell that the first is late.
    pub(super) fn check_safe(self, f: &Function) -> Verdict<()> {
        let Self { first, second } = self;
        for ConditionalStore { fork, store, access, .. } in [first, second] {
            // A device or another thread may be counting on each such store.
            safety!(access.is_unordered(), "{} is volatile or ordered", store);
            for (other, _) in stores(f, fork) {
                shape!(other == store, "{} is a second store in the if of {}", other, fork.head);
            }
        }
        let (a, b, ty) = (first.store, second.store, f.type_of(first.value(f)));
        shape!(ty == f.type_of(second.value(f)), "{} and {} are different kinds of store", a, b);
        let is_as_atomic = first.access.atomic == second.access.atomic;
        safety!(is_as_atomic, "{} and {} are different kinds of store", a, b);
        safety!(moving::can_be_chosen(ty), "no phi may choose between values of type {}", ty);

        // The first store moves past the rest of its arm, the middle and the arms below. There a
        // load, whatever its address, might miss the value, and another write might be overwritten.
        // After an exception, the store would never happen.
        let rest_of_arm = f.insts_from(a).skip(1);
        let second_if = second.fork.blocks().into_iter().flat_map(|block| f.insts(block));
        for inst in rest_of_arm.chain(second_if).filter(|&inst| inst != b) {
            let may_notice = effects::may_access_memory(&f[inst]) || effects::may_throw(f, inst);
            safety!(!may_notice, "{} cannot move down past {}", a, inst);
        }
        Ok(())
    }

    /// The rewrite adds a third if. That is a loss unless the other two are flattened afterwards,
    /// so each of their arms must be cheap: by default, `cost_of` it is at most 2.
    pub(super) fn check_profitable(
        self,
        cx: &Context,
        cost_of: impl Fn(BlockId) -> Verdict<u64>,
    ) -> Verdict<()> {
        if cx.limit(Threshold::MergeCondStoresAggressively) == 0 {
            let mut arms = self.first.fork.arms().chain(self.second.fork.arms());
            arms.try_for_each(|arm| super::check_arm_cost(arm, cost_of(arm)?, cx))?;
        }
        super::check_turned_on(Threshold::MergeCondStores, cx)
    }

    /// A block that only the second if leads to, and in it the value of the last store that ran.
    pub(super) fn last_value(self, f: &mut Function) -> (BlockId, Value) {
        let If { head, mut sides, join: mut end, .. } = self.second.fork;
        if f.incoming_count(end) > 2 {
            // Only to match the order of `opt`'s phi entries.
            if sides[1] != head {
                sides.reverse();
            }
            end = f.split_predecessors(end, &sides, "condstore.split");
        }
        let earlier = self.first.value_below(f, head, None);
        (end, self.second.value_below(f, end, Some(earlier)))
    }

    /// Replaces both stores by one of `value`, in front of `next`.
    pub(super) fn store_once(self, f: &mut Function, value: Value, next: InstId) {
        let Self { first, second } = self;
        // Only one of the stores is known to have run, so only the lesser alignment is known.
        let access = Access { align: first.access.align.min(second.access.align), ..second.access };
        f.move_inst(second.store, Place::Before(next));
        f.set_operand(second.store, 0, value);
        f.amend(second.store, |op, _, _| *op = Op::Store(access));
        moving::absorb(f, second.store, first.store);
        f.erase(first.store);
    }
}

impl ConditionalStore {
    fn of(f: &Function, fork: If) -> Option<Self> {
        let (store, access) = stores(f, fork).next()?;
        Some(Self { fork, arm: f.block_of(store), store, access })
    }

    fn value(self, f: &Function) -> Value {
        f[self.store].operands[0]
    }

    /// A condition that holds if the store ran.
    pub fn ran(self, builder: &mut Builder) -> Value {
        let condition = self.fork.condition;
        if self.fork.outcome_for(self.arm) { condition } else { builder.not(condition, "") }
    }

    /// That the store runs.
    fn odds(self, f: &Function) -> Option<Odds> {
        Odds::of(f, self.fork.head, self.fork.outcome_for(self.arm))
    }

    /// A value in `join` that is the stored one if the store ran, and else `otherwise` or anything.
    fn value_below(self, f: &mut Function, join: BlockId, otherwise: Option<Value>) -> Value {
        let value = self.value(f);
        let other_side = self.fork.sides[usize::from(self.fork.outcome_for(self.arm))];
        let fits = |&phi: &InstId| {
            f.incoming_value(phi, self.arm) == value
                && otherwise.is_none_or(|other| f.incoming_value(phi, other_side) == other)
        };
        if let Some(phi) = f.phis(join).find(fits) {
            return phi.into();
        }
        if otherwise.is_none() && f.def_in(value, self.arm).is_none() {
            return value;
        }
        let ty = f.type_of(value);
        let entries = [(value, self.arm), (otherwise.unwrap_or(f.dead_value(ty)), other_side)];
        f.insert_phi(join, Inst::phi(ty, entries).named("simplifycfg.merge")).into()
    }
}

fn stores(f: &Function, fork: If) -> impl Iterator<Item = (InstId, Access)> {
    let code = fork.arms().flat_map(|arm| f.body(arm));
    code.filter_map(|it| if let Op::Store(access) = f[it].op { Some((it, access)) } else { None })
}

fn cost_without_store(f: &Function, arm: BlockId, cx: &Context) -> Verdict<u64> {
    let code = f.insts(arm).rev().skip(1).filter(|&inst| !matches!(f[inst].op, Op::Store(_)));
    code.map(|inst| check_arithmetic(f, inst).map(|()| u64::from(cx.costs(f).inst(inst)))).sum()
}

/// A rough guess at what can be flattened: not even a cast or a compare passes.
pub fn check_arithmetic(f: &Function, inst: InstId) -> Verdict<()> {
    if let Op::Binary(_) | Op::Gep(_) = f[inst].op {
        return Ok(());
    }
    let arm = f.block_of(inst);
    refusal!(Profit, "{} is not plain arithmetic, so {} would probably stay anyway", inst, arm)
        .unless(Remedy::Raise(Threshold::MergeCondStoresAggressively, 1))
        .unless_forced()
}

/// Puts an if after the phis of `block`, whose empty arm runs if one of two `conditions` holds.
/// Returns its branch, and the arm's jump.
pub fn add_if_either(
    f: &mut Function,
    block: BlockId,
    conditions: impl FnOnce(&mut Builder) -> [Value; 2],
) -> (InstId, InstId) {
    let rest = f.first_non_phi(block);
    // The debug records there may tell of what the stores did, so they stay below the new one.
    let records = f.records(rest).to_vec();
    f.set_records(rest, Vec::new());
    let mut builder = Builder::before(f, rest);
    let [a, b] = conditions(&mut builder);
    // Both conditions were branched on, so neither is poison, and a plain `or` will do.
    let either = builder.binary(BinaryOp::Or, a, b, "");
    f.set_records(rest, records);
    let tail = f.split_block(rest, "");
    let arm = f.add_block("", Some(tail));
    let jump = f.terminate(arm, Inst::void(Op::Jump, []).located_like(&f[rest]), [tail]);
    (f.set_branch(block, either, [arm, tail]), jump)
}
