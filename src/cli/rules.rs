//! `cfglens rules`

use std::process::ExitCode;

use super::console;
use crate::driver::all_rules;
use crate::manual::{self, RulePage};
use crate::{Error, Profile, Result};

/// List the rules, or show one with its example
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cfglens rules --profile basic\n  cfglens rules bypass-empty-block"
)]
pub struct Args {
    /// A rule, or a function of LLVM such as MergeBlockIntoPredecessor
    name: Option<String>,

    /// List only this profile's rules, in the order in which it tries them
    #[arg(long, value_enum, conflicts_with = "name")]
    profile: Option<Profile>,

    /// Print the whole rule reference as Markdown
    #[arg(long, conflicts_with_all = ["name", "profile"])]
    markdown: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let text = match &self.name {
            Some(name) => pages(name)?,
            None if self.markdown => manual::reference()?,
            None => manual::table(self.profile),
        };
        console::print(text)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn pages(name: &str) -> Result<String> {
    let rules = all_rules();
    let is_wanted =
        |rule: &&crate::About| rule.name == name || rule.llvm.eq_ignore_ascii_case(name);
    let pages: Vec<_> = rules
        .iter()
        .copied()
        .filter(is_wanted)
        .map(|rule| Ok(RulePage::of(rule)?.for_terminal()))
        .collect::<Result<_>>()?;
    if pages.is_empty() {
        return Err(Error::unknown("rule", name, rules.iter().map(|rule| rule.name)));
    }
    Ok(pages.join("\n"))
}
