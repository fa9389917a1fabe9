//! `cfglens prove`

use std::path::PathBuf;
use std::process::ExitCode;

use super::console;
use super::input::InputArgs;
use super::options::RuleArgs;
use crate::Result;
use crate::check::proofs::{self, FunctionProof};
use crate::check::prover::{Prover, Verdict};
use crate::json::object;
use crate::render::text;
use crate::tools::z3::Z3;

const SOME_REFUTED: u8 = 3;
const SOME_UNKNOWN: u8 = 4;

/// Prove each step right, or any two versions of a function, or find arguments that tell them apart
#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 3 if anything is refuted, or else 4 if anything is unknown.

Examples:
  cfglens prove examples/all-four.ll
  cfglens prove examples/poison.ll --profile llvm9
  cfglens prove examples/select-to-and.ll --pair"
)]
pub struct Args {
    /// Check that @tgt refines @src, and each @tgtNAME its @srcNAME
    #[arg(long, conflicts_with_all = ["new", "RuleArgs"])]
    pair: bool,

    /// Print every verdict as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    input: InputArgs,

    /// In place of our steps, check that this version of each function refines that of IN
    #[arg(value_name = "NEW", conflicts_with = "RuleArgs", help_heading = None)]
    new: Option<PathBuf>,

    #[command(flatten)]
    rules: RuleArgs,
}

/// With Z3 if there is one, or else with a note.
pub fn prover() -> Prover {
    let lament = |error: &crate::Error| {
        let remedy = error.remedy().unwrap_or_default();
        console::note(format_args!("{error}, so only what needs no solver is proved; {remedy}"));
    };
    Prover::new(Z3::find().inspect_err(lament).ok())
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let functions = self.proofs()?;
        match self.json {
            true => console::print_json(&object! { version: 1, functions: &functions })?,
            false => console::print(text::proofs(&functions))?,
        }
        Ok(match functions.iter().map(|it| &it.verdict).max_by_key(|it| it.gravity()) {
            Some(Verdict::Refuted { .. }) => SOME_REFUTED.into(),
            Some(Verdict::Unknown { .. }) => SOME_UNKNOWN.into(),
            _ => ExitCode::SUCCESS,
        })
    }

    fn proofs(&self) -> Result<Vec<FunctionProof>> {
        let (path, loader) = (&self.input.path, self.input.loading.loader());
        if let Some(new) = &self.new {
            let inputs = loader.load_pair([path, new])?;
            return proofs::of_modules(&prover(), &inputs);
        } else if self.pair {
            let input = loader.load(path)?;
            return proofs::of_named_pairs(&prover(), &input);
        }
        let ((input, simplifier), prover) = (self.rules.load(&self.input, false)?, prover());
        input.map(|f| Ok(proofs::of_trace(&prover, &simplifier.trace(f)?)))
    }
}
