//! Watching one real run of `opt`.
//!
//! `opt` dumps the code *before* each pass, into files. That costs half of `-print-changed`, which
//! prints twice per pass and says nothing when a pass deletes its loop; and on standard error, which
//! has no buffer, each token of a dump would be a system call.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indicatif::ProgressBar;

use super::experiment::held_back::HeldBack;
use super::log::{self, Entry, Log};
use super::plan::{self, Level, Place, Plan};
use super::recorder::Recorder;
use super::survey::Choice;
use super::{Input, Outcome, Subjects, remarks, response_file};
use crate::terminal::printable;
use crate::tools::{Job, Opt, Scratch};
use crate::{Error, Result, files};

/// The first `opt` whose commentary names each pass as pipelines do.
const OLDEST_VERSION: u32 = 22;

/// A pipeline, and the `opt` that runs it.
#[derive(Clone)]
pub struct Optimizer {
    pub opt: Opt,
    pub passes: String,
    pub plugins: Vec<PathBuf>,
    /// Each as `NAME=N`.
    pub thresholds: Vec<String>,
    pub arguments: Vec<String>,
    /// Makes the run an experiment, in which some rules of `simplifycfg` do not fire.
    pub held_back: Option<HeldBack>,
}

impl Optimizer {
    fn job(&self, passes: &str) -> Job {
        let plugins =
            self.plugins.iter().flat_map(|path| ["-load-pass-plugin".as_ref(), path.as_os_str()]);
        let thresholds = self.thresholds.iter().map(|assignment| format!("-{assignment}"));
        let job = self.opt.tool().job().args(plugins).args(thresholds).args(&self.arguments);
        job.arg(format!("-passes={passes}"))
    }

    /// The places of the pipeline. It may depend on the module's target.
    pub fn places(&self, input: &Input) -> Result<Vec<Place>> {
        let version = self.opt.version()?;
        if version < OLDEST_VERSION {
            let message =
                format!("watching passes needs opt {OLDEST_VERSION}, and this is opt {version}");
            let remedy = format!("install LLVM {OLDEST_VERSION}, and name its opt with `--opt`");
            return Err(Error::new(message).with_remedy(remedy));
        }
        let printed =
            self.print_pipeline(&self.passes, input).map_err(|it| self.rejection(it, version))?;
        let mut places = places_in(&self.opt.tool().product(printed)?);
        if !self.plugins.is_empty() {
            self.name_plugin_passes(&mut places, input);
        }
        Ok(places)
    }

    /// Says what `opt` objects to, which need not be the pipeline.
    fn rejection(&self, error: Error, version: u32) -> Error {
        let (said, opt) = (error.to_string(), self.opt.tool());
        let unknown = said.split_once("Unknown command line argument '");
        if let Some((flag, _)) = unknown.and_then(|(_, rest)| rest.split_once('\'')) {
            return match flag.trim_start_matches('-').split('=').next() {
                Some("debug" | "debug-only") => Error::new(format!(
                    "`{flag}` needs an opt that is built with assertions, and `{opt}` is not"
                ))
                .with_remedy("`cfglens explain` says what SimplifyCFG does, and why; `--opt PATH` names another opt"),
                _ => error.with_remedy(format!("`{opt} -help-hidden` lists its arguments")),
            };
        }
        if said.contains("legacy plugin") {
            let remedy = "a plugin must be written for the new pass manager, and define `llvmGetPassPluginInfo`, as the one in examples/plugin does";
            error.about("a plugin was rejected").with_remedy(remedy)
        } else if said.contains("Could not load") {
            let remedy = format!("a plugin is a shared library, built against LLVM {version}");
            error.about("a plugin was rejected").with_remedy(remedy)
        } else if said.contains(" option: ") {
            error.with_remedy(format!("`{opt} -help-hidden` lists its arguments"))
        } else {
            let error = error.about(format!("the pipeline `{}` was rejected", self.passes));
            error.with_remedy(format!("`{opt} -print-passes` lists the passes"))
        }
    }

    fn print_pipeline(&self, passes: &str, input: &Input) -> Result<Vec<u8>> {
        let flags = ["-print-pipeline-passes", "-disable-pipeline-verification", "-disable-verify"];
        input.give_to(self.job(passes).args(flags).arg("-disable-output")).stdout()
    }

    /// Most plugins do not tell LLVM their passes' names, so it prints their classes.
    fn name_plugin_passes(&self, places: &mut [Place], input: &Input) {
        for written in plan::read_places(&self.passes).iter().filter(|it| it.does_work()) {
            if places.iter().any(|place| place.name == written.name) {
                continue;
            }
            let alone =
                places_in(&self.print_pipeline(&written.written(), input).unwrap_or_default());
            let mut passes = alone.iter().filter(|place| place.role == plan::Role::Pass);
            let (Some(class), None) = (passes.next(), passes.next()) else { continue };
            for place in places.iter_mut().filter(|place| place.name == class.name) {
                place.title = std::mem::replace(&mut place.name, written.name.clone());
            }
        }
    }

