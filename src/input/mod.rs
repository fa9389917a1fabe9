//! From what the user has, a file, a pipe or source code, to a module and the functions chosen in it.

mod as_is;
mod bisect;
mod choice;
pub mod log;
pub mod paste;
pub mod project;
mod rejected;
pub mod run_line;
pub mod saves;
mod source;
mod target;

pub use as_is::AsIs;
pub use source::{Build, is_source, level_of};

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::terminal::Notify;
use crate::tools::{Language, Opt};
use crate::{Error, Module, Result, files, llvm};

/// How any input is loaded.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    /// Symbols, demangled names or globs. None means all functions.
    pub functions: &'a [String],
    /// Passes for `opt` to run first.
    pub prepare: Option<&'a str>,
    pub respect_optnone: bool,
    /// In place of the best `opt` on the machine.
    pub opt: Option<&'a Path>,
    /// In place of what the file's name says.
    pub language: Option<Language>,
    pub project: project::Choice<'a>,
    /// The passes that the command will run. Source is compiled for their level, if they name one.
    pub passes: Option<&'a str>,
    /// What follows `-O` where nothing else says.
    pub usual_level: char,
    pub with_line_tables: bool,
    pub compiler_args: &'a [OsString],
    /// The number of the `RUN:` line to follow.
    pub like_run: Option<usize>,
    /// Whether the real `opt` will get the module too.
    pub is_for_opt: bool,
    /// The input, where it is a stream that has been read already.
    pub contents: Option<&'a [u8]>,
    pub note: Notify<'a>,
}

pub struct Input {
    pub module: Module,
    /// Positions in [`Module::definitions`].
    pub chosen: Vec<usize>,
    /// How it was compiled, if it was source.
    pub build: Option<Build>,
    /// The `RUN:` line that is followed.
    pub run_line: Option<run_line::RunLine>,
    /// If none is, the number of one that would change the settings.
    pub suggested_run: Option<usize>,
    /// The symbols of the functions that `--prepare` removed.
    removed: Vec<String>,
}

impl Loader<'_> {
    /// The module, with the functions chosen that no `-f` would. `-` is standard input.
    pub fn open(&self, path: &Path) -> Result<Input> {
        let is_piped = path.as_os_str() == "-";
        let name = if is_piped { "<stdin>".into() } else { path.to_string_lossy() };
        let (bytes, build) = if self.language.is_some() || is_source(path) {
            self.compile(path).map(|(bitcode, build)| (bitcode, Some(build)))?
        } else if let Some(contents) = self.contents {
            (contents.to_vec(), None)
        } else {
            if !self.compiler_args.is_empty() {
                let path = path.display();
                (self.note)(format!(
                    "{path} is not source code, so the arguments after `--` are not used"
                ));
            }
            (if is_piped { files::read_standard_input()? } else { files::read(path)? }, None)
        };
        if log::is_log(&bytes) {
            (self.note)(format!(
                "{name} is a log of several dumps, which `cfglens pipeline` reads"
            ));
        }
        let (bytes, run_line) = self.follow_run_line(bytes).map_err(|it| it.about(&name))?;
        llvm::note_input(&name);
        let explain =
            |error| build.iter().fold(error, |error, it| it.language.explain_load_error(error));
        let module = paste::load(&name, bytes, self.note).map_err(explain)?;
        llvm::ration_huge_pages(module.text().len());
        if module.dropped_debug_info() {
            let note = "has outdated or invalid debug info, which is dropped, as opt does";
            (self.note)(format!("{name} {note}"));
        }
        let suggested_run =
            run_line::first_that_matters(module.source()).filter(|_| run_line.is_none());
        let mut input = Input {
            module,
            chosen: Vec::new(),
            build,
            run_line,
            suggested_run,
            removed: Vec::new(),
        };
        self.pass_through_opt(&mut input)?;
        input.chosen = input.own_functions()?;
        Ok(input)
    }

    fn run_prepare(&self, input: &mut Input) -> Result<()> {
        let mut profile = input.profile_arguments();
        if self.prepare.and_then(level_of).is_none() {
            if !profile.is_empty() && self.passes.is_none() && self.usual_level == '0' {
                let note = "the profile is not used: LLVM applies it within its pipeline, as in `--prepare 'default<O2>'`";
                (self.note)(note.to_owned());
            }
            profile.clear();
        }
        let Some(pipeline) = self.prepare else { return Ok(()) };
        let prepared =
            self.opt()?.prepare(input.module.source(), pipeline, &profile, self.respect_optnone)?;
        let prepared = Module::parse(input.module.name(), prepared)?;
        let before = std::mem::replace(&mut input.module, prepared);
        let gone = before
            .definitions()
            .iter()
            .filter(|it| input.module.facts().definition(&it.name).is_none());
        input.removed = gone.map(|it| it.name.readable()).collect();
        Ok(())
    }

    pub fn opt(&self) -> Result<Opt> {
        Opt::find(self.opt)
    }
}

/// `path` itself, or the modules and source files directly in it if it is a folder.
pub fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries =
        path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|cause| Error::io("read", path, &cause))?;
    files.retain(|file| {
        let is_module = file.extension().is_some_and(|it| it == "ll" || it == "bc");
        (is_module || Language::of(file).is_some()) && file.is_file()
    });
    if files.is_empty() {
        return Err(Error::new(format!("{} holds no .ll, .bc or source file", path.display())));
    }
    files.sort();
    Ok(files)
}
