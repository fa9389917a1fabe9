//! `cfglens simplify`

use std::path::{Path, PathBuf};

use super::console;
use super::input::InputArgs;
use super::options::RuleArgs;
use crate::output::Kind;
use crate::output::simplified::Simplification;
use crate::render::text::statistics;
use crate::terminal::count;
use crate::{Outcome, Result, llvm};

/// Simplify a module and print it
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cfglens simplify examples/loop.c --prepare sroa --stats -o loop.ll"
)]
pub struct Args {
    /// Write here instead of to standard output; a name that ends in .bc gets bitcode
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Check the function after every step, and have LLVM check the result
    #[arg(long)]
    verify: bool,

    /// Print how often each rule fired
    #[arg(long)]
    stats: bool,

    /// Print the time spent in the rules, summed over all threads
    #[arg(long)]
    time: bool,

    /// Write every step to FILE, as JSON
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let outputs = self.input.loading.outputs([&self.input.path]);
        let path = self.output.as_deref().unwrap_or(Path::new("-"));
        let output = outputs.reserve(path, Kind::Module)?;
        let trace_output =
            self.trace.as_ref().map(|it| outputs.reserve(it, Kind::Trace)).transpose()?;
        llvm::leave_modules_to_exit();
        let (mut input, simplifier) = self.rules.load(&self.input, false)?;
        let simplifier = simplifier.verify(self.verify);
        input.module.forget_source();
        let simplification = Simplification {
            simplifier: &simplifier,
            as_bitcode: path.extension().is_some_and(|extension| extension == "bc"),
            verifies: self.verify,
            with_sizes: self.stats,
            with_traces: self.trace.is_some(),
        };
        let result = simplification.run(&input)?;
        simplification.write(&input.module, &result, &outputs, (output, trace_output))?;
        outputs.commit()?;

        if self.stats {
            let functions = (result.changed, input.chosen.len());
            console::aside(statistics(&result.outcome, functions, result.sizes).trim_end());
        }
        if self.time {
            console::aside(format_args!("the rules took {:.6} s", result.time.as_secs_f64()));
        }
        if result.changed == 0 && !input.chosen.is_empty() && self.rules.stop_after != Some(0) {
            self.input.loading.note_nothing_changed();
        }
        note_unsound_steps(&result.outcome);
        Ok(())
    }
}

fn note_unsound_steps(outcome: &Outcome) {
    let unsound: Vec<_> = outcome.tallies().iter().filter(|tally| tally.unsound > 0).collect();
    if !unsound.is_empty() {
        let rules: Vec<_> = unsound.iter().map(|tally| tally.rule).collect();
        console::note(format_args!(
            "{} of {} followed a known unsound rewrite of LLVM's own; `cfglens explain` shows where",
            count(unsound.iter().map(|tally| tally.unsound).sum(), "step"),
            rules.join(", ")
        ));
    }
}
