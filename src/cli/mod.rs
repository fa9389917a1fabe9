//! The command line: one file per subcommand.

mod compare;

mod completions;

mod console;

mod diff;
mod doctor;

mod draw;

mod explain;

mod gallery;

mod info;

mod input;

mod options;

mod pipeline;
mod rules;

mod simplify;

mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::Result;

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
            Self::Compare(args) => args.run(),
            Self::Doctor(args) => args.run(),
            Self::Completions(args) => args.run(),
            Self::Man(args) => args.run(),
        }
    }
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    crate::tools::interrupt::clean_up_on_signal();
    match Cli::parse().command.run() {
        Ok(status) => status,
        Err(error) if error.is_closed_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            console::report(&error);
            ExitCode::FAILURE
        }
    }
}
