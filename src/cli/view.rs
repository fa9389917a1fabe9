//! `cfglens view`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::input::InputArgs;
use super::options::RuleArgs;
use super::page::{self, QuotingArgs};
use super::watch::WatchArgs;
use super::{as_is, console};
use crate::Result;
use crate::output::Kind;
use crate::output::page::{of_input, with_sources};

const PROGRESS: &str = "{spinner} {msg} {wide_bar} {pos}/{len} {elapsed}";

/// Write one interactive page that steps through the rewrites
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cfglens view examples/all-four.ll --profile basic --open\n  \
    cfglens view examples/loop.c --with-opt -o loop.html -- -g\n  \
    cfglens view examples/loop.c --watch --open")]
pub struct Args {
    /// Where to write the page, or - for standard output [default: the input's name, with .html]
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,

    /// Add the real opt's result, and say whether it is the same
    #[arg(long)]
    with_opt: bool,

    /// Prove each step, and show the verdict
    #[arg(long)]
    prove: bool,

    #[command(flatten)]
    watching: WatchArgs,

    #[arg(long, help = as_is::HELP, conflicts_with_all = as_is::NEED_VALID_IR, conflicts_with = "prove")]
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
        self.watching.run(&self.input.path, Some(&path), || self.build(&path))
    }

    fn build(&self, path: &Path) -> Result<()> {
        let outputs = self.input.loading.outputs([&self.input.path]);
        let output = outputs.reserve(path, Kind::Page)?;
        let html = match self.as_is {
            true => crate::output::as_is::page(&as_is::load(&self.input)?),
            false => self.steps()?,
        };
        page::commit(outputs, output, path, &html)
    }

    fn steps(&self) -> Result<String> {
        let (input, simplifier) = self.rules.load(&self.input, self.with_opt)?;
        let (loader, prover) = (self.input.loading.loader(), self.prove.then(super::prove::prover));
        let (source, folders) = (&self.input.path, &self.quoting.folders);
        console::with_progress(PROGRESS, |bar| {
            // One large function can take seconds by itself.
            bar.enable_steady_tick(Duration::from_millis(200));
            bar.set_message("simplifying");
            let page = of_input(&input, &loader, &simplifier, self.with_opt, prover.as_ref(), bar)?;
            bar.set_message("laying out");
            let note = |text| bar.suspend(|| console::note(text));
            Ok(with_sources(&page, source, &input.module, folders, &note))
        })
    }
}

/// In the current folder, wherever the input is.
fn default_output(input: &Path) -> PathBuf {
    let name = input.file_name().filter(|&name| name != "-").unwrap_or("cfglens".as_ref());
    Path::new(name).with_extension("html")
}
