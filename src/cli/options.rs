//! The flags that choose rules and set their options.

use super::console;
use super::input::{InputArgs, LoadArgs};
use crate::input::{Input, Loader};
use crate::module::verify_in_module;
use crate::{Profile, Result, Simplifier};

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    /// Which SimplifyCFG to redo
    #[arg(long, value_enum, default_value_t)]
    pub profile: Profile,

    /// The text between the brackets of simplifycfg<…>, such as 'switch-to-lookup;no-keep-loops'
    #[arg(long, value_name = "OPTIONS")]
    pub options: Vec<String>,

    /// One of opt's hidden limits, such as phi-node-folding-threshold=4
    #[arg(long = "threshold", value_name = "NAME=N")]
    pub thresholds: Vec<String>,

    /// Take the options, thresholds and target from the file's Nth RUN: line, which is not executed
    #[arg(long, value_name = "N")]
    pub like_run: Option<usize>,

    /// Blocks that call CALLEE keep their boundaries, and no code moves across the call
    #[arg(long = "barrier", value_name = "CALLEE")]
    pub barriers: Vec<String>,

    /// Use only these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub only: Vec<String>,

    /// Leave these rules out
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub skip: Vec<String>,

    /// Let these rules ignore their guards for safety and profit, where valid IR results
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub force: Vec<String>,

    /// Stop after step N of each function
    #[arg(long, value_name = "N")]
    pub stop_after: Option<usize>,

    /// Stop after step N of the module, counting on from function to function: for bisecting
    #[arg(long, value_name = "N")]
    pub stop_after_total: Option<usize>,
}

impl RuleArgs {
    /// The input, and the rules as they are to run on it. `with_opt` says that `opt` gets it too.
    pub fn load(&self, input: &InputArgs, with_opt: bool) -> Result<(Input, Simplifier)> {
        self.load_with(self.loader(&input.loading, with_opt), input)
    }

    /// The same, with a loader that is made from [`Self::loader`].
    pub fn load_with(&self, loader: Loader, input: &InputArgs) -> Result<(Input, Simplifier)> {
        // A mistake in the flags is reported before any compiler runs.
        self.simplifier(&loader, None)?;
        let input = loader.load_to_simplify(&input.path)?;
        let simplifier = self.simplifier(&loader, Some(&input))?;
        self.note_idle_barriers(&input);
        suggest_run_line(&input);
        Ok((input, simplifier))
    }

    pub fn loader<'a>(&self, loading: &'a LoadArgs, is_for_opt: bool) -> Loader<'a> {
        // The `opt` of a `RUN:` line skips `optnone` functions.
        let respect_optnone = loading.respect_optnone || self.like_run.is_some();
        Loader { like_run: self.like_run, is_for_opt, respect_optnone, ..loading.loader() }
    }

    pub fn note_idle_barriers(&self, input: &Input) {
        self.barriers.iter().filter_map(|it| input.idle_barrier(it)).for_each(console::note);
    }

    /// Flags overrule the `RUN:` line that `input` follows.
    pub fn simplifier(&self, loader: &Loader, input: Option<&Input>) -> Result<Simplifier> {
        let mut plain = Simplifier::new(self.profile).respect_optnone(loader.respect_optnone);
        if let Some(Input { module, run_line: Some(line), .. }) = input {
            let note;
            (plain, note) = line.configure(plain);
            console::note(format_args!("{}: {note}", module.name()));
        }
        let with_options = self.options.iter().try_fold(plain, |it, text| it.options(text))?;
        let mut simplifier =
            with_options.skip(&self.skip)?.force(&self.force, verify_in_module, console::note)?;
        for assignment in &self.thresholds {
            simplifier = simplifier.threshold(assignment)?;
        }
        if !self.only.is_empty() {
            simplifier = simplifier.only(&self.only)?;
        }
        if let Some(steps) = self.stop_after {
            simplifier = simplifier.stop_after(steps);
        }
        let simplifier = self.barriers.iter().fold(simplifier, |it, callee| it.barrier(callee));
        match input.zip(self.stop_after_total) {
            Some((input, steps)) => input.share_out(steps, simplifier, &console::note),
            None => Ok(simplifier),
        }
    }

    /// Whether the user has asked for no step at all.
    pub fn stops_at_once(&self) -> bool {
        [self.stop_after, self.stop_after_total].contains(&Some(0))
    }
}

pub fn suggest_run_line(input: &Input) {
    if let Some(number) = input.suggested_run {
        console::note(format_args!(
            "{} has a RUN line with settings of its own: `--like-run {number}` takes them",
            input.module.name()
        ));
    }
}
