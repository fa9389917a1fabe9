//! `cfglens draw`

mod by_opt;
mod measure;
mod stale;

use std::cmp::Reverse;
use std::path::PathBuf;
use std::process::ExitCode;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use measure::Args as MeasureArgs;

use super::console;
use super::gallery::{Gallery, PictureArgs};
use super::input::InputArgs;
use super::options::RuleArgs;
use super::outputs::ignoring_closed_pipe;
use crate::ir::{BlockId, Fate};
use crate::render::names::file_stems;
use crate::render::picture::{Detail, Diff, Picture};
use crate::text::listing::Listing;
use crate::trace::Trace;
use crate::{Error, Result};
use by_opt::ByOpt;

/// `--steps` draws a whole function per step. This many blocks in all are a few gigabytes.
const MOST_BLOCKS_IN_STEPS: usize = 2_000_000;

/// Draw each function before and after, and what changed
#[derive(clap::Args)]
#[command(
    after_help = "For each function there are NAME.before, NAME.after, NAME.diff and NAME.pair.

Examples:
  cfglens draw examples/all-four.ll --profile basic --with-opt
  cfglens draw examples/three-returns.c --prepare sroa --steps -T png"
)]
pub struct Args {
    /// The folder for the pictures
    #[arg(short, long, value_name = "DIR", default_value = "cfg")]
    output: PathBuf,

    /// Add the real opt's graphs, and say whether its result has the same graph as ours
    #[arg(long)]
    with_opt: bool,

    /// Add a picture of every step
    #[arg(long)]
    steps: bool,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    pictures: PictureArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

/// One function to be drawn.
struct Subject<'a> {
    /// What its files' names start with.
    stem: &'a str,
    trace: &'a Trace,
    by_opt: Option<&'a ByOpt>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let simplifier = self.rules.simplifier(&self.input.loading)?;
        let input = self.input.load_to_simplify()?;
        let traces = input.module.map_functions(&input.chosen, |f| simplifier.trace(f))?;
        if self.steps {
            check_size_of_steps(&traces)?;
        }
        let by_opt = self.with_opt.then(|| by_opt::run(&self, &input, &traces)).transpose()?;

        // All of the module's names take part, so that `-f` does not change a file's name.
        let symbols: Vec<_> =
            input.module.definitions().iter().map(|it| it.name.readable()).collect();
        let stems = file_stems(&symbols);
        let mut subjects: Vec<_> = (input.chosen.iter().zip(&traces).enumerate())
            .map(|(at, (&index, trace))| Subject {
                stem: &stems[index],
                trace,
                by_opt: by_opt.as_ref().map(|all| &all.functions[at]),
            })
            .collect();
        let outputs = self.input.loading.outputs([&self.input.path]);
        let gallery = self.pictures.open(outputs, &self.output, self.with_opt)?;
        let table = summary(&subjects);

        // The largest go first, so that no core is left alone with one at the end.
        subjects.sort_by_cached_key(|subject| Reverse(subject.trace.before().blocks().count()));
        gallery.fill(&subjects, |subject| self.draw(subject, &gallery))?;
        ignoring_closed_pipe(console::print(table))?;
        ignoring_closed_pipe(by_opt.iter().try_for_each(by_opt::Report::print))?;
        let is_idle = !traces.is_empty() && traces.iter().all(|trace| trace.steps().is_empty());
        if is_idle && self.rules.stop_after != Some(0) {
            self.input.loading.note_nothing_changed();
        }
        let written = gallery.close()?;
        let steps = subjects.iter().map(|subject| (subject.stem, subject.trace.steps().len()));
        stale::sweep(&self.output, &steps.collect(), &written);
        Ok(ExitCode::SUCCESS)
    }

    fn draw(&self, subject: &Subject, gallery: &Gallery) -> Result<()> {
        let Subject { stem, trace, by_opt } = *subject;
        let detail = self.pictures.detail();
        let (before, after) = (trace.before().listing(), trace.after().listing());
        let heirs = heirs(trace.lineage().map(|gone| (gone.block, gone.fate)));
        let diff = Diff::new(&before, &after, &heirs, detail);
        let name = |kind: &str| format!("{stem}.{kind}");
        let plain = |kind, listing| gallery.add(&name(kind), &Picture::of(listing, kind, detail));
        let pair = || {
            let third = by_opt.map(|by_opt| by_opt.picture(detail));
            let panels: Vec<_> = diff.sides(["before", "after"]).into_iter().chain(third).collect();
            gallery.add_side_by_side(&name("pair"), &panels)
        };
        let foreign = |kind, dot: fn(&ByOpt) -> &str| {
            by_opt.map_or(Ok(()), |by_opt| gallery.add_foreign(&name(kind), dot(by_opt)))
        };
        let jobs: [&(dyn Fn() -> Result<()> + Sync); 7] = [
            &|| plain("before", &before),
            &|| plain("after", &after),
            &|| gallery.add(&name("diff"), &diff.combined("diff")),
            &pair,
            &|| foreign("opt-before", |by_opt| &by_opt.dot_before),
            &|| foreign("opt-after", |by_opt| &by_opt.dot_after),
            &|| if self.steps { draw_steps(subject, detail, gallery) } else { Ok(()) },
        ];
        jobs.par_iter().with_max_len(1).try_for_each(|job| job())
    }
}

