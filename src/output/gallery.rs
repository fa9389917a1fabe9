//! A folder of pictures, in the formats and with the detail that the user asked for.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use indicatif::ProgressBar;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::format::Format;
use super::origin::{Claims, Origin};
use super::{Kind, Outputs};
use crate::render::picture::{Detail, Picture};
use crate::render::sheet::Sheet;
use crate::render::{dot, mermaid, structure};
use crate::terminal::{Notify, count};
use crate::tools::{Program, Tool};
use crate::{Error, Result};

const SMALLER_PICTURES: &str = "--names-only, --fold 10 or --hide-unreachable-paths";
/// After this many pictures that could not be made, the rest are only counted.
const MOST_COMPLAINTS: usize = 10;

pub struct GalleryOptions {
    pub formats: Vec<Format>,
    /// Whether Graphviz places the blocks in SVG, PNG and PDF.
    pub all_by_graphviz: bool,
    pub graphviz_time_limit: Duration,
    pub detail: Detail,
    /// In place of the usual pictures of each function.
    pub only: Option<View>,
    /// Without titles, captions and legends.
    pub is_bare: bool,
}

/// The ways to show a change.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Pair,
    Before,
    After,
    Diff,
}

impl View {
    pub const ALL: [Self; 4] = [Self::Pair, Self::Before, Self::After, Self::Diff];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pair => "pair",
            Self::Before => "before",
            Self::After => "after",
            Self::Diff => "diff",
        }
    }
}

/// Whether a gallery in this folder prints its one picture instead.
pub fn is_standard_output(folder: &Path) -> bool {
    folder.as_os_str() == "-"
}

