//! A whole module, simplified. Each function is printed and dropped as soon as it is done.

use std::io::{BufWriter, Write};
use std::time::{Duration, Instant};

use super::{Output, Outputs};
use crate::input::Input;
use crate::module::Replacement;
use crate::render::text::Size;
use crate::trace::json::{self, FunctionJson};
use crate::{Error, Function, Module, Outcome, Result, Simplifier, llvm};

pub struct Simplification<'a> {
    pub simplifier: &'a Simplifier,
    pub as_bitcode: bool,
    /// Whether LLVM checks the result.
    pub verifies: bool,
    pub with_sizes: bool,
    pub with_traces: bool,
}

/// What is kept of one function, or of many.
#[derive(Default)]
pub struct Simplified {
    pub outcome: Outcome,
    /// How many functions changed.
    pub changed: usize,
    /// In the rules, summed over all threads.
    pub time: Duration,
    /// Before and after.
    pub sizes: [Size; 2],
    replacements: Vec<Replacement>,
    traces: Vec<FunctionJson>,
}

impl Simplification<'_> {
    pub fn run(&self, input: &Input) -> Result<Simplified> {
        let mut all = Simplified::default();
        for one in input.map(|f| self.simplify(f))? {
            all.outcome.absorb(&one.outcome);
            all.changed += one.changed;
            all.time += one.time;
            all.sizes = [0, 1].map(|at| all.sizes[at] + one.sizes[at]);
            all.replacements.extend(one.replacements);
            all.traces.extend(one.traces);
        }
        Ok(all)
    }

    fn simplify(&self, mut f: Function) -> Result<Simplified> {
        let size = |f: &Function| if self.with_sizes { Size::of(f) } else { Size::default() };
        let (before, start) = (size(&f), Instant::now());
        let finish = |f: &Function, outcome: Outcome| {
            let (time, has_changed) = (start.elapsed(), outcome.steps() > 0);
            // A check covers the printer too, so then nothing is merely copied.
            let replacements =
                if has_changed || self.verifies { vec![Replacement::of(f)] } else { Vec::new() };
            let (changed, sizes) = (has_changed.into(), [before, size(f)]);
            Simplified { outcome, changed, time, sizes, replacements, traces: Vec::new() }
        };
        if !self.with_traces {
            return self.simplifier.run(&mut f).map(|outcome| finish(&f, outcome));
        }
        let trace = self.simplifier.trace(f)?;
        let simplified = finish(trace.after(), trace.outcome().clone());
        Ok(Simplified { traces: vec![json::function(trace)], ..simplified })
    }

    /// Writes the module to one output, and the traces to another.
    pub fn write(
        &self,
        module: &Module,
        result: &Simplified,
        outputs: &Outputs,
        (output, trace_output): (Output, Option<Output>),
    ) -> Result<()> {
        let text = module.pieces(&result.replacements);
        let assemble = || llvm::assemble("the result", text.concat());
        let bitcode = (self.as_bitcode || self.verifies).then(assemble).transpose();
        let bitcode = bitcode.map_err(|error| Error::internal(error).about(module.name()))?;
        if let Some(output) = trace_output {
            let file = json::file(self.simplifier.profile_name(), &result.traces);
            outputs.write_with(output, |out| {
                // JSON comes in tiny pieces, and each call through `out` has its price.
                let mut out = BufWriter::new(out);
                serde_json::to_writer(&mut out, &file)?;
                writeln!(out).and_then(|()| out.flush())
            })?;
        }
        outputs.write_with(output, |out| match bitcode.filter(|_| self.as_bitcode) {
            Some(bitcode) => out.write_all(&bitcode),
            None => text.iter().try_for_each(|piece| out.write_all(piece.as_bytes())),
        })
    }
}