fn draw_steps(subject: &Subject, detail: Detail, gallery: &Gallery) -> Result<()> {
    let steps = subject.trace.steps();
    let changes = changes(subject.trace).zip(steps).zip(1..);
    changes.par_bridge().try_for_each(|(((before, after), step), number)| {
        let heading = format!("step {number} of {}: {}", steps.len(), step.rule().name);
        let warning = step.unsoundness().map(|why| format!(" Unsound, as in LLVM: {why}"));
        let sentence = step.explanation().to_owned() + &warning.unwrap_or_default();
        let picture =
            Diff::new(&before, &after, &heirs(step.departures()), detail).combined(&heading);
        gallery
            .add(&stale::step_name(subject.stem, number, steps.len()), &picture.saying(&sentence))
    })
}

/// The function before and after each step.
fn changes(trace: &Trace) -> impl Iterator<Item = (Listing, Listing)> {
    let mut replay = trace.replay();
    let mut current = trace.before().listing();
    std::iter::from_fn(move || {
        replay.advance()?;
        let after = replay.function().listing();
        Some((std::mem::replace(&mut current, after.clone()), after))
    })
}

/// The block in which each merged block ended up, perhaps by way of others.
fn heirs(departures: impl Iterator<Item = (BlockId, Fate)>) -> FxHashMap<u32, u32> {
    let mut heirs = FxHashMap::default();
    for (block, fate) in departures.collect::<Vec<_>>().into_iter().rev() {
        if let Fate::MergedInto(heir) | Fate::BypassedFor(heir) = fate {
            let heir = heir.index() as u32;
            heirs.insert(block.index() as u32, heirs.get(&heir).copied().unwrap_or(heir));
        }
    }
    heirs
}

fn check_size_of_steps(traces: &[Trace]) -> Result<()> {
    let steps: usize = traces.iter().map(|trace| trace.steps().len()).sum();
    let blocks: usize =
        traces.iter().map(|it| it.steps().len() * it.before().blocks().count()).sum();
    if blocks <= MOST_BLOCKS_IN_STEPS {
        return Ok(());
    }
    let message = format!(
        "--steps would draw up to {blocks} blocks in {steps} pictures, and the limit is {MOST_BLOCKS_IN_STEPS}"
    );
    Err(Error::new(message)
        .with_remedy("choose with -f or --stop-after, or step through it with `cfglens view`"))
}

/// A line per function: what happened to it, and which files are its own.
fn summary(subjects: &[Subject]) -> String {
    let line = |subject: &Subject| {
        let Subject { stem, trace, by_opt } = *subject;
        let [before, after] = [trace.before(), trace.after()].map(|f| f.blocks().count());
        let outcome = match trace.steps().len() {
            0 => format!("{}, unchanged", console::count(before, "block")),
            steps => format!(
                "{before} → {} in {}",
                console::count(after, "block"),
                console::count(steps, "step")
            ),
        };
        let verdict = by_opt.map(|by_opt| format!("; {}", by_opt.verdict()));
        format!("{stem}: {outcome}{}\n", verdict.unwrap_or_default())
    };
    subjects.iter().map(line).collect()
}
