//! The record of a run. A step holds only its edits, so a trace grows with them and not with the function.

mod diff;
pub mod json;
pub mod losses;
mod outcome;
mod replay;
mod survivor;
pub mod transfers;

pub use diff::{BlockDiff, Sign};
pub use outcome::Outcome;
pub use replay::Replay;
pub use survivor::{Distance, Obstacle, Role, Survivor};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::graph::BackEdge;
use crate::ir::{BlockId, Edit, EditCount, Fate, Function};
use crate::rules::{About, Part, Refusal, Sentence};
use crate::text::listing::Listing;

/// A trace of more edits than this, counted one by one, is abridged: its steps do not list the
/// members of a crowd. An else-if chain of 4,500 levels has that many.
const MOST_EDITS_IN_FULL: u64 = 20_000_000;

/// All that happened to one function.
#[derive(Debug)]
pub struct Trace {
    before: Function,
    after: Function,
    steps: Vec<Step>,
    searches: Vec<BackEdgeSearch>,
    outcome: Outcome,
    is_abridged: bool,
}

/// One firing of one rule.
#[derive(Debug)]
pub struct Step {
    rule: &'static About,
    explanation: String,
    unsoundness: Option<String>,
    overridden: Vec<Overridden>,
    blocks: Vec<BlockId>,
    edits: Vec<Edit>,
}

/// A refusal that `--force` has set aside.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Overridden {
    /// `safety` or `profit`.
    pub guard: &'static str,
    pub reason: String,
}

/// The search for back edges that starts a sweep. It edits nothing, so it is not a step.
#[derive(Debug)]
pub struct BackEdgeSearch {
    pub after_steps: usize,
    pub edges: Vec<BackEdge<BlockId>>,
}

/// The end of a block.
#[derive(Debug, Clone, Copy)]
pub struct Departure {
    pub block: BlockId,
    /// Counted from 1.
    pub step: usize,
    pub fate: Fate,
}

impl Trace {
    /// The function as it was given.
    pub fn before(&self) -> &Function {
        &self.before
    }

    /// The function after the last step.
    pub fn after(&self) -> &Function {
        &self.after
    }

    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Goes through the steps again, with the function as it was at each.
    pub fn replay(&self) -> Replay<'_> {
        Replay::new(self)
    }

    /// The function before and after each step.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (Listing, Listing)> {
        let (mut replay, mut current) = (self.replay(), self.before.listing());
        std::iter::from_fn(move || {
            replay.advance()?;
            let after = replay.function().listing();
            Some((std::mem::replace(&mut current, after.clone()), after))
        })
    }

    pub(crate) fn searches(&self) -> &[BackEdgeSearch] {
        &self.searches
    }

    pub(crate) fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// What became of each block that is gone, in the order in which they went.
    pub(crate) fn lineage(&self) -> impl Iterator<Item = Departure> {
        let steps = self.steps.iter().zip(1..);
        steps.flat_map(|(step, number)| {
            step.departures().map(move |(block, fate)| Departure { block, step: number, fate })
        })
    }
}

impl Step {
    /// `f` is as the matcher saw it. The edits follow through [`Recorder::record`].
    pub(crate) fn new(
        rule: &'static About,
        f: &Function,
        site: BlockId,
        explanation: &Sentence,
        unsoundness: Option<&Sentence>,
    ) -> Self {
        let (named, insts) = explanation.mentions(is_abridged(f));
        let mut blocks: IndexSet<_, FxBuildHasher> = named.into_iter().collect();
        if blocks.is_empty() {
            blocks.extend(insts.into_iter().map(|inst| f.block_of(inst)).chain([site]));
        }
        Self {
            rule,
            explanation: explanation.spell(f),
            unsoundness: unsoundness.map(|sentence| sentence.spell(f)),
            overridden: Vec::new(),
            blocks: blocks.into_iter().collect(),
            edits: Vec::new(),
        }
    }

    /// A rule's explanation takes its guards for granted, so after `refusals` it is only quoted.
    pub(crate) fn forced_past(mut self, refusals: &[Refusal], f: &Function) -> Self {
        if refusals.is_empty() {
            return self;
        }
        let guard =
            |it: &Refusal| if it.part() == Some(Part::Safety) { "safety" } else { "profit" };
        self.overridden.extend(
            refusals.iter().map(|it| Overridden { guard: guard(it), reason: it.reason.spell(f) }),
        );
        let reasons: Vec<_> =
            self.overridden.iter().map(|it| format!("{} ({})", it.reason, it.guard)).collect();
        self.explanation = format!(
            "Forced, although {}. But for that, the rule would say: “{}”",
            reasons.join(", and "),
            self.explanation
        );
        self
    }

    /// Empty unless the step was forced.
    pub(crate) fn overridden(&self) -> &[Overridden] {
        &self.overridden
    }

    /// The rule that fired.
    pub fn rule(&self) -> &'static About {
        self.rule
    }

    /// What happened to which blocks, and why that was allowed.
    pub fn explanation(&self) -> &str {
        &self.explanation
    }

    /// What may go wrong, if the step follows a known fault of LLVM's.
    pub fn unsoundness(&self) -> Option<&str> {
        self.unsoundness.as_deref()
    }

    /// The blocks that the rule matched. All of them exist before the step. After 20 million
    /// edits, only those that the explanation names are listed.
    pub fn blocks(&self) -> &[BlockId] {
        &self.blocks
    }

    pub(crate) fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// The blocks that the step removes.
    pub(crate) fn departures(&self) -> impl Iterator<Item = (BlockId, Fate)> {
        self.edits.iter().filter_map(|edit| match *edit {
            Edit::RemoveBlock { block, fate } => Some((block, fate)),
            _ => None,
        })
    }
}

fn is_abridged(f: &Function) -> bool {
    let EditCount { single, in_crowds } = f.edit_count();
    single + in_crowds > MOST_EDITS_IN_FULL
}

/// A trace in the making.
#[derive(Default)]
pub struct Recorder {
    steps: Vec<Step>,
    searches: Vec<BackEdgeSearch>,
    is_abridged: bool,
}

impl Recorder {
    /// `f` is as the step left it.
    pub fn record(&mut self, step: Step, f: &mut Function) {
        self.steps.push(Step { edits: f.take_edits(), ..step });
        self.is_abridged = is_abridged(f);
    }

    pub fn note_back_edges(&mut self, edges: Vec<BackEdge<BlockId>>) {
        self.searches.push(BackEdgeSearch { after_steps: self.steps.len(), edges });
    }

    pub fn finish(self, before: Function, after: Function, outcome: Outcome) -> Trace {
        let Self { steps, searches, is_abridged } = self;
        Trace { before, after, steps, searches, outcome, is_abridged }
    }
}
