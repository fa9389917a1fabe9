//! `draw --with-opt`: the real `opt`'s graphs, its result, and how ours compares.

use std::mem::take;

use super::Args;
use crate::cli::console;
use crate::cli::input::Input;
use crate::listing::Listing;
use crate::parity::{self, Agreement, Totals};
use crate::render::picture::{Detail, Picture};
use crate::trace::Trace;
use crate::{Error, Module, Result};

pub struct Report {
    /// One for each chosen function.
    pub functions: Vec<ByOpt>,
    expected_difference: Option<String>,
}

pub struct ByOpt {
    pub dot_before: String,
    pub dot_after: String,
    result: Listing,
    agreement: Agreement,
    version: u32,
}

pub fn run(args: &Args, input: &Input, traces: &[Trace]) -> Result<Report> {
    let (module, loading) = (&input.module, &args.input.loading);
    let opt = loading.opt()?;
    let version = opt.version()?;
    let about_input = |error: Error| error.about(module.name());
    let theirs =
        opt.simplifycfg(module.source(), &args.rules.for_opt(loading)).map_err(about_input)?;
    let graphs =
        |source| opt.dot_cfg(source, args.pictures.detail().names_only).map_err(about_input);
    let (before, after) = rayon::join(|| graphs(module.source()), || graphs(&theirs));
    let (mut before, mut after) = (before?, after?);

    let theirs = Module::parse("opt's result", theirs)?;
    let ours = Module::parse("the result", module.print_with(traces.iter().map(Trace::after)));
    let ours = ours.map_err(|error| about_input(Error::internal(error)))?;
    let verdicts =
        parity::compare(module.text().as_bytes(), theirs.text().as_bytes(), ours.text().as_bytes());
    let results = theirs.map_functions(&input.chosen, |f| Ok(f.listing()))?;
    let functions = input.chosen.iter().zip(results).map(|(&index, result)| ByOpt {
        dot_before: take(&mut before[index]),
        dot_after: take(&mut after[index]),
        result,
        agreement: verdicts[index].agreement,
        version,
    });
    let expected_difference = args.rules.expected_difference(version);
    Ok(Report { functions: functions.collect(), expected_difference })
}

impl Report {
    pub fn print(&self) -> Result<()> {
        let totals: Totals = self.functions.iter().map(|function| function.agreement).collect();
        if self.functions.len() > 1 {
            console::print(format!("against opt: {totals}\n"))?;
        }
        if let Some(why) =
            self.expected_difference.as_ref().filter(|_| totals.same_ir < totals.changed)
        {
            console::note(why);
        }
        Ok(())
    }
}

impl ByOpt {
    pub fn verdict(&self) -> String {
        let (graph, code) = match self.agreement {
            Agreement::Unchanged | Agreement::SameIr => ("same graph as", " and same IR"),
            Agreement::SameGraph => ("same graph as", ", but different IR"),
            Agreement::DifferentGraph => ("different graph from", ""),
        };
        format!("{graph} opt {}{code}", self.version)
    }

    pub fn picture(&self, detail: Detail) -> Picture {
        let mut picture = Picture::of(&self.result, &format!("opt {}", self.version), detail);
        picture.caption += &format!("; {}", self.agreement);
        picture
    }
}
