//! Hoisting: the same instruction in every successor of a branch or switch becomes one copy above it.
//!
//! The successors are the *arms* of the *head*. They are read in lockstep: a *row* is one
//! instruction from each arm, at the same distance from its start. The instructions of a row are
//! *twins* if they compute the same from the same operands, once the rows above have been hoisted.
//!
//! ```text
//! then:  %a = load %p      else:  %b = load %p      <- twins: hoisted
//!        call @f()                call @g()         <- no twins: skipped
//!        %c = add %a, 1           %d = add 1, %b    <- twins, as %b becomes %a: hoisted
//!        store %c, %q             store %d, %q      <- twins that cannot pass the calls: skipped
//!        br left                  br right          <- a terminator in any arm ends the scan
//! ```
//!
//! Whichever arm is taken would have run the instruction, so even a store or a call may be hoisted.
//! All that changes is that it runs before the *skipped* rows above it, which stay in the arms.
//!
//! 1. The shape: [`arms_of`] and [`Lockstep::has_twins`].
//! 2. Safety: [`Skipped::check_can_pass`], for each row.
//! 3. Profit: [`Lockstep::check_worth_hoisting`]. The example needs the option `hoist-common-insts`.
//!
//! [`Lockstep::check_can_leave`] asks a little of all three, of each row. The rules themselves check
//! that no computed `goto` enters an arm. [`crate::rules`] explains the guards, and LLVM's words.
//!
//! `hoist-common-code` then moves the rows that the scan has taken, if there are any. Once the arms
//! hold only twin terminators, `hoist-common-terminator` puts one in place of the head's.

use super::hoist_common_records::{append_records, take_common_records};
use super::prelude::*;
use super::twins::Equality;
use crate::analysis::effects::may_read_memory;

/// One instruction from each arm. Of twins, the first is the one that is kept.
pub type Row = SmallVec<[InstId; 2]>;

/// A scan of the arms below one block.
pub struct Lockstep {
    pub head: BlockId,
    pub arms: SmallVec<[BlockId; 2]>,
    /// The rows that can be hoisted, from the top.
    pub rows: Vec<Row>,
    /// The row that the scan has come to.
    pub current: Row,
    /// Why the first twins that must stay do so.
    pub obstacle: Option<Miss>,
    /// For each instruction in `rows`, the twin that it will become.
    kept: FxHashMap<Value, InstId>,
    /// What has been skipped in each arm, and how many rows that is.
    skipped: SmallVec<[Skipped; 2]>,
    skips: u64,
}

impl Lockstep {
    /// Takes or skips each row, down to the first terminator or the limit on skipped rows (20).
    pub fn scan(f: &Function, head: BlockId, cx: &Context) -> Verdict<Self> {
        // Only saves time: `check_worth_hoisting` would refuse what this turns away.
        shape!(cx.is_on(Switch::HoistCommonInsts) || cx.wants_reasons() || start_alike(f, head));
        let mut scan = Self::at_top(f, head).shape()?;
        while !scan.is_at_terminator(f) {
            if scan.has_twins(f) && scan.take_row(f, cx) {
                continue;
            }
            // The further up a value is computed, the longer it occupies a register.
            if scan.skips == cx.limit(Threshold::HoistSkipLimit) {
                break;
            }
            scan.skip_row(f);
        }
        Ok(scan)
    }

    pub fn at_top(f: &Function, head: BlockId) -> Option<Self> {
        let arms = arms_of(f, head)?;
        let current = arms.iter().map(|&arm| f.first_inst(arm)).collect();
        let skipped = arms.iter().map(|_| Skipped::default()).collect();
        let (rows, kept) = Default::default();
        Some(Self { head, arms, rows, current, obstacle: None, kept, skipped, skips: 0 })
    }

    pub fn is_at_terminator(&self, f: &Function) -> bool {
        self.current.iter().any(|&inst| f[inst].op.is_terminator())
    }

    /// Whether the current row is one of twins.
    pub fn has_twins(&self, f: &Function) -> bool {
        are_twins(f, &self.current, |a, b| self.will_be_same(a, b))
    }

