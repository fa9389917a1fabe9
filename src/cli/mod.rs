//! The command line: one file per subcommand, or per group of flags that several share.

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
mod rules;
mod simplify;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::Result;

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
    Simplify(simplify::Args),
    Draw(draw::Args),
    #[command(hide = true)]
    MeasureLayout(draw::MeasureArgs),
    Explain(explain::Args),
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
            Self::Simplify(args) => args.run(),
            Self::Draw(args) => args.run(),
            Self::MeasureLayout(args) => args.run(),
            Self::Explain(args) => args.run(),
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
    let command = match Cli::try_parse() {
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
