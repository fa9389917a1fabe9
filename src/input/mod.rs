//! From what the user has, a file, a pipe or source code, to a module and the functions chosen in it.

mod choice;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::terminal::Notify;
use crate::tools::{self, Language, Opt};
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
    /// Source is compiled as for `-O` and this, with no pass run.
    pub level: char,
    pub with_line_tables: bool,
    pub compiler_args: &'a [OsString],
    pub note: Notify<'a>,
}

pub struct Input {
    pub module: Module,
    /// Positions in [`Module::definitions`].
    pub chosen: Vec<usize>,
}

impl Loader<'_> {
    /// `-` is standard input.
    pub fn module(&self, path: &Path) -> Result<Module> {
        let language = Language::of(path);
        if language.is_none() && !self.compiler_args.is_empty() {
            let path = path.display();
            (self.note)(format!(
                "{path} is not source code, so the arguments after `--` are not used"
            ));
        }
        let (name, bytes) = match language {
            Some(language) => (path.to_string_lossy(), self.compile(path, language)?),
            None if path.as_os_str() == "-" => ("<stdin>".into(), files::read_standard_input()?),
            None => (path.to_string_lossy(), files::read(path)?),
        };
        llvm::note_input(&name);
        let explain = |error| language.iter().fold(error, |error, it| it.explain_load_error(error));
        let module = Module::parse(&name, bytes).map_err(explain)?;
        llvm::ration_huge_pages(module.text().len());
        if module.dropped_debug_info() {
            let note = "has outdated or invalid debug info, which is dropped, as opt does";
            (self.note)(format!("{name} {note}"));
        }
        let Some(pipeline) = self.prepare else { return Ok(module) };
        let prepared = self.opt()?.prepare(module.source(), pipeline, self.respect_optnone);
        Module::parse(&name, prepared.map_err(|it| it.about(format_args!("{name}: --prepare")))?)
    }

    pub fn opt(&self) -> Result<Opt> {
        Opt::find(self.opt)
    }

    fn compile(&self, source: &Path, language: Language) -> Result<Vec<u8>> {
        let line_tables = self.with_line_tables.then(|| OsStr::new(language.line_tables_flag()));
        let arguments = line_tables.into_iter().chain(self.compiler_args.iter().map(AsRef::as_ref));
        tools::compile(source, language, self.level, &arguments.collect::<Vec<_>>())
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
