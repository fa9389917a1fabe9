//! `cfglens info`

use super::input::InputArgs;
use super::{as_is, console};
use crate::Result;
use crate::json::object;
use crate::render::text::{self, AsIsInfo, FunctionInfo};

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

    #[arg(long, help = as_is::HELP, conflicts_with = "prepare")]
    as_is: bool,

    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        if self.as_is {
            return self.run_as_is();
        }
        let input = self.input.loading.loader().load(&self.input.path)?;
        if self.json {
            let functions = input.map(|f| Ok(FunctionInfo::of(&f)))?;
            return console::print_json(&object! { version: JSON_VERSION, functions });
        }
        let walk = |f: &_| if self.walk { text::walk(f) } else { String::new() };
        let reports = input.map(|f| Ok(FunctionInfo::of(&f).to_string() + &walk(&f)))?;
        console::print(reports.join(if self.walk { "\n" } else { "" }))
    }

    fn run_as_is(self) -> Result<()> {
        let input = as_is::load(&self.input)?;
        let functions = Vec::from_iter(input.listings().map(AsIsInfo::of));
        if self.json {
            return console::print_json(&object! { version: JSON_VERSION, functions });
        }
        let report =
            |it: &AsIsInfo| it.to_string() + &if self.walk { it.walk() } else { String::new() };
        console::print(Vec::from_iter(functions.iter().map(report)).join(if self.walk {
            "\n"
        } else {
            ""
        }))
    }
}
