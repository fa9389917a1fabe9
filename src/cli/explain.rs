//! `cfglens explain`

use std::process::ExitCode;

use super::console;
use super::input::{Input, InputArgs};
use super::options::RuleArgs;
use crate::ir::{BlockId, Function};
use crate::render::text;
use crate::{Error, Result, Simplifier, Trace};

/// Explain each step in words, or why a branch stayed
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cfglens explain examples/loop.c --profile basic\n  \
    cfglens explain examples/loop.c --prepare sroa --why-not")]
pub struct Args {
    /// Say what stopped the rules at each surviving branch and empty block, or at BLOCK
    #[arg(long, value_name = "BLOCK", num_args = 0..=1)]
    why_not: Option<Option<String>>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let simplifier = self.rules.simplifier(&self.input.loading)?;
        let input = self.input.load_to_simplify()?;
        match &self.why_not {
            None => self.explain_steps(&simplifier, &input)?,
            Some(label) => explain_survivors(&simplifier, &input, label.as_deref())?,
        }
        Ok(ExitCode::SUCCESS)
    }

    fn explain_steps(&self, simplifier: &Simplifier, input: &Input) -> Result<()> {
        // All are simplified first, so that an error leaves no partial result.
        let traces = input.module.map_functions(&input.chosen, |f| simplifier.trace(f))?;
        for (index, trace) in traces.iter().enumerate() {
            console::print(if index == 0 { "" } else { "\n" })?;
            text::steps(trace).try_for_each(console::print)?;
        }
        if !traces.is_empty() && traces.iter().all(|trace| trace.steps().is_empty()) {
            self.input.loading.note_nothing_changed();
        }
        Ok(())
    }
}

fn explain_survivors(simplifier: &Simplifier, input: &Input, label: Option<&str>) -> Result<()> {
    let Input { module, chosen, .. } = input;
    let reports = module.map_functions(chosen, |f| {
        let trace = simplifier.trace(f)?;
        Ok(match label {
            None => Some(text::survivors(simplifier, &trace)),
            Some(label) => about_block(simplifier, &trace, label),
        })
    })?;
    let reports: Vec<_> = reports.into_iter().flatten().collect();
    if let (Some(label), true) = (label, reports.is_empty()) {
        let labels = module.map_functions(chosen, |f| {
            Ok(f.blocks().map(|block| f.label(block)).collect::<Vec<_>>())
        })?;
        let labels = labels.iter().flatten().map(String::as_str);
        return Err(Error::unknown("block", label, labels).about(module.name()));
    }
    console::print(reports.join("\n"))
}

/// Why the block survived, or what became of it. None if the function never had such a block.
fn about_block(simplifier: &Simplifier, trace: &Trace, label: &str) -> Option<String> {
    let label = label.strip_prefix('%').unwrap_or(label);
    let find =
        |f: &Function| -> Option<BlockId> { f.blocks().find(|&block| f.label(block) == label) };
    let block = find(trace.after()).or_else(|| find(trace.before()))?;
    Some(text::one_block(simplifier, trace, block))
}
