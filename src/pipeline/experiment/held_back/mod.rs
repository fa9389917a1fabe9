//! "What would the rest of the pipeline have made of it, had this rule not fired?"
//!
//! `opt` has no flag for one rule, so the pipeline is cut into stages, before each `simplifycfg`.
//! Where a rule that is held back would fire, our other rules stand in for the pass. Everywhere else
//! the real pass runs, so that the experiment disturbs as little as it can.
//!
//! The call graph's passes finish a function before they inline it. So their stages are repeated for
//! each wave of functions whose callees are finished, while all others [rest](resting).

mod resting;

use std::ops::Range;

use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Finding;
use crate::input::level_of;
use crate::pipeline::opt::Watch;
use crate::pipeline::plan::{Level, Role};
use crate::pipeline::recorder::Recorder;
use crate::pipeline::steps::{self, PASS};
use crate::pipeline::unnamed::name_of;
use crate::pipeline::{Input, Optimizer, Outcome, Plan, history::Run};
use crate::terminal::count;
use crate::text::{Kind, functions, symbol, tokens_of};
use crate::{Module, Outcome as Tallies, Result, Simplifier};

pub type Names = FxHashSet<String>;

/// The rules that may fire.
#[derive(Clone)]
pub struct HeldBack {
    pub rules: Simplifier,
    /// Such as `without speculate-block`.
    pub summary: String,
}

/// One run of `opt`.
pub struct Stage<'a> {
    pub optimizer: Optimizer,
    pub input: Input,
    /// The functions that it leaves alone.
    pub resting: &'a Names,
    plan: Plan,
}

/// The moment before a run of `simplifycfg`.
struct Cut<'a> {
    place: usize,
    module: &'a str,
    resting: &'a Names,
    /// The functions on which our rules stand in for the pass.
    affected: &'a Names,
}

enum Event<'a> {
    Stage(&'a Stage<'a>),
    Cut(Cut<'a>),
}

/// The module before a run of `simplifycfg` on some followed functions.
pub struct Before {
    pub module: String,
    /// How many runs had been made by then.
    pub runs: usize,
    /// Each with whether our rules stood in for the pass.
    pub functions: Vec<(String, bool)>,
}

pub struct Observed {
    pub result: Input,
    pub outcome: Outcome,
    pub befores: Vec<Before>,
    pub finding: Finding,
}

impl HeldBack {
    /// None if no rule is held back.
    pub fn new(skip: &[String], only: &[String]) -> Result<Option<Self>> {
        let mut rules = Simplifier::new(crate::Profile::default()).skip(skip)?;
        let mut parts = Vec::new();
        if !only.is_empty() {
            rules = rules.only(only)?;
            parts.push(format!("with only {}", only.join(", ")));
        }
        parts.extend((!skip.is_empty()).then(|| format!("without {}", skip.join(", "))));
        Ok((!parts.is_empty()).then(|| Self { rules, summary: parts.join(", ") }))
    }

    /// The text of the resulting module. Each stage is shown to `on_stage` before it runs.
    pub fn result(
        &self,
        optimizer: &Optimizer,
        input: &Input,
        mut on_stage: impl FnMut(&Stage) -> Result<()>,
    ) -> Result<Input> {
        let plan = Plan::new(optimizer.places(input)?, Vec::new());
        self.run(optimizer, &plan, input, &mut |event| match event {
            Event::Stage(stage) => on_stage(stage),
            Event::Cut(_) => Ok(()),
        })
    }

    /// Also records each pass, and keeps what our steps need.
    pub(in crate::pipeline) fn observe(
        &self,
        optimizer: &Optimizer,
        watch: &Watch,
        recorder: &mut Recorder,
    ) -> Result<Observed> {
        let (mut outcome, mut befores) = (Outcome::default(), Vec::new());
        let (mut runs_replaced, mut changed) = (0, Names::default());
        let result = self.run(optimizer, watch.plan, watch.input, &mut |event| {
            match event {
                Event::Stage(Stage { optimizer, input, resting, plan }) => {
                    let is_awake = |name| !resting.contains(name);
                    if watch.subjects.are_all || watch.subjects.names.iter().any(is_awake) {
                        recorder.resting.clone_from(resting);
                        let watch = Watch { input, plan, runs_before: outcome.runs, ..*watch };
                        let seen = optimizer.observe(&watch, recorder, None)?;
                        outcome.runs = seen.runs;
                        outcome.said.extend(seen.said);
                    }
                }
                Event::Cut(Cut { place, module, resting, affected }) => {
                    runs_replaced += affected.len();
                    changed.extend(affected.iter().cloned());
                    let awake = recorder.names().into_iter().filter(|it| !resting.contains(it));
                    let functions: Vec<_> =
                        awake.map(|it| (it.clone(), affected.contains(&it))).collect();
                    let runs = outcome.runs;
                    for (name, _) in functions.iter().filter(|(_, is_affected)| *is_affected) {
                        outcome.runs += 1;
                        recorder.begin(&stand_in(watch.plan, place, outcome.runs).into(), name);
                    }
                    if watch.subjects.with_steps && !functions.is_empty() {
                        befores.push(Before { module: module.to_owned(), runs, functions });
                    }
                }
            }
            Ok(())
        })?;
        Ok(Observed {
            result,
            outcome,
            befores,
            finding: self.finding(runs_replaced, changed.len()),
        })
    }

