//! `cfglens compare`: our result beside the real `opt`'s, for files and folders.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rayon::prelude::*;
use serde::Serialize;

use super::input::LoadArgs;
use super::options::RuleArgs;
use super::{console, oracle};
use crate::check::parity::{Agreement, Difference, FunctionParity, Line, Side, Totals};
use crate::demangle::short_name;
use crate::module::Replacement;
use crate::terminal::{BOLD, DIM, GREEN, PLAIN, RED, YELLOW};
use crate::tools::{Language, Opt};
use crate::{Error, Module, Result, Simplifier};

const FOUND_A_DIFFERENCE: u8 = 3;
const JSON_VERSION: u32 = 1;

/// Check agreement with the real opt, function by function
#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 3 if some function has other IR. Other text alone does not change it.

Examples:
  cfglens compare examples --prepare sroa
  cfglens compare examples/all-four.ll --profile basic --diff"
)]
pub struct Args {
    /// Modules, source files, or folders of them
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,

    /// List only the functions that differ
    #[arg(long)]
    differing: bool,

    /// As --differing, with the differing blocks as a diff from opt's (-) to ours (+)
    #[arg(long)]
    diff: bool,

    /// With --differing or --diff, also list the functions that differ only in their text
    #[arg(long)]
    text: bool,

    /// Print only the totals
    #[arg(short, long, conflicts_with_all = ["differing", "diff"])]
    quiet: bool,

    /// Print everything as JSON
    #[arg(long, conflicts_with_all = ["differing", "diff", "quiet"])]
    json: bool,

    #[command(flatten)]
    loading: LoadArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

#[derive(Serialize)]
struct Report {
    version: u32,
    profile: &'static str,
    opt: u32,
    /// Why a difference is no fault, where it is not.
    expected_difference: Option<String>,
    totals: Totals,
    files: Vec<FileReport>,
}

#[derive(Serialize)]
struct FileReport {
    file: String,
    functions: Vec<FunctionParity>,
    #[serde(serialize_with = "as_message")]
    error: Option<Error>,
}

fn as_message<S: serde::Serializer>(error: &Option<Error>, to: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(Error::to_string).serialize(to)
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let report = self.report()?;
        if self.json {
            console::print_raw(&console::json(&report, true))?;
        } else {
            console::print(self.text(&report))?;
        }
        let errors: Vec<_> = report.files.iter().flat_map(|file| &file.error).collect();
        errors.iter().copied().for_each(console::report);
        let differs = report.totals.same_ir < report.totals.changed;
        if let Some(note) = report.expected_difference.filter(|_| differs) {
            console::note(note);
        }
        Ok(match (errors.is_empty(), differs) {
            (false, _) => ExitCode::FAILURE,
            (true, true) => ExitCode::from(FOUND_A_DIFFERENCE),
            (true, false) => ExitCode::SUCCESS,
        })
    }

    fn report(&self) -> Result<Report> {
        let simplifier = self.rules.simplifier(&self.loading)?;
        let opt = self.loading.opt()?;
        let (profile, opt_version) = (self.rules.profile.name(), opt.version()?);
        let paths =
            self.inputs.iter().map(|path| files_in(path)).collect::<Result<Vec<_>>>()?.concat();

        let check = |path: &PathBuf| {
            let result = self.check(path, paths.len() > 1, &simplifier, &opt);
            let (functions, error) = result.unwrap_or_else(|error| (Vec::new(), Some(error)));
            FileReport { file: path.display().to_string(), functions, error }
        };
        let files: Vec<_> = paths.par_iter().with_max_len(1).map(check).collect();
        if !self.loading.functions.is_empty()
            && files.iter().all(|it| it.functions.is_empty() && it.error.is_none())
        {
            let patterns = self.loading.functions.join("` or `");
            let error = Error::new(format!("no function in these files matches `{patterns}`"));
            return Err(error.with_remedy("`cfglens info FILE` lists a file's functions"));
        }

        let expected_difference = self.rules.expected_difference(opt_version);
        let totals = files.iter().flat_map(|it| &it.functions).collect();
        Ok(Report {
            version: JSON_VERSION,
            profile,
            opt: opt_version,
            expected_difference,
            totals,
            files,
        })
    }

