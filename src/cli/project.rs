//! The flags that say which project a source file is built in, and how.

use std::path::PathBuf;

use crate::input::project::Choice;

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Project")]
pub struct ProjectArgs {
    /// Take C and C++ flags from the compile_commands.json in this folder
    #[arg(short = 'p', value_name = "DIR")]
    database: Option<PathBuf>,

    /// Compile the file alone, without compile_commands.json or Cargo
    #[arg(long, conflicts_with_all = ["database", "package", "cargo-target", "features", "release"])]
    no_project: bool,

    /// The package of a Cargo workspace
    #[arg(long, value_name = "NAME")]
    package: Option<String>,

    /// Build the package's library
    #[arg(long, group = "cargo-target")]
    lib: bool,

    /// Build this binary
    #[arg(long, value_name = "NAME", group = "cargo-target")]
    bin: Option<String>,

    /// Build this example
    #[arg(long, value_name = "NAME", group = "cargo-target")]
    example: Option<String>,

    /// Cargo features to turn on
    #[arg(long, value_name = "LIST")]
    features: Vec<String>,

    /// Turn on all Cargo features
    #[arg(long)]
    all_features: bool,

    /// Leave out the default Cargo features
    #[arg(long)]
    no_default_features: bool,

    /// Build with Cargo's release profile [default: where LLVM is to optimise]
    #[arg(long)]
    release: bool,
}

impl ProjectArgs {
    pub fn choice(&self) -> Choice<'_> {
        Choice {
            database: self.database.as_deref(),
            no_project: self.no_project,
            package: self.package.as_deref(),
            lib: self.lib,
            bin: self.bin.as_deref(),
            example: self.example.as_deref(),
            features: &self.features,
            all_features: self.all_features,
            no_default_features: self.no_default_features,
            release: self.release,
        }
    }
}
