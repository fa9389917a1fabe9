//! LLVM's own passes, watched as the real `opt` and `llc` run them.
//!
//! A pipeline cut into single passes does not do what the whole does, so nothing here runs passes
//! one by one. The tools say what they do, and [`recorder`] turns that into a history per function.

mod banner;
pub mod experiment;
pub mod history;
mod lineage;
mod llc;
pub mod log;
mod opt;
pub mod plan;
mod recorder;
pub mod remarks;
mod request;
pub mod saved;
mod scene;
mod sites;
mod steps;
mod survey;
mod unnamed;
pub mod why;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Output;

use experiment::held_back::HeldBack;
use experiment::{Experiments, Finding};
pub use history::History;
use history::Run;
use indicatif::ProgressBar;
use llc::{CodeGenerator, Recording};

use opt::{Optimizer, Watch};
pub use plan::Plan;
use plan::{Level, Role};
use recorder::Recorder;
use remarks::Remark;
pub use request::Request;
use rustc_hash::{FxHashMap, FxHashSet};
pub use steps::Spectator;
use survey::Survey;

use crate::terminal::{Notify, count};
use crate::tools::{self, Job, Tool};
use crate::{Error, Result, files};

/// Each dump costs LLVM a walk of the whole module, so watching a large one takes long.
const TIME_LIMIT: std::time::Duration = std::time::Duration::from_secs(4 * 3600);
/// How many lines are kept of what a tool or its plugins say.
const MAX_LINES_SAID: usize = 1000;

/// The module that a tool is to read.
#[derive(Clone)]
pub enum Input {
    File(PathBuf),
    Bytes(Vec<u8>),
}

impl Input {
    fn give_to(&self, job: Job) -> Job {
        let job = job.time_limit(TIME_LIMIT, "choose fewer functions with -f");
        match self {
            Self::File(path) => job.arg(tools::path_argument(path)),
            Self::Bytes(bytes) => job.input(bytes.clone()),
        }
    }
}

/// The functions to follow.
pub struct Subjects {
    pub names: Vec<String>,
    /// Then those that passes create are followed too.
    pub are_all: bool,
    pub in_module: usize,
    /// Whether each run of `simplifycfg` is redone with our own rules.
    pub with_steps: bool,
}

impl Subjects {
    /// The argument that keeps other functions out of the dumps, where all names can be spelled in it.
    fn filter(&self, folder: &Path) -> Result<Option<OsString>> {
        let is_plain = |name: &String| {
            !name.starts_with(|c: char| c.is_ascii_digit())
                && name.bytes().all(|byte| byte.is_ascii_graphic() && !b",\"'\\".contains(&byte))
        };
        if self.are_all || !self.names.iter().all(is_plain) {
            return Ok(None);
        }
        let argument = format!("-filter-print-funcs={}", self.names.join(","));
        response_file(&folder.join("functions"), &argument).map(Some)
    }

    /// Whether their dumps may cost more than a run of `opt` on the whole module.
    fn are_many(&self) -> bool {
        self.names.len() > 4 || self.names.len() * 20 >= self.in_module
    }
}

/// An argument that stands for one that may be too long for a command line.
fn response_file(file: &Path, argument: &str) -> Result<OsString> {
    files::write(file, argument.as_bytes())?;
    Ok(["@".as_ref(), file.as_os_str()].join(std::ffi::OsStr::new("")))
}

/// How the run of one tool went.
#[derive(Default)]
pub struct Outcome {
    /// What the tool or a plugin wrote to standard error on its own account.
    pub said: Vec<String>,
    pub failure: Option<Error>,
    runs: usize,
    /// The latest run, and how much had been said before it.
    latest: Option<(String, usize)>,
}

impl Outcome {
    fn begin(&mut self, run: &Run) {
        self.latest = Some((run.label.clone(), self.said.len()));
    }

    fn hear(&mut self, line: &str) {
        let in_this_run = self.said.len() - self.latest.as_ref().map_or(0, |(_, before)| *before);
        // A tool's last words are wanted however much came before them.
        if self.said.len() < MAX_LINES_SAID
            || (in_this_run > 0 && in_this_run < 40)
            || line.starts_with("LLVM ERROR")
        {
            self.said.push(line.to_owned());
        }
    }

