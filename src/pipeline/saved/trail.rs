//! One function's way through a log.
//!
//! Not every run is followed by a dump of the whole function. So runs wait as suspects until one
//! comes, and its changes are put down to all that have not been cleared by then.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::pipeline::History;
use crate::pipeline::history::Run;
use crate::pipeline::plan::Level;
use crate::pipeline::recorder::Track;
use crate::text::functions;

const MOST_SUSPECTS_NAMED: usize = 4;
const UNKNOWN: &str = "(passes that the log leaves out)";

type Counts = FxHashMap<String, usize>;

#[derive(Default)]
pub struct Trail {
    track: Track,
    /// The name of its module, where the log gives it.
    pub module: Option<String>,
    /// The number of the last dump that had all of it.
    pub last_seen: usize,
    pub is_machine_code: bool,
    /// Whether a pass on it alone was said to be filtered out, and whether one was not.
    pub filtered: (bool, bool),
    pub has_joint_row: bool,
    suspects: Vec<Run>,
    runs: usize,
    latest_run: usize,
    /// Whether a loop has been seen to differ since that run began.
    is_caught: bool,
    /// How many runs of each pass it has met.
    pub counts: Counts,
    /// In a row of loop passes: the first one, and the counts before it. Each loop starts from those.
    row: Option<(String, Counts)>,
    /// Its latest text, until `blocks` is made of it.
    text: String,
    /// Hashes of the blocks that have been shown since then.
    blocks: FxHashSet<u64>,
}

impl Trail {
    /// Takes note of a run, once, and numbers it among those of its pass.
    pub fn begin(&mut self, run: &Run) {
        if std::mem::replace(&mut self.latest_run, run.number) == run.number {
            return;
        }
        match &self.row {
            _ if run.level != Level::Loop => self.row = None,
            Some((first, before)) if *first == run.name => self.counts.clone_from(before),
            Some(_) => {}
            None => self.row = Some((run.name.clone(), self.counts.clone())),
        }
        let count = self.counts.entry(run.name.clone()).or_default();
        *count += 1;
        self.runs += 1;
        let label = format!("{}:{count}", run.name);
        self.merge_latest_suspect();
        self.suspects.push(Run { label, ..run.clone() });
        self.is_caught = false;
    }

    /// A pass that ran on several loops is one suspect.
    fn merge_latest_suspect(&mut self) {
        let Some(latest) = self.suspects.pop() else { return };
        match self.suspects.iter_mut().find(|earlier| earlier.label == latest.label) {
            Some(earlier) => earlier.loop_header = None,
            None => self.suspects.push(latest),
        }
    }

    /// The latest run changed nothing, if it `fits`.
    pub fn clear(&mut self, fits: impl Fn(&Run) -> bool) {
        self.suspects.pop_if(|run| run.number == self.latest_run && !self.is_caught && fits(run));
    }

    /// The first of the runs whose result has not been shown.
    pub fn unseen(&self) -> Option<&Run> {
        self.suspects.first().filter(|_| self.is_alive())
    }

    pub fn is_alive(&self) -> bool {
        self.track.history.as_ref().is_some_and(|it| !it.is_deleted)
    }

    /// Takes in the blocks of a loop, and says whether each has been shown just so before.
    pub fn knows_loop(&mut self, blocks: &str) -> bool {
        self.blocks.extend(block_hashes(&std::mem::take(&mut self.text)));
        let known = self.blocks.len();
        self.blocks.extend(block_hashes(&format!("define void @loop() {{\n{blocks}}}")));
        self.is_caught |= self.blocks.len() > known;
        self.blocks.len() == known
    }

    /// Takes in the whole function. With no suspect, a change is the work of `bystander`.
    pub fn see(&mut self, name: &str, text: String, bystander: Option<&Run>) {
        self.merge_latest_suspect();
        let suspects = std::mem::take(&mut self.suspects);
        let is_joint = suspects.len() > 1;
        let run = joint(suspects).or_else(|| bystander.cloned());
        self.track.begin(&Arc::new(run.unwrap_or_else(|| unknown(self.latest_run))));
        if self.is_machine_code {
            self.track.see_machine_code(name, &text);
        } else if let Some(function) = functions(&text).next() {
            self.track.see(function, false);
        }
        if let Some(history) = &mut self.track.history {
            history.is_deleted = false;
            // A long log has millions of these.
            let was_idle = history.visits.pop_if(|visit| visit.is_idle()).is_some();
            self.has_joint_row |= is_joint && !was_idle && !history.visits.is_empty();
        }
        self.text = text;
        self.blocks.clear();
    }

    /// The module no longer has it. `is_fresh` says that the dump before this one did.
    pub fn delete(&mut self, is_fresh: bool) {
        let culprit = self.suspects.pop().filter(|_| is_fresh && self.suspects.is_empty());
        self.track.begin(&Arc::new(culprit.unwrap_or_else(|| unknown(self.latest_run))));
        self.track.history.iter_mut().for_each(|history| history.is_deleted = true);
    }

    /// Only the passes that `is_repeated` keep their numbers.
    pub fn finish(self, is_repeated: impl Fn(&str) -> bool) -> Option<History> {
        let mut history = self.track.history?;
        history.unlisted_runs = self.runs.saturating_sub(history.visits.len());
        for run in history.visits.iter_mut().map(|visit| Arc::make_mut(&mut visit.run)) {
            let labels = run.label.split(" + ").map(|label| {
                label.strip_suffix(":1").filter(|name| !is_repeated(name)).unwrap_or(label)
            });
            run.label = labels.collect::<Vec<_>>().join(" + ");
        }
        Some(history)
    }
}

/// One run that stands for all of `runs`.
fn joint(mut runs: Vec<Run>) -> Option<Run> {
    if runs.len() < 2 {
        return runs.pop();
    }
    let list = |field: fn(&Run) -> &str| runs.iter().map(field).collect::<Vec<_>>();
    let (mut labels, name) = (list(|it| &it.label), list(|it| &it.name).join(" + "));
    let title = format!("one or more of {}: the log does not tell which", labels.join(", "));
    let more = format!("{} more", labels.len().saturating_sub(MOST_SUSPECTS_NAMED));
    if labels.len() > MOST_SUSPECTS_NAMED + 1 {
        labels.splice(MOST_SUSPECTS_NAMED.., [more.as_str()]);
    }
    let (label, level) = (labels.join(" + "), Level::Function);
    Some(Run { name, label, title, level, loop_header: None, ..runs.pop()? })
}

fn unknown(number: usize) -> Run {
    Run::unplaced(number, UNKNOWN, "", Level::Function)
}

fn block_hashes(function: &str) -> Vec<u64> {
    let text = functions(function).next().map(|it| it.essence()).unwrap_or_default();
    let lines: Vec<_> = text.lines().collect();
    let blocks = lines.chunk_by(|_, next| next.starts_with(' '));
    let is_block = |lines: &&[&str]| lines.len() > 1;
    blocks.filter(is_block).map(|lines| FxBuildHasher.hash_one(lines)).collect()
}
