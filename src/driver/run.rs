//! One run of the pass on one function: LLVM's `simplifyFunctionCFG`.
//!
//! ```text
//!   prune ─▶ merge exits ─▶ sweep ─▶ prune ─▶ sweep ─▶ …   until a round changes nothing
//! ```

use smallvec::SmallVec;

use super::Simplifier;
use super::budget::{Budget, Effort};
use super::force::Forced;
use super::stage::{AnyRule, Fired, Stage, Then, Trial};
use crate::graph::back_edges;
use crate::ir::{BlockId, Function, Op, Verifier};
use crate::rules::{About, BlockKind, Context, Lifted, LoopHeaders, Refusal, Rule};
use crate::trace::{Outcome, Recorder, Step};
use crate::{Error, Result};

pub(super) struct Run<'a> {
    simplifier: &'a Simplifier,
    f: &'a mut Function,
    recorder: Option<&'a mut Recorder>,
    loop_headers: LoopHeaders,
    /// Of the block being visited. It is empty once that is gone, or the run has halted.
    kind: BlockKind,
    is_for_fuzzing: bool,
    outcome: Outcome,
    visits: u64,
    budget: Budget,
    verifier: Verifier,
    forced: Forced,
    /// Why no more rules may fire.
    halt: Option<Result<()>>,
}

impl<'a> Run<'a> {
    pub fn new(
        simplifier: &'a Simplifier,
        f: &'a mut Function,
        recorder: Option<&'a mut Recorder>,
    ) -> Self {
        f.set_editing_style(simplifier.settings.dialect.editing);
        f.keep_journal(recorder.is_some());
        Self {
            is_for_fuzzing: f.attrs().has("optforfuzzing"),
            budget: Budget::new(f, recorder.is_some()),
            halt: (simplifier.stop_after == Some(0)).then_some(Ok(())),
            simplifier,
            f,
            recorder,
            loop_headers: LoopHeaders::default(),
            kind: BlockKind::empty(),
            outcome: Outcome::default(),
            visits: 0,
            verifier: Verifier::default(),
            forced: Forced::default(),
        }
    }

    pub fn simplify(mut self) -> Result<Outcome> {
        self.prune();
        self.try_section(self.simplifier.tables.merge_exits, self.f.entry());
        self.sweep();
        // A sweep can cut off a whole cycle, which only the walk finds.
        if self.outcome.steps > 0 && self.prune() {
            while self.sweep() | self.prune() {}
        }
        self.f.keep_journal(false);
        if let Some(forcing) = &self.simplifier.forcing {
            self.forced.finish(forcing, self.f);
        }
        let last_check = self.verifier.finish(self.f);
        self.halt.unwrap_or(Ok(()))?;
        last_check.map_err(|complaint| Error::internal(format!("at the end: {complaint}")))?;
        Ok(self.outcome)
    }

    /// Walks from the entry, folding terminators on the way, and deletes what it does not reach.
    fn prune(&mut self) -> bool {
        let (tables, steps_before) = (self.simplifier.tables, self.outcome.steps);
        let mut reached = vec![false; self.f.block_id_bound()];
        let (mut pending, mut walked) = (SmallVec::<[_; 32]>::from_iter([self.f.entry()]), 0);
        while let Some(block) = pending.pop() {
            walked += 1;
            self.try_section(tables.on_reaching, block);
            reached.resize(self.f.block_id_bound(), false);
            pending.extend(
                self.f
                    .successors(block)
                    .filter(|next| !std::mem::replace(&mut reached[next.index()], true)),
            );
        }
        if walked < self.f.block_count() {
            self.try_section(tables.after_walk, self.f.entry());
        }
        self.outcome.steps > steps_before
    }

