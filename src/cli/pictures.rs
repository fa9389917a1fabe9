//! The flags that say how pictures are drawn.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use rustc_hash::FxHashSet;

use super::console;
use super::page::QuotingArgs;
use crate::input::Loader;
use crate::output::annotation::Annotator;
use crate::output::format::Format;
use crate::output::gallery::{Gallery, GalleryOptions, View, is_standard_output};
use crate::output::origin::Origin;
use crate::output::{Outputs, ignoring_closed_pipe};
use crate::render::picture::Detail;
use crate::render::structure::{Aspect, Aspects};
use crate::text::listing::Listing;
use crate::{Error, Module, Result};

pub const PROGRESS: &str = "drawing {wide_bar} {pos}/{len} {elapsed}";

#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub struct PictureArgs {
    /// The kinds of file to write [default: dot,svg, or svg for one picture]
    #[arg(short = 'T', long = "format", value_name = "FORMAT,…")]
    #[arg(value_delimiter = ',', ignore_case = true)]
    formats: Vec<Format>,
    /// Draw only this picture of each function. With `-o -`, it is printed
    #[arg(long, value_name = "PICTURE")]
    only_picture: Option<View>,
    /// Draw these, side by side, in place of the plain graph
    #[arg(long, value_name = "VIEW,…", value_delimiter = ',', ignore_case = true)]
    show: Vec<Aspect>,
    /// Leave out the title, the captions and the legend
    #[arg(long)]
    bare: bool,
    /// What places the blocks in SVG, PNG and PDF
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
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).alias(self.extension()))
    }
}

impl ValueEnum for View {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

impl PictureArgs {
    fn options(&self, folder: &Path) -> GalleryOptions {
        let is_one = self.only_picture.is_some() || is_standard_output(folder);
        let usual: &[_] = if is_one { &[Format::Svg] } else { &[Format::Dot, Format::Svg] };
        let Self { names_only, fold, hide_unreachable_paths, metadata, debug_records, .. } = *self;
        GalleryOptions {
            formats: if self.formats.is_empty() { usual } else { &self.formats }.to_vec(),
            only: self.only_picture,
            is_bare: self.bare,
            all_by_graphviz: self.layout == Engine::Dot,
            graphviz_time_limit: Duration::from_secs(self.dot_timeout.into()),
            detail: Detail {
                names_only,
                fold,
                hide_unreachable_paths,
                metadata,
                debug_records,
                aspects: Aspects::new(&self.show),
            },
        }
    }

    /// `with_opt` says that `opt`'s own graphs will go into it too.
    pub fn gallery(
        &self,
        outputs: Outputs,
        folder: &Path,
        origin: Origin,
        with_opt: bool,
    ) -> Result<Gallery> {
        Gallery::open(self.options(folder), outputs, folder, origin, with_opt)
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
}

/// Puts the pictures in place, and commits the outputs. It leaves standard output alone, which may be JSON.
pub fn close(gallery: Gallery) -> Result<FxHashSet<PathBuf>> {
    let say = |line| {
        console::note(line);
        Ok(())
    };
    gallery.close(&console::note, say)
}

/// Prints a command's report, which makes way if the picture for `folder` is printed.
pub fn report(folder: Option<&Path>, text: impl Display) -> Result<()> {
    if !folder.is_some_and(is_standard_output) {
        return ignoring_closed_pipe(console::print(text));
    }
    text.to_string().lines().for_each(console::aside);
    Ok(())
}

/// For a command that is to print JSON, which cannot make way.
pub fn leave_room_for_json(folder: Option<&Path>) -> Result<()> {
    let error = Error::new("`-o -` and --json both want standard output");
    if folder.is_some_and(is_standard_output) {
        Err(error.with_remedy("give -o a folder"))
    } else {
        Ok(())
    }
}
