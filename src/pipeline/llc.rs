//! Watching one real run of `llc`: its passes on IR, then those on machine code.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::banner::{Banner, Moment, Unit};
use super::history::Run;
use super::opt::Watch;
use super::plan::{Level, Place, Plan, Role};
use super::recorder::Recorder;
use super::{Input, Outcome, remarks};
use crate::text::functions;
use crate::tools::{Job, Scratch, Tool};
use crate::{Result, files};

/// `llc` names its passes only as it runs them, so it is shown this. Some passes need the loop.
const PROBE: &str = "define void @probe() {\n  br label %loop\nloop:\n  br label %loop\n}\n";

pub struct CodeGenerator {
    pub llc: Tool,
    pub arguments: Vec<String>,
}

/// The banners that are comments come from `-print-after-all`, and repeat those of `-print-changed`.
fn read_banner(line: &str) -> Option<Banner> {
    line.starts_with("***").then(|| Banner::read(line))?
}

/// A few passes have no name but their title.
fn name_in(banner: &Banner) -> &str {
    banner.name.as_ref().unwrap_or(&banner.title)
}

/// `llc` names the function for machine code only.
fn machine_function(banner: &Banner) -> Option<&String> {
    if let Unit::Function(name) = &banner.unit { Some(name) } else { None }
}

fn level_in(banner: &Banner) -> Level {
    machine_function(banner).map_or(Level::Function, |_| Level::MachineFunction)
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
        for banner in String::from_utf8_lossy(&said).lines().filter_map(read_banner) {
            let place = Place::new(name_in(&banner), level_in(&banner), Role::Pass, 1);
            places.push(Place { title: banner.title, ..place });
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
        let stop = until.map(|(plan, last)| {
            let name = &plan.places[last].name;
            let earlier = plan.places[plan.in_opt..last].iter().filter(|it| it.name == *name);
            format!("-stop-after={name},{}", earlier.count())
        });
        let format = (as_object && stop.is_none()).then_some("-filetype=obj");
        let job = self.job().args(stop).args(format).args(["-o", "-"]);
        self.llc.product(input.give_to(job).stdout()?)
    }

    /// Generates code and records each pass. `runs` have been made before it.
    pub(super) fn observe(
        &self,
        watch: &Watch,
        recorder: &mut Recorder,
        runs: usize,
    ) -> Result<Outcome> {
        let scratch = Scratch::new()?;
        let yaml = scratch.path().join("remarks.yaml");
        let places = &watch.plan.places[watch.plan.in_opt..];
        let on_ir =
            places.iter().filter(|place| place.does_work() && place.level == Level::Function);
        let on_ir: Vec<&str> = on_ir.map(|place| place.name.as_str()).collect();
        let job = (self.job())
            .args(["-print-changed", "-print-loop-func-scope", "-print-inst-debug-locs", "-o", "-"])
            .args(on_ir.first().map(|first| format!("-print-before={first}")))
            .arg(format!("-print-after={}", on_ir.join(",")))
            .args(watch.subjects.filter(scratch.path())?)
            .args(remarks::flags(&yaml));
        watch.expect(&self.llc, watch.plan.in_opt..watch.plan.places.len());

        let mut reader =
            Reader { watch, recorder, runs, place: 0, open: None, text: String::new() };
        let mut outcome = Outcome::default();
        let ended = watch.input.give_to(job).stream_stderr(|line| {
            reader.read(&String::from_utf8_lossy(line), &mut outcome);
            Ok(ControlFlow::Continue(()))
        });
        reader.close();
        // `llc` names a pass when it is over, so the one that failed is not known.
        if outcome.end(&self.llc, ended) {
            recorder.add_remarks(remarks::read(&files::read(&yaml)?)?, runs);
            // These were the later lines of long remarks.
            outcome.said.clear();
        }
        Ok(outcome)
    }
}

struct Reader<'a, 'b> {
    watch: &'a Watch<'a>,
    recorder: &'a mut Recorder<'b>,
    runs: usize,
    place: usize,
    /// The dump that is being read: after which run, unless before all, and of which machine function.
    open: Option<(Option<Arc<Run>>, Option<String>)>,
    text: String,
}

impl Reader<'_, '_> {
    fn read(&mut self, line: &str, outcome: &mut Outcome) {
        if let Some(banner) = read_banner(line) {
            self.close();
            outcome.said.clear();
            let run = (banner.moment != Moment::Before).then(|| Arc::new(self.run(&banner)));
            self.open = Some((run, machine_function(&banner).cloned()));
            if banner.moment == Moment::Unchanged {
                self.close();
            }
        } else if let Some(message) = remarks::announcement(line) {
            self.close();
            self.recorder.announce(self.runs + 1, message);
        } else if self.open.is_none() || line.starts_with("LLVM ERROR") || line.starts_with("error")
        {
            self.close();
            outcome.hear(line);
        } else {
            self.text.extend([line, "\n"]);
        }
    }

    fn run(&mut self, banner: &Banner) -> Run {
        let (plan, name, level) = (self.watch.plan, name_in(banner), level_in(banner));
        let onwards = self.place.max(plan.in_opt) + 1..plan.places.len();
        let place = (onwards.chain(plan.in_opt..=self.place))
            .find(|&at| plan.places[at].name == name && plan.places[at].level == level);
        self.place = place.unwrap_or(self.place);
        self.runs += 1;
        self.watch.progress.inc(1);
        let label = place.map_or("", |at| &plan.places[at].label);
        Run {
            number: self.runs,
            place,
            name: name.to_owned(),
            label: if label.is_empty() { name } else { label }.to_owned(),
            title: banner.title.to_owned(),
            options: String::new(),
            level,
            loop_header: None,
            dump: None,
        }
    }

    fn close(&mut self) {
        let text = std::mem::take(&mut self.text);
        match self.open.take() {
            Some((Some(run), Some(function))) => {
                self.recorder.begin(&run, &function);
                if !text.is_empty() {
                    self.recorder.see_machine_code(&function, &text);
                }
            }
            Some((run, _)) => {
                if let Some(run) = run {
                    functions(&text).for_each(|it| self.recorder.begin(&run, &it.name()));
                }
                self.recorder.see(&text, false);
            }
            None => {}
        }
    }
}
