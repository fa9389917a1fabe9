//! The flags that say how pictures are drawn.

use std::path::Path;
use std::time::Duration;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::console;
use super::page::QuotingArgs;
use crate::input::Loader;
use crate::output::annotation::Annotator;
use crate::output::gallery::{Format, Gallery, GalleryOptions};
use crate::output::{Outputs, drawing};
use crate::render::picture::Detail;
use crate::text::listing::Listing;
use crate::{Module, Result};

pub const PROGRESS: &str = "drawing {wide_bar} {pos}/{len} {elapsed}";

#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub struct PictureArgs {
    /// The kinds of file to write. PDF needs Graphviz
    #[arg(short = 'T', long = "format", value_name = "FORMAT,…")]
    #[arg(value_delimiter = ',', default_value = "dot,svg", ignore_case = true)]
    formats: Vec<Format>,
    /// What places the blocks in SVG and PNG
    #[arg(long, value_name = "ENGINE", default_value = "builtin")]
    layout: Engine,
    /// Show the names of blocks without their code, like opt's dot-cfg-only
    #[arg(long)]
    names_only: bool,
    /// Show at most N lines of each block
    #[arg(long, value_name = "N")]
    fold: Option<usize>,
    /// Leave out blocks from which every path ends in `unreachable`
    #[arg(long)]
    hide_unreachable_paths: bool,
    /// Show the source line above the code that comes from it
    #[arg(long)]
    pub source: bool,
    /// Shade each block by how often it runs, as opt's print<block-freq> has it
    #[arg(long)]
    pub heat: bool,
    /// Show metadata attachments, with what !prof, !range and !llvm.loop hold
    #[arg(long)]
    metadata: bool,
    /// Show debug records, such as #dbg_value
    #[arg(long)]
    debug_records: bool,
    /// Give up on a picture that takes Graphviz longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    dot_timeout: u32,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Engine {
    /// The layout of cfglens, made for control flow
    Builtin,
    /// Graphviz
    Dot,
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Dot, Self::Svg, Self::Png, Self::Pdf]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.extension().into())
    }
}

impl PictureArgs {
    pub fn options(&self) -> GalleryOptions {
        let Self { names_only, fold, hide_unreachable_paths, metadata, debug_records, .. } = *self;
        GalleryOptions {
            formats: self.formats.clone(),
            all_by_graphviz: self.layout == Engine::Dot,
            graphviz_time_limit: Duration::from_secs(self.dot_timeout.into()),
            detail: Detail { names_only, fold, hide_unreachable_paths, metadata, debug_records },
        }
    }

    pub fn annotator<'a>(
        &self,
        loader: &Loader,
        quoting: &'a QuotingArgs,
    ) -> Result<Annotator<'a>> {
        let opt = self.heat.then(|| loader.opt()).transpose()?;
        Ok(Annotator { opt, ..quoting.annotator(self.source) })
    }

    /// Adds to the pairs of a pipeline's start and end what its dumps leave out. `end` gives the
    /// module at the end, if there is one that has each function as it is in its pair.
    pub fn annotate_ends(
        &self,
        annotator: &Annotator,
        pairs: &mut [[Listing; 2]],
        (path, start): (&Path, &Module),
        end: impl FnOnce() -> Result<Option<Module>>,
    ) -> Result<()> {
        let lines = pairs.iter().flatten().flat_map(|it| &it.blocks).flat_map(|it| &it.lines);
        let has_weights = lines.into_iter().any(|line| line.metadata.contains("!prof"));
        let (mut befores, mut afters): (Vec<_>, Vec<_>) =
            pairs.iter_mut().map(|[before, after]| (before, after)).unzip();
        if self.heat || self.metadata || has_weights {
            annotator.complete(start, &mut befores)?;
            match end()? {
                Some(end) => annotator.complete(&end, &mut afters)?,
                None => console::note(
                    "the end is drawn without weights and heat: they need IR, and with --until one function",
                ),
            }
        }
        befores.append(&mut afters);
        annotator.quote(path, start, &mut befores);
        Ok(())
    }

    /// Draws, and commits `outputs`. It leaves standard output alone, which may be JSON.
    pub fn draw_pairs(
        &self,
        outputs: Outputs,
        folder: &Path,
        pairs: &[[Listing; 2]],
        headings: [&str; 2],
    ) -> Result<()> {
        let gallery = Gallery::open(self.options(), outputs, folder, false)?;
        console::with_progress(PROGRESS, |bar| {
            drawing::draw_pairs(pairs, headings, &gallery, bar)
        })?;
        let say = |line| {
            console::note(line);
            Ok(())
        };
        gallery.close(&console::note, say).map(drop)
    }
}
