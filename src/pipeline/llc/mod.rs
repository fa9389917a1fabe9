//! Watching one real run of `llc`: its passes on IR, then those on machine code.
//!
//! `llc` prints IR to standard error token by token, each a system call, so one dump of a function
//! takes half as long as compiling it. Its passes on IR say whether they changed something, though,
//! and a short first run finds those that do. Machine code is printed whole, and only when it differs.

mod commentary;
mod reader;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::ops::ControlFlow;
use std::process::Output;

use commentary::Claims;
use reader::Reader;

use super::banner::{Banner, Unit};
use super::opt::Watch;
use super::plan::{Level, Place, Plan, Role};
use super::recorder::Recorder;
use super::{Input, Outcome, remarks};
use crate::tools::{Job, Scratch, Tool};
use crate::{Error, Result, files};

/// The name of a run that stands for passes which are not watched.
pub const OTHER_PASSES: &str = "(other passes)";
/// `llc` names its passes only as it runs them, so it is shown this. Some passes need the loop.
const PROBE: &str = "define void @probe() {\n  br label %loop\nloop:\n  br label %loop\n}\n";
/// The pass that `-print-after` adds for machine code.
const PRINTER: &str = "machineinstr-printer";
/// A third of the runs on machine code are these, which only look at it.
const ANALYSES: [&str; 9] = [
    "edge-bundles",
    "lazy-machine-block-freq",
    "machine-block-freq",
    "machine-cycles",
    "machine-loops",
    "machine-opt-remark-emitter",
    "machine-trace-metrics",
    "machinedomtree",
    "machinepostdomtree",
];
/// A function is printed after each run of a loop pass. With more loops, only after the last.
const FEW_LOOPS: usize = 16;

pub struct CodeGenerator {
    pub llc: Tool,
    pub arguments: Vec<String>,
}

/// The names of the passes that are watched, unless all are.
#[derive(Clone, Copy)]
struct Watched(Option<&'static [&'static str]>);

impl Watched {
    fn has(self, place: &Place) -> bool {
        self.0.is_none_or(|names| names.contains(&place.name.as_str()))
    }
}

/// What `llc` wrote. It is kept in a file, so that `llc` can run while `opt` is still being read.
pub struct Recording {
    llc: Tool,
    scratch: Scratch,
    ended: Result<Option<Output>>,
    watched: Watched,
    merges_loops: bool,
}

/// A few passes have no name but their title, and no flag can speak of them.
fn has_name(place: &Place) -> bool {
    place.name != place.title
}

impl CodeGenerator {
    fn job(&self) -> Job {
        self.llc.job().args(&self.arguments)
    }

    /// The passes for the target that `header`, the start of a module, names.
    pub fn places(&self, header: &str) -> Result<Vec<Place>> {
        let job = self.job().args(["-print-after-all", "-print-changed", "-o", "-"]);
        let output = job.input(format!("{header}\n{PROBE}")).succeed()?;
        let said = self.llc.product(output.stderr)?;
        let mut places = vec![Place::new("llc", Level::Module, Role::Group, 0)];
        // A banner behind `#` is the printer's, which repeats that of `-print-changed`.
        let said = String::from_utf8_lossy(&said);
        for banner in said.lines().filter(|it| !it.starts_with('#')).filter_map(Banner::read) {
            // The function is named for machine code only.
            let is_named = matches!(banner.unit, Unit::Function(_));
            let level = if is_named { Level::MachineFunction } else { Level::Function };
            let place =
                Place::new(banner.name.as_ref().unwrap_or(&banner.title), level, Role::Pass, 1);
            places
                .extend((place.name != PRINTER).then_some(Place { title: banner.title, ..place }));
        }
        Ok(places)
    }

    /// Assembly or an object file; or, after the pass at `until`, what `llc` has by then, as MIR.
    pub fn result(
        &self,
        input: &Input,
        as_object: bool,
        until: Option<(&Plan, usize)>,
    ) -> Result<Vec<u8>> {
        let run = |argument: Option<String>| {
            self.llc.product(input.give_to(self.job().args(argument).args(["-o", "-"])).stdout()?)
        };
        let Some((plan, last)) = until else {
            return run(as_object.then(|| "-filetype=obj".to_owned()));
        };
        let stop_after = |at: usize| {
            let name = &plan.places[at].name;
            let earlier = plan.places[plan.in_opt..at].iter().filter(|it| it.name == *name);
            run(Some(format!("-stop-after={name},{}", earlier.count())))
        };
        stop_after(last).map_err(|error| {
            if !["is not registered", "Can't find"].iter().any(|it| error.to_string().contains(it))
            {
                return error;
            }
            let mut earlier =
                (plan.in_opt + 1..last).rev().filter(|&at| has_name(&plan.places[at]));
            let nearest = earlier.find(|&at| stop_after(at).is_ok());
            let label = |at: usize| &plan.places[at].label;
            let error = Error::new(format!("`{}` cannot stop after `{}`", self.llc, label(last)));
            let remedy =
                |at| format!("the nearest pass before it where it can: --until {}", label(at));
            nearest.map(remedy).into_iter().fold(error, Error::with_remedy)
        })
    }

