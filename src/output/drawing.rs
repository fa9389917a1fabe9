//! Which pictures are drawn, and under which names: of traces, and of any two states of a function.

use std::cmp::Reverse;
use std::mem::take;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::annotation::{Annotator, Heat, warm};
use super::gallery::{Gallery, View};
use super::stale::{self, STEPS};
use crate::check::compare::Oracle;
use crate::check::parity::{Agreement, Totals};
use crate::input::Input;
use crate::ir::{BlockId, Fate};
use crate::matching::ids_in;
use crate::render::names::file_stems;
use crate::render::page::Sources;
use crate::render::picture::{Detail, Diff, Picture};
use crate::render::text;
use crate::terminal::Notify;
use crate::text::listing::Listing;
use crate::{Error, Module, Result, Trace};

/// Each step is drawn as a whole function. This many blocks in all are a few gigabytes.
const MOST_BLOCKS_IN_STEPS: usize = 2_000_000;

/// The pictures of the chosen functions of a module.
pub struct Drawing<'a> {
    input: &'a Input,
    subjects: Vec<Subject<'a>>,
    with_steps: bool,
    sources: Option<Sources>,
}

struct Subject<'a> {
    /// What its files' names start with.
    stem: String,
    trace: &'a Trace,
    /// At the start, after each step that is drawn, and at the end. Empty unless it is wanted.
    heats: Vec<Heat>,
    by_opt: Option<ByOpt>,
}

/// The real `opt`'s graphs, its result, and how ours compares.
struct ByOpt {
    dot_before: String,
    dot_after: String,
    result: Listing,
    agreement: Agreement,
    version: u32,
}

impl<'a> Drawing<'a> {
    /// There is a trace for each chosen function.
    pub fn plan(
        input: &'a Input,
        traces: &'a [Trace],
        with_steps: bool,
        gallery: &Gallery,
    ) -> Result<Self> {
        if with_steps {
            let sizes = traces.iter().map(|it| (it.steps().len(), it.before().block_count()));
            check_size_of_steps(
                sizes,
                "choose with -f or --stop-after, or step through it with `cfglens view`",
            )?;
        }
        // All of the module's names take part, so that `-f` does not change a file's name.
        let symbols = input.module.definitions().iter().map(|it| it.name.readable());
        let mut stems = file_stems(&symbols.collect::<Vec<_>>());
        let subject = |(&at, trace): (&usize, _)| Subject {
            stem: gallery.stem(take(&mut stems[at])),
            trace,
            heats: Vec::new(),
            by_opt: None,
        };
        let subjects = input.chosen.iter().zip(traces).map(subject).collect();
        Ok(Self { input, subjects, with_steps, sources: None })
    }

    /// Adds the source lines and the heat that are wanted. The input was loaded from `path`.
    pub fn annotate(&mut self, annotator: &Annotator, path: &Path, traces: &[Trace]) -> Result<()> {
        let states = traces.iter().flat_map(|trace| [trace.before(), trace.after()]);
        self.sources = annotator.sources(path, &self.input.module, states);
        let heats = annotator.heat(self.input, traces, self.with_steps)?;
        self.subjects.iter_mut().zip(heats).for_each(|(subject, heats)| subject.heats = heats);
        Ok(())
    }

    /// Adds `opt`'s own graphs and its result.
    pub fn add_opt(
        &mut self,
        oracle: &Oracle,
        annotator: &Annotator,
        names_only: bool,
    ) -> Result<Totals> {
        let (Input { module, chosen, .. }, version) = (self.input, oracle.opt.version()?);
        let judgement = oracle.compare(module, self.subjects.iter().map(|it| it.trace.after()))?;
        let graphs = |of: &Module| {
            oracle.opt.dot_cfg(of.source(), names_only).map_err(|error| error.about(module.name()))
        };
        let (before, after) = rayon::join(|| graphs(module), || graphs(&judgement.by_opt));
        let (mut before, mut after) = (before?, after?);
        let mut results = judgement.listings()?;
        annotator.complete(&judgement.by_opt, &mut Vec::from_iter(&mut results))?;
        for (at, mut result) in results.into_iter().enumerate() {
            self.sources.iter().for_each(|sources| sources.add_to(&mut result));
            let [dot_before, dot_after] =
                [&mut before, &mut after].map(|it| take(&mut it[chosen[at]]));
            let agreement = judgement.verdicts[at].agreement;
            self.subjects[at].by_opt =
                Some(ByOpt { dot_before, dot_after, result, agreement, version });
        }
        Ok(judgement.verdicts.iter().collect())
    }

