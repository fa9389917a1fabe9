//! `cfglens explain`

use std::process::ExitCode;

use super::console;
use super::input::InputArgs;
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
        let reports = input.module.map_functions(&input.chosen, |f| {
            let trace = simplifier.trace(f)?;
            let report = match &self.why_not {
                None => Some(text::steps(&trace)),
                Some(None) => Some(text::survivors(&simplifier, &trace)),
                Some(Some(label)) => about_block(&simplifier, &trace, label),
            };
            Ok((report, trace.steps().len()))
        })?;

        let steps: usize = reports.iter().map(|(_, steps)| steps).sum();
        let reports: Vec<_> = reports.into_iter().filter_map(|(report, _)| report).collect();
        if let (Some(Some(label)), true) = (&self.why_not, reports.is_empty()) {
            let labels = input.module.map_functions(&input.chosen, |f| {
                Ok(f.blocks().map(|block| f.label(block)).collect::<Vec<_>>())
            })?;
            return Err(Error::unknown(
                "block",
                label,
                labels.iter().flatten().map(String::as_str),
            )
            .about(input.module.name()));
        }
        console::print(reports.join("\n"))?;
        if steps == 0 && self.why_not.is_none() && !input.chosen.is_empty() {
            self.input.loading.note_nothing_changed();
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Why the block survived, or what became of it. None if the function never had such a block.
fn about_block(simplifier: &Simplifier, trace: &Trace, label: &str) -> Option<String> {
    let label = label.strip_prefix('%').unwrap_or(label);
    let find =
        |f: &Function| -> Option<BlockId> { f.blocks().find(|&block| f.label(block) == label) };
    let block = find(trace.after()).or_else(|| find(trace.before()))?;
    Some(text::one_block(simplifier, trace, block))
}
