//! `cfglens explain`

use super::console;
use super::input::InputArgs;
use super::options::RuleArgs;
use crate::check::proofs;
use crate::input::Input;
use crate::render::text;
use crate::{Error, Function, Result, Simplifier};

/// Explain each step in words, or why a branch stayed
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cfglens explain examples/loop.c --profile basic\n  \
    cfglens explain examples/loop.c --prepare sroa --why-not")]
pub struct Args {
    /// Say what stopped the rules at each surviving branch and empty block, or at BLOCK
    #[arg(long, value_name = "BLOCK", num_args = 0..=1)]
    why_not: Option<Option<String>>,

    /// Prove each step, and show the verdict
    #[arg(long, conflicts_with = "why_not")]
    prove: bool,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let simplifier = self.rules.simplifier(&self.input.loading)?;
        let input = self.input.load_to_simplify()?;
        match &self.why_not {
            None => self.explain_steps(&simplifier, &input),
            Some(None) => explain_survivors(&simplifier, &input),
            Some(Some(label)) => explain_block(&simplifier, &input, label),
        }
    }

    fn explain_steps(&self, simplifier: &Simplifier, input: &Input) -> Result<()> {
        // All are simplified first, so that an error leaves no partial result.
        let traces = input.map(|f| simplifier.trace(f))?;
        let prover = self.prove.then(super::prove::prover);
        for (index, trace) in traces.iter().enumerate() {
            let verdicts =
                prover.as_ref().map(|it| proofs::verdicts(it, trace)).unwrap_or_default();
            console::print(if index == 0 { "" } else { "\n" })?;
            text::steps(trace, &verdicts).try_for_each(console::print)?;
        }
        if !traces.is_empty() && traces.iter().all(|trace| trace.steps().is_empty()) {
            self.input.loading.note_nothing_changed();
        }
        Ok(())
    }
}

fn explain_survivors(simplifier: &Simplifier, input: &Input) -> Result<()> {
    let reports = input.map(|f| {
        let trace = simplifier.trace(f)?;
        let f = trace.after();
        Ok(text::survivors(f, &simplifier.survivors(f, f.blocks())))
    })?;
    console::print(reports.join("\n"))
}

/// Why the block survived, or what became of it, in each function that ever had one of that name.
fn explain_block(simplifier: &Simplifier, input: &Input, label: &str) -> Result<()> {
    let bare = label.strip_prefix('%').unwrap_or(label);
    let find = |f: &Function| f.blocks().find(|&block| f.label(block) == bare);
    let reports = input.map(|f| {
        let trace = simplifier.trace(f)?;
        Ok(find(trace.after()).or_else(|| find(trace.before())).map(|block| {
            let if_left = trace.after().has_block(block).then_some(block);
            text::one_block(&trace, block, simplifier.survivors(trace.after(), if_left).first())
        }))
    })?;
    let reports: Vec<_> = reports.into_iter().flatten().collect();
    if reports.is_empty() {
        let labels = input.map(|f| Ok(f.blocks().map(|it| f.label(it)).collect::<Vec<_>>()))?;
        let labels = labels.iter().flatten().map(String::as_str);
        return Err(Error::unknown("block", label, labels).about(input.module.name()));
    }
    console::print(reports.join("\n"))
}