    /// The result of an unobserved run of `passes`.
    pub fn result(&self, passes: &str, input: &Input, as_text: bool) -> Result<Vec<u8>> {
        let flag = as_text.then_some("-S");
        let Some(held_back) = self.held_back.as_ref().filter(|_| !passes.is_empty()) else {
            return self.output(self.job(passes).args(flag), input);
        };
        let whole = Self { passes: passes.to_owned(), ..self.clone() };
        self.output(self.job("").args(flag), &held_back.result(&whole, input, |_| Ok(()))?)
    }

    /// The result of `opt` alone, as text with the order of its use lists.
    pub fn ordered_text(&self, passes: &str, input: &Input) -> Result<String> {
        let text =
            self.output(self.job(passes).args(["-S", "-preserve-ll-uselistorder"]), input)?;
        // LLVM prints an order for the uses of inline assembly, and cannot read it back.
        let is_readable = |line: &&str| !line.trim_start().starts_with("uselistorder ptr asm ");
        Ok(String::from_utf8_lossy(&text).split_inclusive('\n').filter(is_readable).collect())
    }

    fn output(&self, job: Job, input: &Input) -> Result<Vec<u8>> {
        let scratch = Scratch::new()?;
        let file = scratch.path().join("result");
        input.give_to(job.arg("-o").arg(&file)).stdout()?;
        self.opt.tool().product_in(&file)
    }

    /// The remarks of an unobserved run.
    pub fn remarks(&self, input: &Input, flags: &[String]) -> Result<Vec<remarks::Remark>> {
        if let Some(held_back) = &self.held_back {
            let mut all = Vec::new();
            held_back.result(self, input, |stage| {
                let made = stage.optimizer.remarks(&stage.input, flags)?;
                all.extend(made.into_iter().filter(|it| !stage.resting.contains(&it.function)));
                Ok(())
            })?;
            return Ok(all);
        }
        let scratch = Scratch::new()?;
        let file = scratch.path().join("remarks.yaml");
        let job = self.job(&self.passes).args(flags).args(remarks::flags(&file));
        input.give_to(job.arg("-disable-output")).stdout()?;
        remarks::read(&files::read(&file)?)
    }

