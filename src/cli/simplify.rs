//! `cfglens simplify`

use std::borrow::Cow;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use super::console;
use super::input::InputArgs;
use super::options::RuleArgs;
use super::outputs::Kind;
use crate::driver::Outcome;
use crate::ir::Function;
use crate::module::Replacement;
use crate::render::text::{Size, statistics};
use crate::trace::{FunctionJson, TraceJson};
use crate::{Error, Result, Simplifier, llvm};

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

/// What is kept of one function once it has been simplified.
struct Simplified {
    outcome: Outcome,
    time: Duration,
    sizes: [Size; 2],
    replacement: Option<Replacement>,
    trace: Option<FunctionJson>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let simplifier = self.rules.simplifier(&self.input.loading)?.verify(self.verify);
        let outputs = self.input.loading.outputs([&self.input.path]);
        let output =
            outputs.reserve(self.output.as_deref().unwrap_or("-".as_ref()), Kind::Module)?;
        let trace_output =
            self.trace.as_ref().map(|it| outputs.reserve(it, Kind::Trace)).transpose()?;
        llvm::leave_modules_to_exit();
        let mut input = self.input.load_to_simplify()?;
        input.module.forget_source();
        let results =
            input.module.map_functions(&input.chosen, |f| self.simplify(&simplifier, f))?;

        let changed = results.iter().filter(|result| result.outcome.steps() > 0).count();
        let time: Duration = results.iter().map(|result| result.time).sum();
        let (mut outcome, mut sizes) = (Outcome::default(), [Size::default(); 2]);
        let (mut replacements, mut traces) = (Vec::new(), Vec::new());
        for result in results {
            outcome.absorb(&result.outcome);
            sizes = [sizes[0] + result.sizes[0], sizes[1] + result.sizes[1]];
            replacements.extend(result.replacement);
            traces.extend(result.trace);
        }
        let text = input.module.pieces(&replacements);
        let bitcode = self.bitcode(input.module.name(), &text)?;
        let module: Vec<&[u8]> = match &bitcode {
            Some(bitcode) => vec![bitcode],
            None => text.iter().map(|piece| piece.as_bytes()).collect(),
        };

        if let Some(output) = trace_output {
            let trace = TraceJson::new(simplifier.profile().name(), traces);
            outputs.write_with(output, |out| {
                // JSON comes in tiny pieces, and each call through `out` has its price.
                let mut out = BufWriter::new(out);
                serde_json::to_writer(&mut out, &trace)?;
                writeln!(out).and_then(|()| out.flush())
            })?;
        }
        outputs
            .write_with(output, |out| module.iter().try_for_each(|piece| out.write_all(piece)))?;
        outputs.commit()?;
        if self.stats {
            console::aside(statistics(&outcome, (changed, input.chosen.len()), sizes).trim_end());
        }
        if self.time {
            console::aside(format_args!("the rules took {:.6} s", time.as_secs_f64()));
        }
        if changed == 0 && !input.chosen.is_empty() && self.rules.stop_after != Some(0) {
            self.input.loading.note_nothing_changed();
        }
        note_unsound_steps(&outcome);
        Ok(ExitCode::SUCCESS)
    }

    fn simplify(&self, simplifier: &Simplifier, mut f: Function) -> Result<Simplified> {
        let size = |f: &Function| if self.stats { Size::of(f) } else { Size::default() };
        let (before, start) = (size(&f), Instant::now());
        let finish = |f: &Function, outcome: Outcome| Simplified {
            time: start.elapsed(),
            // A check covers the printer too, so then nothing is merely copied.
            replacement: (outcome.steps() > 0 || self.verify).then(|| Replacement::of(f)),
            sizes: [before, size(f)],
            outcome,
            trace: None,
        };
        if self.trace.is_some() {
            let trace = simplifier.trace(f)?;
            let simplified = finish(trace.after(), trace.outcome().clone());
            Ok(Simplified { trace: Some(trace.into()), ..simplified })
        } else {
            let outcome = simplifier.run(&mut f)?;
            Ok(finish(&f, outcome))
        }
    }

    /// The result as bitcode, if that is wanted. With `--verify`, LLVM checks it either way.
    fn bitcode(&self, name: &str, text: &[Cow<str>]) -> Result<Option<Vec<u8>>> {
        let as_bitcode = self
            .output
            .as_deref()
            .and_then(Path::extension)
            .is_some_and(|extension| extension == "bc");
        if !as_bitcode && !self.verify {
            return Ok(None);
        }
        let bitcode = llvm::assemble("the result", text.concat())
            .map_err(|error| Error::internal(error).about(name))?;
        Ok(as_bitcode.then_some(bitcode))
    }
}

fn note_unsound_steps(outcome: &Outcome) {
    let unsound: Vec<_> = outcome.tallies().iter().filter(|tally| tally.unsound > 0).collect();
    if !unsound.is_empty() {
        let rules: Vec<_> = unsound.iter().map(|tally| tally.rule).collect();
        console::note(format_args!(
            "{} of {} followed a known unsound rewrite of LLVM's own; `cfglens explain` shows where",
            console::count(unsound.iter().map(|tally| tally.unsound).sum(), "step"),
            rules.join(", ")
        ));
    }
}