    /// Generates code, with dumps that tell what the passes of these `names` did, or all passes.
    pub(super) fn record(
        &self,
        watch: &Watch,
        names: Option<&'static [&'static str]>,
        is_first_tool: bool,
    ) -> Result<Recording> {
        let (scratch, watched) = (Scratch::new()?, Watched(names));
        let places = &watch.plan.places[watch.plan.in_opt..];
        let [on_ir, on_machine_code] = [Level::Function, Level::MachineFunction].map(|level| {
            places.iter().filter(|it| it.does_work() && it.level == level).collect::<Vec<_>>()
        });
        let claims = Claims::of(self.job().arg(commentary::FLAG), watch, &on_machine_code)?;
        let merges_loops = names.is_some() || claims.most_loops > FEW_LOOPS;
        let job = (self.job())
            .args([commentary::FLAG, "-print-loop-func-scope", "-print-inst-debug-locs", "-o", "-"])
            .args(on_ir.first().filter(|_| is_first_tool).map(|it| print("before", it)))
            .args(dumps_of_ir(&on_ir, &claims, watched, merges_loops))
            .args(dumps_of_machine_code(&on_machine_code, watched))
            .args(watch.subjects.filter(scratch.path())?)
            .args(remarks::flags(&scratch.path().join("remarks.yaml")));

        let path = scratch.path().join("said");
        let failed = |cause| Error::io("write", &path, &cause);
        let mut file = BufWriter::with_capacity(1 << 16, File::create(&path).map_err(failed)?);
        let ended = watch.input.give_to(job).stream_stderr(|line| {
            file.write_all(line).and_then(|()| file.write_all(b"\n")).map_err(failed)?;
            Ok(ControlFlow::Continue(()))
        });
        file.flush().map_err(failed)?;
        Ok(Recording { llc: self.llc.clone(), scratch, ended, watched, merges_loops })
    }
}

fn print(when: &str, place: &Place) -> String {
    format!("-print-{when}={}", place.name)
}

/// After each pass that claims a change, unless neither it nor the next such pass is watched.
fn dumps_of_ir(places: &[&Place], claims: &Claims, watched: Watched, merges: bool) -> Vec<String> {
    let mut flags = Vec::new();
    for (at, place) in places.iter().enumerate().filter(|(_, place)| claims.changes(place)) {
        let mut later = places[at + 1..].iter();
        let next_change = later.clone().find(|it| claims.changes(it));
        if watched.has(place) || next_change.is_none_or(|it| watched.has(it)) {
            let after_the_loops = later.find(|it| !claims.runs_on_loops(it) && has_name(it));
            flags.push(match after_the_loops.filter(|_| merges && claims.runs_on_loops(place)) {
                Some(next) => print("before", next),
                None => print("after", place),
            });
        }
    }
    flags
}

/// `-print-changed` prints a function twice for each pass that it watches, to compare.
fn dumps_of_machine_code(places: &[&Place], watched: Watched) -> Vec<String> {
    let working = || places.iter().filter(|it| !ANALYSES.contains(&it.name.as_str()));
    let last = working().rfind(|it| has_name(it));
    let chosen = || working().filter(|it| watched.has(it));
    let names: Vec<_> = chosen().map(|it| if has_name(it) { &it.name[..] } else { "" }).collect();
    let mut flags = vec!["-print-changed=quiet".to_owned(), "-print-slotindexes=false".to_owned()];
    // Without a name the filter would let all pass.
    flags.push(format!("-filter-passes={},none", names.join(",")));
    if watched.0.is_some() {
        flags.extend(chosen().chain(last).map(|it| print("before", it)));
    }
    flags
}

impl Recording {
    /// Records each pass.
    pub(super) fn replay(self, watch: &Watch, recorder: &mut Recorder) -> Result<Outcome> {
        watch.expect(&self.llc, watch.plan.in_opt..watch.plan.places.len());
        let path = self.scratch.path().join("said");
        let failed = |cause| Error::io("read", &path, &cause);
        let mut file = BufReader::with_capacity(1 << 16, File::open(&path).map_err(failed)?);
        let mut reader = Reader::new(watch, recorder, self.watched, self.merges_loops);
        let mut line = Vec::new();
        while file.read_until(b'\n', &mut line).map_err(failed)? > 0 {
            let bytes = &line[..line.len() - 1];
            // The strict check is many times quicker.
            let text =
                str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
            reader.read(&text);
            line.clear();
        }
        let mut outcome = reader.finish();
        if outcome.end(&self.llc, self.ended) {
            let yaml = files::read(&self.scratch.path().join("remarks.yaml"))?;
            recorder.add_remarks(remarks::read(&yaml)?, watch.runs_before);
            // These were the later lines of long remarks.
            outcome.said.clear();
        }
        Ok(outcome)
    }
}
