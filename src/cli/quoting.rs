//! The source lines on a page: which files the user vouches for, and what was left out.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::console;
use crate::Module;
use crate::render::page::{Omission, Page, Sources, Trust};
use crate::terminal::printable;
use crate::tools::Language;

const MOST_FILES_NAMED: usize = 3;

#[derive(clap::Args)]
pub struct QuotingArgs {
    /// Let the page quote any file under DIR, even if the debug info has no checksum for it
    #[arg(long = "source-dir", value_name = "DIR")]
    #[arg(value_parser = PathBufValueParser::new().try_map(|path| path.canonicalize()))]
    folders: Vec<PathBuf>,
}

impl QuotingArgs {
    /// The page as a file, for the `module` that was loaded from `input`.
    pub fn html(&self, page: &Page, input: &Path, module: &Module) -> String {
        let compiled = Language::of(input).and_then(|_| input.canonicalize().ok());
        let trust =
            Trust::new(self.folders.iter().cloned().chain(compiled).collect(), module.facts());
        let sources = Sources::of(page, &trust);
        sources.left_out.iter().for_each(|(&why, files)| note_left_out(why, files));
        page.html(&sources)
    }
}

fn note_left_out(why: Omission, files: &[String]) {
    let mut names = printable(&files[..files.len().min(MOST_FILES_NAMED)].join(", "));
    if files.len() > MOST_FILES_NAMED {
        names += &format!(" and {} more", files.len() - MOST_FILES_NAMED);
    }
    let why = match why {
        Omission::Untrusted => {
            "no checksum in the debug info matches; `--source-dir DIR` lets in the files under DIR"
        }
        Omission::TooLarge => "too large, as the limit is 16 MiB a file and 256 MiB in all",
        Omission::Unreadable => "not found here as a plain file with text to read",
    };
    console::note(format_args!("the page leaves out the source lines of {names}: {why}"));
}
