//! A source file in its project: a compilation database for C and C++, and Cargo for Rust.

pub mod cargo;
pub mod database;
pub mod flags;
mod rust_source;

pub use rust_source::why_no_code;

use std::path::PathBuf;

/// Which project a source file is built in, and how.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Project")]
#[group(id = "project")]
pub struct Choice {
    /// Take C and C++ flags from the compile_commands.json in this folder
    #[arg(short = 'p', value_name = "DIR")]
    pub database: Option<PathBuf>,

    /// Compile the file alone, without compile_commands.json or Cargo
    #[arg(long, conflicts_with_all = ["database", "package", "cargo-target", "features", "release"])]
    pub no_project: bool,

    /// The package of a Cargo workspace
    #[arg(long, value_name = "NAME")]
    pub package: Option<String>,

    /// Build the package's library
    #[arg(long, group = "cargo-target")]
    pub lib: bool,

    /// Build this binary
    #[arg(long, value_name = "NAME", group = "cargo-target")]
    pub bin: Option<String>,

    /// Build this example
    #[arg(long, value_name = "NAME", group = "cargo-target")]
    pub example: Option<String>,

    /// Cargo features to turn on
    #[arg(long, value_name = "LIST")]
    pub features: Vec<String>,

    /// Turn on all Cargo features
    #[arg(long)]
    pub all_features: bool,

    /// Leave out the default Cargo features
    #[arg(long)]
    pub no_default_features: bool,

    /// Build with Cargo's release profile [default: where LLVM is to optimise]
    #[arg(long)]
    pub release: bool,
}

impl Choice {
    pub fn names_a_cargo_target(&self) -> bool {
        self.package.is_some() || self.lib || self.bin.is_some() || self.example.is_some()
    }

    pub fn is_for_cargo(&self) -> bool {
        let has_features =
            !self.features.is_empty() || self.all_features || self.no_default_features;
        self.names_a_cargo_target() || has_features || self.release
    }
}