    /// The later lines of a long remark look like anything else that is said.
    fn forget_lines_of(&mut self, remarks: &[Remark]) {
        let messages: Vec<_> = remarks.iter().map(Remark::raw_message).collect();
        let lines: FxHashSet<_> = messages.iter().flat_map(|it| it.split('\n').skip(1)).collect();
        self.said.retain(|line| !lines.contains(line.as_str()));
    }

    /// Takes note of how the tool ended, and says whether it finished its work.
    fn end(&mut self, tool: &Tool, ended: Result<Option<Output>>) -> bool {
        let error = match ended {
            Ok(None) => return false,
            Ok(Some(output)) if output.status.success() => {
                self.said.extend(
                    String::from_utf8_lossy(&output.stdout)
                        .lines()
                        .take(MAX_LINES_SAID)
                        .map(str::to_owned),
                );
                return true;
            }
            Ok(Some(output)) => {
                let last_words = self.said.split_off(self.latest.as_ref().map_or(0, |it| it.1));
                tools::failure(&tool.to_string(), output.status, last_words.join("\n").as_bytes())
            }
            Err(error) => error,
        };
        self.failure = Some(match &self.latest {
            Some((pass, _)) => error.about(format!("in the pass `{pass}`")),
            None => error,
        });
        false
    }
}

/// `opt`, `llc` or one after the other, on one module.
pub struct Pipeline {
    pub plan: Plan,
    /// Limits the watching of `llc` to the passes of these names. What changes between them is put
    /// down to a run that is called [`llc::OTHER_PASSES`].
    pub llc_passes: Option<&'static [&'static str]>,
    /// Whether our rules also redo the runs of `simplifycfg` that changed nothing.
    pub redoes_idle_runs: bool,
    input: Input,
    /// What is watched in its place, if it has functions without a name.
    tagged: Option<Input>,
    optimizer: Option<Optimizer>,
    generator: Option<CodeGenerator>,
    /// The place after which to stop.
    until: Option<usize>,
    subjects: Subjects,
    experiments: Option<Experiments>,
    /// Those from files, which the run may not make itself.
    outside_remarks: Vec<Remark>,
}

/// What was seen. After a failure, it is what was seen until then.
pub struct Observation {
    pub histories: Vec<History>,
    pub outcome: Outcome,
    /// What came of the experiments, once the observation is concluded.
    pub findings: Vec<Finding>,
    /// What a log does not tell, in sentences.
    pub gaps: Vec<String>,
}

impl Observation {
    /// Adds the remarks that the run did not make itself, and counts those on other functions.
    fn add_outside_remarks(&mut self, remarks: Vec<Remark>) -> usize {
        let identity = |it: &Remark| {
            (
                it.function.clone(),
                it.raw_message(),
                it.source.as_ref().map(|at| (at.line, at.column)),
            )
        };
        let known: FxHashSet<_> = match remarks.is_empty() {
            true => return 0,
            false => self.histories.iter().flat_map(History::all_remarks).map(identity).collect(),
        };
        let mut histories: FxHashMap<_, _> =
            self.histories.iter_mut().map(|it| (it.name.clone(), it)).collect();
        let mut strays = 0;
        for remark in remarks.into_iter().filter(|it| !known.contains(&identity(it))) {
            match histories.get_mut(&remark.function) {
                Some(history) => history.add_remark(remark, 0),
                None => strays += 1,
            }
        }
        strays
    }
}

type Seen = (Vec<History>, Outcome, Vec<Finding>);

/// Adds what `llc` did, unless `opt` has failed.
fn finish(
    watch: &Watch,
    mut recorder: Recorder,
    mut outcome: Outcome,
    recording: Result<Option<Recording>>,
) -> Result<(Vec<History>, Outcome)> {
    if outcome.failure.is_none()
        && let Some(recording) = recording?
    {
        let watch = Watch { runs_before: outcome.runs, ..*watch };
        outcome.failure = recording.replay(&watch, &mut recorder)?.failure;
    }
    Ok((recorder.finish(), outcome))
}

