//! `cfglens pipeline`

use std::path::{Path, PathBuf};

use super::console;
use super::input::InputArgs;
use super::page::{self, QuotingArgs};
use super::pictures::{self, PictureArgs};
use super::watch::WatchArgs;
use crate::input::Loader;
use crate::input::log::{Contents, LogFile};
use crate::output::drawing::draw_pairs;
use crate::output::gallery::is_standard_output;
use crate::output::origin::Origin;
use crate::output::page::{of_passes, with_sources, with_sources_under};
use crate::output::passes::Passes;
use crate::output::{Kind, Output, Outputs, ignoring_closed_pipe};
use crate::pipeline::experiment::{Calls, Unroll};
use crate::pipeline::{History, Request, Spectator, saved};
use crate::render::page::Timeline;
use crate::render::passes::page::StepsOfRuns;
use crate::render::passes::{json, terminal};
use crate::text::listing::Listing;
use crate::{Error, Result};

const FROM_A_LOG: &str = "read from a log";
pub const PROGRESS: &str = "{msg} {wide_bar} {percent}% {elapsed}";

/// Watch LLVM's own passes one by one, live or in a log, or inline one call or unroll one loop
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cfglens pipeline examples/passes.c -f sum -o sum.html
  clang -O2 -c examples/passes.c -mllvm -print-changed 2>&1 | cfglens pipeline - -f sum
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
    /// Write a page, or a folder of pictures of the start and the end; - prints one picture
    #[arg(short, long, value_name = "FILE.html|DIR")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write the result: IR, or bitcode for OUT.bc; after llc assembly, or an object for OUT.o
    #[arg(long, value_name = "OUT")]
    emit: Option<PathBuf>,
    /// Redo each run of simplifycfg with our rules [default: with -f, and in small modules]. With -o DIR, also draw each pass that changed a graph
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
    #[command(flatten)]
    watching: WatchArgs,

    /// Inline these calls. Without --passes, do nothing else
    #[arg(long, value_name = "[CALLER:]CALLEE", help_heading = "Experiments")]
    inline: Vec<Calls>,
    /// Run the whole pipeline, but inline these calls and no others
    #[arg(long, value_name = "[CALLER:]CALLEE", help_heading = "Experiments")]
    inline_only: Vec<Calls>,
    /// Keep the pipeline from inlining these calls
    #[arg(long, value_name = "[CALLER:]CALLEE", help_heading = "Experiments")]
    no_inline: Vec<Calls>,
    /// Make N copies of a loop's body, or one per trip for `full`. LOOP is a line or a header block
    #[arg(long, value_name = "FUNC:LOOP=N", help_heading = "Experiments")]
    unroll: Vec<Unroll>,
    /// Leave these rules out of each run of simplifycfg
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Experiments")]
    skip: Vec<String>,
    /// Use only these rules in each run of simplifycfg
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Experiments")]
    only: Vec<String>,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    pictures: PictureArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let page = self.output.as_deref().filter(|path| page::is_page(path));
        self.watching.run(&self.input.path, page, || self.build())
    }

    fn build(&self) -> Result<()> {
        pictures::leave_room_for_json(self.folder().filter(|_| self.json))?;
        match self.input.loading.loader().sniff(&self.input.path)? {
            Contents::Log(log) => self.read(log),
            Contents::Other(contents) => self.observe(contents.as_deref()),
        }
    }

    fn read(&self, mut log: LogFile) -> Result<()> {
        if let Some(flag) = self.flag_for_a_live_run() {
            let error = Error::new(format!("{} is a log, and {flag} needs a live run", log.name));
            return Err(
                error.with_remedy(format!("leave out {flag}, or give the module or source"))
            );
        }
        let (outputs, [_, page_output]) = self.reserve(Kind::Module)?;
        let seen = saved::read(&mut log, &self.input.loading.functions)?;
        ignoring_closed_pipe(match self.json {
            true => console::print_json(&json::report(&log.name, FROM_A_LOG, &seen)),
            false => pictures::report(
                self.folder(),
                terminal::report(&seen, false, self.output.is_some()),
            ),
        })?;
        seen.gaps.iter().for_each(console::note);
        seen.outcome.failure.iter().for_each(console::note);
        match (&self.output, page_output) {
            (Some(path), Some(output)) => {
                let page = of_passes(&log.name, FROM_A_LOG.into(), seen, StepsOfRuns::default())?;
                let html = with_sources_under(&page, &self.quoting.folders, &console::note);
                page::commit(outputs, output, path, &html)
            }
            _ => self.draw(outputs, &seen.histories, |_, _| Ok(())),
        }
    }

    fn flag_for_a_live_run(&self) -> Option<&'static str> {
        let flags = [
            ("--passes", self.passes.is_some()),
            ("--prepare", self.input.loading.prepare.is_some()),
            ("--list", self.list),
            ("--source", self.pictures.source),
            ("--heat", self.pictures.heat),
            ("--until", self.until.is_some()),
            ("--emit", self.emit.is_some()),
            ("--steps", self.steps && self.folder().is_none()),
            ("--remarks", !self.remarks.is_empty()),
            ("--load-pass-plugin", !self.plugins.is_empty()),
            ("--threshold", !self.thresholds.is_empty()),
            ("--opt-arg", !self.opt_arg.is_empty()),
            ("--llc-arg", !self.llc_arg.is_empty()),
            ("--inline", !self.inline.is_empty()),
            ("--inline-only", !self.inline_only.is_empty()),
            ("--skip", !self.skip.is_empty()),
            ("--only", !self.only.is_empty()),
            ("--no-inline", !self.no_inline.is_empty()),
            ("--unroll", !self.unroll.is_empty()),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    /// Where pictures go, if any do.
    fn folder(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !page::is_page(path))
    }

    /// Commits the outputs, with the pictures that are asked for.
    fn draw(
        &self,
        outputs: Outputs,
        histories: &[History],
        annotate: impl FnOnce(&mut [[Listing; 2]], Option<&mut Passes>) -> Result<()>,
    ) -> Result<()> {
        let Some(folder) = self.folder() else { return outputs.commit() };
        let ends = |it: &History| [&it.start, it.end()].map(|state| state.listing(&it.name));
        let (mut pairs, mut passes) =
            (Vec::from_iter(histories.iter().map(ends)), Passes::of(histories));
        if self.steps {
            passes.check_size()?;
        }
        let origin = Origin::of(&self.input.path, || {
            format!("{:?}", Vec::from_iter(pairs.iter().map(|it| &it[0])))
        });
        annotate(&mut pairs, self.steps.then_some(&mut passes))?;
        let gallery = self.pictures.gallery(outputs, folder, origin, false)?;
        let progress = pictures::PROGRESS;
        let stems = console::with_progress(progress, |bar| {
            draw_pairs(&pairs, ["before", "after"], &gallery, bar)
        })?;
        if self.steps {
            console::with_progress(progress, |bar| passes.draw(&stems, &gallery, bar))?;
        }
        passes.sweep(&stems, folder, &pictures::close(gallery)?, &console::note);
        Ok(())
    }

    fn observe(&self, contents: Option<&[u8]>) -> Result<()> {
        let request = self.request(contents);
        let (module, mut pipeline) = request.prepare()?;
        if self.list {
            return match self.json {
                true => console::print_json(&json::plan(&pipeline.plan)),
                false => console::print(terminal::tree(&pipeline.plan)),
            };
        }
        let kind = pipeline.reached_generator().map_or(Kind::Module, |_| Kind::MachineCode);
        let (outputs, [emit_output, page_output]) = self.reserve(kind)?;
        let mut steps = StepsOfRuns::default();
        let keep_steps: &mut Spectator = &mut |run, trace, survivors, numbers| {
            let timeline = Timeline::of_trace("Before the pass", trace, survivors, Some(numbers));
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
            if prints_result && self.skip.len() + self.only.len() > 0 {
                console::note(format_args!("this is the result of {}", pipeline.describe()));
            }
            outputs.write(output, &result)?;
        }
        let (with_graphs, are_drawn) = (request.experiments_are_alone(), self.output.is_some());
        ignoring_closed_pipe(match self.json {
            _ if prints_result => Ok(()),
            true => console::print_json(&json::report(module.name(), &pipeline.describe(), &seen)),
            false => {
                pictures::report(self.folder(), terminal::report(&seen, with_graphs, are_drawn))
            }
        })?;
        match (&self.output, page_output) {
            (Some(path), Some(output)) => {
                let page = of_passes(module.name(), pipeline.describe(), seen, steps)?;
                let folders = &self.quoting.folders;
                let html = with_sources(&page, request.path, &module, folders, &console::note);
                page::commit(outputs, output, path, &html)?;
            }
            _ => self.draw(outputs, &seen.histories, |pairs, passes| {
                let annotator = self.pictures.annotator(&request.loader, &self.quoting)?;
                passes.into_iter().for_each(|it| it.annotate(&annotator, request.path, &module));
                let (start, end) = ((request.path, &module), || pipeline.module_at_end(&seen));
                self.pictures.annotate_ends(&annotator, pairs, start, end)
            })?,
        }
        failure.map_or(Ok(()), |error| Err(error.about(module.name())))
    }

    fn request<'a>(&'a self, contents: Option<&'a [u8]>) -> Request<'a> {
        Request {
            path: &self.input.path,
            loader: Loader {
                contents,
                with_line_tables: self.pictures.source,
                ..self.input.loading.loader()
            },
            passes: self.passes.as_deref(),
            codegen: self.codegen,
            optimizes_ir: false,
            until: self.until.as_deref(),
            emits: self.emit.is_some(),
            steps: (self.steps || self.no_steps).then_some(self.steps),
            remark_files: &self.remarks,
            plugins: &self.plugins,
            thresholds: &self.thresholds,
            opt_args: &self.opt_arg,
            llc_args: &self.llc_arg,
            inline: &self.inline,
            inline_only: &self.inline_only,
            no_inline: &self.no_inline,
            unroll: &self.unroll,
            skip: &self.skip,
            only: &self.only,
        }
    }

    /// With the outputs of `--emit` and of the page.
    fn reserve(&self, kind: Kind) -> Result<(Outputs, [Option<Output>; 2])> {
        let inputs = [&self.input.path].into_iter().chain(&self.plugins).chain(&self.remarks);
        let outputs = self.input.loading.outputs(inputs);
        let prints_picture = self.folder().is_some_and(is_standard_output);
        if let Some(folder) = self.folder().filter(|_| !prints_picture) {
            outputs.add_folder(folder)?;
        }

        let emit = self.emit.as_ref().map(|path| outputs.reserve(path, kind)).transpose()?;
        match (prints_picture, emit.as_ref().is_some_and(Output::is_standard)) {
            (true, true) => return Err(Error::new("`-o -` and --emit both want standard output")),
            (false, false) => outputs.reserve_standard_output()?,
            _ => {}
        }
        let page = self.output.as_ref().map_or(Ok(None), |it| page::reserve(&outputs, it))?;
        Ok((outputs, [emit, page]))
    }
}
