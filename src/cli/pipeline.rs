//! `cfglens pipeline`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::console;
use super::diff::{self, is_page};
use super::gallery::PictureArgs;
use super::input::InputArgs;
use super::outputs::{Kind, Output, Outputs, ignoring_closed_pipe};
use super::quoting::QuotingArgs;
use crate::pipeline::experiment::{Calls, Experiments, Finding, Requests, Unroll};
use crate::pipeline::remarks::{self, Remark};
use crate::pipeline::report::{self, json, terminal};
use crate::pipeline::{CodeGenerator, History, Input, Observation, Optimizer, Pipeline, Subjects};
use crate::render::page::{Page, RulePage};
use crate::tools::{Language, Program};
use crate::{Error, Module, Result, files};

const DEFAULT_PASSES: &str = "default<O2>";
/// Our steps load the module once per run. They are left out where functions × bytes is above this.
const SMALL_MODULE: usize = 4_000_000;

/// Watch LLVM's own passes one by one, or inline one call or unroll one loop
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cfglens pipeline examples/passes.c -f sum -o sum.html
  cfglens pipeline examples/passes.c --inline square --unroll sum:9=4")]
pub struct Args {
    /// The pipeline, as for opt -passes [default: default<O2>]
    #[arg(long, value_name = "PIPELINE")]
    passes: Option<String>,
    /// Watch llc. It gets IR as it is, and source or --passes after opt
    #[arg(long)]
    codegen: bool,
    /// Print the pipeline as a tree, with the names that --until accepts
    #[arg(long, conflicts_with_all = ["output", "emit", "until"])]
    list: bool,
    /// Stop after this pass. N tells passes of one name apart, as in --list
    #[arg(long, value_name = "PASS[:N]")]
    until: Option<String>,
    /// Write a page, or a folder of pictures of the start and the end
    #[arg(short, long, value_name = "FILE.html|DIR")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write the result: IR, or bitcode for OUT.bc; after llc assembly, or an object for OUT.o
    #[arg(long, value_name = "OUT")]
    emit: Option<PathBuf>,
    /// Redo each run of simplifycfg with our rules [default: with -f, and in small modules]
    #[arg(long, overrides_with = "no_steps")]
    steps: bool,
    /// Show passes only
    #[arg(long)]
    no_steps: bool,
    /// Also show the remarks in this YAML file of clang -fsave-optimization-record
    #[arg(long, value_name = "FILE")]
    remarks: Vec<PathBuf>,
    /// A library with passes of your own
    #[arg(long = "load-pass-plugin", value_name = "LIB")]
    plugins: Vec<PathBuf>,
    /// One of simplifycfg's hidden limits, for opt and for our steps
    #[arg(long = "threshold", value_name = "NAME=N")]
    thresholds: Vec<String>,
    /// An argument for opt, such as -inline-threshold=500
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    opt_arg: Vec<String>,
    /// An argument for llc, such as -mtriple=aarch64
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, requires = "codegen")]
    llc_arg: Vec<String>,
    #[command(flatten)]
    quoting: QuotingArgs,

    /// Inline these calls. Without --passes, do nothing else
    #[arg(long, value_name = "[CALLER:]CALLEE", help_heading = "Experiments")]
    inline: Vec<Calls>,
    /// Keep the pipeline from inlining these calls
    #[arg(long, value_name = "[CALLER:]CALLEE", help_heading = "Experiments")]
    no_inline: Vec<Calls>,
    /// Make N copies of a loop's body, or one per trip for `full`. LOOP is a line or a header block
    #[arg(long, value_name = "FUNC:LOOP=N", help_heading = "Experiments")]
    unroll: Vec<Unroll>,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    pictures: PictureArgs,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let outside_remarks = self.read_remarks()?;
        let module = self.load()?;
        let (input, experiments) = self.prepare(&module)?;
        let subjects = self.subjects(&module, experiments.as_ref())?;
        let mut pipeline = self.pipeline(&module, input, experiments.as_ref())?;
        if self.list {
            match self.json {
                true => console::print_raw(&console::json(&json::plan(&pipeline.plan), true))?,
                false => console::print(terminal::tree(&pipeline.plan))?,
            }
            return Ok(ExitCode::SUCCESS);
        }
        pipeline.until = self.until.as_deref().map(|it| pipeline.plan.find(it)).transpose()?;

        let (outputs, [emit_output, page_output]) = self.reserve(&pipeline)?;
        let mut seen = observe(&pipeline, &subjects)?;
        seen.outcome.said.iter().for_each(console::aside);
        if let strays @ 1.. = seen.add_outside_remarks(outside_remarks) {
            console::note(format_args!(
                "left out {} on other functions",
                console::count(strays, "remark")
            ));
        }
        let failure = seen.outcome.failure.take();
        let findings = match (&experiments, &pipeline.optimizer, &failure) {
            (Some(experiments), Some(optimizer), None) => {
                experiments.findings(optimizer, &pipeline.input)?
            }
            _ => Vec::new(),
        };
        let emitted = self.emit.as_ref().filter(|_| failure.is_none());
        let emitted = emitted.map(|path| pipeline.result(path, &subjects, &seen)).transpose()?;
        if emitted.is_some() && seen.histories.len() > 1 && pipeline.stops_unevenly() {
            console::note(
                "emitting the module as it was when the last function got that far; others had gone on by then (-f chooses one)",
            );
        }

        let report = Report {
            name: module.name(),
            pipeline: &pipeline,
            findings,
            failure: failure.as_ref(),
        };
        let prints_result =
            emitted.is_some() && emit_output.as_ref().is_some_and(Output::is_standard);
        if let (Some(output), Some(result)) = (emit_output, emitted) {
            outputs.write(output, &result)?;
        }
        if !prints_result {
            ignoring_closed_pipe(self.print(&report, &seen.histories))?;
        }
        match (&self.output, page_output) {
            (Some(path), Some(output)) => {
                let page = page(&report, seen.histories)?;
                let html = self.quoting.html(&page, &self.input.path, &module);
                outputs.write(output, html.as_bytes())?;
                diff::commit_page(outputs, path)?;
            }
            (Some(folder), None) => self.draw(outputs, folder, &seen.histories)?,
            (None, _) => outputs.commit()?,
        }
        failure.map_or(Ok(ExitCode::SUCCESS), |error| Err(error.about(module.name())))
    }

    /// With the outputs of `--emit` and of the page.
    fn reserve(&self, pipeline: &Pipeline) -> Result<(Outputs, [Option<Output>; 2])> {
        let inputs = [&self.input.path].into_iter().chain(&self.plugins).chain(&self.remarks);
        let outputs = self.input.loading.outputs(inputs);
        if let Some(folder) = self.output.as_ref().filter(|path| !is_page(path)) {
            outputs.add_folder(folder)?;
        }
        let kind =
            if pipeline.reached_generator().is_some() { Kind::MachineCode } else { Kind::Module };
        let emit = self.emit.as_ref().map(|path| outputs.reserve(path, kind)).transpose()?;
        if !emit.as_ref().is_some_and(Output::is_standard) {
            outputs.reserve_standard_output()?;
        }
        let page = self.output.as_ref().map_or(Ok(None), |it| diff::reserve_page(&outputs, it))?;
        Ok((outputs, [emit, page]))
    }

    /// Whether the experiments are all that is to happen.
    fn experiments_are_alone(&self) -> bool {
        self.passes.is_none() && !(self.inline.is_empty() && self.unroll.is_empty())
    }

    fn read_remarks(&self) -> Result<Vec<Remark>> {
        let mut all = Vec::new();
        for path in &self.remarks {
            let read = remarks::read(&files::without_byte_order_mark(&files::read(path)?));
            all.extend(read.map_err(|error| error.about(path.display()))?);
        }
        Ok(all)
    }

    /// Source is compiled for the pipeline's level, with line tables unless they would be emitted.
    fn load(&self) -> Result<Module> {
        let (path, mut loading) = (&self.input.path, self.input.loading.clone());
        let passes = self.passes.as_deref().unwrap_or(DEFAULT_PASSES);
        let named_level = ["default<O", "link<O", "lto<O"]
            .iter()
            .find_map(|it| passes.split_once(it)?.1.chars().next());
        let level =
            named_level.filter(|it| "0123sz".contains(*it) && !self.experiments_are_alone());
        if let (Some(language), true) =
            (Language::of(path), self.emit.is_none() || !self.unroll.is_empty())
        {
            let flag = if language == Language::Rust {
                "-Cdebuginfo=line-tables-only"
            } else {
                "-gline-tables-only"
            };
            loading.compiler_args.insert(0, flag.into());
        }
        // At -O0 clang marks every function `noinline`, which only an experiment overrules.
        loading.module(path, level.unwrap_or(if self.experiments_are_alone() { '0' } else { '2' }))
    }

    /// The module as the tools get it: with the experiments' marks, and without `optnone`.
    fn prepare(&self, module: &Module) -> Result<(Input, Option<Experiments>)> {
        let (inline, no_inline, unroll) = (&self.inline, &self.no_inline, &self.unroll);
        let requests =
            Requests { inline, no_inline, unroll, are_alone: self.experiments_are_alone() };
        let (mut bytes, mut experiments) = (module.source().to_vec(), None);
        if inline.len() + no_inline.len() + unroll.len() > 0 {
            let (marks, text) =
                Experiments::mark(module, &requests).map_err(|it| it.about(module.name()))?;
            (bytes, experiments) = (text.into_bytes(), Some(marks));
        }
        if module.facts().any_function_has("optnone") && !self.input.loading.respect_optnone {
            console::note(
                "ignoring `optnone`, which makes LLVM skip most passes (`--respect-optnone` keeps it)",
            );
            bytes = self.input.loading.opt()?.without_optnone(&bytes)?;
        }
        // The file itself where it will do, because its name is part of the result.
        let path = &self.input.path;
        let is_plain_file =
            path.is_file() && !path.starts_with("/dev") && !path.starts_with("/proc");
        let input = match is_plain_file && files::read(path)? == bytes {
            true => Input::File(path.clone()),
            false => Input::Bytes(bytes),
        };
        Ok((input, experiments))
    }

    fn subjects(&self, module: &Module, experiments: Option<&Experiments>) -> Result<Subjects> {
        let (patterns, definitions) = (&self.input.loading.functions, module.definitions());
        let concerned = experiments.filter(|_| self.experiments_are_alone() && patterns.is_empty());
        let names = match concerned {
            Some(experiments) => experiments.functions(),
            None => module
                .select(patterns)?
                .into_iter()
                .map(|at| definitions[at].name.readable())
                .collect(),
        };
        if definitions.is_empty() {
            console::note(format_args!("{} defines no function", module.name()));
        }
        let is_small = definitions.len() * module.text().len() <= SMALL_MODULE;
        let with_steps = self.steps || !self.no_steps && (is_small || !patterns.is_empty());
        let are_all = patterns.is_empty() && concerned.is_none();
        let with_timelines = self.output.as_deref().is_some_and(is_page);
        Ok(Subjects { names, are_all, in_module: definitions.len(), with_steps, with_timelines })
    }

    fn pipeline(
        &self,
        module: &Module,
        input: Input,
        experiments: Option<&Experiments>,
    ) -> Result<Pipeline> {
        let is_ready_for_llc =
            self.codegen && experiments.is_none() && Language::of(&self.input.path).is_none();
        let passes = match experiments {
            Some(experiments) if self.experiments_are_alone() => Some(experiments.passes()),
            _ => self.passes.clone().or((!is_ready_for_llc).then(|| DEFAULT_PASSES.to_owned())),
        };
        if passes.is_none() && !self.plugins.is_empty() {
            return Err(Error::new("plugins are loaded by opt, which does not run here")
                .with_remedy("add --passes"));
        }
        let optimizer = passes.map(|passes| self.optimizer(passes)).transpose()?;
        let llc = self.codegen.then(|| Program::Llc.find()).transpose()?;
        let generator = llc.map(|llc| CodeGenerator { llc, arguments: self.llc_arg.clone() });
        let target = module.text().lines().take_while(|line| !line.starts_with("define "));
        let target: Vec<_> = target.filter(|line| line.starts_with("target ")).collect();
        Pipeline::new(input, optimizer, generator, &target.join("\n"))
    }

    fn optimizer(&self, passes: String) -> Result<Optimizer> {
        if passes.trim().is_empty() {
            return Err(Error::new("there is no pass to run"));
        }
        // A bare file name would be looked for among the system's libraries.
        let locate =
            |path: &PathBuf| path.canonicalize().map_err(|cause| Error::io("load", path, &cause));
        let plugins = self.plugins.iter().map(locate).collect::<Result<_>>()?;
        let (thresholds, arguments) = (self.thresholds.clone(), self.opt_arg.clone());
        thresholds
            .iter()
            .try_fold(crate::Simplifier::new(crate::Profile::default()), |it, limit| {
                it.threshold(limit)
            })?;
        Ok(Optimizer { opt: self.input.loading.opt()?, passes, plugins, thresholds, arguments })
    }

    fn print(&self, report: &Report, histories: &[History]) -> Result<()> {
        if self.json {
            let value = json!({
                "version": json::VERSION,
                "input": report.name,
                "pipeline": report.pipeline.describe(),
                "functions": histories.iter().map(json::function).collect::<Vec<_>>(),
                "experiments": report.findings,
                "error": report.failure.map(Error::to_string),
            });
            return console::print_raw(&console::json(&value, true));
        }
        let mut parts = Vec::new();
        for history in histories.iter().filter(|_| self.output.is_none()) {
            let graphs = self.experiments_are_alone().then(|| terminal::graphs(history));
            parts.push(terminal::table(history) + &graphs.unwrap_or_default());
        }
        parts.extend((!report.findings.is_empty()).then(|| terminal::findings(&report.findings)));
        console::print(parts.join("\n"))
    }

    fn draw(&self, outputs: Outputs, folder: &Path, histories: &[History]) -> Result<()> {
        let ends = |it: &History| [&it.start, it.end()].map(|state| state.listing(&it.name));
        let pairs: Vec<_> = histories.iter().map(ends).collect();
        diff::draw(&self.pictures, outputs, folder, &pairs, ["before", "after"])
    }
}

