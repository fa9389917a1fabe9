//! `cfglens compare`: our result beside the real `opt`'s, for files and folders.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Once;

use super::console;
use super::input::LoadArgs;
use super::options::{RuleArgs, suggest_run_line};
use crate::Result;
use crate::check::compare::Oracle;
use crate::input::Input;
use crate::render::text::comparison::Verbosity;

const FOUND_A_DIFFERENCE: u8 = 3;

/// Check agreement with the real opt, function by function
#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 3 if some function has other IR. Other text alone does not change it.

Examples:
  cfglens compare examples --prepare sroa
  cfglens compare examples/all-four.ll --profile basic --diff"
)]
pub struct Args {
    /// Modules, source files, or folders of them
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,

    /// List only the functions that differ
    #[arg(long)]
    differing: bool,

    /// As --differing, with the differing blocks as a diff from opt's (-) to ours (+)
    #[arg(long)]
    diff: bool,

    /// With --differing or --diff, also list the functions that differ only in their text
    #[arg(long)]
    text: bool,

    /// Print only the totals
    #[arg(short, long, conflicts_with_all = ["differing", "diff"])]
    quiet: bool,

    /// Print everything as JSON
    #[arg(long, conflicts_with_all = ["differing", "diff", "quiet"])]
    json: bool,

    #[command(flatten)]
    loading: LoadArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let loader = self.rules.loader(&self.loading, true);
        let simplifier = self.rules.simplifier(&loader, None)?;
        let oracle = Oracle { opt: loader.opt()?, simplifier: &simplifier };
        let is_one_file = matches!(&self.inputs[..], [path] if !path.is_dir());
        let has_suggested = Once::new();
        let for_input = |input: &Input| {
            if is_one_file {
                self.rules.note_idle_barriers(input);
            }
            if input.suggested_run.is_some() {
                has_suggested.call_once(|| suggest_run_line(input));
            }
            self.rules.simplifier(&loader, Some(input))
        };
        let report = oracle.compare_files(&self.inputs, &loader, &for_input)?;
        let verbosity = Verbosity {
            totals_only: self.quiet,
            differing_only: self.differing || self.diff,
            with_diffs: self.diff,
            minds_text: self.text,
        };
        match self.json {
            true => console::print_json(&report)?,
            false
                if report.files.iter().all(|it| it.error.is_some() && it.functions.is_empty()) => {}
            false => console::print(verbosity.report(&report))?,
        }
        let errors: Vec<_> = report.files.iter().flat_map(|file| &file.error).collect();
        errors.iter().copied().for_each(console::report);
        let differs = report.totals.same_ir < report.totals.changed;
        if let Some(note) = report.expected_difference.filter(|_| differs) {
            console::note(note);
        }
        Ok(match (errors.is_empty(), differs) {
            (false, _) => ExitCode::FAILURE,
            (true, true) => ExitCode::from(FOUND_A_DIFFERENCE),
            (true, false) => ExitCode::SUCCESS,
        })
    }
}
