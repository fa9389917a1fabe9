//! `cfglens explain`

use super::console;
use super::input::InputArgs;
use super::options::RuleArgs;
use super::page::QuotingArgs;
use crate::check::proofs;
use crate::input::{Input, Loader};
use crate::render::page::Sources;
use crate::render::text;
use crate::{Error, Function, Result, Simplifier};

/// Explain each step in words, or why a branch stayed
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cfglens explain examples/loop.c --profile basic\n  \
    cfglens explain examples/loop.c --prepare sroa --why-not")]
pub struct Args {
    /// Say what stopped the rules that nearly fired, or why BLOCK stayed
    #[arg(long, value_name = "BLOCK", num_args = 0..=1)]
    why_not: Option<Option<String>>,

    /// With --why-not, also list the branches and empty blocks that no rule came near
    #[arg(long, requires = "why_not")]
    all: bool,

    /// Show the source lines of the branches
    #[arg(long)]
    source: bool,

    #[command(flatten)]
    quoting: QuotingArgs,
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
        let loader = Loader {
            with_line_tables: self.source,
            ..self.rules.loader(&self.input.loading, false)
        };
        let (input, simplifier) = self.rules.load_with(loader, &self.input)?;
        match &self.why_not {
            None => self.explain_steps(&simplifier, &input),
            Some(None) => self.explain_survivors(&simplifier, &input),
            Some(Some(label)) => self.explain_block(&simplifier, &input, label),
        }
    }

    fn explain_steps(&self, simplifier: &Simplifier, input: &Input) -> Result<()> {
        // All are simplified first, so that an error leaves no partial result.
        let traces = input.map(|f| simplifier.trace(f))?;
        let states = traces.iter().flat_map(|trace| [trace.before(), trace.after()]);
        let sources = self.sources(input, states);
        let prover = self.prove.then(super::prove::prover);
        for (index, trace) in traces.iter().enumerate() {
            let verdicts =
                prover.as_ref().map(|it| proofs::verdicts(it, trace)).unwrap_or_default();
            console::print(if index == 0 { "" } else { "\n" })?;
            text::steps(trace, sources.as_ref(), &verdicts).try_for_each(console::print)?;
        }
        if !traces.is_empty() && traces.iter().all(|trace| trace.steps().is_empty()) {
            self.input.loading.note_nothing_changed();
        }
        Ok(())
    }

    fn explain_survivors(&self, simplifier: &Simplifier, input: &Input) -> Result<()> {
        let functions = input.map(|mut f| {
            simplifier.run(&mut f)?;
            let survivors = simplifier.survivors(&f, f.blocks());
            Ok((f, survivors))
        })?;
        let sources = self.sources(input, functions.iter().map(|(f, _)| f));
        let all = self.all || !self.rules.only.is_empty();
        console::print(text::survivors(&functions, all, sources.as_ref()))
    }

    /// Why the block survived, or what became of it, in each function that ever had one of that name.
    fn explain_block(&self, simplifier: &Simplifier, input: &Input, label: &str) -> Result<()> {
        let bare = label.strip_prefix('%').unwrap_or(label);
        let find = |f: &Function| f.blocks().find(|&block| f.label(block) == bare);
        let found = input.map(|f| {
            let trace = simplifier.trace(f)?;
            Ok(find(trace.after()).or_else(|| find(trace.before())).map(|block| {
                let if_left = trace.after().has_block(block).then_some(block);
                (block, simplifier.survivors(trace.after(), if_left).pop(), trace)
            }))
        })?;
        let found: Vec<_> = found.into_iter().flatten().collect();
        if found.is_empty() {
            let labels = input.map(|f| Ok(f.blocks().map(|it| f.label(it)).collect::<Vec<_>>()))?;
            let labels = labels.iter().flatten().map(String::as_str);
            return Err(Error::unknown("block", label, labels).about(input.module.name()));
        }
        let sources = self.sources(input, found.iter().map(|(.., trace)| trace.after()));
        let reports = found.iter().map(|(block, survived, trace)| {
            text::one_block(trace, *block, survived.as_ref(), sources.as_ref())
        });
        console::print(reports.collect::<Vec<_>>().join("\n"))
    }

    fn sources<'f>(
        &self,
        input: &Input,
        functions: impl Iterator<Item = &'f Function>,
    ) -> Option<Sources> {
        self.quoting.annotator(self.source).sources(&self.input.path, &input.module, functions)
    }
}
