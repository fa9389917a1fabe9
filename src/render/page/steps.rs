//! A trace as a timeline, with the reasons why its last blocks stayed.

use super::model::Proof;
use super::{Cause, Refusal, Step, Timeline};
use crate::check::interpreter::Comparison;
use crate::check::prover::Verdict;
use crate::ir::Fate;
use crate::matching::Numbers;
use crate::render::text::proofs::inputs;
use crate::text::listing::Block;
use crate::trace::losses::in_brief;
use crate::trace::{Obstacle, Survivor, Trace};
use crate::{Error, Result};

/// Each step's graph is laid out whole, so the time grows with steps × blocks.
const MOST_BLOCKS_TO_PLACE: usize = 20_000_000;

impl Timeline {
    /// `title` is for the frame before the first step. With `numbers`, unnamed values and blocks
    /// are shown under those, and not under the numbers that the trace has for them.
    pub fn of_trace(
        title: &str,
        trace: &Trace,
        survivors: &[Survivor],
        numbers: Option<&Numbers>,
    ) -> Result<Self> {
        check_size(trace)?;
        let spell = |text: &str| numbers.map_or_else(|| text.to_owned(), |it| it.apply(text));
        let renumber = |block: &mut Block| numbers.iter().for_each(|it| it.apply_to_block(block));
        let mut listing = trace.before().listing();
        listing.blocks.iter_mut().for_each(renumber);
        let (mut timeline, mut replay) = (Self::new(title, &listing), trace.replay());
        let mut losses = trace.losses().map(in_brief);
        while let Some((step, blocks)) = replay.advance_with_blocks() {
            let f = replay.function();
            let (kept, gone): (Vec<_>, Vec<_>) =
                blocks.into_iter().partition(|&block| f.has_block(block));
            let mut touched: Vec<_> = kept.into_iter().map(|block| f.listed_block(block)).collect();
            touched.iter_mut().for_each(renumber);
            let gone = gone.iter().map(|block| block.0).collect();
            let step = describe(step, &losses.next().unwrap_or_default(), spell);
            timeline.push_change(Cause::Step(step.into()), f.entry().0, &touched, gone);
        }
        timeline.refusals = refusals(survivors, spell);
        Ok(timeline)
    }

    /// One for each step.
    pub fn add_verdicts(&mut self, verdicts: &[Verdict]) {
        for (frame, verdict) in self.frames.iter_mut().skip(1).zip(verdicts) {
            if let Cause::Step(step) = &mut frame.cause {
                step.proof = Some(proof(verdict));
            }
        }
    }
}

fn check_size(trace: &Trace) -> Result<()> {
    let (blocks, steps) = (trace.before().block_count(), trace.steps().len());
    if blocks * steps <= MOST_BLOCKS_TO_PLACE {
        return Ok(());
    }
    let (name, most) = (trace.before().name(), MOST_BLOCKS_TO_PLACE / blocks);
    let error = Error::new(format!(
        "function @{name}: {steps} steps on {blocks} blocks are too many for a page"
    ));
    Err(error.with_remedy(format!(
        "`--stop-after {most}` shows the first steps, and `cfglens draw` the result"
    )))
}

fn describe(step: &crate::trace::Step, losses: &[String], spell: impl Fn(&str) -> String) -> Step {
    let (mut merged, mut bypassed) = (Vec::new(), Vec::new());
    for (block, fate) in step.departures() {
        match fate {
            Fate::MergedInto(heir) => merged.push((block.0, heir.0)),
            Fate::BypassedFor(heir) => bypassed.push((block.0, heir.0)),
            Fate::Deleted => {}
        }
    }
    Step {
        rule: step.rule().name,
        sentence: spell(step.explanation()),
        matched: step.blocks().iter().map(|block| block.0).collect(),
        merged,
        bypassed,
        losses: losses.iter().map(|loss| spell(loss)).collect(),
        unsound: step.unsoundness().map(spell),
        forced: !step.overridden().is_empty(),
        proof: None,
    }
}

fn proof(verdict: &Verdict) -> Proof {
    let (sentence, paths) = match verdict {
        Verdict::Proved => {
            ("It holds for all inputs, and any number of trips round loops.".into(), vec![])
        }
        Verdict::Unknown { cause } => (format!("No proof: {cause}."), vec![]),
        Verdict::Refuted { counterexample } => {
            let Comparison { before, after, finding } = &counterexample.runs;
            let sentence =
                format!("It is shown {}. {}", inputs(counterexample), finding.in_words().1);
            (sentence, [before, after].map(|run| run.path.join(" → ")).into())
        }
    };
    Proof { verdict: verdict.word(), sentence, paths }
}

/// At least one for every survivor.
fn refusals(survivors: &[Survivor], spell: impl Fn(&str) -> String) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    for Survivor { block, obstacles, plain_reason, .. } in survivors {
        let mut add = |rule, sentence| refusals.push(Refusal { block: block.0, rule, sentence });
        if let Some(reason) = plain_reason {
            add("", format!("No rule comes close: {}", spell(reason)));
        }
        for Obstacle { rule, reason, remedy, .. } in obstacles {
            let remedy = remedy.as_ref().map(|arguments| format!(" (try `{arguments}`)"));
            add(rule.name, spell(reason) + &remedy.unwrap_or_default());
        }
    }
    refusals
}
