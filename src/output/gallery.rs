//! A folder of pictures, in the formats and with the detail that the user asked for.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Kind, Outputs};
use crate::render::dot;
use crate::render::picture::{Detail, Picture};
use crate::render::sheet::Sheet;
use crate::terminal::{Notify, count};
use crate::tools::{Program, Tool};
use crate::{Error, Result};

const SMALLER_PICTURES: &str = "--names-only, --fold 10 or --hide-unreachable-paths";
/// After this many pictures that could not be made, the rest are only counted.
const MOST_COMPLAINTS: usize = 10;

pub struct GalleryOptions {
    pub formats: Vec<Format>,
    /// Whether Graphviz places the blocks in SVG and PNG too.
    pub all_by_graphviz: bool,
    pub graphviz_time_limit: Duration,
    pub detail: Detail,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Dot,
    Svg,
    Png,
    Pdf,
}

impl Format {
    pub fn extension(self) -> &'static str {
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

/// Takes pictures from any thread. A `name` is a file's name without its extension.
pub struct Gallery {
    outputs: Outputs,
    folder: PathBuf,
    options: GalleryOptions,
    graphviz: Option<Tool>,
    written: Mutex<FxHashSet<PathBuf>>,
    /// The pictures that could not be made. They do not stop the others.
    missing: Mutex<Vec<(PathBuf, Missing)>>,
}

enum Missing {
    TooLarge(Error),
    GraphvizFailed(Error),
}

impl Gallery {
    /// Makes the folder, once it is clear that the tools are there.
    /// `with_foreign` says that [`Self::add_foreign`] will be used.
    /// The gallery takes over `outputs`, and commits them as it closes.
    pub fn open(
        mut options: GalleryOptions,
        outputs: Outputs,
        folder: &Path,
        with_foreign: bool,
    ) -> Result<Self> {
        options.formats.sort_unstable();
        options.formats.dedup();
        let all_by_dot = with_foreign || options.all_by_graphviz;
        let needs_dot =
            |&format: &Format| format == Format::Pdf || format.is_builtin() && all_by_dot;
        let graphviz =
            options.formats.iter().any(needs_dot).then(|| Program::Dot.find()).transpose()?;
        outputs.add_folder(folder)?;
        let (written, missing) = Default::default();
        Ok(Self { outputs, folder: folder.to_owned(), options, graphviz, written, missing })
    }

    pub fn detail(&self) -> Detail {
        self.options.detail
    }

    pub fn add(&self, name: &str, picture: &Picture) -> Result<()> {
        if !self.options.all_by_graphviz {
            self.add_side_by_side(name, std::slice::from_ref(picture))?;
        }
        let is_left = |format: &Format| self.options.all_by_graphviz || !format.is_builtin();
        let formats: Vec<Format> = self.options.formats.iter().copied().filter(is_left).collect();
        if formats.is_empty() { Ok(()) } else { self.add_dot(name, &dot::of(picture), &formats) }
    }

    /// Only as SVG and PNG, and always in the built-in layout.
    pub fn add_side_by_side(&self, name: &str, pictures: &[Picture]) -> Result<()> {
        let mut sheet = None;
        for &format in self.options.formats.iter().filter(|format| format.is_builtin()) {
            let sheet = sheet.get_or_insert_with(|| Sheet::new(pictures));
            let made =
                if format == Format::Svg { Ok(sheet.svg().into_bytes()) } else { sheet.png() };
            self.save(name, format, made.map_err(Missing::TooLarge))?;
        }
        Ok(())
    }

    /// Another program's DOT, as Graphviz draws it.
    pub fn add_foreign(&self, name: &str, dot: &str) -> Result<()> {
        self.add_dot(name, dot, &self.options.formats)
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
        let job = job.time_limit(self.options.graphviz_time_limit, remedy);
        let ended = job.succeed().map_err(Missing::GraphvizFailed)?;
        if String::from_utf8_lossy(&ended.stderr).contains("graph is too large") {
            // It has shrunk the picture, and calls that success.
            return Err(Missing::TooLarge(Error::new("Graphviz would shrink it to 32,767 pixels")));
        }
        graphviz.product(ended.stdout).map_err(Missing::GraphvizFailed)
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

    /// Puts the files in place, has `say` tell where, and returns them. Fails if Graphviz did.
    pub fn close(
        self,
        note: Notify,
        say: impl Fn(String) -> Result<()>,
    ) -> Result<FxHashSet<PathBuf>> {
        let mut missing = self.missing.into_inner().expect("no holder panics");
        missing.sort_by(|a, b| a.0.cmp(&b.0));
        for (path, Missing::TooLarge(why) | Missing::GraphvizFailed(why)) in
            missing.iter().take(MOST_COMPLAINTS)
        {
            note(format!("{} was not written: {why}", path.display()));
        }
        if missing.len() > MOST_COMPLAINTS {
            note(format!("nor were {} more", missing.len() - MOST_COMPLAINTS));
        }
        if missing.iter().any(|(_, why)| matches!(why, Missing::TooLarge(_))) {
            note(format!("SVG has no limit (-T svg); for a smaller PNG try {SMALLER_PICTURES}"));
        }
        let failure = missing.into_iter().find_map(|(path, why)| match why {
            Missing::GraphvizFailed(error) => Some(error.about(path.display())),
            Missing::TooLarge(_) => None,
        });
        // Some pictures are better than none, but not in place of a whole earlier set.
        if let Some(failure) = failure.clone().filter(|_| self.outputs.would_replace_any()) {
            note(format!("{} stays as it was", self.folder.display()));
            return Err(failure);
        }
        self.outputs.commit()?;
        let written = self.written.into_inner().expect("no holder panics");
        let files = count(written.len(), "file");
        say(format!("wrote {files} to {}", self.folder.display()))?;
        failure.map_or(Ok(written), Err)
    }
}
