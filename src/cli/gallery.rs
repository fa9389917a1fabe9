//! A folder of pictures, in the formats and with the detail that the user asked for.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::console;
use super::outputs::{Kind, Outputs, ignoring_closed_pipe};
use crate::render::dot;
use crate::render::picture::{Detail, Picture};
use crate::render::sheet::Sheet;
use crate::tools::{Program, Tool};
use crate::{Error, Result};

const SMALLER_PICTURES: &str = "--names-only, --fold 10 or --hide-unreachable-paths";
/// After this many pictures that could not be made, the rest are only counted.
const MOST_COMPLAINTS: usize = 10;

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
    /// Show metadata attachments, such as !dbg and !prof
    #[arg(long)]
    metadata: bool,
    /// Show debug records, such as #dbg_value
    #[arg(long)]
    debug_records: bool,
    /// Give up on a picture that takes Graphviz longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    dot_timeout: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
enum Format {
    Dot,
    Svg,
    Png,
    Pdf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Engine {
    /// The layout of cfglens, made for control flow
    Builtin,
    /// Graphviz
    Dot,
}

impl Format {
    fn extension(self) -> &'static str {
        match self {
            Self::Dot => "dot",
            Self::Svg => "svg",
            Self::Png => "png",
            Self::Pdf => "pdf",
        }
    }

    fn is_builtin(self) -> bool {
        matches!(self, Self::Svg | Self::Png)
    }
}

impl PictureArgs {
    pub fn detail(&self) -> Detail {
        let Self { names_only, fold, hide_unreachable_paths, metadata, debug_records, .. } = *self;
        Detail { names_only, fold, hide_unreachable_paths, metadata, debug_records }
    }

    /// Makes the folder, once it is clear that the tools are there.
    /// `with_foreign` says that [`Gallery::add_foreign`] will be used.
    /// The gallery takes over `outputs`, and commits them as it closes.
    pub fn open(&self, outputs: Outputs, folder: &Path, with_foreign: bool) -> Result<Gallery> {
        let mut formats = self.formats.clone();
        formats.sort_unstable();
        formats.dedup();
        let all_by_dot = with_foreign || self.layout == Engine::Dot;
        let needs_dot =
            formats.iter().any(|&it| it == Format::Pdf || it.is_builtin() && all_by_dot);
        let graphviz = needs_dot.then(|| Program::Dot.find()).transpose()?;
        outputs.add_folder(folder)?;
        Ok(Gallery {
            outputs,
            folder: folder.to_owned(),
            formats,
            engine: self.layout,
            graphviz,
            time_limit: Duration::from_secs(self.dot_timeout.into()),
            written: Mutex::default(),
            missing: Mutex::default(),
        })
    }
}

/// Takes pictures from any thread. A `name` is a file's name without its extension.
pub struct Gallery {
    outputs: Outputs,
    folder: PathBuf,
    formats: Vec<Format>,
    engine: Engine,
    graphviz: Option<Tool>,
    time_limit: Duration,
    written: Mutex<FxHashSet<PathBuf>>,
    /// The pictures that could not be made. They do not stop the others.
    missing: Mutex<Vec<(PathBuf, Missing)>>,
}

enum Missing {
    TooLarge(Error),
    GraphvizFailed(Error),
}

impl Gallery {
    /// Calls `draw` for every item, in parallel and under a progress bar.
    pub fn fill<T: Sync>(&self, items: &[T], draw: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
        let style = ProgressStyle::with_template("drawing {wide_bar} {pos}/{len} {elapsed}");
        let bar = ProgressBar::new(items.len() as u64).with_style(style.expect("a valid template"));
        let drawn = items.iter().par_bridge().try_for_each(|it| draw(it).map(|()| bar.inc(1)));
        bar.finish_and_clear();
        drawn
    }

    pub fn add(&self, name: &str, picture: &Picture) -> Result<()> {
        if self.engine == Engine::Builtin {
            self.add_side_by_side(name, std::slice::from_ref(picture))?;
        }
        let is_left = |format: &Format| self.engine == Engine::Dot || !format.is_builtin();
        let formats: Vec<Format> = self.formats.iter().copied().filter(is_left).collect();
        if formats.is_empty() { Ok(()) } else { self.add_dot(name, &dot::of(picture), &formats) }
    }

