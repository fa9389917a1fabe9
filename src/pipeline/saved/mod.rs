//! A run that is over, read from the log that `-print-after-all` or one of its kin left.
//!
//! [`dumps`] cuts the log up, this file says which functions each dump is about, and a [`trail`]
//! turns that into one function's history. No tool is run.

mod dumps;
mod names;
mod trail;

use dumps::{Dump, Splitter};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use trail::Trail;

use super::banner::{Moment, Unit};
use super::history::Run;
use super::log::is_machinery;
use super::plan::Level;
use super::{Observation, Outcome};
use crate::demangle::{demangle, matching};
use crate::input::log::LogFile;
use crate::terminal::count;
use crate::{Error, Result};

/// What the log shows of the functions that `patterns` choose.
pub fn read(log: &mut LogFile, patterns: &[String]) -> Result<Observation> {
    let mut reader = Reader::new(patterns);
    let ends_cleanly = log.read_lines(|line| reader.read(line))?;
    reader.finish(patterns, ends_cleanly).map_err(|error| error.about(&log.name))
}

pub struct Reader {
    splitter: Splitter,
    story: Story,
}

#[derive(Default)]
struct Story {
    trails: IndexMap<String, Trail>,
    /// Functions whose names came up again in another module.
    earlier: Vec<Trail>,
    /// The function that the latest dump was about. Some dumps of loops do not name theirs.
    current: Option<String>,
    module: Option<String>,
    /// The run of the latest dump, if that came before it.
    started: Option<Run>,
    runs: usize,
    dumps: usize,
    broken_dumps: usize,
    has_diffs: bool,
    /// Whether the log names the passes that changed nothing, or shows the code before each.
    shows_what_is_missing: bool,
    /// The functions that are first shown after a pass, each with that pass.
    late: Vec<(String, String)>,
    has_start: bool,
}

impl Reader {
    pub fn new(patterns: &[String]) -> Self {
        Self { splitter: Splitter::new(patterns), story: Story::default() }
    }

    pub fn read(&mut self, line: &str) {
        if let Some(dump) = self.splitter.read(line) {
            self.story.take(dump, &self.splitter);
        }
    }

    pub fn finish(self, patterns: &[String], ends_cleanly: bool) -> Result<Observation> {
        let Self { mut splitter, mut story } = self;
        let mut last = splitter.end();
        // Part of a loop looks like the whole of one.
        let is_cut = |it: &Dump| it.is_broken || !ends_cleanly && it.loop_blocks.is_some();
        let broken = last.as_ref().filter(|it| is_cut(it)).map(|it| it.banner.title.clone());
        last.iter_mut().for_each(|dump| dump.is_broken = broken.is_some());
        last.into_iter().for_each(|dump| story.take(dump, &splitter));
        if story.has_diffs {
            return Err(Error::new("the dumps of `-print-changed=diff` cannot be read")
                .with_remedy("make the log with plain `-print-changed`"));
        }
        let symbols: Vec<_> = splitter.names.keys().collect();
        for pattern in patterns {
            matching(pattern, "function in the log", &symbols)?;
        }
        let failure = ending(&splitter, broken, ends_cleanly && splitter.last_words.is_empty());
        story.broken_dumps -= usize::from(failure.is_some()).min(story.broken_dumps);
        story.trails.retain(|_, trail| trail.filtered != (true, false));
        let gaps = story.gaps();
        let trails: Vec<_> = story.earlier.into_iter().chain(story.trails.into_values()).collect();
        let counts = trails.iter().flat_map(|trail| &trail.counts);
        let repeated: FxHashSet<_> = counts.filter(|it| *it.1 > 1).map(|it| it.0.clone()).collect();
        let finish = |trail: Trail| trail.finish(|name| repeated.contains(name));
        let histories: Vec<_> = trails.into_iter().filter_map(finish).collect();
        if histories.is_empty() {
            let error = Error::new("the log has no whole dump of a function to follow");
            let remedy = "`-print-module-scope` makes each dump whole, and `-filter-print-funcs` takes mangled names";
            return Err(failure.map_or(error.clone().with_remedy(remedy), |it| it.about(error)));
        }
        let outcome = Outcome { failure, ..Outcome::default() };
        Ok(Observation { histories, outcome, findings: Vec::new(), gaps })
    }
}

