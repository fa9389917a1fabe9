//! Each run of `simplifycfg`, redone with our own rules and compared with what `opt` made.
//!
//! Our rules need a whole module, and a function's dump is not one. So `opt` runs a second time
//! and prints the module before just these runs, with the order of its use lists, on which
//! the pass's result depends.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::experiment::held_back::Before;
use super::history::{History, Visit};
use super::lineage::Lineage;
use super::log::{Entry, Log};
use super::opt::{Dumps, Optimizer, Watch};
use super::survey::Choice;
use super::unnamed::name_of;
use crate::check::parity::{self, Agreement, FunctionParity};
use crate::matching::{Departure, Numbers};
use crate::text::{functions, locals, span_in, spliced};
use crate::trace::{Survivor, Trace};
use crate::{Error, Module, Profile, Result, Simplifier};

pub const PASS: &str = "simplifycfg";

/// Is shown the whole of our work on each run, by the run's number, with the numbers that the
/// history has for unnamed values. A history does not keep traces: each holds on to its module.
pub type Spectator<'a> = dyn FnMut(usize, &Trace, &[Survivor], &Numbers) -> Result<()> + 'a;

pub struct Redone {
    /// Each step's rule and sentence.
    pub steps: Vec<(&'static str, String)>,
    pub verdict: Result<FunctionParity>,
    /// Whether the steps took the place of the real pass, because a rule was held back.
    pub stood_in: bool,
    /// The id of each block in the steps, with its id in the history.
    pub block_ids: Vec<(u32, u32)>,
    /// In the history's ids. None unless the steps end as `opt` does.
    pub departures: Option<Vec<Departure>>,
}

impl Redone {
    fn boxed(redone: Result<Self>, stood_in: bool) -> Box<Self> {
        let (steps, block_ids, departures) = Default::default();
        let failed = |error| Self { steps, verdict: Err(error), stood_in, block_ids, departures };
        Box::new(Self { stood_in, ..redone.unwrap_or_else(failed) })
    }

