//! `cfglens draw`, and the hidden `cfglens measure-layout` for scripts/bench_pictures.py.

use std::path::PathBuf;

use super::input::InputArgs;
use super::options::RuleArgs;
use super::page::QuotingArgs;
use super::pictures::{self, PROGRESS, PictureArgs};
use super::{as_is, console};
use crate::Result;
use crate::check::compare::Oracle;
use crate::input::Loader;
use crate::json::{object, written};
use crate::output::drawing::Drawing;
use crate::output::origin::Origin;
use crate::render::measure::measure;

/// Draw each function before and after, and what changed
#[derive(clap::Args)]
#[command(
    after_help = "For each function there are NAME.before, NAME.after, NAME.diff and NAME.pair.

Examples:
  cfglens draw examples/all-four.ll --profile basic --with-opt
  cfglens draw examples/three-returns.c --prepare sroa --steps -T png
  cfglens draw examples/all-four.ll --only-picture pair --bare -T pdf -o - > find.pdf"
)]
pub struct Args {
    /// The folder for the pictures, or - to print one
    #[arg(short, long, value_name = "DIR", default_value = "cfg")]
    output: PathBuf,

    /// Add the real opt's graphs, and say whether its result has the same graph as ours
    #[arg(long)]
    with_opt: bool,

    /// Add a picture of every step
    #[arg(long)]
    steps: bool,

    #[arg(long, help = as_is::HELP, conflicts_with_all = as_is::NEED_VALID_IR, conflicts_with_all = ["steps", "source", "heat"])]
    as_is: bool,

    #[command(flatten)]
    quoting: QuotingArgs,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    pictures: PictureArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        if self.as_is {
            return as_is::draw(&self.input, &self.pictures, &self.output);
        }
        let loading = &self.input.loading;
        let loader = Loader {
            with_line_tables: self.pictures.source,
            ..self.rules.loader(loading, self.with_opt)
        };
        let annotator = self.pictures.annotator(&loader, &self.quoting)?;
        let (input, simplifier) = self.rules.load_with(loader, &self.input)?;
        let traces = input.map(|f| simplifier.trace(f))?;
        let outputs = loading.outputs([&self.input.path]);
        let origin = Origin::of(&self.input.path, || input.module.text().to_owned());
        let gallery = self.pictures.gallery(outputs, &self.output, origin, self.with_opt)?;
        let mut drawing = Drawing::plan(&input, &traces, self.steps, &gallery)?;
        drawing.annotate(&annotator, &self.input.path, &traces)?;
        let (mut against_opt, mut excuse) = (String::new(), None);
        if self.with_opt {
            let oracle = Oracle { opt: loading.loader().opt()?, simplifier: &simplifier };
            let totals = drawing.add_opt(&oracle, &annotator, gallery.detail().names_only)?;
            against_opt.extend((traces.len() > 1).then(|| format!("against opt: {totals}\n")));
            excuse = oracle.expected_difference()?.filter(|_| totals.same_ir < totals.changed);
        }
        console::with_progress(PROGRESS, |bar| drawing.draw(&gallery, bar))?;

        let print = |text| pictures::report(Some(&self.output), text);
        print(drawing.summary() + &against_opt)?;
        excuse.iter().for_each(console::note);
        let is_idle = !traces.is_empty() && traces.iter().all(|trace| trace.steps().is_empty());
        if is_idle && !self.rules.stops_at_once() {
            loading.note_nothing_changed();
        }
        let written = gallery.close(&console::note, |line| print(line + "\n"))?;
        drawing.sweep(&self.output, &written, &console::note);
        Ok(())
    }
}

/// Print how fast each function is laid out, and how still it holds over its steps
#[derive(clap::Args)]
pub struct MeasureArgs {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl MeasureArgs {
    pub fn run(self) -> Result<()> {
        let (input, simplifier) = self.rules.load(&self.input, false)?;
        let traces = input.map(|f| simplifier.trace(f))?;
        let functions: Vec<_> = traces.iter().map(measure).collect();
        console::print_raw(format!("{}\n", written(object! { version: 1, functions })).as_bytes())
    }
}
