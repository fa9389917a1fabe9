//! Gathering what a page shows: our steps, LLVM's passes, or two states of each function.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rustc_hash::FxHashSet;

use crate::check::compare::Oracle;
use crate::check::proofs;
use crate::check::prover::Prover;
use crate::demangle::demangle;
use crate::input::{Input, Loader};
use crate::manual::RulePage;
use crate::matching::modules::{Comparison, Pair};
use crate::matching::{self, Change};
use crate::module::Replacement;
use crate::pipeline::Observation;
use crate::render::page::{self, Cause, Note, Omission, OptResult, Page, Sources, Timeline, Trust};
use crate::render::passes::{self, page::StepsOfRuns};
use crate::terminal::{Notify, printable};
use crate::{Error, Module, Result, Simplifier, Trace};

const MOST_FILES_NAMED: usize = 3;

impl Simplifier {
    /// The page of `cfglens view`, as one file of HTML, for traces that this simplifier made.
    pub fn page(&self, title: &str, traces: &[Trace]) -> Result<String> {
        let functions = traces.iter().map(|trace| function(self, trace)).collect();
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
    progress: &ProgressBar,
) -> Result<Page> {
    progress.set_length(input.chosen.len() as u64);
    let results = input.map(|f| {
        let trace = simplifier.trace(f)?;
        let is_compared = with_opt && !trace.steps().is_empty();
        let mut function = function(simplifier, &trace);
        prover.iter().for_each(|it| function.timeline.add_verdicts(&proofs::verdicts(it, &trace)));
        progress.inc(1);
        let end = with_opt.then(|| trace.after().listing());
        Ok((function, (end, is_compared.then(|| Replacement::of(trace.after())))))
    })?;
    let (mut functions, (ends, ours)): (Vec<_>, (Vec<_>, Vec<_>)) = results.into_iter().unzip();
    if with_opt {
        let oracle = Oracle { opt: loader.opt()?, simplifier };
        let ours: Vec<_> = ours.into_iter().flatten().collect();
        let judgement = oracle.compare_printed(&input.module, input.chosen.clone(), &ours)?;
        let excuse = oracle.expected_difference()?;
        let results = judgement.listings()?.into_iter().zip(&judgement.verdicts);
        for ((function, end), (listing, verdict)) in
            functions.iter_mut().zip(ends.iter().flatten()).zip(results)
        {
            let ids = matching::ids_in(end, &listing);
            function.by_opt = Some(OptResult::new(listing, &ids, verdict, excuse.as_deref()));
        }
    }
    let mut page = with_rules(title(input.module.name()), simplifier, functions)?;
    page.subtitle.extend(loader.prepare.map(|passes| format!(" · after {passes}")));
    Ok(page)
}

fn function(simplifier: &Simplifier, trace: &Trace) -> page::Function {
    let survivors = simplifier.survivors(trace.after(), trace.after().blocks());
    Timeline::of_trace("Input", trace, &survivors, None).into()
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

/// `pipeline` says what was run on the input of this `name`.
pub fn of_passes(
    name: &str,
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
        title: title(name),
        subtitle: pipeline,
        warning: (!warnings.is_empty()).then(|| warnings.join("\n")),
        rules: rule_pages(&functions)?,
        functions,
    })
}

/// The functions of two modules with these `names`: the pairs that `are_shown`, and all that only one has.
pub fn of_modules(
    comparison: &Comparison,
    are_shown: impl Fn(&Pair) -> bool,
    names: [&str; 2],
) -> String {
    let paired = comparison.pairs.iter().filter(|pair| are_shown(pair)).map(|pair| {
        let [before, after] = &pair.listings;
        let mut timeline = Timeline::new(names[0], before);
        timeline.push(Cause::Snapshot { title: names[1].to_owned() }, after);
        page::Function { note: note_on(pair), ..timeline.into() }
    });
    let sides = comparison.unpaired.iter().zip(names).zip(["removed", "new"]);
    let lone = sides.flat_map(|((listings, name), brief)| {
        listings.iter().map(move |listing| {
            let note = Some(Note { brief, sentence: format!("Only {name} has this function.") });
            page::Function { note, ..Timeline::new(name, listing).into() }
        })
    });
    let (title, subtitle) = (names.join(" → "), "the functions that differ".to_owned());
    let functions = paired.chain(lone).collect();
    Page { title, subtitle, functions, ..Page::default() }.html(&Sources::default())
}

/// A difference that marks on the blocks would hide, or make too much of.
fn note_on(pair: &Pair) -> Option<Note> {
    let (brief, sentence) = match pair.change? {
        _ if pair.has_moved_parameters => (
            "parameters moved",
            "Its parameters have moved, so the same names mean other arguments.".to_owned(),
        ),
        _ if pair.is_renaming => {
            ("only names differ", "Only the names of values and blocks differ.".to_owned())
        }
        Change::Order => {
            let order = passes::page::order(&pair.listings[1].blocks);
            ("block order changed", format!("The block order changed. It is now {order}."))
        }
        _ => return None,
    };
    Some(Note { brief, sentence })
}

fn title(name: &str) -> String {
    Path::new(name).file_name().unwrap_or_default().display().to_string()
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
    quoting(page, &super::annotation::trust(input, module, folders), note)
}

/// The same for a log, whose dumps have no checksums to go by.
pub fn with_sources_under(page: &Page, folders: &[PathBuf], note: Notify) -> String {
    quoting(page, &Trust::new(folders.to_vec(), &Default::default()), note)
}

fn quoting(page: &Page, trust: &Trust, note: Notify) -> String {
    let sources = Sources::of(page, trust);
    sources.left_out.iter().for_each(|(&why, files)| note(left_out("the page", why, files)));
    for page::Function { timeline, .. } in &page.functions {
        if let Some(how) = timeline.shortening() {
            let name = printable(&demangle(timeline.name()));
            note(format!("the timeline of {name} is too long for a page, and is shortened: {how}"));
        }
    }
    page.html(&sources)
}

pub(super) fn left_out(subject: &str, why: Omission, files: &[String]) -> String {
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
    format!("{subject} leaves out the source lines of {names}: {why}")
}