    /// The whole module, as text, after the run whose dump has this number.
    pub fn module_after(&self, dump: usize, watch: &Watch) -> Result<Vec<u8>> {
        let mut dumps = Dumps::new()?;
        let flags = [format!("-print-after-pass-number={dump}"), "-print-module-scope".to_owned()];
        let mut log = Log::new(watch.plan);
        let job = self.watched(watch, &dumps)?.args(flags).arg("-disable-output");
        let mut has_run = false;
        job.stream_stderr(|line| {
            let Entry::Run(run) = log.read(&String::from_utf8_lossy(line)) else {
                return Ok(ControlFlow::Continue(()));
            };
            let was_the_last = std::mem::replace(&mut has_run, run.dump == Some(dump));
            Ok(if was_the_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        let text = dumps.take(dump)?.ok_or_else(|| Error::new("`opt` did not print the module"))?;
        Ok(text.splitn(2, |&byte| byte == b'\n').last().unwrap_or_default().to_vec())
    }

    /// A run with its commentary on, which numbers the runs on the chosen functions only.
    pub(super) fn commented(&self, watch: &Watch, folder: &Path) -> Result<Job> {
        // Of two limits the later would count.
        let has_limit = self.arguments.iter().any(|it| {
            let flag = it.trim_start_matches('-').split('=').next();
            matches!(flag, Some("opt-bisect" | "opt-bisect-limit"))
        });
        let job = self.job(&self.passes).args(log::FLAGS);
        let job = job.args((!has_limit).then_some(log::NAME_PASSES));
        Ok(watch.input.give_to(job.args(watch.subjects.filter(folder)?)))
    }

    /// The same, with a folder for its dumps.
    pub(super) fn watched(&self, watch: &Watch, dumps: &Dumps) -> Result<Job> {
        Ok(self
            .commented(watch, dumps.scratch.path())?
            .arg("-ir-dump-directory")
            .arg(dumps.folder()))
    }

    /// Runs the pipeline and records each pass, from the chosen dumps or else from all.
    pub(super) fn observe(
        &self,
        watch: &Watch,
        recorder: &mut Recorder,
        choice: Option<&Choice>,
    ) -> Result<Outcome> {
        let mut dumps = Dumps::new()?;
        let [result, yaml] = ["result.ll", "remarks.yaml"].map(|it| dumps.scratch.path().join(it));

        let job = (self.watched(watch, &dumps)?)
            .arg(dumps.ask_for(choice)?)
            .args(["-print-loop-func-scope", "-print-inst-debug-locs", "-S"])
            .args(remarks::flags(&yaml));
        let (mut log, mut outcome) = (Log::new(watch.plan), Outcome::default());
        log.runs = watch.runs_before;
        watch.expect(self.opt.tool(), 0..watch.plan.in_opt);

        let ended = job.arg("-o").arg(&result).stream_stderr(|line| {
            let line = String::from_utf8_lossy(line);
            match log.read(&line) {
                Entry::Run(mut run) => {
                    watch.progress.inc(u64::from(run.level == Level::Function));
                    outcome.begin(&run);
                    if run.dump.zip(choice).is_some_and(|(dump, choice)| !choice.has(dump)) {
                        run.loop_header.clone_from(&log.unit.header);
                        recorder.begin(&Arc::new(run), log.unit.function.as_deref().unwrap_or(""));
                    } else if let Some(dump) = dumps.take_text(run.dump)? {
                        run.loop_header = loop_header(&dump);
                        let names = recorder.see(&dump, run.level == Level::Module);
                        let run = Arc::new(run);
                        names.iter().for_each(|name| recorder.begin(&run, name));
                    }
                }
                Entry::Machinery { dump, level } => {
                    let dump = dumps.take_text(Some(dump))?;
                    dump.map(|dump| recorder.see(&dump, level == Level::Module));
                }
                Entry::Nothing => return Ok(ControlFlow::Continue(())),
                Entry::Other => match remarks::announcement(&line) {
                    Some(message) => recorder.announce(log.runs, message),
                    None => outcome.hear(&line),
                },
            }
            Ok(if recorder.has_seen_enough() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        });
        outcome.runs = log.runs;

        let remarks = if outcome.end(self.opt.tool(), ended) {
            // The filter holds for the result too, which is empty once the chosen functions are gone.
            let end = if result.exists() {
                files::read(&result)?
            } else {
                self.opt.tool().product_in(&result)?
            };
            recorder.see(&String::from_utf8_lossy(&end), true);
            remarks::read(&files::read(&yaml)?)?
        } else {
            // An `opt` that does not finish leaves no remarks, so the finished passes run again.
            let limit = format!("-opt-bisect-limit={}", log.skippable_runs.saturating_sub(1));
            self.remarks(watch.input, &[limit]).unwrap_or_default()
        };
        outcome.forget_lines_of(&remarks);
        recorder.add_remarks(remarks, watch.runs_before);
        Ok(outcome)
    }
}

/// What every observed run needs.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub input: &'a Input,
    pub plan: &'a Plan,
    pub subjects: &'a Subjects,
    pub progress: &'a ProgressBar,
    /// How many runs other tools or stages have made.
    pub runs_before: usize,
}

impl Watch<'_> {
    /// Starts the progress bar, which counts runs on single functions.
    pub(super) fn expect(&self, what: impl std::fmt::Display, places: std::ops::Range<usize>) {
        let is_counted = |place: &&Place| {
            place.does_work() && matches!(place.level, Level::Function | Level::MachineFunction)
        };
        let per_function = self.plan.places[places].iter().filter(is_counted).count();
        self.progress.reset();
        self.progress.set_message(printable(&what.to_string()));
        self.progress.set_length((per_function * self.subjects.in_module) as u64);
    }
}

fn places_in(printed: &[u8]) -> Vec<Place> {
    plan::read_places(&log::without_anonymous_namespace(&String::from_utf8_lossy(printed)))
}

/// A dump of a function for a loop pass starts with ` (loop: %header)`.
fn loop_header(dump: &str) -> Option<String> {
    let line = dump.lines().take(2).find_map(|line| line.strip_prefix(" (loop: %"))?;
    line.strip_suffix(')').map(str::to_owned)
}

/// The folder that `opt` dumps into. Each file is deleted once it has been read.
pub(super) struct Dumps {
    scratch: Scratch,
    waiting: BTreeMap<usize, PathBuf>,
}

impl Dumps {
    pub fn new() -> Result<Self> {
        Ok(Self { scratch: Scratch::new()?, waiting: BTreeMap::new() })
    }

    fn folder(&self) -> PathBuf {
        self.scratch.path().join("dumps")
    }

    /// The argument for the chosen dumps, or else for all.
    pub fn ask_for(&self, choice: Option<&Choice>) -> Result<OsString> {
        let argument = choice.map_or("-print-before-all".to_owned(), Choice::argument);
        response_file(&self.scratch.path().join("choice"), &argument)
    }

    pub fn take(&mut self, number: usize) -> Result<Option<Vec<u8>>> {
        if !self.waiting.contains_key(&number) {
            let entries = std::fs::read_dir(self.folder()).into_iter().flatten().flatten();
            let numbered = |name: OsString| name.to_str()?.split('-').next()?.parse().ok();
            self.waiting =
                entries.filter_map(|it| Some((numbered(it.file_name())?, it.path()))).collect();
        }
        self.waiting.remove(&number).map(|path| read_and_delete(&path)).transpose()
    }

    fn take_text(&mut self, number: Option<usize>) -> Result<Option<String>> {
        let Some(bytes) = number.map(|number| self.take(number)).transpose()?.flatten() else {
            return Ok(None);
        };
        Ok(Some(
            String::from_utf8(bytes)
                .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into_owned()),
        ))
    }
}

fn read_and_delete(path: &Path) -> Result<Vec<u8>> {
    let bytes = files::read(path)?;
    std::fs::remove_file(path).map_err(|cause| Error::io("delete", path, &cause))?;
    Ok(bytes)
}
