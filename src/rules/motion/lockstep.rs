//! Reading the successors of a branch or switch side by side, from the top, in search of twins.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::twins;
use crate::analysis::effects;
use crate::analysis::target::Target;
use crate::ir::{Record, Tail};
use crate::rules::prelude::*;
use crate::rules::shared::moving;

/// One instruction from each arm. The first is the one that is kept.
pub type Row = SmallVec<[InstId; 2]>;

/// What the arms below one block have in common.
pub struct Lockstep {
    pub head: BlockId,
    pub arms: SmallVec<[BlockId; 2]>,
    /// The twins that can move into the head, in order.
    pub rows: Vec<Row>,
    /// Where the search stopped.
    pub last_row: Row,
    /// Nothing else is in the arms but terminators, and those are twins too.
    pub ends_alike: bool,
    /// Why the first twins that must stay do so.
    pub obstacle: Option<Miss>,
}

impl Lockstep {
    pub fn below(f: &Function, head: BlockId, cx: &Context) -> Verdict<Self> {
        shape!(
            cx.is_on(Switch::HoistCommonInsts) || cx.wants_reasons() || start_alike(f, head, cx)
        );
        let arms = arms_of(f, head).shape()?;
        let skip_limit = if cx.dialect.motion.skips_mismatches {
            cx.limit(Threshold::HoistSkipLimit)
        } else {
            0
        };
        let mut row: Row = arms.iter().map(|&arm| f.first_inst(arm)).collect();
        let mut skipped: SmallVec<[Skipped; 2]> = arms.iter().map(|_| Skipped::default()).collect();
        let mut found = Self {
            head,
            arms,
            rows: Vec::new(),
            last_row: Row::new(),
            ends_alike: false,
            obstacle: None,
        };
        // Each instruction that moves, and the twin that it becomes.
        let mut leaders = FxHashMap::<Value, InstId>::default();
        let mut skips = 0;
        loop {
            let same = |a, b| {
                a == b || leaders.get(&a).is_some_and(|leader| leaders.get(&b) == Some(leader))
            };
            let is_alike = are_twins(f, &row, same, cx);
            if row.iter().any(|&inst| f[inst].op.is_terminator()) {
                found.ends_alike = is_alike && skips == 0;
                return Ok(Self { last_row: row, ..found });
            }
            let check = |(&inst, skipped)| check_can_rise(f, inst, skipped, &leaders, cx);
            match is_alike.then(|| row.iter().zip(&skipped).try_for_each(check)) {
                Some(Ok(())) => {
                    leaders.extend(row.iter().map(|&inst| (inst.into(), row[0])));
                    found.rows.push(row.clone());
                }
                stays => {
                    found.obstacle = found.obstacle.or(stays.and_then(Result::err));
                    if skips == skip_limit {
                        return Ok(Self { last_row: row, ..found });
                    }
                    skips += 1;
                    row.iter().zip(&mut skipped).for_each(|(&inst, skipped)| skipped.add(f, inst));
                }
            }
            row.iter_mut().for_each(|inst| *inst = f.next_inst(*inst).unwrap_or(*inst));
        }
    }

    /// Refuses if the options, or a taken address, forbid hoisting here.
    pub fn check_allowed(&self, f: &Function, cx: &Context) -> Verdict<()> {
        if let Some(arm) = f
            .successors(self.head)
            .find(|&arm| cx.dialect.motion.minds_taken_addresses && f.is_address_taken(arm))
        {
            return refusal!("the address of {} is taken", arm).into();
        }
        super::check_turned_on(Threshold::HoistCommon, cx)?;
        if !cx.is_on(Switch::HoistCommonInsts) && !self.are_copies(f, cx) {
            return refusal!("needs `hoist-common-insts`, since the successors of {} are not exact copies of each other", self.head)
                .unless(Remedy::Enable(Switch::HoistCommonInsts))
                .into();
        }
        Ok(())
    }

    /// Whether all successors read the same as they stand. A use of an arm's own result does not.
    fn are_copies(&self, f: &Function, cx: &Context) -> bool {
        let mut row: Row =
            f.distinct_successors(self.head).into_iter().map(|arm| f.first_inst(arm)).collect();
        while are_twins(f, &row, |a, b| a == b, cx) {
            match row.iter().map(|&inst| f.next_inst(inst)).collect() {
                Some(next) => row = next,
                None => return true,
            }
        }
        false
    }

    pub fn blocks(&self) -> Vec<BlockId> {
        std::iter::once(self.head).chain(self.arms.iter().copied()).collect()
    }
}

/// A `musttail` call must stand right before its `ret`, so the two move together.
pub fn is_tied_to_return(f: &Function, inst: InstId) -> bool {
    f[inst].op.call_site().is_some_and(|site| site.tail == Tail::Must)
}

/// Moves the first of `row` to the end of `head`, and has it stand in for the others.
pub fn hoist(f: &mut Function, head: BlockId, row: &[InstId]) {
    let records = take_common_records(f, row);
    f.move_inst(row[0], Place::Before(f.terminator(head)));
    f.set_records(row[0], [f.records(row[0]), &records].concat());
    for &twin in &row[1..] {
        moving::absorb(f, row[0], twin);
        f.replace(twin, row[0].into());
    }
}

