//! `cfglens view`

use std::path::{Path, PathBuf};

use super::input::InputArgs;
use super::options::RuleArgs;
use super::page::{self, QuotingArgs};
use super::{as_is, console};
use crate::Result;
use crate::output::Kind;
use crate::output::page::{of_input, with_sources};
use crate::tools::browser;

/// Write one interactive page that steps through the rewrites
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cfglens view examples/all-four.ll --profile basic --open\n  \
    cfglens view examples/loop.c --with-opt -o loop.html -- -g")]
pub struct Args {
    /// Where to write the page, or - for standard output [default: the input's name, with .html]
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,

    /// Add the real opt's result, and say whether it is the same
    #[arg(long)]
    with_opt: bool,

    /// Open the page in the default browser, or in $BROWSER
    #[arg(long)]
    open: bool,

    #[arg(long, help = as_is::HELP, conflicts_with_all = as_is::NEED_VALID_IR)]
    as_is: bool,

    #[command(flatten)]
    quoting: QuotingArgs,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let path = self.output.clone().unwrap_or_else(|| default_output(&self.input.path));
        let outputs = self.input.loading.outputs([&self.input.path]);
        let output = outputs.reserve(&path, Kind::Page)?;
        let html = match self.as_is {
            true => crate::output::as_is::page(&as_is::load(&self.input)?),
            false => self.steps()?,
        };
        page::commit(outputs, output, &path, &html)?;
        if self.open && path != Path::new("-") { browser::open(&path) } else { Ok(()) }
    }

    fn steps(&self) -> Result<String> {
        let (input, simplifier) = self.rules.load(&self.input, self.with_opt)?;
        let page = of_input(&input, &self.input.loading.loader(), &simplifier, self.with_opt)?;
        let (source, folders) = (&self.input.path, &self.quoting.folders);
        Ok(with_sources(&page, source, &input.module, folders, &console::note))
    }
}

/// In the current folder, wherever the input is.
fn default_output(input: &Path) -> PathBuf {
    let name = input.file_name().filter(|&name| name != "-").unwrap_or("cfglens".as_ref());
    Path::new(name).with_extension("html")
}
