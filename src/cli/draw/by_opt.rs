//! `draw --with-opt`: the real `opt`'s graphs, its result, and how ours compares.

use std::mem::take;

use super::Args;
use crate::check::parity::{Agreement, Totals};
use crate::cli::input::Input;
use crate::cli::{console, oracle};
use crate::module::Replacement;
use crate::render::picture::{Detail, Picture};
use crate::text::listing::Listing;
use crate::trace::Trace;
use crate::{Module, Result};

pub struct Report {
    /// One for each chosen function.
    pub functions: Vec<ByOpt>,
    totals: Totals,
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
    let theirs = oracle::by_opt(module, &opt, &args.rules.for_opt(loading))?;
    let graphs = |of: &Module| {
        let graphs = opt.dot_cfg(of.source(), args.pictures.detail().names_only);
        graphs.map_err(|error| error.about(module.name()))
    };
    let (before, after) = rayon::join(|| graphs(module), || graphs(&theirs));
    let (mut before, mut after) = (before?, after?);

    let ours = oracle::ours(module, traces.iter().map(|trace| Replacement::of(trace.after())))?;
    let verdicts = oracle::verdicts(module, &theirs, &ours);
    let results = theirs.map_functions(&input.chosen, |f| Ok(f.listing()))?;
    let functions = input.chosen.iter().zip(results).map(|(&index, result)| ByOpt {
        dot_before: take(&mut before[index]),
        dot_after: take(&mut after[index]),
        result,
        agreement: verdicts[index].agreement,
        version,
    });
    let expected_difference = args.rules.expected_difference(version);
    let totals = input.chosen.iter().map(|&index| &verdicts[index]).collect();
    Ok(Report { functions: functions.collect(), totals, expected_difference })
}

impl Report {
    pub fn print(&self) -> Result<()> {
        let totals = self.totals;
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
