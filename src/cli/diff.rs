//! `cfglens diff`

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::input::LoadArgs;
use super::pictures::{self, PROGRESS, PictureArgs};
use super::{as_is, console, page};
use crate::Result;
use crate::input::{Input, Loader};
use crate::matching::modules::{Comparison, Pair};
use crate::output::drawing::draw_pairs;
use crate::output::gallery::is_standard_output;
use crate::output::ignoring_closed_pipe;
use crate::output::origin::Origin;
use crate::output::page::of_modules;
use crate::text::listing::Listing;
use crate::text::{functions, symbol, written};

/// Draw how the graphs of two modules differ
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cfglens diff old.ll new.ll -o diff.html")]
pub struct Args {
    /// The old module: .ll, .bc, source, or - for standard input
    #[arg(value_name = "A")]
    old: PathBuf,
    /// The new module
    #[arg(value_name = "B")]
    new: PathBuf,
    /// A folder for pictures, a page, or - to print one picture
    #[arg(short, long, value_name = "DIR|FILE.html", default_value = "cfg")]
    output: PathBuf,
    /// Print JSON, with the pairs of blocks
    #[arg(long)]
    json: bool,
    #[arg(long, help = as_is::HELP, conflicts_with_all = ["prepare", "source", "heat"])]
    as_is: bool,
    #[command(flatten)]
    quoting: page::QuotingArgs,

    #[command(flatten)]
    loading: LoadArgs,
    #[command(flatten)]
    pictures: PictureArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let outputs = self.loading.outputs([&self.old, &self.new]);
        pictures::leave_room_for_json(self.json.then_some(&self.output))?;
        if !is_standard_output(&self.output) {
            outputs.reserve_standard_output()?;
        }
        let page_output = page::reserve(&outputs, &self.output)?;
        let loader = Loader { with_line_tables: self.pictures.source, ..self.loading.loader() };
        let (annotator, paths) =
            (self.pictures.annotator(&loader, &self.quoting)?, [&*self.old, &*self.new]);
        let inputs = (!self.as_is).then(|| loader.load_pair(paths)).transpose()?;
        let [(old_name, old), (new_name, new)] = match &inputs {
            None => loader.load_as_is(paths)?.map(|it| (it.name.clone(), as_is::comparable(&it))),
            Some(inputs) => inputs.each_ref().map(|it| (it.module.name().to_owned(), listings(it))),
        };
        let (mut comparison, names) = (Comparison::of(old, new), [&*old_name, &*new_name]);
        if let Some(inputs) = &inputs {
            let headers = inputs.each_ref().map(headers);
            comparison.mind_parameters(|side, name| {
                let function = headers[side].get(name).and_then(|it| written::Function::read(it));
                function.map(|it| it.parameters).unwrap_or_default()
            });
        }
        ignoring_closed_pipe(match self.json {
            true => console::print_json(&comparison.json()),
            false => pictures::report(Some(&self.output), comparison.summary(names)),
        })?;

        let is_shown = |pair: &Pair| {
            pair.change.is_some() || pair.has_faults() || !self.loading.functions.is_empty()
        };
        if let Some(output) = page_output {
            return page::commit(
                outputs,
                output,
                &self.output,
                &of_modules(&comparison, is_shown, names),
            );
        }
        let mut pairs: Vec<_> =
            comparison.pairs.into_iter().filter(is_shown).map(|it| it.listings).collect();
        for (side, (path, input)) in paths.iter().zip(inputs.iter().flatten()).enumerate() {
            let mut listings: Vec<_> = pairs.iter_mut().map(|pair| &mut pair[side]).collect();
            if !listings.is_empty() {
                annotator.complete(&input.module, &mut listings)?;
                annotator.quote(path, &input.module, &mut listings);
            }
        }
        if pairs.is_empty() && !is_standard_output(&self.output) {
            return Ok(());
        }
        let [old, new] = paths.map(|path| Origin::of(path, || format!("{pairs:?}")));
        let origin = old.compared_with(new);
        let gallery = self.pictures.gallery(outputs, &self.output, origin, false)?;
        console::with_progress(PROGRESS, |bar| draw_pairs(&pairs, names, &gallery, bar))?;
        pictures::close(gallery).map(drop)
    }
}

fn listings(input: &Input) -> Vec<Listing> {
    let all: Vec<_> = functions(input.module.text()).collect();
    input.chosen.iter().map(|&at| all[at].listing()).collect()
}

/// The first line of each function, by its symbol.
fn headers(input: &Input) -> FxHashMap<String, &str> {
    functions(input.module.text()).map(|it| (symbol(it.printed_name()), it.header)).collect()
}