    /// Only as SVG and PNG, and always in the built-in layout.
    pub fn add_side_by_side(&self, name: &str, pictures: &[Picture]) -> Result<()> {
        let mut sheet = None;
        for &format in self.formats.iter().filter(|format| format.is_builtin()) {
            let sheet = sheet.get_or_insert_with(|| Sheet::new(pictures));
            let made =
                if format == Format::Svg { Ok(sheet.svg().into_bytes()) } else { sheet.png() };
            self.save(name, format, made.map_err(Missing::TooLarge))?;
        }
        Ok(())
    }

    /// Another program's DOT, as Graphviz draws it.
    pub fn add_foreign(&self, name: &str, dot: &str) -> Result<()> {
        self.add_dot(name, dot, &self.formats)
    }

    fn add_dot(&self, name: &str, dot: &str, formats: &[Format]) -> Result<()> {
        formats.par_iter().try_for_each(|&format| match &self.graphviz {
            Some(tool) if format != Format::Dot => {
                self.save(name, format, self.run(tool, dot, format))
            }
            _ => self.save(name, format, Ok(dot.into())),
        })
    }

    fn run(&self, graphviz: &Tool, dot: &str, format: Format) -> Result<Vec<u8>, Missing> {
        let remedy = format!("raise --dot-timeout, or try {SMALLER_PICTURES}");
        let job = graphviz.job().arg(format!("-T{}", format.extension())).input(dot);
        let ended =
            job.time_limit(self.time_limit, remedy).output().map_err(Missing::GraphvizFailed)?;
        if !ended.status.success() {
            Err(Missing::GraphvizFailed(crate::tools::failure("dot", ended.status, &ended.stderr)))
        } else if String::from_utf8_lossy(&ended.stderr).contains("graph is too large") {
            // It has shrunk the picture, and calls that success.
            Err(Missing::TooLarge(Error::new("Graphviz would shrink it to 32,767 pixels")))
        } else if ended.stdout.is_empty() {
            Err(Missing::GraphvizFailed(graphviz.wrote_nothing()))
        } else {
            Ok(ended.stdout)
        }
    }

    fn save(&self, name: &str, format: Format, made: Result<Vec<u8>, Missing>) -> Result<()> {
        let path = self.folder.join(format!("{name}.{}", format.extension()));
        match made {
            Ok(contents) => {
                self.outputs.write(self.outputs.reserve(&path, Kind::Picture)?, &contents)?;
                self.written.lock().expect("no holder panics").insert(path);
            }
            Err(why) => self.missing.lock().expect("no holder panics").push((path, why)),
        }
        Ok(())
    }

    /// Puts the files in place, says where, and returns them. Fails if Graphviz did.
    pub fn close(self) -> Result<FxHashSet<PathBuf>> {
        self.close_saying(|line| ignoring_closed_pipe(console::print(line)))
    }

    /// For commands whose standard output may be JSON.
    pub fn close_aside(self) -> Result<()> {
        let note = |line: String| {
            console::note(line.trim_end());
            Ok(())
        };
        self.close_saying(note).map(drop)
    }

    fn close_saying(self, say: impl Fn(String) -> Result<()>) -> Result<FxHashSet<PathBuf>> {
        let mut missing = self.missing.into_inner().expect("no holder panics");
        missing.sort_by(|a, b| a.0.cmp(&b.0));
        for (path, Missing::TooLarge(why) | Missing::GraphvizFailed(why)) in
            missing.iter().take(MOST_COMPLAINTS)
        {
            console::note(format!("{} was not written: {why}", path.display()));
        }
        if missing.len() > MOST_COMPLAINTS {
            console::note(format!("nor were {} more", missing.len() - MOST_COMPLAINTS));
        }
        if missing.iter().any(|(_, why)| matches!(why, Missing::TooLarge(_))) {
            console::note(format!(
                "SVG has no limit (-T svg); for a smaller PNG try {SMALLER_PICTURES}"
            ));
        }
        let failure = missing.into_iter().find_map(|(path, why)| match why {
            Missing::GraphvizFailed(error) => Some(error.about(path.display())),
            Missing::TooLarge(_) => None,
        });
        // Some pictures are better than none, but not in place of a whole earlier set.
        if let Some(failure) = failure.clone().filter(|_| self.outputs.would_replace_any()) {
            console::note(format_args!("{} stays as it was", self.folder.display()));
            return Err(failure);
        }
        self.outputs.commit()?;
        let written = self.written.into_inner().expect("no holder panics");
        let files = console::count(written.len(), "file");
        say(format!("wrote {files} to {}\n", self.folder.display()))?;
        failure.map_or(Ok(written), Err)
    }
}