    pub fn draw(&self, gallery: &Gallery, progress: &ProgressBar) -> Result<()> {
        // The largest go first, so that no core is left alone with one at the end.
        let mut subjects: Vec<_> = self.subjects.iter().collect();
        subjects.sort_by_key(|subject| Reverse(subject.trace.before().block_count()));
        gallery.draw_each(&subjects, progress, |subject| subject.draw(gallery, self))
    }

    /// A line per function: what happened to it, and which files are its own.
    pub fn summary(&self) -> String {
        let line = |Subject { stem, trace, by_opt, .. }: &Subject| {
            let verdict = by_opt.as_ref().map(ByOpt::verdict).unwrap_or_default();
            format!("{stem}: {}{verdict}\n", text::in_short(trace, "unchanged"))
        };
        self.subjects.iter().map(line).collect()
    }

    /// Deletes what earlier runs drew of steps that no longer exist.
    pub fn sweep(&self, folder: &Path, written: &FxHashSet<PathBuf>, note: Notify) {
        let kinds = |all| (1..=all).map(|number| STEPS.kind(number, all)).collect();
        let steps =
            self.subjects.iter().map(|it| (it.stem.as_str(), kinds(it.trace.steps().len())));
        stale::sweep(folder, STEPS, &steps.collect(), written, note);
    }
}

impl Subject<'_> {
    /// `state` is a position in `heats`.
    fn annotated(&self, mut listing: Listing, state: usize, drawing: &Drawing) -> Listing {
        warm(&mut listing, self.heats.get(state));
        drawing.sources.iter().for_each(|sources| sources.add_to(&mut listing));
        listing
    }

    fn draw(&self, gallery: &Gallery, drawing: &Drawing) -> Result<()> {
        let (trace, by_opt, detail) = (self.trace, self.by_opt.as_ref(), gallery.detail());
        let before = self.annotated(trace.before().listing(), 0, drawing);
        let after = self.annotated(trace.after().listing(), self.heats.len().max(1) - 1, drawing);
        let heirs = heirs(trace.lineage().map(|gone| (gone.block, gone.fate)));
        let diff = Diff::new(&before, &after, &heirs, detail);
        let name = |kind: &str| format!("{}.{kind}", self.stem);
        let plain = |kind, listing| gallery.add(&name(kind), &Picture::of(listing, kind, detail));
        let pair = || {
            let third = by_opt.map(|by_opt| by_opt.picture(&after, detail));
            let panels: Vec<_> = diff.sides(["before", "after"]).into_iter().chain(third).collect();
            gallery.add_side_by_side(&name("pair"), &panels)
        };
        let foreign = |kind, dot: fn(&ByOpt) -> &str| {
            let wanted = by_opt.filter(|_| gallery.only().is_none());
            wanted.map_or(Ok(()), |by_opt| gallery.add_foreign(&name(kind), dot(by_opt)))
        };
        let draw = |view| match view {
            _ if !gallery.wants(view) => Ok(()),
            View::Pair => pair(),
            View::Before => plain("before", &before),
            View::After => plain("after", &after),
            View::Diff => gallery.add(&name("diff"), &diff.combined("diff")),
        };
        let jobs: [&(dyn Fn() -> Result<()> + Sync); 4] = [
            &|| View::ALL.into_par_iter().with_max_len(1).try_for_each(draw),
            &|| foreign("opt-before", |by_opt| &by_opt.dot_before),
            &|| foreign("opt-after", |by_opt| &by_opt.dot_after),
            &|| if drawing.with_steps { self.draw_steps(gallery, drawing) } else { Ok(()) },
        ];
        jobs.par_iter().with_max_len(1).try_for_each(|job| job())
    }

    fn draw_steps(&self, gallery: &Gallery, drawing: &Drawing) -> Result<()> {
        let steps = self.trace.steps();
        let changes = self.trace.changes().zip(steps).zip(1..);
        changes.par_bridge().try_for_each(|(((before, after), step), number)| {
            let heading = format!("step {number} of {}: {}", steps.len(), step.rule().name);
            let warning = step.unsoundness().map(|why| format!(" Unsound, as in LLVM: {why}"));
            let sentence = step.explanation().to_owned() + &warning.unwrap_or_default();
            let heirs = heirs(step.departures());
            let before = self.annotated(before, number - 1, drawing);
            let after = self.annotated(after, number, drawing);
            let diff = Diff::new(&before, &after, &heirs, gallery.detail());
            let name = format!("{}.{}", self.stem, STEPS.kind(number, steps.len()));
            draw_step(gallery, &name, &diff, &heading, &sentence)
        })
    }
}

