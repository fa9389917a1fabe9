//! Two runs of a function: their paths, effects and results, and what they show.

use super::{BOLD, DIM, WARNING, count};
use crate::check::interpreter::{Comparison, Finding, Report, Site};
use crate::terminal::{GREEN, RED, printable};

/// How many stretches of a path, and how many effects, are shown at each end.
const AT_EACH_END: usize = 12;
/// The longest cycle, in blocks, whose trips are counted.
const LONGEST_CYCLE: usize = 64;

/// `function` is the symbol of the function that was run.
pub fn runs(function: &str, Comparison { before, after, finding }: &Comparison) -> String {
    let verdict = match finding {
        Finding::Same => format!("{GREEN}Same.{GREEN:#}"),
        Finding::Allowed(_) => format!("{GREEN}Allowed.{GREEN:#}"),
        Finding::Wrong(_) => format!("{}Wrong.{:#}", RED.bold(), RED.bold()),
        Finding::Unknown(_) => format!("{WARNING}Cannot tell.{WARNING:#}"),
    };
    let [before, after] =
        [("before", before), ("after", after)].map(|(side, it)| one_run(function, side, it));
    format!("{before}\n{after}\n{verdict} {}\n", printable(finding.in_words().1))
}

fn one_run(function: &str, heading: &str, report: &Report) -> String {
    let mut rows = path(report);
    let effects = report.effects.iter().map(|effect| {
        let aside = if effect.is_assumed { " (assumed)" } else { "" };
        format!("{}{aside}", effect.text)
    });
    let effects = abridged(effects.collect(), report.effect_count, "effect");
    rows.extend(
        effects
            .into_iter()
            .enumerate()
            .map(|(at, text)| (if at == 0 { "effects" } else { "" }, text)),
    );
    let sites = |name, site: &Option<Site>| {
        site.iter().flat_map(|site| place(function, name, site)).collect::<Vec<_>>()
    };
    rows.extend(sites("choice", &report.choice));
    rows.push((
        "result",
        report.outcome() + if report.result_may_vary { ", by one choice of several" } else { "" },
    ));
    rows.extend(sites("because", &report.undefined));
    rows.extend(sites("because", &report.stopped));
    rows.extend(sites("origin", &report.origin));
    let rows =
        rows.iter().map(|(name, text)| format!("  {DIM}{name:<8}{DIM:#} {}\n", printable(text)));
    format!("{BOLD}{heading}{BOLD:#}\n{}", rows.collect::<String>())
}

fn place(function: &str, name: &'static str, site: &Site) -> Vec<(&'static str, String)> {
    let callee = site.function.iter().filter(|it| *it != function).map(|it| format!(" of @{it}"));
    let callee: String = callee.collect();
    let code = site
        .block
        .iter()
        .zip(&site.instruction)
        .map(|(block, code)| ("", format!("`{code}` in %{block}{callee}")));
    std::iter::once((name, site.reason.clone())).chain(code).collect()
}

fn path(report: &Report) -> Vec<(&'static str, String)> {
    let labels = &report.labels;
    let name = |block: &crate::BlockId| labels[block].as_str();
    let (mut stretches, mut rest) = (Vec::new(), &report.blocks[..]);
    while !rest.is_empty() {
        let (length, trips) = cycle(rest);
        stretches.push((&rest[..length], trips));
        rest = &rest[length * trips..];
    }
    let is_cut = stretches.len() > 2 * AT_EACH_END + 1;
    let is_shown = |at: usize| !is_cut || at < AT_EACH_END || at >= stretches.len() - AT_EACH_END;
    let mut words = Vec::new();
    for (at, &(blocks, trips)) in stretches.iter().enumerate() {
        let names = || blocks.iter().map(name).collect::<Vec<_>>().join(" → ");
        match (is_shown(at), trips) {
            (true, 1) => words.push(names()),
            (true, _) => words.push(format!("({}) ×{trips}", names())),
            (false, _) => words.extend((at == AT_EACH_END).then(|| "…".to_owned())),
        }
    }
    let mut rows = vec![("path", words.join(" → "))];
    if is_cut {
        let counts = report.trips().blocks;
        let visits = labels.iter().map(|(block, label)| format!("{label} ×{}", counts[&block.0]));
        rows.push(("visits", abridged(visits.collect(), counts.len(), "block").join(", ")));
    }
    rows
}

/// The length of the cycle that covers most of the start of `path`, and its trips.
fn cycle<T: PartialEq>(path: &[T]) -> (usize, usize) {
    let trips = |length| path.chunks(length).take_while(|trip| *trip == &path[..length]).count();
    let mut best = (1, 1);
    for length in (1..=LONGEST_CYCLE.min(path.len() / 2)).filter(|&at| path[at] == path[0]) {
        // A multiple of a cycle that covers it covers no more.
        let is_new = length % best.0 != 0 || length > best.0 * best.1 / 2;
        let trips = if is_new { trips(length) } else { 0 };
        if trips > 1 && length * trips > best.0 * best.1 {
            best = (length, trips);
        }
    }
    best
}

/// `items` are the first of `total`.
fn abridged(mut items: Vec<String>, total: usize, noun: &str) -> Vec<String> {
    if total > 2 * AT_EACH_END + 1 {
        let end = if total == items.len() { total - AT_EACH_END } else { items.len() };
        let start = AT_EACH_END.min(end);
        let left_out = total - start - (items.len() - end);
        items.splice(start..end, [format!("… {} left out", count(left_out, noun))]);
    }
    items
}
