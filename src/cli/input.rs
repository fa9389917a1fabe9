//! The input of a command: a module from a file, a pipe or source code, and the functions chosen in it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::console;
use super::outputs::Outputs;
use crate::analysis::target;
use crate::tools::{self, Language, Opt};
use crate::{Module, Result, files, llvm};

#[derive(Debug, Clone, clap::Args)]
pub struct InputArgs {
    /// A .ll or .bc file, C, C++ or Rust source, or - for standard input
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

    /// Arguments for the compiler
    #[arg(last = true, value_name = "COMPILER ARGS")]
    pub compiler_args: Vec<OsString>,
}

pub struct Input {
    pub module: Module,
    /// Positions in [`Module::definitions`].
    pub chosen: Vec<usize>,
}

impl InputArgs {
    pub fn load(&self) -> Result<Input> {
        let module = self.loading.module(&self.path, '0')?;
        let chosen = module.select(&self.loading.functions)?;
        if chosen.is_empty() {
            console::note(format_args!("{} defines no function", module.name()));
        }
        Ok(Input { module, chosen })
    }

    /// As [`Self::load`], with a note about anything that will be simplified differently from `opt`.
    pub fn load_to_simplify(&self) -> Result<Input> {
        let input = self.load()?;
        if let Some(note) = target::approximation_note(input.module.facts()) {
            console::note(note);
        }
        match (input.optnone_count(), self.loading.respect_optnone) {
            (0, _) => {}
            (count, true) => console::note(format_args!(
                "skipping {} marked `optnone`",
                console::count(count, "function")
            )),
            (count, false) => console::note(format_args!(
                "simplifying {} marked `optnone`, which opt would skip (`--respect-optnone` does that too)",
                console::count(count, "function")
            )),
        }
        Ok(input)
    }
}

impl LoadArgs {
    /// Source is compiled as for `-O` and `level`, with no pass run.
    pub fn module(&self, path: &Path, level: char) -> Result<Module> {
        let language = Language::of(path);
        if language.is_none() && !self.compiler_args.is_empty() {
            console::note(format_args!(
                "{} is not source code, so the arguments after `--` are not used",
                path.display()
            ));
        }
        let (name, bytes) = match language {
            Some(language) => (
                path.to_string_lossy(),
                tools::compile(path, language, level, &self.compiler_args)?,
            ),
            None if path.as_os_str() == "-" => ("<stdin>".into(), files::read_standard_input()?),
            None => (path.to_string_lossy(), files::read(path)?),
        };
        llvm::note_input(&name);
        let explain = |error| {
            language.into_iter().fold(error, |error, language| language.explain_load_error(error))
        };
        let module = Module::parse(&name, bytes).map_err(explain)?;
        llvm::ration_huge_pages(module.text().len());
        if module.dropped_debug_info() {
            console::note(format_args!(
                "{name} has outdated or invalid debug info, which is dropped, as opt does"
            ));
        }
        let Some(pipeline) = &self.prepare else { return Ok(module) };
        let prepared = self.opt()?.prepare(module.source(), pipeline, self.respect_optnone);
        Module::parse(
            &name,
            prepared.map_err(|error| error.about(format_args!("{name}: --prepare")))?,
        )
    }

    /// The outputs of a command that loads `inputs`, and must not write over them.
    pub fn outputs<'a>(&'a self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Outputs {
        let named = inputs.into_iter().chain(&self.opt).map(|path| match path.as_os_str() == "-" {
            true => Path::new("/dev/stdin"),
            false => path,
        });
        Outputs::beside(named.chain(self.compiler_args.iter().map(Path::new)))
    }

    pub fn opt(&self) -> Result<Opt> {
        Opt::find(self.opt.as_deref())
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

impl Input {
    fn optnone_count(&self) -> usize {
        let facts = self.module.facts();
        if !facts.any_function_has("optnone") {
            return 0;
        }
        let globals = self
            .chosen
            .iter()
            .filter_map(|&index| facts.global(&self.module.definitions()[index].name)?.as_global());
        globals.filter(|global| global.attrs().has("optnone")).count()
    }
}
