//! Reads `llc`'s running commentary.
//!
//! ```text
//! [2026-01-05 09:30:00.25] 0x55d0   Executing Pass 'Loop Strength Reduction' on Loop 'for.body'...
//! [2026-01-05 09:30:00.26] 0x55d0   Made Modification 'Loop Strength Reduction' on Loop 'for.body'...
//! ```

use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;
use crate::pipeline::opt::Watch;
use crate::pipeline::plan::{Level, Place};
use crate::tools::Job;

pub const FLAG: &str = "-debug-pass=Executions";

#[derive(PartialEq)]
pub enum Verb {
    Starts,
    HasChanged,
    IsFreed,
}

pub struct Event<'a> {
    pub verb: Verb,
    pub title: &'a str,
    pub level: Level,
    /// The name of the function, the loop's header or the module.
    pub unit: &'a str,
}

impl<'a> Event<'a> {
    pub fn read(line: &'a str) -> Option<Self> {
        let (_, text) = line.strip_prefix('[')?.split_once("] 0x")?.1.split_once(' ')?;
        let (verb, text) = text.trim_start().split_once(" '")?;
        let (title, text) = text.split_once("' on ")?;
        let (level, unit) = text.split_once(" '")?;
        let verb = match verb {
            "Executing Pass" => Verb::Starts,
            "Made Modification" => Verb::HasChanged,
            _ => Verb::IsFreed,
        };
        let level = match level {
            "Function" => Level::Function,
            "Loop" => Level::Loop,
            _ => Level::Module,
        };
        Some(Self { verb, title, level, unit: unit.strip_suffix("'...").unwrap_or(unit) })
    }
}

/// What the passes on IR say of their work on the followed functions, by their titles.
#[derive(Default)]
pub struct Claims {
    /// Unknown if `llc` failed.
    changing: Option<FxHashSet<String>>,
    on_loops: FxHashSet<String>,
    /// In any one function.
    pub most_loops: usize,
}

impl Claims {
    /// Runs `llc` up to the selection of instructions, which is one of the `later` passes.
    pub fn of(llc: Job, watch: &Watch, later: &[&Place]) -> Result<Self> {
        let selector =
            later.iter().find(|it| it.name.contains("isel") || it.name == "irtranslator");
        let job = llc.args(selector.map(|it| format!("-stop-before={}", it.name)));
        let followed: FxHashSet<_> = watch.subjects.names.iter().map(String::as_str).collect();
        let (mut changing, mut loops) =
            (FxHashSet::default(), FxHashMap::<String, usize>::default());
        let (mut claims, mut function) = (Self::default(), String::new());
        let job = watch.input.give_to(job.args(["-filetype=null", "-o", "-"]));
        let ended = job.stream_stderr(|line| {
            let line = String::from_utf8_lossy(line);
            let Some(Event { verb, title, level, unit }) = Event::read(&line) else {
                return Ok(ControlFlow::Continue(()));
            };
            if level == Level::Function && unit != function {
                unit.clone_into(&mut function);
                loops.clear();
            }
            if level == Level::Module || watch.subjects.are_all || followed.contains(&*function) {
                changing.extend((verb == Verb::HasChanged).then(|| title.to_owned()));
                if (level, verb) == (Level::Loop, Verb::Starts) {
                    claims.on_loops.insert(title.to_owned());
                    let runs = loops.entry(title.to_owned()).or_default();
                    *runs += 1;
                    claims.most_loops = claims.most_loops.max(*runs);
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        claims.changing = ended.filter(|it| it.status.success()).map(|_| changing);
        Ok(claims)
    }

    pub fn changes(&self, place: &Place) -> bool {
        self.changing.as_ref().is_none_or(|titles| titles.contains(&place.title))
    }

    pub fn runs_on_loops(&self, place: &Place) -> bool {
        self.on_loops.contains(&place.title)
    }
}