    /// A file's verdicts, and the fault if our side failed on a module that `opt` could simplify.
    fn check(
        &self,
        path: &Path,
        is_one_of_many: bool,
        simplifier: &Simplifier,
        opt: &Opt,
    ) -> Result<(Vec<FunctionParity>, Option<Error>)> {
        let module = self.loading.module(path, '0')?;
        let chosen = self.chosen(&module, is_one_of_many)?;
        if chosen.is_empty() {
            return Ok((Vec::new(), None));
        }
        let by_opt = oracle::by_opt(&module, opt, &self.rules.for_opt(&self.loading))?;
        let ours = simplified(&module, &chosen, simplifier);
        let verdicts = oracle::verdicts(&module, &by_opt, ours.as_ref().unwrap_or(&module));
        let mut verdicts: Vec<_> = chosen.iter().map(|&index| verdicts[index].clone()).collect();
        for verdict in
            verdicts.iter_mut().filter(|it| ours.is_err() && it.agreement != Agreement::Unchanged)
        {
            // A failure must not lift the score.
            verdict.fail();
        }
        Ok((verdicts, ours.err()))
    }

    /// Of several files, not each need hold the functions that were asked for.
    fn chosen(&self, module: &Module, is_one_of_many: bool) -> Result<Vec<usize>> {
        let mut patterns: Vec<_> = self.loading.functions.iter().collect();
        if is_one_of_many && !patterns.is_empty() {
            patterns.retain(|pattern| module.select(&[pattern]).is_ok());
            if patterns.is_empty() {
                return Ok(Vec::new());
            }
        }
        module.select(&patterns)
    }

    fn text(&self, report: &Report) -> String {
        let mut text = String::new();
        let is_listed = |verdict: &&FunctionParity| {
            !(self.quiet || (self.differing || self.diff) && self.agrees(verdict))
        };
        for file in &report.files {
            let mut verdicts = file.functions.iter().filter(is_listed).peekable();
            if verdicts.peek().is_some() {
                _ = writeln!(text, "{BOLD}{}{BOLD:#}", file.file);
                text.extend(verdicts.map(|verdict| self.verdict(verdict)));
                text.push('\n');
            }
        }
        let is_void = report.files.iter().all(|it| it.functions.is_empty() && it.error.is_some());
        if is_void { text } else { format!("{text}{}\n", report.totals) }
    }

    fn agrees(&self, verdict: &FunctionParity) -> bool {
        if self.text { verdict.same_text } else { verdict.agreement.has_same_ir() }
    }

    fn verdict(&self, verdict: &FunctionParity) -> String {
        let style = match verdict.agreement {
            Agreement::Unchanged => DIM,
            Agreement::SameIr => GREEN,
            Agreement::SameGraph => YELLOW,
            Agreement::DifferentGraph => RED,
        };
        let symbol = verdict.function.trim_matches('"');
        let words = match (verdict.agreement, verdict.same_text) {
            (Agreement::SameIr, true) => format!("{}, same text", verdict.agreement),
            (Agreement::SameIr | Agreement::Unchanged, false) => {
                format!("{}, different text", verdict.agreement)
            }
            (agreement, _) => agreement.to_string(),
        };
        let mut text = format!("  {style}{words:37}{style:#}{}", short_name(symbol));
        if !self.agrees(verdict) && short_name(symbol) != symbol {
            // Overloads share a name, and this is what `-f` needs to pick one.
            _ = write!(text, "  ({symbol})");
        }
        text.push('\n');
        for Difference { opt_blocks, our_blocks, lines } in &verdict.differences {
            let list = |blocks: &[String]| {
                if blocks.is_empty() { "nothing".into() } else { blocks.join(" ") }
            };
            _ = writeln!(text, "      opt has {}; we have {}", list(opt_blocks), list(our_blocks));
            text.extend(lines.iter().filter(|_| self.diff).map(diff_line));
        }
        text.extend(verdict.text_differences.iter().filter(|_| self.diff).map(diff_line));
        text
    }
}

fn diff_line(line: &Line) -> String {
    let (sign, style) = match line.side {
        Side::Both => (' ', PLAIN),
        Side::Opt => ('-', RED),
        Side::Ours => ('+', GREEN),
    };
    format!("      {style}{sign} {}{style:#}\n", line.text)
}

fn simplified(module: &Module, chosen: &[usize], simplifier: &Simplifier) -> Result<Module> {
    let replacements = module.map_functions(chosen, |mut f| {
        Ok((simplifier.run(&mut f)?.steps() > 0).then(|| Replacement::of(&f)))
    })?;
    oracle::ours(module, replacements.into_iter().flatten())
}

/// `path` itself, or the modules and source files directly in it if it is a folder.
fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries =
        path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|cause| Error::io("read", path, &cause))?;
    files.retain(|file| {
        let is_module = file.extension().is_some_and(|it| it == "ll" || it == "bc");
        (is_module || Language::of(file).is_some()) && file.is_file()
    });
    if files.is_empty() {
        return Err(Error::new(format!("{} holds no .ll, .bc or source file", path.display())));
    }
    files.sort();
    Ok(files)
}
