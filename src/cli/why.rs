//! `cfglens why`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::console;
use super::input::LoadArgs;
use super::page::{self, QuotingArgs};
use super::watch::WatchArgs;
use crate::input::Loader;
use crate::output::{Kind, ignoring_closed_pipe};
use crate::pipeline::Request;
use crate::pipeline::why::{Focus, Question};
use crate::render::why::{self, Report, json, terminal};
use crate::{Result, files};

/// Say what LLVM made of a branch in your source, why, and what would change that
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cfglens why examples/hot-loop.c                  a table of the file's branches, hottest first
  cfglens why examples/hot-loop.c:9                one line
  cfglens why examples/all-four.ll:entry -f find   in IR without debug info, one block")]
pub struct Args {
    /// Source or IR, as for any command, and perhaps a place in it
    #[arg(value_name = "FILE[:LINE[:COLUMN]]")]
    place: PathBuf,
    /// Write a page, with the source beside the graph
    #[arg(short, long, value_name = "PAGE.html")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Try remedies, each with a compile of its own [default: for one line]
    #[arg(long, overrides_with = "no_remedies")]
    remedies: bool,
    /// Try none
    #[arg(long)]
    no_remedies: bool,
    /// The pipeline, as for opt -passes [default: default<O2>, or the build's level]
    #[arg(long, value_name = "PIPELINE")]
    passes: Option<String>,
    /// One of simplifycfg's hidden limits
    #[arg(long = "threshold", value_name = "NAME=N")]
    thresholds: Vec<String>,
    /// An experiment: keep these rules from firing in each run of simplifycfg
    #[arg(long, value_name = "RULE,…", value_delimiter = ',')]
    skip: Vec<String>,
    /// An experiment: let only these rules fire
    #[arg(long, value_name = "RULE,…", value_delimiter = ',')]
    only: Vec<String>,
    /// An argument for opt
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    opt_arg: Vec<String>,
    /// An argument for llc
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    llc_arg: Vec<String>,
    #[command(flatten)]
    quoting: QuotingArgs,
    #[command(flatten)]
    watching: WatchArgs,
    #[command(flatten)]
    loading: LoadArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (path, focus) = split(&self.place);
        self.watching.run(&path, self.output.as_deref(), || self.build(&path, focus))
    }

    fn build(&self, path: &PathBuf, focus: Focus) -> Result<()> {
        let outputs = self.loading.outputs([path]);
        let output = self.output.as_ref().map(|it| outputs.reserve(it, Kind::Page)).transpose()?;
        let prints = !output.as_ref().is_some_and(|it| it.is_standard());
        let is_table = focus == Focus::All;
        let with_remedies = self.remedies || !(self.no_remedies || is_table);
        let is_piped_source = path.as_os_str() == "-" && self.loading.language.is_some();
        let piped = is_piped_source.then(files::read_standard_input).transpose()?;
        let question =
            Question { request: self.request(path, piped.as_deref()), focus, with_remedies };
        let (module, answer) =
            console::with_progress(super::pipeline::PROGRESS, |bar| question.answer(bar))?;

        let (name, text) = crate::output::why::source(
            &answer,
            (path, piped.as_deref()),
            &module,
            &self.quoting.folders,
            &console::note,
        );
        let report = Report { answer: &answer, name: &name, lines: text.lines().collect() };
        ignoring_closed_pipe(match self.json {
            _ if !prints => Ok(()),
            true => console::print_json(&json::report(&report)),
            false if is_table && !with_remedies => console::print(terminal::table(&report)),
            false => console::print(terminal::details(&report)),
        })?;
        terminal::caveats(&report).iter().for_each(console::note);
        match self.output.as_ref().zip(output) {
            Some((path, output)) => page::commit(outputs, output, path, &why::page::html(&report)),
            None => Ok(()),
        }
    }

    fn request<'a>(&'a self, path: &'a Path, contents: Option<&'a [u8]>) -> Request<'a> {
        Request {
            path,
            loader: Loader { contents, ..self.loading.loader() },
            passes: self.passes.as_deref(),
            codegen: true,
            optimizes_ir: true,
            until: None,
            emits: false,
            steps: None,
            remark_files: &[],
            plugins: &[],
            thresholds: &self.thresholds,
            opt_args: &self.opt_arg,
            llc_args: &self.llc_arg,
            inline: &[],
            no_inline: &[],
            unroll: &[],
            inline_only: &[],
            skip: &self.skip,
            only: &self.only,
        }
    }
}

/// clap would take `-:9`, a line of standard input, for a flag. So it gets to see `:9`.
pub fn unflag_piped_place(word: &mut OsString) {
    if let Some(focus) = word.to_str().and_then(|it| it.strip_prefix("-:")) {
        *word = format!(":{focus}").into();
    }
}

/// A name may hold a colon, so the file is the longest beginning that exists.
fn split(place: &Path) -> (PathBuf, Focus) {
    let text = place.to_str().filter(|_| !place.exists()).unwrap_or_default().trim_end_matches(':');
    let mut cuts = text.match_indices(':').map(|(at, _)| (&text[..at], &text[at + 1..]));
    let found = cuts.clone().rfind(|(file, _)| Path::new(file).exists()).or_else(|| cuts.next());
    let Some((file, rest)) = found else { return (place.to_owned(), Focus::All) };
    let (line, column) = rest.split_once(':').map_or((rest, None), |(line, it)| (line, Some(it)));
    let focus = match (line.parse(), column.map(str::parse).transpose()) {
        (Ok(line), Ok(column)) => Focus::Line(line, column),
        _ => Focus::Block(rest.trim_start_matches('%').to_owned()),
    };
    (if file.is_empty() { "-" } else { file }.into(), focus)
}
