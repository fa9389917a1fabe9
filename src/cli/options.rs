//! The flags that choose rules and set their options.

use super::input::LoadArgs;
use crate::tools::SimplifyCfg;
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

    /// Stop after step N of each function
    #[arg(long, value_name = "N")]
    pub stop_after: Option<usize>,
}

impl RuleArgs {
    pub fn simplifier(&self, loading: &LoadArgs) -> Result<Simplifier> {
        let mut simplifier = Simplifier::new(self.profile)
            .respect_optnone(loading.respect_optnone)
            .options(&self.options.join(";"))?
            .skip(&self.skip)?;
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

    /// The same settings, for the real `opt`.
    pub fn for_opt(&self, loading: &LoadArgs) -> SimplifyCfg {
        let thresholds = self.thresholds.iter().filter_map(|assignment| assignment.split_once('='));
        SimplifyCfg {
            options: self.options.join(";"),
            thresholds: thresholds
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .collect(),
            respect_optnone: loading.respect_optnone,
        }
    }

    /// Why our result may differ from that of an `opt` without being wrong.
    pub fn expected_difference(&self, opt_version: u32) -> Option<String> {
        let held_back = "a difference is expected: opt has no way to hold rules back as asked";
        crate::check::parity::expected_difference(self.profile.name(), opt_version)
            .or_else(|| self.restricts_rules().then(|| held_back.to_owned()))
    }

    /// Whether some rules are held back in a way that `opt` has no flag for.
    pub fn restricts_rules(&self) -> bool {
        !(self.barriers.is_empty()
            && self.only.is_empty()
            && self.skip.is_empty()
            && self.stop_after.is_none())
    }
}
