//! `cfglens diff`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rustc_hash::FxHashMap;

use super::console;
use super::gallery::PictureArgs;
use super::input::LoadArgs;
use super::outputs::{Kind, Output, Outputs, ignoring_closed_pipe};
use crate::matching::modules::{Comparison, Pair};
use crate::render::names::file_stems;
use crate::render::page::{Cause, Page, Sources, Timeline};
use crate::render::picture::{Diff, Picture};
use crate::text::functions;
use crate::text::listing::Listing;
use crate::{Module, Result};

/// Draw how the graphs of two modules differ
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cfglens diff old.ll new.ll -o diff.html")]
pub struct Args {
    /// The old module: .ll, .bc, source, or - for standard input
    #[arg(value_name = "A")]
    old: PathBuf,
    /// The new module
    #[arg(value_name = "B")]
    new: PathBuf,
    /// A folder for pictures, or a page
    #[arg(short, long, value_name = "DIR|FILE.html", default_value = "cfg")]
    output: PathBuf,
    /// Print JSON, with the pairs of blocks
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    loading: LoadArgs,
    #[command(flatten)]
    pictures: PictureArgs,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let outputs = self.loading.outputs([&self.old, &self.new]);
        outputs.reserve_standard_output()?;
        let page_output = reserve_page(&outputs, &self.output)?;
        let (old, new) =
            (self.loading.module(&self.old, '0')?, self.loading.module(&self.new, '0')?);
        let [old_functions, new_functions] = self.chosen([&old, &new])?;
        let comparison = Comparison::of(old_functions, new_functions);
        let names = [old.name(), new.name()];
        ignoring_closed_pipe(match self.json {
            true => console::print_raw(&console::json(&comparison.json(), true)),
            false => console::print(comparison.summary(names)),
        })?;

        let is_shown = |pair: &Pair| pair.change.is_some() || !self.loading.functions.is_empty();
        let pairs: Vec<_> =
            comparison.pairs.into_iter().filter(is_shown).map(|it| it.listings).collect();
        let Some(page_output) = page_output else {
            if !pairs.is_empty() {
                draw(&self.pictures, outputs, &self.output, &pairs, names)?;
            }
            return Ok(ExitCode::SUCCESS);
        };
        let function = |[before, after]: &[Listing; 2]| {
            let mut timeline = Timeline::new(names[0], before);
            timeline.push(Cause::Snapshot { title: names[1].to_owned() }, after);
            timeline.into()
        };
        let page = Page {
            title: names.join(" → "),
            subtitle: "the functions that differ".to_owned(),
            functions: pairs.iter().map(function).collect(),
            ..Page::default()
        };
        outputs.write(page_output, page.html(&Sources::default()).as_bytes())?;
        commit_page(outputs, &self.output).map(|()| ExitCode::SUCCESS)
    }

    /// Each `-f` must match in at least one of the modules.
    fn chosen(&self, modules: [&Module; 2]) -> Result<[Vec<Listing>; 2]> {
        let patterns = &self.loading.functions;
        for pattern in patterns {
            modules[1].select(&[pattern]).or_else(|_| modules[0].select(&[pattern]))?;
        }
        Ok(modules.map(|module| {
            let mut chosen = vec![patterns.is_empty(); module.definitions().len()];
            patterns
                .iter()
                .flat_map(|it| module.select(&[it]))
                .flatten()
                .for_each(|at| chosen[at] = true);
            let all = functions(module.text()).zip(chosen);
            all.filter(|(_, is_chosen)| *is_chosen).map(|(it, _)| it.listing()).collect()
        }))
    }
}

pub fn is_page(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"))
}

/// None if `path` names a folder for pictures.
pub fn reserve_page(outputs: &Outputs, path: &Path) -> Result<Option<Output>> {
    is_page(path).then(|| outputs.reserve(path, Kind::Page)).transpose()
}

pub fn commit_page(outputs: Outputs, path: &Path) -> Result<()> {
    outputs.commit()?;
    console::note(format_args!("wrote {}", path.display()));
    Ok(())
}

/// Draws each pair of listings, whose blocks share their ids: each side, and both in one.
/// Then commits `outputs`.
pub fn draw(
    args: &PictureArgs,
    outputs: Outputs,
    folder: &Path,
    pairs: &[[Listing; 2]],
    headings: [&str; 2],
) -> Result<()> {
    let gallery = args.open(outputs, folder, false)?;
    let stems = file_stems(&pairs.iter().map(|[_, after]| &after.name).collect::<Vec<_>>());
    let named: Vec<_> = stems.iter().zip(pairs).collect();
    let no_merges = FxHashMap::default();
    gallery.fill(&named, |(stem, [before, after])| {
        let diff = Diff::new(before, after, &no_merges, args.detail());
        let sides: [Picture; 2] = diff.sides(headings);
        gallery.add(&format!("{stem}.before"), &sides[0])?;
        gallery.add(&format!("{stem}.after"), &sides[1])?;
        gallery.add(&format!("{stem}.diff"), &diff.combined(&headings.join(" → ")))
    })?;
    gallery.close_aside()
}
