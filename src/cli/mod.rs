//! The command line: one file per subcommand.

mod console;

mod gallery;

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
enum Command {}

impl Command {
    fn run(self) -> Result<ExitCode> {
        match self {}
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