    fn finding(&self, runs: usize, functions: usize) -> Finding {
        let (runs, them) = (count(runs, "run"), count(functions, "function"));
        let report = [
            match functions {
                0 => "no rule that is held back would have fired".to_owned(),
                _ => format!("our other rules stood in for the pass in {runs}, on {them}"),
            },
            "this is an experiment: the pipeline ran in stages, and no build of LLVM does just this".to_owned(),
        ];
        let request = format!("run simplifycfg {}", self.summary);
        Finding {
            function: String::new(),
            request,
            granted: true,
            factor: None,
            report: report.into(),
        }
    }

    fn run(
        &self,
        optimizer: &Optimizer,
        plan: &Plan,
        input: &Input,
        on: &mut dyn FnMut(Event) -> Result<()>,
    ) -> Result<Input> {
        let plain = Optimizer { held_back: None, ..optimizer.clone() };
        let text = plain.ordered_text("", input)?;
        let mut stages = Stages { rules: &self.rules, optimizer: staged(plain), plan, text, on };
        let mut start = 0;
        for call_graph in call_graph_passes(plan) {
            stages.run(start..call_graph.start, &Names::default())?;
            let mut finished = Names::default();
            while let Some(resting) = next_wave(&stages.text, &mut finished) {
                stages.run(call_graph.clone(), &resting)?;
            }
            start = call_graph.end;
        }
        stages.run(start..plan.in_opt, &Names::default())?;
        Ok(Input::Bytes(stages.text.into_bytes()))
    }
}

/// With the arguments that stages need, before the user's.
fn staged(mut optimizer: Optimizer) -> Optimizer {
    // A printed pipeline does not say how eager its inliner is.
    let threshold = match level_of(&optimizer.passes) {
        Some('3') => Some(250),
        Some('s') => Some(50),
        Some('z') => Some(5),
        _ => None,
    };
    let threshold = threshold.map(|it| format!("-inlinedefault-threshold={it}"));
    optimizer.arguments.splice(..0, resting::FLAGS.map(String::from).into_iter().chain(threshold));
    optimizer
}

fn stand_in(plan: &Plan, at: usize, number: usize) -> Run {
    let (label, options) = (plan.places[at].label.clone(), plan.places[at].options.clone());
    let run = Run::unplaced(number, PASS, "SimplifyCFGPass", Level::Function);
    Run { place: Some(at), label, options, ..run }
}

/// The places of each `cgscc(…)` that has a `simplifycfg` in it.
fn call_graph_passes(plan: &Plan) -> impl Iterator<Item = Range<usize>> {
    let places = &plan.places[..plan.in_opt];
    let adaptors = (0..places.len()).filter(|&at| places[at].name == "cgscc");
    let ranges = adaptors.map(|at| {
        let inside = places[at + 1..].iter().take_while(|it| it.depth > places[at].depth);
        at..at + 1 + inside.count()
    });
    ranges.filter(|range| places[range.clone()].iter().any(|it| it.name == PASS))
}

/// Finishes each cycle of functions that names no other unfinished one, and returns all others.
fn next_wave(module: &str, finished: &mut Names) -> Option<Names> {
    let definitions: Vec<_> = functions(module).collect();
    let names: Vec<_> = definitions.iter().map(name_of).collect();
    let waiting = (0..names.len()).filter(|&at| !finished.contains(&names[at]));
    let positions: FxHashMap<_, _> =
        waiting.clone().map(|at| (definitions[at].name(), at)).collect();
    let mut graph = DiGraphMap::<usize, ()>::new();
    for caller in waiting {
        let named = tokens_of(definitions[caller].body, &[Kind::Global]);
        let callees = named.filter_map(|it| positions.get(&symbol(it.name())));
        graph.extend(callees.chain([&caller]).map(|&callee| (caller, callee)));
    }
    let is_ready = |cycle: &Vec<usize>| {
        cycle.iter().flat_map(|&at| graph.neighbors(at)).all(|callee| cycle.contains(&callee))
    };
    let cycles = petgraph::algo::kosaraju_scc(&graph);
    let wave: Names =
        cycles.into_iter().filter(is_ready).flatten().map(|at| names[at].clone()).collect();
    let resting = names.into_iter().filter(|name| !wave.contains(name)).collect();
    (!wave.is_empty()).then(|| finished.extend(wave)).and(Some(resting))
}