fn page(report: &Report, histories: Vec<History>) -> Result<Page> {
    let refused = report.findings.iter().filter(|finding| !finding.granted);
    let refused =
        refused.map(|it| format!("LLVM refused to {}: {}", it.request, it.report.join("; ")));
    let warnings: Vec<_> =
        report.failure.map(Error::to_string).into_iter().chain(refused).collect();
    let has_steps = histories.iter().flat_map(|it| &it.visits).any(|it| it.redone.is_some());
    Ok(Page {
        title: Path::new(report.name).file_name().unwrap_or_default().display().to_string(),
        subtitle: report.pipeline.describe(),
        warning: (!warnings.is_empty()).then(|| warnings.join("\n")),
        functions: histories.into_iter().map(report::page::function).collect(),
        rules: if has_steps { RulePage::all()? } else { Vec::new() },
    })
}

/// What is said besides the functions' histories.
struct Report<'a> {
    name: &'a str,
    pipeline: &'a Pipeline,
    findings: Vec<Finding>,
    failure: Option<&'a Error>,
}

fn observe(pipeline: &Pipeline, subjects: &Subjects) -> Result<Observation> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}");
    let progress = ProgressBar::no_length().with_style(style.expect("a valid template"));
    let seen = pipeline.observe(subjects, &progress);
    progress.finish_and_clear();
    seen
}
