//! A trace as a timeline, with the reasons why its last blocks stayed, and the rules' own pages.

use super::{Cause, Refusal, RulePage, Step, Timeline};
use crate::driver::all_rules;
use crate::ir::{Fate, Function};
use crate::text::listing::Block;
use crate::{About, Error, Result, Simplifier, Trace, manual};

/// Each step's graph is laid out whole, so the time grows with steps × blocks.
const MOST_BLOCKS_TO_PLACE: usize = 20_000_000;

/// Lets a caller show values and blocks under other names than the trace has for them.
pub trait Naming {
    fn sentence(&self, text: &str) -> String {
        text.to_owned()
    }

    fn block(&self, _: &mut Block) {}
}

/// Everything under its own name.
pub struct OwnNames;

impl Naming for OwnNames {}

impl Timeline {
    /// `title` is for the frame before the first step.
    pub fn of_trace(
        title: &str,
        simplifier: &Simplifier,
        trace: &Trace,
        naming: &impl Naming,
    ) -> Result<Self> {
        check_size(trace)?;
        let mut listing = trace.before().listing();
        listing.blocks.iter_mut().for_each(|block| naming.block(block));
        let (mut timeline, mut replay) = (Self::new(title, &listing), trace.replay());
        while let Some((step, blocks)) = replay.advance_with_blocks() {
            let f = replay.function();
            let (kept, gone): (Vec<_>, Vec<_>) =
                blocks.into_iter().partition(|&block| f.has_block(block));
            let mut touched: Vec<_> = kept.into_iter().map(|block| f.listed_block(block)).collect();
            touched.iter_mut().for_each(|block| naming.block(block));
            let gone = gone.iter().map(|block| block.0).collect();
            timeline.push_change(Cause::Step(describe(step, naming)), f.entry().0, &touched, gone);
        }
        timeline.refusals = refusals(simplifier, trace.after(), naming);
        Ok(timeline)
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

fn describe(step: &crate::trace::Step, naming: &impl Naming) -> Step {
    let (mut merged, mut bypassed) = (Vec::new(), Vec::new());
    for (block, fate) in step.departures() {
        match fate {
            Fate::MergedInto(heir) => merged.push((block.0, heir.0)),
            Fate::BypassedFor(heir) => bypassed.push((block.0, heir.0)),
            Fate::Deleted => {}
        }
    }
    Step {
        rule: step.rule().name.to_owned(),
        sentence: naming.sentence(step.explanation()),
        matched: step.blocks().iter().map(|block| block.0).collect(),
        merged,
        bypassed,
        unsound: step.unsoundness().map(|text| naming.sentence(text)),
    }
}

/// At least one for every block.
fn refusals(simplifier: &Simplifier, f: &Function, naming: &impl Naming) -> Vec<Refusal> {
    let inquiry = simplifier.inquire(f);
    let mut refusals = Vec::new();
    for id in f.blocks() {
        let (block, obstacles) = (id.0, inquiry.obstacles(id));
        if obstacles.is_empty() {
            let sentence =
                format!("No rule comes close: {}", naming.sentence(&inquiry.plain_reason(id)));
            refusals.push(Refusal { block, rule: "", sentence });
        }
        for obstacle in obstacles {
            let remedy = obstacle.remedy.map(|arguments| format!(" (try `{arguments}`)"));
            let sentence = naming.sentence(&obstacle.reason) + &remedy.unwrap_or_default();
            refusals.push(Refusal { block, rule: obstacle.rule.name, sentence });
        }
    }
    refusals
}

impl RulePage {
    pub fn all() -> Result<Vec<Self>> {
        all_rules().into_iter().map(Self::of).collect()
    }

    fn of(rule: &'static About) -> Result<Self> {
        let manual::RulePage { availability, picture, before, explanations, after, .. } =
            manual::RulePage::of(rule)?;
        let About { name, llvm, summary, soundness, .. } = *rule;
        let steps = explanations.join(" ");
        Ok(Self { name, llvm, summary, soundness, availability, picture, before, steps, after })
    }
}