struct Stages<'a> {
    rules: &'a Simplifier,
    optimizer: Optimizer,
    plan: &'a Plan,
    /// The module so far, with the order of its use lists.
    text: String,
    on: &'a mut dyn FnMut(Event) -> Result<()>,
}

impl Stages<'_> {
    fn run(&mut self, places: Range<usize>, resting: &Names) -> Result<()> {
        let (plan, mut start) = (self.plan, places.start);
        for cut in places.clone().filter(|&at| plan.places[at].name == PASS) {
            self.run_one(start..cut, resting)?;
            start = cut;
            let affected = self.stand_in(cut, resting)?;
            if !affected.is_empty() {
                self.run_one(cut..cut + 1, &(resting | &affected))?;
                start = cut + 1;
            }
        }
        self.run_one(start..places.end, resting)
    }

    fn run_one(&mut self, places: Range<usize>, resting: &Names) -> Result<()> {
        let (plan, passes) = excerpt(self.plan, places);
        let optimizer = Optimizer { passes, ..self.optimizer.clone() };
        let input = Input::Bytes(resting::put_to_rest(&self.text, resting).into_bytes());
        let stage = Stage { optimizer, input, resting, plan };
        let result = stage.optimizer.ordered_text(&stage.optimizer.passes, &stage.input)?;
        self.text = resting::wake(&result);
        (self.on)(Event::Stage(&stage))
    }

    /// Runs our rules on the functions in which one that is held back would fire, and names these.
    fn stand_in(&mut self, place: usize, resting: &Names) -> Result<Names> {
        let at = &self.plan.places[place];
        let module = Module::parse(&format!("the module before {}", at.label), self.text.clone())?;
        let [all, some] = [&Simplifier::new(crate::Profile::default()), self.rules]
            .map(|rules| steps::like_opt(rules, &at.options, &self.optimizer.thresholds));
        let (all, some) = (all?.respect_optnone(true), some?.respect_optnone(true));
        let names: Vec<_> = functions(module.text()).map(|it| name_of(&it)).collect();
        let awake: Vec<_> = (0..names.len()).filter(|&at| !resting.contains(&names[at])).collect();
        let fired =
            |outcome: Tallies| outcome.tallies().iter().map(|it| it.rule).collect::<Vec<_>>();
        let results = module.map_functions(&awake, |mut f| {
            let usual = fired(all.run(&mut f.clone())?);
            let ours = fired(some.run(&mut f)?);
            Ok((ours != usual).then(|| (!ours.is_empty()).then_some(f)))
        })?;
        let affected = awake.iter().zip(&results).filter(|(_, result)| result.is_some());
        let affected: Names = affected.map(|(&at, _)| names[at].clone()).collect();
        (self.on)(Event::Cut(Cut { place, module: &self.text, resting, affected: &affected }))?;

        // A function in which nothing else fires stays as it is, use lists and all.
        let changed: Vec<_> = results.iter().flatten().flatten().collect();
        if !changed.is_empty() {
            self.text = resting::with_use_lists(&module.print_with(changed), &self.text);
        }
        Ok(affected)
    }
}

/// The plan with all passes blanked but these and the analyses required before them, and its text.
fn excerpt(whole: &Plan, range: Range<usize>) -> (Plan, String) {
    let mut places = whole.places[..whole.in_opt].to_vec();
    let mut kept = Vec::new();
    // Going backwards: the depth of the last place kept, whose brackets are kept too.
    let mut depth = 0;
    for (at, place) in places.iter_mut().enumerate().rev() {
        let is_kept = match place.role {
            Role::Adaptor | Role::Group => place.depth < depth,
            _ if range.contains(&at) => true,
            _ => at < range.start && place.name == "require" && place.depth == 0,
        };
        if is_kept {
            depth = place.depth;
            kept.push(at);
        } else {
            place.role = Role::Group;
        }
    }
    let plan = Plan { places, in_opt: whole.in_opt };
    let text = plan.text(kept.into_iter().rev(), |_| "");
    (plan, text)
}