    /// Goes round and round the blocks in layout order, until a whole lap changes nothing.
    fn sweep(&mut self) -> bool {
        let steps_before = self.outcome.steps;
        self.note_loop_headers();
        let (mut block, mut quiet_since) = (self.f.entry(), None);
        while self.halt.is_none() && quiet_since != Some(block) {
            // Chosen first, so a block that the visit adds after this one waits for the next lap.
            let (next, steps_before_visit) = (self.f.next_block(block), self.outcome.steps);
            while self.f.has_block(block) && self.visit(block) == Then::Restart {}
            let is_quiet = self.outcome.steps == steps_before_visit && self.f.has_block(block);
            quiet_since = is_quiet.then_some(quiet_since.unwrap_or(block));
            block = next.unwrap_or_else(|| self.f.entry());
        }
        self.outcome.steps > steps_before
    }

    fn note_loop_headers(&mut self) {
        let edges = back_edges(&*self.f, self.f.entry());
        self.loop_headers = edges.iter().map(|edge| edge.to).collect();
        if let (Some(recorder), None) = (&mut self.recorder, &self.halt) {
            recorder.note_back_edges(edges);
        }
    }

    fn visit(&mut self, block: BlockId) -> Then {
        self.visits += 1;
        let tables = self.simplifier.tables;
        let mut then = self.try_section(tables.every_block, block);
        if then == Then::CarryOn {
            then = self.try_stages(tables.for_terminator(self.f.terminator_op(block)), block);
        }
        if then == Then::CarryOn && !self.simplifier.own_stages.is_empty() {
            then = self.try_stages(&self.simplifier.own_stages, block);
        }
        then
    }

    fn look_at(&mut self, block: BlockId) {
        let goes_on = self.halt.is_none() && self.f.has_block(block);
        self.kind = if goes_on { BlockKind::of(self.f, block) } else { BlockKind::empty() };
    }

    fn try_section(&mut self, stages: &[Stage], block: BlockId) -> Then {
        self.look_at(block);
        self.try_stages(stages, block)
    }

    fn try_stages(&mut self, stages: &[Stage], block: BlockId) -> Then {
        for stage in stages {
            if !self.is_worth_trying(stage) {
                continue;
            }
            match (self.try_stage(stage, block), stage.then) {
                (None, _) => {}
                (Some(_), Then::CarryOn) if self.f.has_block(block) => {}
                (Some(_), Then::Restart)
                | (Some(Fired { invites_revisit: true }), Then::RestartIfInvited) => {
                    return Then::Restart;
                }
                (Some(_), _) => return Then::NextBlock,
            }
        }
        Then::CarryOn
    }

    fn is_worth_trying(&self, stage: &Stage) -> bool {
        // A debug build goes on, to check that the kind rules out no match.
        (self.kind.intersects(stage.clues) || cfg!(debug_assertions) && !self.kind.is_empty())
            && self.simplifier.settings.options.includes(stage.needs)
            && !(stage.hides_branches && self.is_for_fuzzing)
    }

    fn try_stage(&mut self, stage: &Stage, block: BlockId) -> Option<Fired> {
        match stage.trial {
            Trial::First => self.try_rules(stage.rules, block, None),
            Trial::Each => {
                stage.rules.iter().filter_map(|rule| self.try_rule(rule, block, None)).last()
            }
            Trial::Repeatedly => {
                let mut last = self.try_rules(stage.rules, block, None)?;
                while !last.invites_revisit
                    && let Some(fired) = self.try_rules(stage.rules, block, None)
                {
                    last = fired;
                }
                Some(last)
            }
            Trial::PerPredecessor => {
                let predecessors = branching_predecessors(self.f, block);
                predecessors
                    .into_iter()
                    .find_map(|predecessor| self.try_rules(stage.rules, block, Some(predecessor)))
            }
        }
    }

    fn try_rules(
        &mut self,
        rules: &[AnyRule],
        block: BlockId,
        predecessor: Option<BlockId>,
    ) -> Option<Fired> {
        rules.iter().find_map(|rule| self.try_rule(rule, block, predecessor))
    }