impl ByOpt {
    fn verdict(&self) -> String {
        let (graph, code) = match self.agreement {
            Agreement::Unchanged | Agreement::SameIr => ("same graph as", " and same IR"),
            Agreement::SameGraph => ("same graph as", ", but different IR"),
            Agreement::DifferentGraph => ("different graph from", ""),
        };
        format!("; {graph} opt {}{code}", self.version)
    }

    /// To stand beside `ours`.
    fn picture(&self, ours: &Listing, detail: Detail) -> Picture {
        let mut picture = Picture::of(&self.result, &format!("opt {}", self.version), detail);
        picture.caption += &format!("; {}", self.agreement);
        picture.into_version(&ids_in(ours, &self.result))
    }
}

/// One of a series, which is a diff unless another view is asked for.
pub(super) fn draw_step(
    gallery: &Gallery,
    name: &str,
    diff: &Diff,
    heading: &str,
    sentence: &str,
) -> Result<()> {
    let sides = |before| {
        let [old, new] = diff.sides([before, heading]);
        [old, new.saying(sentence)]
    };
    match gallery.only().unwrap_or(View::Diff) {
        View::Pair => gallery.add_side_by_side(name, &sides("before")),
        View::Before => gallery.add(name, &sides(&format!("before {heading}"))[0]),
        View::After => gallery.add(name, &sides("")[1]),
        View::Diff => gallery.add(name, &diff.combined(heading).saying(sentence)),
    }
}

/// Draws each pair of listings, whose blocks share their ids: each side, and both in one.
/// Returns the stems of their files.
pub fn draw_pairs(
    pairs: &[[Listing; 2]],
    headings: [&str; 2],
    gallery: &Gallery,
    progress: &ProgressBar,
) -> Result<Vec<String>> {
    let stems = file_stems(&pairs.iter().map(|[_, after]| &after.name).collect::<Vec<_>>());
    let stems = Vec::from_iter(stems.into_iter().map(|stem| gallery.stem(stem)));
    let views =
        gallery.only().map_or(vec![View::Before, View::After, View::Diff], |only| vec![only]);
    let no_merges = FxHashMap::default();
    gallery.draw_each(
        &Vec::from_iter(stems.iter().zip(pairs)),
        progress,
        |(stem, [before, after])| {
            let diff = Diff::new(before, after, &no_merges, gallery.detail());
            let sides = diff.sides(headings);
            views.iter().try_for_each(|view| {
                let name = format!("{stem}.{}", view.name());
                match view {
                    View::Pair => gallery.add_side_by_side(&name, &sides),
                    View::Before => gallery.add(&name, &sides[0]),
                    View::After => gallery.add(&name, &sides[1]),
                    View::Diff => gallery.add(&name, &diff.combined(&headings.join(" → "))),
                }
            })
        },
    )?;
    Ok(stems)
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

/// `sizes` has numbers of pictures, each with the blocks in one of them.
pub(super) fn check_size_of_steps(
    sizes: impl Iterator<Item = (usize, usize)>,
    remedy: &str,
) -> Result<()> {
    let (steps, blocks) =
        sizes.fold((0, 0), |all, (steps, each)| (all.0 + steps, all.1 + steps * each));
    if blocks <= MOST_BLOCKS_IN_STEPS {
        return Ok(());
    }
    let message = format!(
        "--steps would draw up to {blocks} blocks in {steps} pictures, and the limit is {MOST_BLOCKS_IN_STEPS}"
    );
    Err(Error::new(message).with_remedy(remedy))
}
