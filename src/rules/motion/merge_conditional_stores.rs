//! Replacing two conditional stores to one address by one.

use super::if_shape::If;
use crate::analysis::effects;
use crate::ir::{Access, BinaryOp, CastOp};
use crate::rules::prelude::*;
use crate::rules::shared::builder::Builder;
use crate::rules::shared::moving;
use crate::rules::shared::odds::Odds;

pub struct MergeConditionalStores {
    first: GuardedStore,
    second: GuardedStore,
}

/// An if with one store in its arms.
#[derive(Clone, Copy)]
struct GuardedStore {
    fork: If,
    arm: BlockId,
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
        let above = If::above(f, middle).shape()?;
        // A triangle has its turn with the predecessor that heads it, and a diamond afterwards.
        shape!(cx.predecessor() == above.lone_arm().map(|_| above.head));
        let below = If::below(f, middle).shape()?;
        let (first, second) =
            (GuardedStore::of(f, above).shape()?, GuardedStore::of(f, below).shape()?);
        shape!(
            f[first.store].operands[1] == f[second.store].operands[1]
                && !f.is_address_taken(middle)
        );

        for GuardedStore { fork, store, access, .. } in [first, second] {
            guard!(access.is_unordered(), "{} is volatile or ordered", store);
            if let Some(other) = stores(f, fork).find(|&(other, _)| other != store) {
                return refusal!("{} is a second store in the if of {}", other.0, fork.head).into();
            }
        }
        let is_alike = first.access.atomic == second.access.atomic
            && f.type_of(first.value(f)) == f.type_of(second.value(f));
        guard!(is_alike, "{} and {} are different kinds of store", first.store, second.store);
        let ty = f.type_of(first.value(f));
        guard!(moving::can_be_chosen(ty), "no phi may choose between values of type {}", ty);
        let rest_of_arm =
            std::iter::successors(f.next_inst(first.store), |&inst| f.next_inst(inst));
        let mut passed =
            rest_of_arm.chain(below.blocks().into_iter().flat_map(|block| f.insts(block)));
        let may_notice = |inst| effects::may_access_memory(&f[inst]) || effects::may_throw(f, inst);
        if let Some(observer) = passed.find(|&inst| inst != second.store && may_notice(inst)) {
            return refusal!("{} cannot move down past {}", first.store, observer).into();
        }
        if cx.limit(Threshold::MergeCondStoresAggressively) == 0 {
            above.arms().chain(below.arms()).try_for_each(|arm| check_cheap(f, arm, cx))?;
        }
        super::check_turned_on(Threshold::MergeCondStores, cx)?;
        Ok(Self { first, second })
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

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let Self { first, second } = self;
        let mut end = second.fork.join;
        if f.incoming_count(end) > 2 {
            let order = if second.fork.sides[1] == second.fork.head { [0, 1] } else { [1, 0] };
            end = f.split_predecessors(
                end,
                &order.map(|side| second.fork.sides[side]),
                "condstore.split",
            );
        }
        let earlier = first.value_below(f, first.fork.join, None);
        let value = second.value_below(f, end, Some(earlier));

        let rest = f.first_non_phi(end);
        // The records there may tell of what the stores did, so they stay below the new one.
        let records = f.records(rest).to_vec();
        f.set_records(rest, Vec::new());
        let either_ran = self.either_ran(f, rest, cx);
        f.set_records(rest, records);
        let tail = f.split_block(rest, "");
        let storing = f.add_block("", Some(tail));
        let jump = f.terminate(storing, Inst::void(Op::Jump, []).located_like(&f[rest]), [tail]);
        let branch = f.set_branch(end, either_ran, [storing, tail]);
        if let (true, Some(first), Some(second)) =
            (cx.dialect.motion.heeds_weights, first.odds(f), second.odds(f))
        {
            first.or(second).attach_to(f, branch);
        }

        // Only one of the stores is known to have run, so only the lesser alignment is known.
        let access = Access { align: first.access.align.min(second.access.align), ..second.access };
        f.move_inst(second.store, Place::Before(jump));
        f.set_operand(second.store, 0, value);
        f.amend(second.store, |op, _, _| *op = Op::Store(access));
        moving::absorb(f, second.store, first.store);
        f.erase(first.store);
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        let below = self.second.fork;
        below.blocks().into_iter().chain([self.first.arm, below.join]).collect()
    }
}

impl MergeConditionalStores {
    fn either_ran(&self, f: &mut Function, before: InstId, cx: &Context) -> Value {
        let stores = [self.first, self.second];
        let is_roundabout = |store: GuardedStore| {
            cx.dialect.motion.negates_twice && store.fork.sides == [store.arm, store.fork.head]
        };
        let mut builder = Builder::before(f, before);
        let mut ran =
            stores.map(|store| match store.fork.outcome_for(store.arm) && !is_roundabout(store) {
                true => store.fork.condition,
                false => builder.not(store.fork.condition, ""),
            });
        for (_, ran) in stores.into_iter().zip(&mut ran).filter(|pair| is_roundabout(pair.0)) {
            *ran = builder.not(*ran, "");
        }
        // Both conditions were branched on, so neither is poison.
        builder.binary(BinaryOp::Or, ran[0], ran[1], "")
    }
}

impl GuardedStore {
    fn of(f: &Function, fork: If) -> Option<Self> {
        let (store, access) = stores(f, fork).next()?;
        Some(Self { fork, arm: f.block_of(store), store, access })
    }

    fn value(self, f: &Function) -> Value {
        f[self.store].operands[0]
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
    code.filter_map(
        |inst| if let Op::Store(access) = f[inst].op { Some((inst, access)) } else { None },
    )
}

/// Refuses an arm that is unlikely to be flattened once its store has gone.
fn check_cheap(f: &Function, arm: BlockId, cx: &Context) -> Verdict<()> {
    let counts = cx.dialect.motion.counts_code_around_stores;
    let mut cost = 0;
    for inst in f.insts(arm).rev().skip(1) {
        cost += match f[inst].op {
            Op::Store(_) | Op::Binary(_) | Op::Gep(_) if counts => 1,
            Op::Cast(CastOp::BitCast) if counts && f[inst].ty.is_ptr() => 0,
            Op::Store(_) => 0,
            Op::Binary(_) | Op::Gep(_) => cx.costs(f).inst(inst).into(),
            _ => {
                let remedy = Remedy::Raise(Threshold::MergeCondStoresAggressively, 1);
                return refusal!(
                    "{} is not plain arithmetic, so {} would probably stay anyway",
                    inst,
                    arm
                )
                .unless(remedy)
                .into();
            }
        };
    }
    // Where instructions are counted, one is allowed for the store.
    let (cost, budget) =
        (u64::saturating_sub(cost, counts.into()), cx.limit(Threshold::PhiFolding));
    if cost > budget {
        return refusal!("the code of {} costs {}, the budget is {}", arm, cost, budget)
            .unless(Remedy::Raise(Threshold::PhiFolding, cost))
            .into();
    }
    Ok(())
}
