//! `cfglens pipeline`

use std::path::PathBuf;

use super::console;
use super::input::InputArgs;
use super::page::{self, QuotingArgs};
use super::pictures::PictureArgs;
use crate::Result;
use crate::input::Loader;
use crate::output::page::{of_passes, with_sources};
use crate::output::{Kind, Output, Outputs, ignoring_closed_pipe};
use crate::pipeline::experiment::{Calls, Unroll};
use crate::pipeline::{History, Pipeline, Request, Spectator};
use crate::render::page::Timeline;
use crate::render::passes::page::StepsOfRuns;
use crate::render::passes::{json, terminal};

const PROGRESS: &str = "{msg} {wide_bar} {percent}% {elapsed}";

/// Watch LLVM's own passes one by one, or inline one call or unroll one loop
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cfglens pipeline examples/passes.c -f sum -o sum.html
  cfglens pipeline examples/passes.c --inline square --unroll sum:9=4")]
pub struct Args {
    /// The pipeline, as for opt -passes [default: default<O2>, or the build's level]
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
    pub fn run(self) -> Result<()> {
        let request = self.request();
        let (module, mut pipeline) = request.prepare()?;
        if self.list {
            return match self.json {
                true => console::print_json(&json::plan(&pipeline.plan)),
                false => console::print(terminal::tree(&pipeline.plan)),
            };
        }
        let (outputs, [emit_output, page_output]) = self.reserve(&pipeline)?;
        let mut steps = StepsOfRuns::default();
        let keep_steps: &mut Spectator = &mut |run, trace, survivors, numbers| {
            let timeline = Timeline::of_trace("Before the pass", trace, survivors, Some(numbers))?;
            steps.insert(run, timeline);
            Ok(())
        };
        let spectator = page_output.is_some().then_some(keep_steps);
        let mut seen = console::with_progress(PROGRESS, |bar| pipeline.observe(bar, spectator))?;
        seen.outcome.said.iter().for_each(console::aside);
        pipeline.conclude(&mut seen, &console::note)?;
        let failure = seen.outcome.failure.clone();

        let emitted = self.emit.as_ref().zip(emit_output).filter(|_| failure.is_none());
        let prints_result = emitted.as_ref().is_some_and(|(_, output)| output.is_standard());
        if let Some((path, output)) = emitted {
            let result = pipeline.result(path, &seen)?;
            if seen.histories.len() > 1 && pipeline.stops_unevenly() {
                console::note(
                    "emitting the module as it was when the last function got that far; others had gone on by then (-f chooses one)",
                );
            }
            outputs.write(output, &result)?;
        }
        let (with_graphs, are_drawn) = (request.experiments_are_alone(), self.output.is_some());
        ignoring_closed_pipe(match self.json {
            _ if prints_result => Ok(()),
            true => console::print_json(&json::report(module.name(), &pipeline.describe(), &seen)),
            false => console::print(terminal::report(&seen, with_graphs, are_drawn)),
        })?;
        match (&self.output, page_output) {
            (Some(path), Some(output)) => {
                let page = of_passes(&module, pipeline.describe(), seen, steps)?;
                let folders = &self.quoting.folders;
                let html = with_sources(&page, request.path, &module, folders, &console::note);
                page::commit(outputs, output, path, &html)?;
            }
            (Some(folder), None) => {
                let ends =
                    |it: &History| [&it.start, it.end()].map(|state| state.listing(&it.name));
                let mut pairs: Vec<_> = seen.histories.iter().map(ends).collect();
                let annotator = self.pictures.annotator(&request.loader, &self.quoting)?;
                let (start, end) = ((request.path, &module), || pipeline.module_at_end(&seen));
                self.pictures.annotate_ends(&annotator, &mut pairs, start, end)?;
                self.pictures.draw_pairs(outputs, folder, &pairs, ["before", "after"])?;
            }
            (None, _) => outputs.commit()?,
        }
        failure.map_or(Ok(()), |error| Err(error.about(module.name())))
    }

    fn request(&self) -> Request<'_> {
        Request {
            path: &self.input.path,
            loader: Loader {
                with_line_tables: self.pictures.source,
                ..self.input.loading.loader()
            },
            passes: self.passes.as_deref(),
            codegen: self.codegen,
            until: self.until.as_deref(),
            emits: self.emit.is_some(),
            steps: (self.steps || self.no_steps).then_some(self.steps),
            remark_files: &self.remarks,
            plugins: &self.plugins,
            thresholds: &self.thresholds,
            opt_args: &self.opt_arg,
            llc_args: &self.llc_arg,
            inline: &self.inline,
            no_inline: &self.no_inline,
            unroll: &self.unroll,
        }
    }

    /// With the outputs of `--emit` and of the page.
    fn reserve(&self, pipeline: &Pipeline) -> Result<(Outputs, [Option<Output>; 2])> {
        let inputs = [&self.input.path].into_iter().chain(&self.plugins).chain(&self.remarks);
        let outputs = self.input.loading.outputs(inputs);
        if let Some(folder) = self.output.as_ref().filter(|path| !page::is_page(path)) {
            outputs.add_folder(folder)?;
        }
        let kind =
            if pipeline.reached_generator().is_some() { Kind::MachineCode } else { Kind::Module };
        let emit = self.emit.as_ref().map(|path| outputs.reserve(path, kind)).transpose()?;
        if !emit.as_ref().is_some_and(Output::is_standard) {
            outputs.reserve_standard_output()?;
        }
        let page = self.output.as_ref().map_or(Ok(None), |it| page::reserve(&outputs, it))?;
        Ok((outputs, [emit, page]))
    }
}
