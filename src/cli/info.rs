//! `cfglens info`

use std::fmt::Display;

use serde::Serialize;

use super::input::InputArgs;
use super::{as_is, console};
use crate::Result;
use crate::json::object;
use crate::render::structure::Aspect;
use crate::render::text::{self, AsIsInfo, FunctionInfo, Structure};

const JSON_VERSION: u32 = 1;

/// List the functions, with their blocks, edges, back edges and loops
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cfglens info examples/loop.c --walk
  cfglens info examples/loop.c --show dominators,frontiers")]
pub struct Args {
    /// Print JSON, with all that --show has
    #[arg(long)]
    json: bool,

    /// Show the depth-first stack as the back edges are found
    #[arg(long, conflicts_with = "json")]
    walk: bool,

    /// Add a table of the blocks, with these columns
    #[arg(long, value_name = "VIEW,…", value_delimiter = ',', ignore_case = true)]
    show: Vec<Aspect>,

    #[arg(long, help = as_is::HELP, conflicts_with = "prepare")]
    as_is: bool,

    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        if self.as_is {
            let input = as_is::load(&self.input)?;
            return self.print(&Vec::from_iter(input.listings().map(AsIsInfo::of)), |it| &it.shape);
        }
        let input = self.input.loading.loader().load(&self.input.path)?;
        self.print(&input.map(|f| Ok(FunctionInfo::of(&f)))?, |it| it)
    }

    fn print<T: Display + Serialize>(
        &self,
        functions: &[T],
        shape: impl Fn(&T) -> &FunctionInfo,
    ) -> Result<()> {
        if self.json {
            let functions = functions.iter().map(|function| {
                let (structure, note) = Structure::of(shape(function)).json();
                note.iter().for_each(console::note);
                Joined { function, structure }
            });
            let functions = Vec::from_iter(functions);
            return console::print_json(&object! { version: JSON_VERSION, functions });
        }
        let has_table = !self.show.is_empty();
        let reports = functions.iter().map(|function| {
            let mut report = function.to_string();
            report.extend(has_table.then(|| Structure::of(shape(function)).table(&self.show)));
            report.extend(self.walk.then(|| text::walk(shape(function))));
            report
        });
        console::print(Vec::from_iter(reports).join(if self.walk || has_table { "\n" } else { "" }))
    }
}

#[derive(Serialize)]
struct Joined<F, S> {
    #[serde(flatten)]
    function: F,
    #[serde(flatten)]
    structure: S,
}
