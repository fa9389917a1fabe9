//! The command line: one file per subcommand, or per group of flags that several share.

mod as_is;
mod aspects;
mod compare;
mod completions;
mod console;
mod diff;
mod doctor;
mod draw;
mod explain;
mod info;
mod input;
mod options;
mod page;
mod pictures;
mod pipeline;
mod project;
mod prove;
mod rules;
mod run;
mod simplify;
mod view;
mod watch;
mod why;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{Parser, Subcommand};

use crate::Result;
use crate::input::project::cargo;

const WRONG_USAGE: u8 = 2;
const WORKER_STACK: usize = 16 << 20;

/// Opens up LLVM's SimplifyCFG: named rules, explained steps, before-and-after pictures.
#[derive(Parser)]
#[command(name = "cfglens", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Why(why::Args),
    Simplify(simplify::Args),
    Draw(draw::Args),
    #[command(hide = true)]
    MeasureLayout(draw::MeasureArgs),
    Explain(explain::Args),
    Run(run::Args),
    Prove(prove::Args),
    Info(info::Args),
    Rules(rules::Args),
    View(view::Args),
    Pipeline(pipeline::Args),
    Diff(diff::Args),
    Compare(compare::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    Man(completions::ManArgs),
}

impl Command {
    fn run(self) -> Result<ExitCode> {
        match self {
            Self::Why(args) => args.run(),
            Self::Simplify(args) => args.run(),
            Self::Draw(args) => args.run(),
            Self::MeasureLayout(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Run(args) => return args.run(),
            Self::Prove(args) => return args.run(),
            Self::Info(args) => args.run(),
            Self::Rules(args) => args.run(),
            Self::View(args) => args.run(),
            Self::Pipeline(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::Compare(args) => return args.run(),
            Self::Doctor(args) => args.run(),
            Self::Completions(args) => args.run(),
            Self::Man(args) => args.run(),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    crate::tools::interrupt::clean_up_on_signal();
    crate::llvm::exit_on_crash();
    let command = match parse(std::env::args_os().collect()) {
        Ok(cli) => cli.command,
        Err(misuse) if misuse.use_stderr() => return report_misuse(&misuse),
        Err(help) => help.exit(),
    };
    match without_panics(|| command.run()) {
        Ok(status) => status,
        Err(error) if error.is_closed_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            console::report(&error);
            ExitCode::FAILURE
        }
    }
}

/// Cargo starts `cargo cfglens …` with the word `cfglens` first. The input may then be left out.
fn parse(mut words: Vec<OsString>) -> Result<Cli, clap::Error> {
    let is_from_cargo = words.get(1).is_some_and(|word| word == "cfglens");
    if is_from_cargo {
        words.remove(0);
    }
    if words.get(1).is_some_and(|word| word == "why") {
        words.iter_mut().take_while(|word| *word != "--").for_each(why::unflag_piped_place);
    }
    let parsed = Cli::try_parse_from(&words);
    let lacks_input =
        parsed.as_ref().is_err_and(|it| it.kind() == ErrorKind::MissingRequiredArgument);
    let manifest = || cargo::manifest_above(&std::env::current_dir().ok()?);
    match (is_from_cargo && lacks_input).then(manifest).flatten() {
        Some(manifest) => {
            words.insert(2, manifest.into());
            Cli::try_parse_from(words)
        }
        None => parsed.map_err(|misuse| with_tip_on_dashes(misuse, &words)),
    }
}

/// clap's own tip for a file named like a flag is to put `--` first, which here starts the compiler's arguments.
fn with_tip_on_dashes(mut misuse: clap::Error, words: &[OsString]) -> clap::Error {
    if misuse.kind() == ErrorKind::UnknownArgument {
        misuse.remove(ContextKind::Suggested);
    }
    if misuse.kind() == ErrorKind::ArgumentConflict
        && misuse
            .to_string()
            .lines()
            .take(1)
            .any(|it| it.contains("'--as-is'") && !it.contains("multiple"))
    {
        let tip = clap::error::ContextValue::StyledStrs(vec![as_is::WHY_NOT.into()]);
        misuse.insert(ContextKind::Suggested, tip);
    }
    let is_dashed_file =
        |word: &&OsString| word.as_encoded_bytes().starts_with(b"-") && Path::new(word).is_file();
    if let Some(file) = words.iter().find(is_dashed_file).filter(|_| misuse.use_stderr()) {
        let message =
            format!("{0} is taken for a flag\n\n  tip: write the file as ./{0}", file.display());
        return clap::Error::raw(ErrorKind::UnknownArgument, message);
    }
    misuse
}

/// clap would print the argument at fault as it is, and a shell's `*` can match any name.
fn report_misuse(misuse: &clap::Error) -> ExitCode {
    let text = misuse.to_string();
    match text.trim_end().strip_prefix("error: ") {
        Some(cause) => console::error(cause),
        None => console::aside(text.trim_end()),
    }
    ExitCode::from(WRONG_USAGE)
}

/// A panic is a bug of ours, and is reported as an internal error. `RUST_BACKTRACE` shows where it was.
fn without_panics(run: impl FnOnce() -> Result<ExitCode>) -> Result<ExitCode> {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    // Types are read recursively, and LLVM may run on these threads too.
    let threads = rayon::ThreadPoolBuilder::new().stack_size(WORKER_STACK).build_global();
    threads.map_err(|cause| {
        crate::Error::new(format!("cannot start threads: {cause}"))
            .with_remedy("ask for fewer, with RAYON_NUM_THREADS=1")
    })?;
    crate::error::catching_panics(run, || "the command")
}
