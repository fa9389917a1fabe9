//! From what `llc` wrote to runs and dumps. The commentary tells the runs; banners only start dumps.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::commentary::{Event, Verb};
use super::{OTHER_PASSES, Watched};
use crate::input::log::banner_text;
use crate::pipeline::history::Run;
use crate::pipeline::opt::Watch;
use crate::pipeline::plan::Level;
use crate::pipeline::recorder::Recorder;
use crate::pipeline::{Outcome, remarks};

pub struct Reader<'a, 'b> {
    watch: &'a Watch<'a>,
    recorder: &'a mut Recorder<'b>,
    watched: Watched,
    followed: FxHashSet<&'a str>,
    runs: usize,
    place: usize,
    function: String,
    /// Where loops share one dump: the places of the runs that await it, and whether each changed code.
    on_loops: Option<Vec<(usize, bool)>>,
    /// Whether the latest run stands for passes that are not watched.
    is_among_others: bool,
    dump: Option<String>,
    outcome: Outcome,
    /// `llc` goes on to the end after an error in a function.
    errors: Vec<String>,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub fn new(
        watch: &'a Watch<'a>,
        recorder: &'a mut Recorder<'b>,
        watched: Watched,
        merges_loops: bool,
    ) -> Self {
        Self {
            watch,
            recorder,
            watched,
            followed: watch.subjects.names.iter().map(String::as_str).collect(),
            runs: watch.runs_before,
            place: watch.plan.in_opt,
            function: String::new(),
            on_loops: merges_loops.then(Vec::new),
            is_among_others: false,
            dump: None,
            outcome: Outcome::default(),
            errors: Vec::new(),
        }
    }

    pub fn read(&mut self, line: &str) {
        if let Some(event) = Event::read(line) {
            self.close();
            self.outcome.said.clear();
            self.follow(&event);
        } else if banner_text(line).is_some() {
            self.close();
            self.dump = Some(String::new());
        } else if let Some(message) = remarks::announcement(line) {
            self.close();
            self.recorder.announce(self.runs, message);
        } else if line.starts_with("error") {
            self.close();
            self.errors.push(line.to_owned());
        } else if let (Some(dump), false) = (&mut self.dump, line.starts_with("LLVM ERROR")) {
            dump.extend([line, "\n"]);
        } else {
            self.close();
            self.outcome.hear(line);
        }
    }

    pub fn finish(mut self) -> Outcome {
        self.close();
        self.outcome.said.splice(..0, self.errors);
        self.outcome
    }

    fn follow(&mut self, event: &Event) {
        let plan = self.watch.plan;
        if event.level != Level::Loop && event.verb == Verb::Starts {
            self.end_loops();
            if event.level == Level::Function && event.unit != self.function {
                (self.function, self.is_among_others) = (event.unit.to_owned(), false);
            }
        }
        let is_followed = self.watch.subjects.are_all || self.followed.contains(&*self.function);
        if event.verb == Verb::Starts && (is_followed || event.level == Level::Module) {
            let onwards = self.place + 1..plan.places.len();
            let mut places = onwards.chain(plan.in_opt..=self.place);
            let Some(at) = places.find(|&at| plan.places[at].title == event.title) else { return };
            self.place = at;
            match (&mut self.on_loops, event.level) {
                (Some(runs), Level::Loop) => runs.push((at, false)),
                _ => self.begin(&[at], event.level == Level::Module),
            }
        } else if let Some((at, has_changed)) = self.on_loops.iter_mut().flatten().last() {
            *has_changed |= event.verb == Verb::HasChanged && plan.places[*at].title == event.title;
        }
    }

    /// The dump goes to the last run that begins, so that one stands for all that changed code.
    fn end_loops(&mut self) {
        let mut runs = self.on_loops.as_mut().map(std::mem::take).unwrap_or_default();
        runs.sort_by_key(|&(at, has_changed)| (has_changed, at));
        let Some((last, _)) = runs.pop() else { return };
        runs.iter().for_each(|&(at, _)| self.begin(&[at], false));
        let mut authors: Vec<_> =
            runs.iter().filter(|it| it.1).map(|it| it.0).chain([last]).collect();
        authors.dedup();
        self.begin(&authors, false);
    }

    /// Begins one run for the passes at these places, on the present function or on all.
    fn begin(&mut self, places: &[usize], is_on_all: bool) {
        let passes: Vec<_> = places.iter().map(|&at| &self.watch.plan.places[at]).collect();
        let (Some(pass), at) = (passes.last(), places.last().copied()) else { return };
        self.watch.progress.inc(1);
        let is_watched = passes.iter().all(|it| self.watched.has(it));
        let was_among_others = std::mem::replace(&mut self.is_among_others, !is_watched);
        if !pass.does_work() || !is_watched && was_among_others && !is_on_all {
            self.is_among_others = was_among_others;
            return;
        }
        self.runs += 1;
        let run = match is_watched {
            true => Run {
                label: passes.iter().map(|it| &it.label[..]).collect::<Vec<_>>().join(" and "),
                ..Run::unplaced(self.runs, &pass.name, &pass.title, pass.level)
            },
            false => Run::unplaced(self.runs, OTHER_PASSES, "", pass.level),
        };
        let run = Arc::new(Run { place: at, ..run });
        let names = if is_on_all { self.recorder.names() } else { vec![self.function.clone()] };
        names.iter().for_each(|name| self.recorder.begin(&run, name));
    }

    fn close(&mut self) {
        let Some(dump) = self.dump.take() else { return };
        self.is_among_others = false;
        if !dump.starts_with("# Machine code for function ") {
            self.recorder.see(&dump, false);
        } else if dump.contains("\nbb.") {
            self.recorder.see_machine_code(&self.function, &dump);
        }
    }
}