    #[inline]
    fn try_rule(
        &mut self,
        rule: &AnyRule,
        block: BlockId,
        predecessor: Option<BlockId>,
    ) -> Option<Fired> {
        if self.kind.intersects(rule.needs) {
            return (rule.attempt)(self, block, predecessor);
        }
        let cx = Context::new(&self.simplifier.settings, &self.loop_headers, predecessor);
        debug_assert!(
            self.kind.is_empty() || (rule.probe)(self.f, block, &cx).is_err(),
            "{} needs less",
            rule.about.name
        );
        None
    }

    #[inline]
    pub fn attempt<R: Rule>(
        &mut self,
        block: BlockId,
        predecessor: Option<BlockId>,
    ) -> Option<Fired> {
        super::blame::note_rule(R::ABOUT);
        let cx = Context::new(&self.simplifier.settings, &self.loop_headers, predecessor);
        match R::find(self.f, block, &cx) {
            Ok(found) if self.simplifier.is_chosen(R::ABOUT) => {
                self.fire(found, block, predecessor, &[])
            }
            Err(_) if self.simplifier.forcing.is_some() => self.force::<R>(block, predecessor),
            _ => None,
        }
    }

    #[cold]
    fn force<R: Rule>(&mut self, block: BlockId, predecessor: Option<BlockId>) -> Option<Fired> {
        let simplifier = self.simplifier;
        let forcing = simplifier.forcing.as_ref().filter(|it| it.rules.contains(&R::ABOUT.name))?;
        simplifier.is_chosen(R::ABOUT).then_some(())?;
        let cx = Context::new(&simplifier.settings, &self.loop_headers, predecessor);
        let overridden = self.forced.plan::<R>(forcing, self.f, block, &cx)?;
        let _lifted = Lifted::new(&overridden);
        let found = R::find(self.f, block, &cx.asking_why_not()).ok()?;
        self.fire(found, block, predecessor, &overridden)
    }

    /// Apart from [`Self::attempt`], since nearly every attempt ends with the matcher.
    #[inline(never)]
    fn fire<R: Rule>(
        &mut self,
        found: R,
        block: BlockId,
        predecessor: Option<BlockId>,
        overridden: &[Refusal],
    ) -> Option<Fired> {
        let Self { simplifier, f, .. } = self;
        let cx = Context::new(&simplifier.settings, &self.loop_headers, predecessor);
        if simplifier.has_barriers()
            && simplifier.barrier_in(f, &found.reshaped_blocks(f)).is_some()
        {
            return None;
        }

        let fired = Fired { invites_revisit: found.invites_revisit() };
        let unsoundness = found.unsoundness(f);
        let step = self.recorder.is_some().then(|| {
            Step::new(R::ABOUT, f, block, &found.explain(f), unsoundness.as_ref())
                .forced_past(overridden, f)
        });
        found.rewrite(f, &cx);
        if let (Some(recorder), Some(step)) = (&mut self.recorder, step) {
            recorder.record(step, f);
        }
        self.outcome.count(R::ABOUT, unsoundness.is_some(), !overridden.is_empty());
        self.halt = self.reason_to_halt(R::ABOUT);
        self.look_at(block);
        Some(fired)
    }

    fn reason_to_halt(&mut self, rule: &'static About) -> Option<Result<()>> {
        let steps = self.outcome.steps;
        if self.simplifier.verifies
            && let Err(complaint) = self.verifier.check(self.f)
        {
            return Some(Err(Error::internal(format!(
                "after step {steps}, {}: {complaint}",
                rule.name
            ))));
        }
        let effort = Effort { steps, edits: self.f.edit_count(), visits: self.visits };
        if let Err(error) = self.budget.check(rule.name, effort) {
            return Some(Err(error));
        }
        (self.simplifier.stop_after == Some(steps)).then_some(Ok(()))
    }
}

pub(super) fn branching_predecessors(f: &Function, block: BlockId) -> SmallVec<[BlockId; 4]> {
    f.predecessors(block)
        .filter(|&source| source != block && matches!(f.terminator_op(source), Op::Branch))
        .collect()
}
