//! `cfglens info`

use super::console;
use super::input::InputArgs;
use crate::Result;
use crate::json::object;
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

impl Args {
    pub fn run(self) -> Result<()> {
        let input = self.input.loading.loader().load(&self.input.path)?;
        if self.json {
            let functions = input.map(|f| Ok(FunctionInfo::of(&f)))?;
            return console::print_json(&object! { version: JSON_VERSION, functions });
        }
        let walk = |f: &_| if self.walk { text::walk(f) } else { String::new() };
        let reports = input.map(|f| Ok(FunctionInfo::of(&f).to_string() + &walk(&f)))?;
        console::print(reports.join(if self.walk { "\n" } else { "" }))
    }
}