    /// Whether the two are one value once the rows taken so far have been hoisted.
    pub fn will_be_same(&self, a: Value, b: Value) -> bool {
        a == b || self.kept.get(&a).is_some_and(|kept| self.kept.get(&b) == Some(kept))
    }

    /// Whether nothing would be left in the arms but terminators, which are twins too.
    pub fn ends_alike(&self, f: &Function) -> bool {
        self.skips == 0 && self.is_at_terminator(f) && self.has_twins(f)
    }

    /// Takes the current row of twins and goes on to the next, unless it has to stay.
    pub fn take_row(&mut self, f: &Function, cx: &Context) -> bool {
        let verdict = self.current.iter().zip(&self.skipped).try_for_each(|(&twin, skipped)| {
            skipped.check_can_pass(f, twin, cx)?;
            self.check_can_leave(f, twin)
        });
        if let Err(miss) = verdict {
            self.obstacle.get_or_insert(miss);
            return false;
        }
        self.kept.extend(self.current.iter().map(|&twin| (twin.into(), self.current[0])));
        self.rows.push(self.current.clone());
        step_down(f, &mut self.current);
        true
    }

    fn skip_row(&mut self, f: &Function) {
        self.skips += 1;
        self.skipped.iter_mut().zip(&self.current).for_each(|(arm, &inst)| arm.add(f, inst));
        step_down(f, &mut self.current);
    }

    /// Refuses an instruction that is tied to its arm.
    fn check_can_leave(&self, f: &Function, inst: InstId) -> Verdict<()> {
        // An operand that stays in the arm would be used before it is defined.
        let mut unmoved = f[inst].operands.iter().filter(|it| !self.kept.contains_key(it));
        shape!(unmoved.all(|&operand| f.def_in(operand, f.block_of(inst)).is_none()));
        let deoptimizes = f[inst].is_intrinsic("experimental.deoptimize");
        safety!(!deoptimizes, "{} must stay with its `ret`", inst);
        // An `fmul` and an `fadd` become one instruction only if they are in one block.
        let may_part = Target::of(f).is_profitable_to_hoist(inst);
        profit!(may_part, "the target would rather fuse {} with the addition after it", inst);
        twins::check_mergeable(f, inst)
    }

    /// Hoisting a part of the arms saves size, but no time, and can hide patterns from the passes
    /// that follow. So it needs `hoist-common-insts`, unless the arms are exact copies, which is
    /// the one case in which `opt` can tell at once that the branch will go.
    pub fn check_worth_hoisting(&self, f: &Function, cx: &Context) -> Verdict<()> {
        // Not the option, but a hidden flag that turns all hoisting off.
        super::check_turned_on(Threshold::HoistCommon, cx)?;
        if cx.is_on(Switch::HoistCommonInsts) || are_exact_copies(f, self.head) {
            return Ok(());
        }
        refusal!(Profit, "needs `hoist-common-insts`, since the successors of {} are not exact copies of each other", self.head)
            .unless(Remedy::Enable(Switch::HoistCommonInsts))
            .unless_forced()
    }

    pub fn blocks(&self) -> Vec<BlockId> {
        std::iter::once(self.head).chain(self.arms.iter().copied()).collect()
    }
}

/// The successors, if they have no phis and only `head` leads to them: a path that entered an arm
/// from elsewhere would miss the hoisted code.
fn arms_of(f: &Function, head: BlockId) -> Option<SmallVec<[BlockId; 2]>> {
    let is_own = |arm| arm != head && !f.has_phis(arm) && f.unique_predecessor(arm) == Some(head);
    if let Some((_, arms)) = f.branch(head) {
        let are_own = arms.into_iter().all(|arm| f.incoming_count(arm) == 1 && is_own(arm));
        return are_own.then(|| arms.into());
    }
    // A target of a switch that is just `unreachable` is never taken, so it need not have the code.
    let is_dead_end = |arm| f[f.first_inst(arm)].op == Op::Unreachable;
    // The default is tried first only to save listing the others.
    f.switch(head).filter(|&(_, default)| is_dead_end(default) || is_own(default))?;
    let mut arms = f.distinct_successors(head);
    arms.iter().all(|&arm| is_dead_end(arm) || is_own(arm)).then_some(())?;
    // `opt` treats a switch with two targets like a branch, and keeps both.
    if arms.len() > 2 {
        arms.retain(|&arm| !is_dead_end(arm));
    }
    (arms.len() >= 2).then(|| arms.into_iter().collect())
}

