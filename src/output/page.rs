//! Gathering what a page shows: our steps, LLVM's passes, or two states of each function.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::check::compare::Oracle;
use crate::check::proofs;
use crate::check::prover::Prover;
use crate::input::{Input, Loader};
use crate::manual::RulePage;
use crate::module::Replacement;
use crate::pipeline::Observation;
use crate::render::page::{self, Cause, Omission, OptResult, Page, Sources, Timeline, Trust};
use crate::render::passes::{self, page::StepsOfRuns};
use crate::terminal::{Notify, printable};
use crate::text::listing::Listing;
use crate::{Error, Module, Result, Simplifier, Trace};

const MOST_FILES_NAMED: usize = 3;

impl Simplifier {
    /// The page of `cfglens view`, as one file of HTML, for traces that this simplifier made.
    pub fn page(&self, title: &str, traces: &[Trace]) -> Result<String> {
        let functions = traces.iter().map(|trace| function(self, trace)).collect::<Result<_>>()?;
        Ok(with_rules(title.to_owned(), self, functions)?.html(&Sources::default()))
    }
}

/// Simplifies the chosen functions, and keeps of each trace only what the page shows.
pub fn of_input(
    input: &Input,
    loader: &Loader,
    simplifier: &Simplifier,
    with_opt: bool,
    prover: Option<&Prover>,
) -> Result<Page> {
    let results = input.map(|f| {
        let trace = simplifier.trace(f)?;
        let is_compared = with_opt && !trace.steps().is_empty();
        let mut function = function(simplifier, &trace)?;
        prover.iter().for_each(|it| function.timeline.add_verdicts(&proofs::verdicts(it, &trace)));
        Ok((function, is_compared.then(|| Replacement::of(trace.after()))))
    })?;
    let (mut functions, ours): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    if with_opt {
        let oracle = Oracle { opt: loader.opt()?, simplifier };
        let ours: Vec<_> = ours.into_iter().flatten().collect();
        let judgement = oracle.compare_printed(&input.module, input.chosen.clone(), &ours)?;
        let excuse = oracle.expected_difference()?;
        let results = judgement.listings()?.into_iter().zip(&judgement.verdicts);
        for (function, (listing, verdict)) in functions.iter_mut().zip(results) {
            function.by_opt = Some(OptResult::new(listing, verdict, excuse.as_deref()));
        }
    }
    let mut page = with_rules(title(&input.module), simplifier, functions)?;
    page.subtitle.extend(loader.prepare.map(|passes| format!(" · after {passes}")));
    Ok(page)
}

fn function(simplifier: &Simplifier, trace: &Trace) -> Result<page::Function> {
    let survivors = simplifier.survivors(trace.after(), trace.after().blocks());
    Timeline::of_trace("Input", trace, &survivors, None).map(page::Function::from)
}

/// With what a reader needs to know of the settings, and of the rules.
fn with_rules(
    title: String,
    simplifier: &Simplifier,
    functions: Vec<page::Function>,
) -> Result<Page> {
    let mut parts = vec![format!("profile {}", simplifier.profile_name())];
    parts.extend(simplifier.given().options.iter().chain(&simplifier.given().thresholds).cloned());
    parts.extend(simplifier.holds_rules_back().then(|| "some rules held back".to_owned()));
    parts.extend(simplifier.forced_rules().iter().map(|rule| format!("{rule} forced")));
    // The page takes the first of a name, and a user's rule may be named like one of ours.
    let own = simplifier.own_rules().map(RulePage::of_own);
    let (subtitle, rules) = (parts.join(" · "), own.chain(rule_pages(&functions)?).collect());
    Ok(Page { title, subtitle, warning: None, functions, rules })
}

/// Only for the rules that the page speaks of, since each runs its example.
fn rule_pages(functions: &[page::Function]) -> Result<Vec<RulePage>> {
    let named: FxHashSet<_> = functions.iter().flat_map(|it| it.timeline.rules()).collect();
    RulePage::all(|rule| named.contains(rule.name))
}

/// `pipeline` says what was run on the module.
pub fn of_passes(
    module: &Module,
    pipeline: String,
    seen: Observation,
    mut steps: StepsOfRuns,
) -> Result<Page> {
    let refused = seen.findings.iter().filter(|finding| !finding.granted);
    let refused =
        refused.map(|it| format!("LLVM refused to {}: {}", it.request, it.report.join("; ")));
    let warnings: Vec<_> =
        seen.outcome.failure.iter().map(Error::to_string).chain(refused).collect();

    let functions = seen.histories.into_iter().map(|it| passes::page::function(it, &mut steps));
    let functions: Vec<_> = functions.collect();
    Ok(Page {
        title: title(module),
        subtitle: pipeline,
        warning: (!warnings.is_empty()).then(|| warnings.join("\n")),
        rules: rule_pages(&functions)?,
        functions,
    })
}

/// Each pair of listings has shared ids, and comes from the two modules with these `names`.
pub fn of_pairs(pairs: &[[Listing; 2]], names: [&str; 2]) -> String {
    let function = |[before, after]: &[Listing; 2]| {
        let mut timeline = Timeline::new(names[0], before);
        timeline.push(Cause::Snapshot { title: names[1].to_owned() }, after);
        timeline.into()
    };
    let (title, subtitle) = (names.join(" → "), "the functions that differ".to_owned());
    let functions = pairs.iter().map(function).collect();
    Page { title, subtitle, functions, ..Page::default() }.html(&Sources::default())
}

fn title(module: &Module) -> String {
    Path::new(module.name()).file_name().unwrap_or_default().display().to_string()
}

/// The page as a file, with source lines, for the `module` that was loaded from `input`.
/// The user vouches for any file under the real paths `folders`.
pub fn with_sources(
    page: &Page,
    input: &Path,
    module: &Module,
    folders: &[PathBuf],
    note: Notify,
) -> String {
    let compiled = input.canonicalize().ok().filter(|_| crate::input::is_source(input));
    let trust = Trust::new(folders.iter().cloned().chain(compiled).collect(), module.facts());
    let sources = Sources::of(page, &trust);
    sources.left_out.iter().for_each(|(&why, files)| note(left_out(why, files)));
    page.html(&sources)
}

fn left_out(why: Omission, files: &[String]) -> String {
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
    format!("the page leaves out the source lines of {names}: {why}")
}