/// For each debug record before the first of `row`: whether the others have the same in that place.
pub fn common_records(f: &Function, row: &[InstId]) -> Vec<bool> {
    let is_same = |a: &Record, b: &Record| {
        let current = |&value: &Value| f.recorded_value(value);
        a.without_location() == b.without_location()
            && a.values.iter().map(current).eq(b.values.iter().map(current))
    };
    let is_common = |(at, first)| {
        row.iter().all(|&inst| f.records(inst).get(at).is_some_and(|other| is_same(first, other)))
    };
    f.records(row[0]).iter().enumerate().map(is_common).collect()
}

/// Removes the [`common_records`] and returns them. As in LLVM, each copy is kept.
pub fn take_common_records(f: &mut Function, row: &[InstId]) -> Vec<Record> {
    let is_common = common_records(f, row);
    let places = (0..is_common.len()).filter(|&at| is_common[at]);
    let common = places
        .flat_map(|at| row.iter().map(move |&inst| (inst, at)))
        .map(|(inst, at)| f.records(inst)[at].clone())
        .collect();
    for &inst in row {
        let own =
            f.records(inst).iter().enumerate().filter(|&(at, _)| is_common.get(at) != Some(&true));
        f.set_records(inst, own.map(|(_, record)| record.clone()).collect());
    }
    common
}

/// The successors, if only `head` leads to them. One that is just `unreachable` need not take part.
fn arms_of(f: &Function, head: BlockId) -> Option<SmallVec<[BlockId; 2]>> {
    let is_own = |arm| arm != head && !f.has_phis(arm) && f.unique_predecessor(arm) == Some(head);
    if let Some((_, arms)) = f.branch(head) {
        return arms
            .into_iter()
            .all(|arm| f.incoming_count(arm) == 1 && is_own(arm))
            .then(|| arms.into());
    }
    let (_, default) = f.switch(head)?;
    let is_dead_end = |arm| f[f.first_inst(arm)].op == Op::Unreachable;
    (is_dead_end(default) || is_own(default)).then_some(())?;
    let mut arms = f.distinct_successors(head);
    arms.iter().all(|&arm| is_dead_end(arm) || is_own(arm)).then_some(())?;
    if arms.len() > 2 {
        arms.retain(|&arm| !is_dead_end(arm));
    }
    (arms.len() >= 2).then(|| arms.into_iter().collect())
}

/// Whether the successors have a chance of being exact copies of each other.
fn start_alike(f: &Function, head: BlockId, cx: &Context) -> bool {
    let mut firsts = f.successors(head).map(|arm| f.first_inst(arm));
    firsts.next().is_some_and(|model| {
        firsts.all(|twin| twin == model || are_twins(f, &[model, twin], |a, b| a == b, cx))
    })
}

fn are_twins(
    f: &Function,
    row: &[InstId],
    same: impl Fn(Value, Value) -> bool + Copy,
    cx: &Context,
) -> bool {
    let targets = |inst| f.successors(f.block_of(inst));
    row[1..].iter().all(|&twin| {
        twins::are_identical(f, row[0], twin, same, cx)
            && (!f[twin].op.is_terminator() || targets(row[0]).eq(targets(twin)))
    })
}

/// The first instruction of each kind that stays behind in an arm, for later ones to rise past.
#[derive(Default)]
struct Skipped {
    reader: Option<InstId>,
    effect: Option<InstId>,
    exit: Option<InstId>,
}

impl Skipped {
    fn add(&mut self, f: &Function, inst: InstId) {
        self.reader = self.reader.or_else(|| effects::may_read_memory(&f[inst]).then_some(inst));
        self.effect = self.effect.or_else(|| has_effect(f, inst).then_some(inst));
        self.exit = self.exit.or_else(|| (!effects::passes_control_on(f, inst)).then_some(inst));
    }

    fn conflict(&self, f: &Function, inst: InstId, cx: &Context) -> Option<InstId> {
        let reader = self.reader.filter(|_| effects::may_write_memory(&f[inst]));
        let effect =
            self.effect.filter(|_| effects::may_read_memory(&f[inst]) || has_effect(f, inst));
        reader.or(effect).or_else(|| self.exit.filter(|_| !cx.query(f).is_speculatable(inst)))
    }
}

/// An `alloca` counts, as it must keep its place among `stacksave` and `stackrestore`.
fn has_effect(f: &Function, inst: InstId) -> bool {
    effects::has_side_effects(f, inst) || matches!(f[inst].op, Op::Alloca { .. })
}

fn check_can_rise(
    f: &Function,
    inst: InstId,
    skipped: &Skipped,
    risen: &FxHashMap<Value, InstId>,
    cx: &Context,
) -> Verdict<()> {
    if let Some(earlier) = skipped.conflict(f, inst, cx) {
        return refusal!("{} is in every successor, but cannot move up past {}", inst, earlier)
            .into();
    }
    let stays = |operand: &Value| {
        f.def_in(*operand, f.block_of(inst)).is_some() && !risen.contains_key(operand)
    };
    shape!(!f[inst].operands.iter().any(stays));
    guard!(!f[inst].is_intrinsic("experimental.deoptimize"), "{} must stay with its `ret`", inst);
    guard!(
        Target::of(f).is_profitable_to_hoist(inst),
        "the target would rather fuse {} with the addition after it",
        inst
    );
    twins::check_mergeable(f, inst)
}
