//! `cfglens view`

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use super::input::{Input, InputArgs};
use super::options::RuleArgs;
use super::outputs::Kind;
use super::quoting::QuotingArgs;
use super::{console, oracle};
use crate::check::parity::{self, Agreement};
use crate::module::Replacement;
use crate::render::page::{self, OwnNames, Page, RulePage, Timeline};
use crate::{Error, Result, Simplifier};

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

    #[command(flatten)]
    quoting: QuotingArgs,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let path = self.output.clone().unwrap_or_else(|| default_output(&self.input.path));
        let outputs = self.input.loading.outputs([&self.input.path]);
        let output = outputs.reserve(&path, Kind::Page)?;
        let simplifier = self.rules.simplifier(&self.input.loading)?;
        let input = self.input.load_to_simplify()?;
        let page = self.page(&simplifier, &input)?;
        let html = self.quoting.html(&page, &self.input.path, &input.module);
        outputs.write(output, html.as_bytes())?;
        outputs.commit()?;
        if path == Path::new("-") {
            return Ok(ExitCode::SUCCESS);
        }
        console::note(format_args!("wrote {}", path.display()));
        if self.open {
            open(&path)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn page(&self, simplifier: &Simplifier, input: &Input) -> Result<Page> {
        let results = input.module.map_functions(&input.chosen, |f| {
            let trace = simplifier.trace(f)?;
            let timeline = Timeline::of_trace("Input", simplifier, &trace, &OwnNames)?;
            let is_compared = self.with_opt && !trace.steps().is_empty();
            Ok((
                page::Function::from(timeline),
                is_compared.then(|| Replacement::of(trace.after())),
            ))
        })?;
        let (mut functions, replacements): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        if self.with_opt {
            let verdicts = self.verdicts(input, replacements.into_iter().flatten().collect())?;
            for (function, verdict) in functions.iter_mut().zip(verdicts) {
                function.verdict = Some(verdict);
            }
        }
        let name = Path::new(input.module.name()).file_name().unwrap_or_default();
        Ok(Page {
            title: name.to_string_lossy().into_owned(),
            subtitle: self.settings(),
            warning: None,
            functions,
            rules: RulePage::all()?,
        })
    }

    /// What a reader of the page needs to know of the command line.
    fn settings(&self) -> String {
        let mut parts = vec![format!("profile {}", self.rules.profile.name())];
        parts.extend(self.rules.options.iter().chain(&self.rules.thresholds).cloned());
        parts.extend(self.rules.restricts_rules().then(|| "some rules held back".to_owned()));
        parts.extend(self.input.loading.prepare.iter().map(|passes| format!("after {passes}")));
        parts.join(" · ")
    }

    fn verdicts(&self, input: &Input, ours: Vec<Replacement>) -> Result<Vec<page::Verdict>> {
        let (Input { module, chosen }, loading) = (input, &self.input.loading);
        let opt = loading.opt()?;
        let by_opt = oracle::by_opt(module, &opt, &self.rules.for_opt(loading))?;
        let verdicts = oracle::verdicts(module, &by_opt, &oracle::ours(module, ours)?);

        let excuse = self.rules.expected_difference(opt.version()?);
        let listings = by_opt.map_functions(chosen, |f| Ok(f.listing()))?;
        let judged = chosen.iter().map(|&index| &verdicts[index]).zip(listings);
        let verdicts = judged.map(|(verdict, listing)| page::Verdict {
            listing,
            agrees: verdict.agreement.has_same_ir(),
            sentence: sentence(verdict, excuse.as_deref()),
        });
        Ok(verdicts.collect())
    }
}

fn sentence(verdict: &parity::FunctionParity, excuse: Option<&str>) -> String {
    let what = match verdict.agreement {
        Agreement::Unchanged => return "It leaves the function as it is, too.".to_owned(),
        Agreement::SameIr => return "It ends at the same graph and the same IR.".to_owned(),
        Agreement::SameGraph => "It ends at the same graph, but with other instructions",
        Agreement::DifferentGraph => "It ends at another graph",
    };
    let first =
        verdict.differences.iter().flat_map(|it| it.our_blocks.iter().chain(&it.opt_blocks));
    let place = first.take(1).map(|block| format!(", first at {block}")).collect::<String>();
    format!("{what}{place}{}.", excuse.map(|excuse| format!("; {excuse}")).unwrap_or_default())
}

/// In the current folder, wherever the input is.
fn default_output(input: &Path) -> PathBuf {
    let name = input.file_name().filter(|&name| name != "-").unwrap_or("cfglens".as_ref());
    Path::new(name).with_extension("html")
}

/// Does not wait, since a browser that was not yet running stays until it is closed.
fn open(page: &Path) -> Result<()> {
    let opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    let browser = std::env::var_os("BROWSER").filter(|it| !it.is_empty()).unwrap_or(opener.into());
    let started = std::path::absolute(page).and_then(|page| {
        let mut command = Command::new(&browser);
        command.arg(page).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
    });
    started.map(drop).map_err(|cause| {
        let remedy = format!("open {} yourself, or set BROWSER", page.display());
        Error::io("run", browser.as_ref(), &cause).with_remedy(remedy)
    })
}
