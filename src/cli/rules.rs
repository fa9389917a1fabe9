//! `cfglens rules`

use super::console;
use crate::{Profile, Result, manual};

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
    pub fn run(self) -> Result<()> {
        console::print(match &self.name {
            Some(name) => manual::pages(name)?,
            None if self.markdown => manual::reference()?,
            None => manual::table(self.profile),
        })
    }
}
