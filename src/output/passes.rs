//! A picture for each pass that changed a function's graph.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::annotation::Annotator;
use super::drawing::{check_size_of_steps, draw_step};
use super::gallery::Gallery;
use super::stale::{self, PASSES};
use crate::matching::Change;
use crate::pipeline::history::{History, Visit};
use crate::render::page::Sources;
use crate::render::picture::Diff;
use crate::terminal::{Notify, printable};
use crate::{Module, Result};

const LONGEST_NAME: usize = 40;

pub struct Passes<'a> {
    /// Each with its visits that changed the graph.
    functions: Vec<(&'a History, Vec<&'a Visit>)>,
    sources: Option<Sources>,
}

impl<'a> Passes<'a> {
    pub fn of(histories: &'a [History]) -> Self {
        let changes = |history: &'a History| {
            (history, history.visits.iter().filter(|it| it.change == Some(Change::Graph)).collect())
        };
        Self { functions: histories.iter().map(changes).collect(), sources: None }
    }

    /// Reads the source lines, if they are wanted. The `module` was loaded from `path`.
    pub fn annotate(&mut self, annotator: &Annotator, path: &Path, module: &Module) {
        let blocks = self.visits().flat_map(|it| it.before.blocks.iter().chain(&it.after.blocks));
        let lines = blocks.flat_map(|block| &block.lines).filter_map(|line| line.source.clone());
        // What is missing has been said for the start and the end.
        let quiet = Annotator { opt: None, folders: annotator.folders, note: &drop };
        self.sources = quiet.read(path, module, lines);
    }

    pub fn check_size(&self) -> Result<()> {
        let sizes = self.visits().map(|visit| (1, visit.before.blocks.len()));
        check_size_of_steps(sizes, "choose with -f or --until, or write a page with -o FILE.html")
    }

    /// `stems` has one for each function.
    pub fn draw(&self, stems: &[String], gallery: &Gallery, progress: &ProgressBar) -> Result<()> {
        let functions = Vec::from_iter(stems.iter().zip(&self.functions));
        gallery.draw_each(&functions, progress, |(stem, (history, visits))| {
            visits.par_iter().enumerate().try_for_each(|(at, visit)| {
                let [mut before, mut after] =
                    [&visit.before, &visit.after].map(|it| it.listing(&history.name));
                for listing in [&mut before, &mut after] {
                    self.sources.iter().for_each(|sources| sources.add_to(listing));
                }
                let heirs = visit.departures().iter().map(|it| (it.block, it.heir)).collect();
                let diff = Diff::new(&before, &after, &heirs, gallery.detail());
                let heading = format!(
                    "change {} of {}: {}",
                    at + 1,
                    visits.len(),
                    printable(&visit.run.label)
                );
                let name = format!("{stem}.{}", kind(visits, at));
                draw_step(gallery, &name, &diff, &heading, &sentence(visit))
            })
        })
    }

    /// Deletes what earlier runs drew of passes that no longer change the graph.
    pub fn sweep(
        &self,
        stems: &[String],
        folder: &Path,
        written: &FxHashSet<PathBuf>,
        note: Notify,
    ) {
        let kinds =
            self.functions.iter().map(|(_, it)| (0..it.len()).map(|at| kind(it, at)).collect());
        stale::sweep(
            folder,
            PASSES,
            &stems.iter().map(String::as_str).zip(kinds).collect(),
            written,
            note,
        );
    }

    fn visits(&self) -> impl Iterator<Item = &'a Visit> {
        self.functions.iter().flat_map(|(_, visits)| visits).copied()
    }
}

/// Such as `pass-003-loop-rotate`.
fn kind(visits: &[&Visit], at: usize) -> String {
    let words = visits[at].run.name.split(|it: char| !it.is_ascii_alphanumeric());
    let mut name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    name.truncate(LONGEST_NAME);
    format!("{}-{name}", PASSES.kind(at + 1, visits.len()))
}

fn sentence(visit: &Visit) -> String {
    let on_loop = visit.loop_header().map(|header| format!(" on the loop at {header}"));
    visit.run.title.clone() + &on_loop.unwrap_or_default()
}
