//! The flags that choose rules and set their options.

use super::console;
use super::input::LoadArgs;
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
}

impl RuleArgs {
    pub fn simplifier(&self, loading: &LoadArgs) -> Result<Simplifier> {
        let plain = Simplifier::new(self.profile).respect_optnone(loading.respect_optnone);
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
        Ok(self.barriers.iter().fold(simplifier, |simplifier, callee| simplifier.barrier(callee)))
    }
}