    /// What a reader must be told before trusting the steps.
    pub fn objection(&self) -> Option<String> {
        let verdict = match &self.verdict {
            Ok(verdict) => verdict,
            Err(error) => return Some(format!("our rules could not run: {error}")),
        };
        let what = match verdict.agreement {
            Agreement::Unchanged | Agreement::SameIr => return None,
            Agreement::SameGraph => "we reach opt's graph, but with other instructions",
            Agreement::DifferentGraph => "our graph differs from opt's",
        };
        let first = verdict.differences.iter().flat_map(|it| &it.opt_blocks).next();
        Some(first.map_or(what.to_owned(), |block| format!("{what}, first at {block}")))
    }
}

pub(super) fn redo(
    optimizer: &Optimizer,
    watch: &Watch,
    histories: &mut [History],
    with_idle_runs: bool,
    mut spectator: Option<&mut Spectator>,
) -> Result<()> {
    let mut waiting: FxHashMap<usize, (&str, &mut Visit)> = FxHashMap::default();
    for History { name, visits, .. } in histories {
        let ours =
            visits.iter_mut().filter(|visit| visit.run.name == PASS && visit.run.dump.is_some());
        let ours = ours.filter(|visit| with_idle_runs || visit.change.is_some());
        waiting.extend(ours.map(|visit| (visit.run.number, (name.as_str(), visit))));
    }
    if waiting.is_empty() {
        return Ok(());
    }
    watch.progress.reset();
    watch.progress.set_message("our steps");
    watch.progress.set_length(waiting.len() as u64);

    let (mut dumps, mut log) = (Dumps::new()?, Log::new(watch.plan));
    let flags = ["-print-module-scope", "-preserve-ll-uselistorder", "-disable-output"];
    let choice = Choice::of(waiting.values().filter_map(|(_, visit)| visit.run.dump));
    let job = optimizer.watched(watch, &dumps)?.args(flags).arg(dumps.ask_for(Some(&choice))?);
    job.stream_stderr(|line| {
        if let Entry::Run(run) = log.read(&String::from_utf8_lossy(line))
            && let Some(dump) = run.dump.filter(|&dump| choice.has(dump))
            && let Some(module) = dumps.take(dump)?
            && let Some((function, visit)) = waiting.remove(&run.number)
        {
            let module = String::from_utf8_lossy(&module);
            let redone = redo_one(&module, function, visit, optimizer, spectator.as_deref_mut());
            visit.redone = Some(Redone::boxed(redone, false));
            watch.progress.inc(1);
        }
        Ok(if waiting.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(())
}

/// The same for an experiment, whose stages have left the modules that are needed.
pub(super) fn redo_held_back(
    optimizer: &Optimizer,
    befores: Vec<Before>,
    histories: &mut [History],
    with_idle_runs: bool,
    mut spectator: Option<&mut Spectator>,
) {
    let mut visits: FxHashMap<_, _> =
        histories.iter_mut().map(|it| (&it.name, &mut it.visits)).collect();
    for Before { module, runs, functions } in befores {
        for (name, stood_in) in functions {
            let mut visits = visits.get_mut(&name).into_iter().flat_map(|it| it.iter_mut());
            let next = visits.find(|it| it.run.number > runs).filter(|it| it.run.name == PASS);
            if let Some(visit) = next.filter(|it| with_idle_runs || stood_in || it.change.is_some())
            {
                let redone = redo_one(&module, &name, visit, optimizer, spectator.as_deref_mut());
                visit.redone = Some(Redone::boxed(redone, stood_in));
            }
        }
    }
}

/// The rules with the settings of one run.
pub fn like_opt(rules: &Simplifier, options: &str, thresholds: &[String]) -> Result<Simplifier> {
    thresholds.iter().try_fold(rules.clone().options(options)?, |it, limit| it.threshold(limit))
}

fn redo_one(
    module: &str,
    function: &str,
    visit: &Visit,
    optimizer: &Optimizer,
    spectator: Option<&mut Spectator>,
) -> Result<Redone> {
    let all = Simplifier::new(Profile::default());
    let rules = optimizer.held_back.as_ref().map_or(&all, |it| &it.rules);
    let simplifier = like_opt(rules, &visit.run.options, &optimizer.thresholds)?;
    let module = with_one_body(module, function);
    let module = Module::parse(&format!("the module before {}", visit.run.label), module)?;
    // Not by `Module::function`, to which a name is a pattern, with its control characters escaped.
    let index = functions(module.text()).position(|it| name_of(&it) == function);
    let index = index.ok_or_else(|| Error::new(format!("{} lacks the function", module.name())))?;
    let trace = simplifier.trace(module.lift(index)?)?;

    // Only LLVM's printer numbers new metadata as it does in the dumps.
    let ours = match trace.steps() {
        [] => visit.before.text.clone(),
        _ => {
            let result = Module::parse("our result", module.print_with([trace.after()]))?;
            functions(result.text()).find(|it| name_of(it) == function).map(|it| it.essence())
        }
    };
    let texts = [&visit.before.text, &visit.after.text, &ours];
    let [input, by_opt, ours] = texts.map(|text| text.as_deref().unwrap_or_default().as_bytes());
    let mut verdict = parity::compare(input, by_opt, ours).swap_remove(0);
    for block in verdict.differences.iter_mut().flat_map(|it| &mut it.opt_blocks) {
        *block = visit.after.numbers.apply(block);
    }

    let numbers = &visit.before.numbers;
    let steps =
        trace.steps().iter().map(|step| (step.rule().name, numbers.apply(step.explanation())));
    if let Some(spectator) = spectator.filter(|_| !trace.steps().is_empty()) {
        let survivors = simplifier.survivors(trace.after(), trace.after().blocks());
        spectator(visit.run.number, &trace, &survivors, numbers)?;
    }
    let Lineage { block_ids, departures } = Lineage::of(&trace, visit, verdict.agreement);
    let steps = steps.collect();
    Ok(Redone { steps, verdict: Ok(verdict), stood_in: false, block_ids, departures })
}

/// The module with all other functions emptied, which makes it many times quicker to load.
/// Rules read the attributes of other functions, but never their code.
fn with_one_body(module: &str, function: &str) -> String {
    if module.contains("blockaddress(") {
        return module.to_owned();
    }
    let stub = "  unreachable\n".to_owned();
    let others = functions(module).filter(|it| name_of(it) != function);
    let emptied = spliced(module, others.map(|it| (span_in(module, it.body), &stub)));
    emptied.lines().filter(|line| fits_alone(line)).flat_map(|line| [line, "\n"]).collect()
}

/// False for the order of a global's or a constant's uses, which no longer fits once others change.
pub fn fits_alone(line: &str) -> bool {
    let order = line.trim_start().strip_prefix("uselistorder ");
    let ends_with_local = |text| locals(text).last().is_some_and(|(_, name)| !name.is_empty());
    order.and_then(|it| it.rsplit_once(", {")).is_none_or(|(value, _)| ends_with_local(value))
}
