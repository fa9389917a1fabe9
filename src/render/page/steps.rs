//! A trace as a timeline, with the reasons why its last blocks stayed.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::model::{Leap, Proof};
use super::{Cause, Descent, Refusal, Step, Timeline, Way};

use crate::check::interpreter::Comparison;
use crate::check::prover::Verdict;
use crate::ir::{BlockId, Fate, Function, Printer};
use crate::matching::Numbers;
use crate::render::text::proofs::inputs;
use crate::text::listing::{Block, Listing};
use crate::trace::losses::in_brief;
use crate::trace::transfers::{Transfer, Transfers};
use crate::trace::{self, Obstacle, Survivor, Trace};

/// A step has each block that it touches printed anew, so many steps on one huge block or phi cost
/// the square of its size. Past so many bytes, and so many times the function's own, the rest leap.
const MOST_BYTES: (usize, usize) = (40_000_000, 100);
/// A line that is new must also be cut into pieces and packed.
const COST_OF_A_NEW_BYTE: usize = 10;
/// Likewise for steps that each touch a crowd of blocks, which leaves no layout to be shared.
const MOST_BLOCKS: (usize, usize) = (20_000, 5);

impl Timeline {
    /// `title` is for the frame before the first step. With `numbers`, unnamed values and blocks
    /// are shown under those, and not under the numbers that the trace has for them.
    pub fn of_trace(
        title: &str,
        trace: &Trace,
        survivors: &[Survivor],
        numbers: Option<&Numbers>,
    ) -> Self {
        let spell = |text: &str| numbers.map_or_else(|| text.to_owned(), |it| it.apply(text));
        let renumber = |block: &mut Block| numbers.iter().for_each(|it| it.apply_to_block(block));
        let listing = |f: &Function| {
            let mut listing = f.listing();
            listing.blocks.iter_mut().for_each(renumber);
            listing
        };
        let (mut timeline, mut replay) =
            (Self::new(title, &listing(trace.before())), trace.replay());
        let (most, mut printed) = (MOST_BYTES.0 + MOST_BYTES.1 * timeline.lines.bytes, 0);
        let mut spare_blocks = MOST_BLOCKS.0 + MOST_BLOCKS.1 * trace.before().block_count();
        let mut losses = trace.losses().map(in_brief);
        for (at, step) in trace.steps().iter().enumerate() {
            let rest = &trace.steps()[at..];
            let bytes = printed + COST_OF_A_NEW_BYTE * timeline.lines.bytes;
            if (bytes > most || spare_blocks == 0) && rest.len() > 1 {
                timeline.leap(rest, &listing(trace.after()));
                break;
            }
            let transfers = Transfers::before(step, replay.function());
            let blocks = replay.advance_with_blocks().map(|it| it.1).unwrap_or_default();
            let f = replay.function();
            let (kept, gone): (Vec<_>, Vec<_>) =
                blocks.into_iter().partition(|&block| f.has_block(block));
            let mut touched: Vec<_> = kept.into_iter().map(|block| f.listed_block(block)).collect();
            touched.iter_mut().for_each(renumber);
            printed +=
                touched.iter().flat_map(|it| &it.lines).map(|it| it.code.len()).sum::<usize>();
            spare_blocks = spare_blocks.saturating_sub(touched.len());
            let gone = gone.iter().map(|block| block.0).collect();
            let cause = describe(step, &losses.next().unwrap_or_default(), spell);
            timeline.push_change(Cause::Step(cause.into()), f.entry().0, &touched, gone);
            timeline.add_lineage(step.departures().filter_map(departure));
            timeline.add_lineage(transfers.after(f).into_iter().map(|it| transfer(it, f, spell)));
        }
        timeline.refusals = refusals(survivors, spell);
        timeline
    }

    /// Takes all the `steps` at once, to `end`.
    fn leap(&mut self, steps: &[trace::Step], end: &Listing) {
        let mut tally = BTreeMap::new();
        steps.iter().for_each(|step| *tally.entry(step.rule().name).or_default() += 1);
        let flagged = vec![
            ("unsound, as in LLVM", steps.iter().filter(|it| it.unsoundness().is_some()).count()),
            ("forced", steps.iter().filter(|it| !it.overridden().is_empty()).count()),
        ];
        let leap = Leap { steps: steps.len(), tally: tally.into_iter().collect(), flagged };
        self.push(Cause::Leap(leap), end);
        // The frames between are missing, so each block goes straight to its last heir.
        let mut lineage =
            Vec::from_iter(steps.iter().flat_map(|it| it.departures()).filter_map(departure));
        let mut heirs = FxHashMap::default();
        for descent in lineage.iter_mut().rev() {
            descent.to = heirs.get(&descent.to).copied().unwrap_or(descent.to);
            heirs.insert(descent.from, descent.to);
        }
        self.add_lineage(lineage);
    }

    /// One for each step.
    pub fn add_verdicts(&mut self, verdicts: &[Verdict]) {
        for (frame, verdict) in self.frames.iter_mut().skip(1).zip(verdicts) {
            if let Cause::Step(step) = &mut frame.cause {
                step.proof = Some(proof(verdict));
            }
        }
        if let Cause::Leap(leap) = &mut self.last_mut().cause {
            let leapt = || verdicts.iter().rev().take(leap.steps);
            let counts = ["refuted", "unknown"]
                .map(|word| (word, leapt().filter(|it| it.word() == word).count()));
            leap.flagged.extend(counts);
        }
    }
}

fn departure((block, fate): (BlockId, Fate)) -> Option<Descent> {
    let (heir, way) = match fate {
        Fate::MergedInto(heir) => (heir, Way::Merged),
        Fate::BypassedFor(heir) => (heir, Way::Bypassed),
        Fate::Deleted => return None,
    };
    Some(Descent { from: block.0, to: heir.0, way })
}

fn transfer(it: Transfer, f: &Function, spell: impl Fn(&str) -> String) -> Descent {
    let select = it.select.map(|select| spell(&Printer::new(f).value(select.into()).take()));
    let way = select.map_or(Way::Moved, |select| Way::Selected { select });
    Descent { from: it.from.0, to: it.to.0, way }
}

fn describe(step: &trace::Step, losses: &[String], spell: impl Fn(&str) -> String) -> Step {
    Step {
        rule: step.rule().name,
        sentence: spell(step.explanation()),
        matched: step.blocks().iter().map(|block| block.0).collect(),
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
