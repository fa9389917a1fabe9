//! Finding out beforehand which of `opt`'s runs are worth a dump.
//!
//! Nine runs in ten change nothing, and a dump costs more than most passes. A pass that changes code
//! must invalidate analyses, so a second `opt` computes an empty one before each pass, and says when
//! it is lost. That is only a hint: the dumps are chosen so that a change by any other run shows,
//! and [`Choice::widen`] then asks for more.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::history::History;
use super::log::{self, Entry, Log, Unit};
use super::opt::{Optimizer, Watch};
use super::plan::{Level, Role};
use super::{Input, remarks};
use crate::Result;
use crate::text::diff::Alignment;
use crate::tools::Scratch;

/// Fewer dumps than this cost less than another run of `opt`.
const FEW_DUMPS: usize = 400;
/// These often change alignments or flags, and still claim to have preserved everything.
const SILENT: [&str; 2] = ["InferAlignmentPass", "InstCombinePass"];
/// This one runs on each loop and seldom does so. It is distrusted only where that is likely to pay.
const SELDOM_SILENT: &str = "IndVarSimplifyPass";

/// A run of the real pipeline, with its commentary and no dumps.
pub struct Survey {
    pub result: Input,
    runs: Vec<Surveyed>,
}

/// A run that `opt` could dump before.
struct Surveyed {
    dump: usize,
    /// The class of the pass and what it ran on, unless it is machinery.
    run: Option<(String, Unit)>,
    has_remarks: bool,
}

/// The numbers of the runs before which `opt` is to dump.
pub struct Choice(FxHashSet<usize>);

impl Survey {
    /// Fails if `opt` does.
    pub fn take(optimizer: &Optimizer, watch: &Watch) -> Result<Self> {
        let scratch = Scratch::new()?;
        let file = scratch.path().join("result");
        let job = optimizer.commented(watch, scratch.path())?.args(remarks::ANNOUNCE);
        let (mut log, mut runs) = (Log::new(watch.plan), Vec::<Surveyed>::new());
        let mut is_followed = false;
        job.arg("-o").arg(&file).stream_stderr(|line| {
            let line = String::from_utf8_lossy(line);
            let (dump, run) = match log.read(&line) {
                Entry::Run(run) => (run.dump, Some((run.title, log.unit.clone()))),
                Entry::Machinery { dump, .. } => (Some(dump), None),
                Entry::Other | Entry::Nothing => {
                    if let Some(last) = runs.last_mut().filter(|_| is_followed) {
                        last.has_remarks |= remarks::announcement(&line).is_some();
                    }
                    return Ok(ControlFlow::Continue(()));
                }
            };
            is_followed = dump.is_some();
            runs.extend(dump.map(|dump| Surveyed { dump, run, has_remarks: false }));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Self { result: Input::Bytes(optimizer.opt.tool().product_in(&file)?), runs })
    }

    /// The dumps on both sides of each run that may change something. None if all are as cheap.
    pub fn choose(&self, optimizer: &Optimizer, watch: &Watch) -> Option<Choice> {
        if self.runs.len() <= FEW_DUMPS {
            return None;
        }
        let is_idle = self.idle_runs(&rehearse(optimizer, watch).ok()?);
        let followed: FxHashSet<&String> = watch.subjects.names.iter().collect();
        // The functions that no run has changed since their last dump.
        let mut settled = FxHashSet::default();
        let mut chosen = FxHashSet::default();
        for (it, is_idle) in self.runs.iter().zip(is_idle) {
            let is_needed = match &it.run {
                None => true,
                Some((_, Unit { function: None, .. })) => {
                    settled.clear();
                    true
                }
                Some((_, Unit { function: Some(name), .. })) if !is_idle => {
                    settled.remove(name);
                    true
                }
                Some((_, unit @ Unit { function: Some(name), .. })) => {
                    // Only a dump gives the number of an unnamed header.
                    let lacks_header = unit.level == Level::Loop && unit.header.is_none();
                    settled.insert(name)
                        || !followed.contains(name)
                        || it.has_remarks && lacks_header
                }
            };
            chosen.extend(is_needed.then_some(it.dump));
        }
        Some(Choice(chosen))
    }

    /// The rehearsal runs the pipeline as printed, which may stray from the real one.
    fn idle_runs(&self, rehearsed: &[((String, Unit), bool)]) -> Vec<bool> {
        let real: Vec<_> = self.runs.iter().map(|it| it.run.as_ref()).collect();
        let other: Vec<_> = rehearsed.iter().map(|(run, _)| Some(run)).collect();
        let mut is_idle = vec![false; real.len()];
        for same in Alignment::anchored(&real, &other).runs().filter(|it| it.is_same) {
            same.old.zip(same.new).for_each(|(at, twin)| is_idle[at] = rehearsed[twin].1);
        }
        is_idle
    }
}

/// Each run on a followed function, and whether the empty analysis outlived it.
fn rehearse(optimizer: &Optimizer, watch: &Watch) -> Result<Vec<((String, Unit), bool)>> {
    let passes = watch.plan.text(0..watch.plan.in_opt, |place| match (place.role, place.level) {
        (Role::Pass | Role::Adaptor, Level::Function) => "require<no-op-function>,",
        (Role::Pass, Level::Loop) => "require<no-op-loop>,",
        _ => "",
    });
    let scratch = Scratch::new()?;
    let job = Optimizer { passes, ..optimizer.clone() }.commented(watch, scratch.path())?;
    let (mut log, mut runs) = (Log::new(watch.plan), Vec::<((String, Unit), bool)>::new());
    let (mut is_followed, mut is_cached) = (false, false);
    let ended = job.args(["-disable-output", "-disable-verify"]).stream_stderr(|line| {
        let line = String::from_utf8_lossy(line);
        is_cached |= line.starts_with("Running pass: RequireAnalysisPass<");
        if let Entry::Run(run) = log.read(&line) {
            is_followed = run.dump.is_some();
            let is_distrusted = SILENT.contains(&run.title.as_str())
                || run.title == SELDOM_SILENT && watch.subjects.names.len() > 1;
            let is_idle = is_cached && !is_distrusted;
            runs.extend(is_followed.then(|| ((run.title, log.unit.clone()), is_idle)));
        } else if let Some(((_, unit), is_idle)) = runs.last_mut().filter(|_| is_followed)
            && log::tells_of_a_loss(&line, unit.level)
        {
            (*is_idle, is_cached) = (false, false);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(if ended.is_some_and(|it| it.status.success()) { runs } else { Vec::new() })
}

impl Choice {
    pub fn of(dumps: impl Iterator<Item = usize>) -> Self {
        Self(dumps.collect())
    }

    pub fn has(&self, dump: usize) -> bool {
        self.0.contains(&dump)
    }

    pub fn argument(&self) -> String {
        let numbers: Vec<_> = self.0.iter().map(usize::to_string).collect();
        format!("-print-before-pass-number={}", numbers.join(","))
    }

    /// Adds each row of runs without dumps in which something changed, and says if there was one.
    pub fn widen<'a>(&mut self, histories: impl Iterator<Item = &'a History>) -> bool {
        let mut wanted = Vec::new();
        for history in histories {
            let rows = history.visits.split(|it| it.run.dump.is_none_or(|dump| self.has(dump)));
            let changed = rows.filter(|row| row.iter().any(|visit| visit.change.is_some()));
            wanted.extend(changed.flatten().filter_map(|visit| visit.run.dump));
        }
        self.0.extend(&wanted);
        !wanted.is_empty()
    }
}
