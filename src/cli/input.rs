//! The flags that say what to load, and how.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::console;
use super::project::ProjectArgs;
use crate::input::Loader;
use crate::output::Outputs;
use crate::tools::{Language, watched};

#[derive(Debug, Clone, clap::Args)]
pub struct InputArgs {
    /// IR as text or bitcode, C, C++ or Rust source, a header, Cargo.toml, or - for standard input
    #[arg(value_name = "IN")]
    pub path: PathBuf,

    #[command(flatten)]
    pub loading: LoadArgs,
}

/// How any input is loaded. Commands with several inputs flatten this instead of [`InputArgs`].
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct LoadArgs {
    /// Only these functions: a symbol, a demangled name or a glob
    #[arg(short, long = "function", value_name = "NAME")]
    pub functions: Vec<String>,

    /// Run LLVM's passes first, for example `sroa`
    #[arg(long, value_name = "PIPELINE")]
    pub prepare: Option<String>,

    /// Skip `optnone` functions, as opt does
    #[arg(long)]
    pub respect_optnone: bool,

    /// The opt to run
    #[arg(long, value_name = "PATH")]
    pub opt: Option<PathBuf>,

    /// Read the input as source code in this language, whatever its name
    #[arg(short = 'x', value_name = "LANGUAGE", value_parser = Language::ALL.map(Language::name))]
    pub language: Option<String>,

    /// Arguments for the compiler
    #[arg(last = true, value_name = "COMPILER ARGS")]
    pub compiler_args: Vec<OsString>,

    #[command(flatten)]
    pub project: ProjectArgs,
}

impl LoadArgs {
    pub fn loader(&self) -> Loader<'_> {
        Loader {
            functions: &self.functions,
            prepare: self.prepare.as_deref(),
            respect_optnone: self.respect_optnone,
            opt: self.opt.as_deref(),
            language: Language::ALL
                .into_iter()
                .find(|it| self.language.as_deref() == Some(it.name())),
            project: self.project.choice(),
            passes: None,
            usual_level: '0',
            with_line_tables: false,
            compiler_args: &self.compiler_args,
            like_run: None,
            is_for_opt: false,
            contents: None,
            note: &console::note,
        }
    }

    /// The outputs of a command that loads `inputs`, and must not write over them.
    /// Under `--watch`, saving one of them calls for a new build.
    pub fn outputs<'a>(&'a self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Outputs {
        let named = inputs.into_iter().chain(&self.opt).map(|path| match path.as_os_str() == "-" {
            true => Path::new("/dev/stdin"),
            false => path,
        });
        let named: Vec<_> = named.collect();
        watched::depends_on(&named);
        Outputs::beside(named.into_iter().chain(self.compiler_args.iter().map(Path::new)))
    }

    /// For a run in which no rule fired.
    pub fn note_nothing_changed(&self) {
        let prepare = if self.prepare.is_none() {
            "`--prepare sroa` turns variables into values first, which gives the rules more to see, and "
        } else {
            ""
        };
        console::note(format_args!(
            "nothing changed; {prepare}`cfglens explain --why-not` says what stopped them"
        ));
    }
}
