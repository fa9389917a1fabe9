//! Whole runs of `opt` and `llc` that nobody watches.

use super::reason::Stage;
use crate::pipeline::llc::CodeGenerator;
use crate::pipeline::opt::Optimizer;
use crate::pipeline::{Input, Plan};
use crate::tools::Scratch;
use crate::{Module, Profile, Result, Simplifier, files};

/// A pass that does nothing, after which the module can be dumped.
const MARKER: &str = "no-op-module";

pub struct Compiler {
    pub input: Input,
    pub optimizer: Optimizer,
    pub generator: CodeGenerator,
}

impl Compiler {
    /// The optimised module and its assembly. `flags` go to both tools.
    pub fn compile(&self, changed: Option<&Input>, flags: &[String]) -> Result<(Vec<u8>, String)> {
        let mut optimizer = self.optimizer.clone();
        optimizer.arguments.extend_from_slice(flags);
        let bitcode = optimizer.result(&optimizer.passes, changed.unwrap_or(&self.input), false)?;
        let arguments = [&self.generator.arguments, flags].concat();
        let generator = CodeGenerator { llc: self.generator.llc.clone(), arguments };
        let assembly = generator.result(&Input::Bytes(bitcode.clone()), false, None)?;
        Ok((bitcode, String::from_utf8_lossy(&assembly).into_owned()))
    }

    /// The module before each run of `simplifycfg` that all functions reach together. The runs
    /// among the inliner's passes have no such moment, and would each need a dump of their own.
    pub fn stages(&self, plan: &Plan) -> Result<Vec<Stage>> {
        let places = plan.places[..plan.in_opt].iter().enumerate();
        let runs: Vec<_> = places
            .filter(|(_, it)| it.name == "simplifycfg" && it.depth == 1)
            .map(|it| it.0)
            .collect();
        let runs: Vec<_> = runs
            .into_iter()
            .filter(|&at| {
                plan.places[at].adaptor.is_some_and(|it| plan.places[it].name == "function")
            })
            .collect();
        let scratch = Scratch::new()?;
        let mut optimizer = self.optimizer.clone();
        optimizer.arguments.extend([
            format!("-print-after={MARKER}"),
            format!("-ir-dump-directory={}", scratch.path().display()),
            "-preserve-ll-uselistorder".to_owned(),
        ]);
        let Some(&last) = runs.last() else { return Ok(Vec::new()) };
        optimizer.result(&plan.text_with(last, MARKER, &runs), &self.input, false)?;

        // The name of each dump starts with the number of its pass.
        let mut dumps: Vec<_> = scratch.path().read_dir().into_iter().flatten().flatten().collect();
        dumps.sort_by_key(|it| {
            it.file_name().to_string_lossy().split('-').next().and_then(|it| it.parse::<u64>().ok())
        });
        let stage = |(dump, at): (&std::fs::DirEntry, usize)| {
            let place = &plan.places[at];
            let simplifier = Simplifier::new(Profile::default()).options(&place.options)?;
            let simplifier = optimizer
                .thresholds
                .iter()
                .try_fold(simplifier, |it, limit| it.threshold(limit))?;
            let module = Module::parse(
                &format!("the module before {}", place.label),
                files::read(&dump.path())?,
            )?;
            Ok(Stage { label: place.label.clone(), simplifier, module })
        };
        dumps.iter().zip(runs).map(stage).collect()
    }
}