/// Terminators must also have the same targets.
fn are_twins(f: &Function, row: &[InstId], same: impl Equality) -> bool {
    let targets = |inst| f.successors(f.block_of(inst));
    row[1..].iter().all(|&twin| {
        twins::are_equivalent(f, row[0], twin, same)
            && (!f[twin].op.is_terminator() || targets(row[0]).eq(targets(twin)))
    })
}

fn step_down(f: &Function, row: &mut Row) {
    row.iter_mut().for_each(|inst| *inst = f.next_inst(*inst).expect("it is no terminator"));
}

/// Whether all successors read the same as they stand, terminators included. Operands must be the
/// very same values here, so arms that use their own results, like `%a` and `%b` above, do not.
fn are_exact_copies(f: &Function, head: BlockId) -> bool {
    let mut row: Row = f.distinct_successors(head).iter().map(|&arm| f.first_inst(arm)).collect();
    while are_twins(f, &row, |a, b| a == b) {
        if f[row[0]].op.is_terminator() {
            return true;
        }
        step_down(f, &mut row);
    }
    false
}

/// Whether the successors have a chance of being exact copies.
fn start_alike(f: &Function, head: BlockId) -> bool {
    let mut firsts = f.successors(head).map(|arm| f.first_inst(arm));
    let Some(first) = firsts.next() else { return false };
    firsts.all(|other| other == first || are_twins(f, &[first, other], |a, b| a == b))
}

/// The first skipped instruction of each kind in one arm.
#[derive(Default)]
struct Skipped {
    reads_memory: Option<InstId>,
    has_effect: Option<InstId>,
    /// It may throw, loop for ever or end the program.
    may_not_return: Option<InstId>,
}

impl Skipped {
    fn add(&mut self, f: &Function, inst: InstId) {
        let first = |known: Option<InstId>, is_one: bool| known.or(is_one.then_some(inst));
        self.reads_memory = first(self.reads_memory, may_read_memory(&f[inst]));
        self.has_effect = first(self.has_effect, has_effect(f, inst));
        self.may_not_return = first(self.may_not_return, !effects::passes_control_on(f, inst));
    }

    /// Refuses to move `inst` above what has been skipped. Any two addresses may be the same.
    fn check_can_pass(&self, f: &Function, inst: InstId, cx: &Context) -> Verdict<()> {
        // `load %p; store 1, %q`: the load might now see the 1.
        let read = self.reads_memory.filter(|_| effects::may_write_memory(&f[inst]));
        // `store 1, %p; load %q`: the load might miss the 1. Two effects would change places.
        let effect = self.has_effect.filter(|_| may_read_memory(&f[inst]) || has_effect(f, inst));
        // `call @exit_if_zero(%n); udiv 1, %n`: the division might now trap.
        let exit = || self.may_not_return.filter(|_| !cx.query(f).is_speculatable(inst));
        let Some(it) = read.or(effect).or_else(exit) else { return Ok(()) };
        refusal!(Safety, "{} is in every successor, but cannot move up past {}", inst, it)
            .unless_forced()
    }
}

/// An `alloca` counts, as it must keep its place among the calls that save and restore the stack
/// pointer, which free it.
fn has_effect(f: &Function, inst: InstId) -> bool {
    effects::has_side_effects(f, inst) || matches!(f[inst].op, Op::Alloca { .. })
}

/// A `musttail` call must stand right before its `ret`, so `hoist-common-code` drops its row, and
/// `hoist-common-terminator` moves both.
pub fn is_tied_to_return(f: &Function, inst: InstId) -> bool {
    f[inst].op.call_site().is_some_and(|site| site.tail == Tail::Must)
}

/// Moves the first of `row` to the end of `head`. It replaces the others, and keeps only the flags
/// and attributes that all have: `add nsw` and `add` become `add`.
pub fn hoist(f: &mut Function, head: BlockId, row: &[InstId]) {
    let records = take_common_records(f, row);
    f.move_inst(row[0], Place::Before(f.terminator(head)));
    append_records(f, row[0], &records);
    twins::merge_into_first(f, row);
}
