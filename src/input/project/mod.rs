//! A source file in its project: a compilation database for C and C++, and Cargo for Rust.

pub mod cargo;
pub mod database;
pub mod flags;
mod rust_source;

pub use rust_source::why_no_code;

use std::path::Path;

/// Which project a source file is built in, and how.
#[derive(Debug, Clone, Copy)]
pub struct Choice<'a> {
    /// The folder of a compilation database. To Cargo it is the name of a package, as its own `-p` is.
    pub database: Option<&'a Path>,
    pub no_project: bool,
    pub package: Option<&'a str>,
    pub lib: bool,
    pub bin: Option<&'a str>,
    pub example: Option<&'a str>,
    pub features: &'a [String],
    pub all_features: bool,
    pub no_default_features: bool,
    pub release: bool,
}

impl Choice<'_> {
    pub fn names_a_cargo_target(&self) -> bool {
        self.package.is_some() || self.lib || self.bin.is_some() || self.example.is_some()
    }

    pub fn is_for_cargo(&self) -> bool {
        let has_features =
            !self.features.is_empty() || self.all_features || self.no_default_features;
        self.names_a_cargo_target() || has_features || self.release
    }
}