/// Takes pictures from any thread. A `name` is a file's name without its extension: a
/// [stem](Self::stem), a dot, and what kind of picture it is, without a dot.
pub struct Gallery {
    outputs: Outputs,
    folder: PathBuf,
    options: GalleryOptions,
    graphviz: Option<Tool>,
    claims: Mutex<Claims>,
    /// What each picture says of its origin.
    remark: String,
    written: Mutex<FxHashSet<PathBuf>>,
    /// It waits for the end, when it is clear that there is no other.
    to_print: OnceLock<Vec<u8>>,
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
        origin: Origin,
        with_foreign: bool,
    ) -> Result<Self> {
        options.formats.sort_unstable();
        options.formats.dedup();
        let is_printed = is_standard_output(folder);
        if is_printed {
            check_printable(&options.formats)?;
        }
        let by_dot = with_foreign && options.only.is_none()
            || options.all_by_graphviz && options.only != Some(View::Pair);
        let needs_dot = by_dot && options.formats.iter().any(|format| format.suits_graphviz());
        let graphviz = needs_dot.then(|| Program::Dot.find()).transpose()?;
        if !is_printed {
            outputs.add_folder(folder)?;
        }
        let remark = origin.remark();
        let claims = Mutex::new(Claims::new(origin, Some(folder).filter(|_| !is_printed)));
        let (folder, (written, to_print, missing)) = (folder.to_owned(), Default::default());
        Ok(Self { outputs, folder, options, graphviz, claims, remark, written, to_print, missing })
    }

    pub fn detail(&self) -> Detail {
        self.options.detail
    }

    pub fn only(&self) -> Option<View> {
        self.options.only
    }

    /// For a command that draws `view` unless another is asked for.
    pub fn wants(&self, view: View) -> bool {
        self.only().is_none_or(|only| only == view)
    }

    /// What the names of a function's files start with, given what they `usually` do.
    pub fn stem(&self, usually: String) -> String {
        locked(&self.claims).stem(usually)
    }

    /// On all cores, which take the functions in order.
    pub fn draw_each<T: Sync>(
        &self,
        functions: &[T],
        progress: &ProgressBar,
        draw: impl Fn(&T) -> Result<()> + Sync,
    ) -> Result<()> {
        if is_standard_output(&self.folder) && functions.len() != 1 {
            let chosen = count(functions.len(), "function");
            return Err(not_one(&format!("there are {chosen} to draw"), "choose one with -f"));
        }
        progress.set_length(functions.len() as u64);
        functions.iter().par_bridge().try_for_each(|it| draw(it).map(|()| progress.inc(1)))
    }

    pub fn add(&self, name: &str, picture: &Picture) -> Result<()> {
        self.add_panels(name, std::slice::from_ref(picture), false)
    }

    /// Always in the built-in layout, which alone can line the pictures up. So there is no DOT of
    /// it, unless it is all that was asked for.
    pub fn add_side_by_side(&self, name: &str, pictures: &[Picture]) -> Result<()> {
        self.add_panels(name, pictures, true)
    }

    fn add_panels(&self, name: &str, pictures: &[Picture], is_pair: bool) -> Result<()> {
        let GalleryOptions { ref formats, all_by_graphviz, only, is_bare, .. } = self.options;
        let pictures = &*structure::panels(pictures);
        let (sheet, dot) = (OnceLock::new(), OnceLock::new());
        let sheet = || {
            sheet.get_or_init(|| if is_bare { Sheet::bare(pictures) } else { Sheet::new(pictures) })
        };
        let dot = || dot.get_or_init(|| dot::of(pictures, is_bare)).as_str();
        let graphviz = self.graphviz.as_ref().filter(|_| all_by_graphviz && !is_pair);
        formats.par_iter().try_for_each(|&format| {
            let built_in = || match format {
                Format::Dot => Ok(dot().into()),
                Format::Svg => Ok(sheet().svg().into()),
                Format::Png => sheet().png(),
                Format::Pdf => Ok(sheet().pdf()),
                Format::Tikz => sheet().tikz().map(Vec::from),
                Format::Mermaid => mermaid::of(pictures, is_bare).map(Vec::from),
            };
            let mut made = match graphviz {
                _ if format == Format::Dot && is_pair && only.is_none() => return Ok(()),
                Some(tool) if format.suits_graphviz() => self.run(tool, dot(), format),
                _ => built_in().map_err(Missing::TooLarge),
            };
            made.iter_mut().for_each(|file| format.add_remark(file, &self.remark));
            self.save(name, format, made)
        })
    }

    /// Another program's DOT, as Graphviz draws it.
    pub fn add_foreign(&self, name: &str, dot: &str) -> Result<()> {
        self.options.formats.par_iter().try_for_each(|&format| match &self.graphviz {
            _ if format == Format::Dot => self.save(name, format, Ok(dot.into())),
            Some(tool) if format.suits_graphviz() => {
                self.save(name, format, self.run(tool, dot, format))
            }
            _ => Ok(()),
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
        let name = format.file_name(name);
        if is_standard_output(&self.folder) {
            let contents = made.map_err(|why| match why {
                Missing::TooLarge(why) => why.about(&name).with_remedy(larger_or_smaller()),
                Missing::GraphvizFailed(why) => why.about(&name),
            })?;
            let remedy = match self.only() {
                None => "choose one with --only-picture pair, before, after or diff",
                Some(_) => "leave out --steps",
            };
            return self.to_print.set(contents).map_err(|_| not_one("there are several", remedy));
        }
        let path = self.folder.join(name);
        match made {
            Ok(contents) => {
                self.outputs.write(self.outputs.reserve(&path, Kind::Picture)?, &contents)?;
                locked(&self.written).insert(path);
            }
            Err(why) => locked(&self.missing).push((path, why)),
        }
        Ok(())
    }

    /// Puts the files in place, has `say` tell where, and returns them. Fails if Graphviz did.
    pub fn close(
        self,
        note: Notify,
        say: impl Fn(String) -> Result<()>,
    ) -> Result<FxHashSet<PathBuf>> {
        if let Some(contents) = self.to_print.get() {
            self.outputs.write(self.outputs.reserve(&self.folder, Kind::Picture)?, contents)?;
            return self.outputs.commit().map(|()| FxHashSet::default());
        }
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
            note(larger_or_smaller());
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
        locked(&self.claims).report(note);
        let written = self.written.into_inner().expect("no holder panics");
        let files = count(written.len(), "file");
        say(format!("wrote {files} to {}", self.folder.display()))?;
        failure.map_or(Ok(written), Err)
    }
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("no holder panics")
}

fn larger_or_smaller() -> String {
    format!("SVG and PDF have no limit (-T svg); for a smaller picture try {SMALLER_PICTURES}")
}

fn check_printable(formats: &[Format]) -> Result<()> {
    match formats {
        [format] if format.is_text() || !std::io::stdout().is_terminal() => Ok(()),
        [format] => {
            let error = Error::new(format!(
                "will not print a {} on a terminal",
                format.name().to_uppercase()
            ));
            Err(error.with_remedy("send it to a file or a pipe, or give -o a folder"))
        }
        _ => Err(not_one(&format!("-T names {} formats", formats.len()), "choose one")),
    }
}

fn not_one(because: &str, remedy: &str) -> Error {
    let error = Error::new(format!("`-o -` prints one picture, but {because}"));
    error.with_remedy(format!("{remedy}, or give -o a folder"))
}