/// Why the log stops early, if it does.
fn ending(splitter: &Splitter, broken: Option<String>, is_clean: bool) -> Option<Error> {
    let mut message = match broken {
        _ if !splitter.last_words.is_empty() => "the log is cut short by a crash".to_owned(),
        Some(title) if title.is_empty() => "the log is cut short in a dump".to_owned(),
        Some(title) => format!("the log is cut short in a dump for `{}`", names::name_of(&title)),
        None if is_clean => return None,
        None => "the log is cut short in the middle of a line".to_owned(),
    };
    message.extend(splitter.crashed_in.iter().map(|pass| format!(" in the pass {pass}")));
    let said = splitter.last_words.iter().filter(|line| !line.is_empty());
    Some(Error::new(said.fold(message, |message, line| message + "\n  " + line)))
}

impl Story {
    fn take(&mut self, mut dump: Dump, splitter: &Splitter) {
        let moment = dump.banner.moment;
        if moment == Moment::Between && !dump.has_code() {
            return;
        }
        self.dumps += 1;
        self.broken_dumps += usize::from(dump.is_broken);
        self.has_diffs |= dump.is_a_diff && self.has_start && !dump.has_code();
        self.has_start |= self.dumps == 1 && moment != Moment::After && dump.has_code();
        self.shows_what_is_missing |= matches!(moment, Moment::Before | Moment::Unchanged);
        self.module = dump.module.clone().or(self.module.take());
        self.complete_unit(&mut dump, splitter);
        let run = self.run_of(&dump);
        self.meet_functions(&dump, run.as_ref());
        let concerned = self.concerned(&dump);

        if let (Some(run), false) = (&run, moment == Moment::Before) {
            concerned.iter().for_each(|&at| self.trails[at].begin(run));
        }
        self.see(&mut dump, run.as_ref(), &concerned);
        if let (Some(run), Moment::Before) = (&run, moment) {
            concerned.iter().for_each(|&at| self.trails[at].begin(run));
        }
        self.started = run.filter(|_| moment == Moment::Before);
    }

    /// Fills in what the banners of older versions leave to the dump, or to the one before.
    fn complete_unit(&mut self, dump: &mut Dump, splitter: &Splitter) {
        let in_current = |header| Unit::Loop { header, function: self.current.clone() };
        let is_on_a_loop = dump.loop_blocks.is_some();
        dump.banner.unit = match (dump.banner.unit.clone(), &dump.subject) {
            (Unit::Loop { header, function: None }, _) => in_current(header),
            // For some versions a loop is called by its header alone.
            (Unit::Function(name), None) if is_on_a_loop || splitter.has_never_met(&name) => {
                in_current(Some(name))
            }
            (Unit::Function(name), Some(other)) if name != *other && dump.module.is_some() => {
                in_current(Some(name))
            }
            (Unit::Unnamed, _) if dump.module.is_some() => Unit::Module,
            (Unit::Unnamed | Unit::Function(_), Some(name)) => Unit::Function(name.clone()),
            // A pass that deletes its loop has nothing left to name or to print.
            (Unit::Unnamed, None) if is_on_a_loop || dump.banner.title.contains("Loop") => {
                in_current(None)
            }
            (unit, _) => unit,
        };
        if let Unit::Function(name) | Unit::Loop { function: Some(name), .. } = &dump.banner.unit {
            self.current = Some(name.clone());
        }
    }

    fn run_of(&mut self, dump: &Dump) -> Option<Run> {
        let banner = &dump.banner;
        if banner.moment == Moment::Between || is_machinery(&banner.title) {
            return None;
        }
        let is_its_end = |run: &Run| banner.moment != Moment::Before && run.title == banner.title;
        if let Some(run) = self.started.take().filter(is_its_end) {
            return Some(run);
        }
        let (level, loop_header) = match &banner.unit {
            _ if dump.is_machine_code => (Level::MachineFunction, None),
            Unit::Module => (Level::Module, None),
            Unit::Cgscc(_) => (Level::Cgscc, None),
            Unit::Loop { header, .. } => (Level::Loop, header.clone()),
            Unit::Function(_) | Unit::Unnamed => (Level::Function, None),
        };
        self.runs += 1;
        let name = banner.name.as_deref().unwrap_or_else(|| names::name_of(&banner.title));
        Some(Run { loop_header, ..Run::unplaced(self.runs, name, &banner.title, level) })
    }

    /// Starts a trail for each function that is new, or that is another module's.
    fn meet_functions(&mut self, dump: &Dump, run: Option<&Run>) {
        for (name, _) in &dump.functions {
            let is_new = !self.trails.contains_key(name);
            if let Some(run) = run.filter(|_| is_new && dump.banner.moment == Moment::After) {
                self.late.push((name.clone(), run.name.clone()));
            }
            let trail = self.trails.entry(name.clone()).or_default();
            if trail.module.is_some() && dump.module.is_some() && trail.module != dump.module {
                self.earlier.push(std::mem::take(trail));
            }
            if trail.module.is_none() {
                trail.module.clone_from(&dump.module);
            }
        }
    }

