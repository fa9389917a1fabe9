//! `cfglens info`

use std::process::ExitCode;

use serde::Serialize;

use super::console;
use super::input::InputArgs;
use crate::Result;
use crate::render::text::{self, FunctionInfo};

const JSON_VERSION: u32 = 1;

/// List the functions, with their blocks, edges, back edges and loops
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cfglens info examples/loop.c --walk")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Show the depth-first stack as the back edges are found
    #[arg(long, conflicts_with = "json")]
    walk: bool,

    #[command(flatten)]
    input: InputArgs,
}

#[derive(Serialize)]
struct Report {
    version: u32,
    functions: Vec<FunctionInfo>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let input = self.input.load()?;
        if self.json {
            let functions =
                input.module.map_functions(&input.chosen, |f| Ok(FunctionInfo::of(&f)))?;
            console::print_raw(&console::json(&Report { version: JSON_VERSION, functions }, true))?;
        } else {
            let reports = input.module.map_functions(&input.chosen, |f| {
                Ok(FunctionInfo::of(&f).to_string()
                    + &if self.walk { text::walk(&f) } else { String::new() })
            })?;
            console::print(reports.join(if self.walk { "\n" } else { "" }))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