impl Pipeline {
    /// Such as `default<O2>, then llc, until branch-folder`.
    pub fn describe(&self) -> String {
        let passes = self.optimizer.as_ref().map(|optimizer| optimizer.passes.as_str());
        let tools: Vec<_> =
            passes.into_iter().chain(self.reached_generator().map(|_| "llc")).collect();
        let until = self.until.map(|last| format!(", until {}", self.plan.places[last].label));
        let experiment =
            self.held_back().map(|it| format!(" (an experiment: simplifycfg {})", it.summary));
        tools.join(", then ") + &until.unwrap_or_default() + &experiment.unwrap_or_default()
    }

    fn held_back(&self) -> Option<&HeldBack> {
        self.optimizer.as_ref()?.held_back.as_ref()
    }

    /// The code generator, unless the pipeline is to stop before it.
    pub fn reached_generator(&self) -> Option<&CodeGenerator> {
        self.generator.as_ref().filter(|_| self.until.is_none_or(|last| last >= self.plan.in_opt))
    }

    fn optimized(&self, input: &Input) -> Result<Input> {
        let Some(optimizer) = &self.optimizer else { return Ok(input.clone()) };
        optimizer.result(&optimizer.passes, input, false).map(Input::Bytes)
    }

    pub fn observe(
        &self,
        progress: &ProgressBar,
        spectator: Option<&mut Spectator>,
    ) -> Result<Observation> {
        let watch = self.watch(self.tagged.as_ref().unwrap_or(&self.input), progress);
        let (histories, outcome, findings) = match self.optimizer.as_ref().zip(self.held_back()) {
            Some((optimizer, held_back)) => {
                self.observe_stages(&watch, optimizer, held_back, spectator)?
            }
            None => self.observe_whole(&watch, spectator)?,
        };
        Ok(Observation { histories, outcome, findings, gaps: Vec::new() })
    }