    /// The trails of the functions that the pass ran on.
    fn concerned(&self, dump: &Dump) -> Vec<usize> {
        let dumped = || dump.functions.iter().map(|(name, _)| name);
        let mut names: Vec<&String> = match &dump.banner.unit {
            Unit::Module if dump.module.is_some() || dump.banner.moment != Moment::After => {
                let is_in_it = |it: &Trail| it.is_alive() && it.module == self.module;
                let alive = self.trails.iter().filter(|(_, trail)| is_in_it(trail));
                alive.map(|(name, _)| name).chain(dumped()).collect()
            }
            Unit::Cgscc(names) => names.iter().collect(),
            Unit::Function(name) | Unit::Loop { function: Some(name), .. } => vec![name],
            _ => Vec::new(),
        };
        names.extend(dumped().filter(|_| dump.module.is_none()));
        names.into_iter().filter_map(|name| self.trails.get_index_of(name)).collect()
    }

    fn see(&mut self, dump: &mut Dump, run: Option<&Run>, concerned: &[usize]) {
        let moment = dump.banner.moment;
        for &at in concerned {
            let trail = &mut self.trails[at];
            if let Unit::Function(_) = dump.banner.unit {
                trail.filtered.0 |= moment == Moment::Filtered;
                trail.filtered.1 |= moment != Moment::Filtered;
            }
            if moment == Moment::Unchanged && run.is_some() {
                trail.clear(|_| true);
            } else if let Some(blocks) = dump.loop_blocks.as_ref().filter(|_| !dump.is_broken)
                && trail.knows_loop(blocks)
            {
                // Before a pass, the dump speaks for the run before only if it is of the same loop.
                let header = run.and_then(|run| run.loop_header.as_ref());
                let is_same = |it: &Run| header.is_some() && it.loop_header.as_ref() == header;
                trail.clear(|it| {
                    it.level == Level::Loop && (moment == Moment::After || is_same(it))
                });
            }
        }
        // With the whole module in each dump, a pass is seen to change its function's callers.
        let bystander = run.filter(|it| moment == Moment::After && it.level == Level::Cgscc);
        for (name, text) in std::mem::take(&mut dump.functions) {
            let trail = &mut self.trails[&name];
            trail.last_seen = self.dumps;
            // Before instruction selection a machine function is empty; after it, the IR is stale.
            if dump.is_machine_code && text.contains("\nbb.") {
                trail.is_machine_code = true;
            } else if dump.is_machine_code || trail.is_machine_code {
                continue;
            }
            trail.see(&name, text, bystander);
        }
        if dump.module.is_some() && dump.is_complete && !dump.is_broken {
            let is_gone = |it: &&mut Trail| {
                it.is_alive() && it.module == dump.module && it.last_seen < self.dumps
            };
            for trail in self.trails.values_mut().filter(is_gone) {
                trail.delete(trail.last_seen + 1 == self.dumps);
            }
        }
    }

    /// What a live run would tell, and this log does not.
    fn gaps(&self) -> Vec<String> {
        let mut gaps = vec![
            "remarks and our steps in simplifycfg need a live run; `PASS:N` counts the runs that the log shows".to_owned(),
        ];
        let and_others = |name: &str, all: usize| match all - 1 {
            0 => format!("`{}`", demangle(name)),
            others => format!("`{}` (and {})", demangle(name), count(others, "more function")),
        };
        if let Some((name, pass)) = self.late.first().filter(|_| !self.has_start) {
            let name = and_others(name, self.late.len());
            gaps.push(format!("the log first shows {name} after `{pass}`, so it cannot tell what happened until then"));
        }
        if !self.shows_what_is_missing {
            gaps.push("each change is put down to the pass above its dump, which holds if the log leaves out no pass that changed something".to_owned());
        }
        if self.trails.values().any(|trail| trail.has_joint_row) {
            gaps.push("passes joined by `+` have no dump of the whole function between them; for loop passes, `-print-module-scope` gives one".to_owned());
        }
        let unseen = self.trails.iter().filter_map(|(name, trail)| Some((name, trail.unseen()?)));
        if let Some((name, run)) = unseen.clone().next() {
            let (name, pass) = (and_others(name, unseen.count()), &run.name);
            gaps.push(format!("the log does not show what became of {name} from `{pass}` on"));
        }
        if self.broken_dumps > 0 {
            let dumps = count(self.broken_dumps, "broken dump");
            gaps.push(format!("left out part of {dumps}; threads print over each other, unless there is only one job or codegen unit"));
        }
        gaps
    }
}
