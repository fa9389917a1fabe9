//! What the commands that write a page share.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::console;
use crate::Result;
use crate::output::annotation::Annotator;
use crate::output::{Kind, Output, Outputs};
use crate::tools::watched;

#[derive(clap::Args)]
pub struct QuotingArgs {
    /// Allow quoting any file under DIR, even if the debug info has no checksum for it
    #[arg(long = "source-dir", value_name = "DIR")]
    #[arg(value_parser = PathBufValueParser::new().try_map(|path| path.canonicalize()))]
    pub folders: Vec<PathBuf>,
}

impl QuotingArgs {
    /// One that adds no heat, and source lines if they `are_wanted`.
    pub fn annotator(&self, are_wanted: bool) -> Annotator<'_> {
        Annotator { opt: None, folders: are_wanted.then_some(&self.folders), note: &console::note }
    }
}

pub fn is_page(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"))
}

/// None if `path` names a folder for pictures.
pub fn reserve(outputs: &Outputs, path: &Path) -> Result<Option<Output>> {
    is_page(path).then(|| outputs.reserve(path, Kind::Page)).transpose()
}

/// Writes the page that was reserved as `path`, and commits all the outputs.
pub fn commit(outputs: Outputs, output: Output, path: &Path, html: &str) -> Result<()> {
    outputs.write(output, html.as_bytes())?;
    outputs.commit()?;
    if path != Path::new("-") {
        console::note(format_args!("wrote {}", path.display()));
    }
    watched::report_page(html)
}