    fn watch<'a>(&'a self, input: &'a Input, progress: &'a ProgressBar) -> Watch<'a> {
        Watch { input, plan: &self.plan, subjects: &self.subjects, progress, runs_before: 0 }
    }

    fn observe_whole(&self, watch: &Watch, spectator: Option<&mut Spectator>) -> Result<Seen> {
        let has_llc = self.reached_generator().is_some();
        let optimizer = self.optimizer.as_ref().filter(|_| has_llc || self.subjects.are_many());
        let survey = optimizer.and_then(|it| Survey::take(it, watch).ok());
        let (mut histories, outcome) = std::thread::scope(|scope| -> Result<_> {
            let llc = scope.spawn(|| match &survey {
                _ if !has_llc => Ok(None),
                Some(survey) => self.record_llc(watch, &survey.result),
                None => self.record_llc(watch, &self.optimized(watch.input)?),
            });
            let (recorder, outcome) = self.observe_opt(watch, survey.as_ref())?;
            finish(watch, recorder, outcome, llc.join().expect("it does not panic"))
        })?;
        if let (Some(optimizer), true) = (&self.optimizer, self.subjects.with_steps) {
            steps::redo(optimizer, watch, &mut histories, self.redoes_idle_runs, spectator)?;
        }
        Ok((histories, outcome, Vec::new()))
    }

    fn observe_stages(
        &self,
        watch: &Watch,
        optimizer: &Optimizer,
        held_back: &HeldBack,
        spectator: Option<&mut Spectator>,
    ) -> Result<Seen> {
        let mut recorder = Recorder::new(&self.plan, &self.subjects, self.until);
        let staged = held_back.observe(optimizer, watch, &mut recorder)?;
        let recording = self.record_llc(watch, &staged.result);
        let (mut histories, outcome) = finish(watch, recorder, staged.outcome, recording)?;
        steps::redo_held_back(
            optimizer,
            staged.befores,
            &mut histories,
            self.redoes_idle_runs,
            spectator,
        );
        Ok((histories, outcome, vec![staged.finding]))
    }

    fn record_llc(&self, watch: &Watch, input: &Input) -> Result<Option<Recording>> {
        let Some(generator) = self.reached_generator() else { return Ok(None) };
        let input = if self.tagged.is_some() { &unnamed::named(input)? } else { input };
        generator
            .record(&Watch { input, ..*watch }, self.llc_passes, self.optimizer.is_none())
            .map(Some)
    }

    fn observe_opt(
        &self,
        watch: &Watch,
        survey: Option<&Survey>,
    ) -> Result<(Recorder<'_>, Outcome)> {
        let fresh = || Recorder::new(&self.plan, &self.subjects, self.until);
        let Some(optimizer) = &self.optimizer else { return Ok((fresh(), Outcome::default())) };
        let mut choice = survey.and_then(|it| it.choose(optimizer, watch));
        loop {
            let mut recorder = fresh();
            let outcome = optimizer.observe(watch, &mut recorder, choice.as_ref())?;
            if !choice.as_mut().is_some_and(|it| it.widen(recorder.histories())) {
                return Ok((recorder, outcome));
            }
        }
    }

    /// Adds the remarks from files, gives all their blocks, and asks `opt` what came of the experiments.
    pub fn conclude(&mut self, seen: &mut Observation, note: Notify) -> Result<()> {
        if let strays @ 1.. = seen.add_outside_remarks(std::mem::take(&mut self.outside_remarks)) {
            note(format!("left out {} on other functions", count(strays, "remark")));
        }
        seen.histories.iter_mut().for_each(History::locate_remarks);
        if let (Some(experiments), Some(optimizer), None) =
            (&self.experiments, &self.optimizer, &seen.outcome.failure)
        {
            seen.findings.extend(experiments.findings(optimizer, &self.input, &self.plan)?);
        }
        Ok(())
    }

    /// What the tools make of the module when nobody watches, in the form that `path` suggests.
    pub fn result(&self, path: &Path, seen: &Observation) -> Result<Vec<u8>> {
        let has_extension = |wanted: &str| path.extension().is_some_and(|it| it == wanted);
        let as_text = !has_extension("bc");
        let optimizer = match (self.reached_generator(), &self.optimizer) {
            (Some(generator), _) => {
                let until = self.until.map(|last| (&self.plan, last));
                return generator.result(&self.optimized(&self.input)?, has_extension("o"), until);
            }
            (None, optimizer) => optimizer.as_ref().expect("a pipeline has one of the two tools"),
        };
        let Some(last) = self.until else {
            return optimizer.result(&optimizer.passes, &self.input, as_text);
        };
        if self.can_be_cut(last) {
            return optimizer.result(&self.plan.text_until(last), &self.input, as_text);
        }
        if self.held_back().is_some() {
            let label = &self.plan.places[last].label;
            let error = Error::new(format!(
                "with rules held back, the module after `{label}` cannot be written"
            ));
            return Err(error
                .with_remedy("stop after a function pass that stands outside `cgscc` in --list"));
        }
        let visits = seen.histories.iter().flat_map(|history| &history.visits);
        let module = match visits.filter_map(|visit| visit.run.dump).max() {
            Some(dump) => Input::Bytes(
                optimizer.module_after(dump, &self.watch(&self.input, &ProgressBar::hidden()))?,
            ),
            None => self.input.clone(),
        };
        optimizer.result("", &module, as_text)
    }

    /// The module that has each function as its history ends, unless there is no such module.
    pub fn module_at_end(&self, seen: &Observation) -> Result<Option<crate::Module>> {
        let is_uneven = seen.histories.len() > 1 && self.stops_unevenly();
        if is_uneven || self.reached_generator().is_some() || seen.outcome.failure.is_some() {
            return Ok(None);
        }
        crate::Module::parse("the result", self.result(Path::new("end.bc"), seen)?).map(Some)
    }

    /// Whether the result is a moment of the run at which some functions are ahead of others.
    pub fn stops_unevenly(&self) -> bool {
        self.until.is_some_and(|last| {
            last < self.plan.in_opt
                && self.plan.places[last].level != Level::Module
                && !self.can_be_cut(last)
        })
    }

    /// `opt` takes one function through a row of passes before it starts on the next, so there is no
    /// moment at which all have had one pass and none the next. Outside the call graph's passes,
    /// functions do not affect each other, and a shorter pipeline leaves each in just that state.
    fn can_be_cut(&self, last: usize) -> bool {
        let place = &self.plan.places[last];
        let is_outermost = |at: usize| self.plan.places[at].level == Level::Module;
        place.role == Role::Pass
            && place.level == Level::Function
            && place.adaptor.is_some_and(is_outermost)
    }
}
