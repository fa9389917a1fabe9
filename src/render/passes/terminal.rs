//! The tree of passes, and a table per function.

use std::fmt::Write;

use crate::demangle::demangle;
use crate::matching::{Change, Size};
use crate::pipeline::experiment::Finding;
use crate::pipeline::history::{State, Visit};
use crate::pipeline::plan::Role;
use crate::pipeline::remarks::Remark;
use crate::pipeline::{History, Observation, Plan};
use crate::terminal::{BOLD, DIM, PLAIN, RED, count, printable};
use crate::text::listing::Block;

const MAX_REMARKS_PER_PASS: usize = 4;
const MAX_BLOCKS_LISTED: usize = 60;

pub fn tree(plan: &Plan) -> String {
    let mut out = String::new();
    for place in &plan.places {
        let indent = "  ".repeat(place.depth);
        let note = match place.role {
            Role::Implied => "(implied)".to_owned(),
            _ if place.options.is_empty() => place.title.clone(),
            _ => format!("<{}>", place.options),
        };
        let _ = match (place.does_work(), note.is_empty() || note == place.label) {
            (false, _) => writeln!(out, "{indent}{DIM}{}{DIM:#}", place.written()),
            (true, true) => writeln!(out, "{indent}{}", place.label),
            (true, false) => writeln!(out, "{indent}{}  {DIM}{note}{DIM:#}", place.label),
        };
    }
    out
}

/// A table for each function unless they `are_drawn`, then what came of the experiments.
pub fn report(seen: &Observation, with_graphs: bool, are_drawn: bool) -> String {
    let mut parts = Vec::new();
    for history in seen.histories.iter().filter(|_| !are_drawn) {
        let graphs = if with_graphs { graphs(history) } else { String::new() };
        parts.push(table(history) + &graphs);
    }
    parts.extend((!seen.findings.is_empty()).then(|| findings(&seen.findings)));
    parts.join("\n")
}

/// The passes that changed the function or remarked on it.
fn table(history: &History) -> String {
    let shown: Vec<_> = history.visits.iter().filter(|visit| !visit.is_idle()).collect();
    let width = shown.iter().map(|visit| pass_name(visit).chars().count()).fold(8, usize::max);
    let mut out = format!("{BOLD}{}{BOLD:#}\n", printable(&demangle(&history.name)));
    let _ = writeln!(
        out,
        "  {DIM}{:width$}  {:^13}  {:^13}  {:^15}  changed{DIM:#}",
        "pass", "blocks", "edges", "instructions"
    );
    for visit in shown {
        let sizes = sizes(visit.before.size(), visit.after.size());
        let style = if visit.change == Some(Change::Graph) { BOLD } else { PLAIN };
        let change = visit.change.map_or("nothing", Change::word);
        let name = pass_name(visit);
        let _ =
            writeln!(out, "  {style}{name:width$}  {sizes}  {change}{style:#}{}", our_steps(visit));
        add_remarks(&mut out, &visit.remarks, |remark| visit.block_of(remark));
    }
    let changes = history.visits.iter().filter(|visit| visit.change.is_some()).count();
    let sizes = sizes(history.start.size(), history.end().size());
    let runs = count(history.runs(), "run");
    let deletion = history.deletion().map(|how| format!("; then {how}")).unwrap_or_default();
    let _ = writeln!(out, "  {:width$}  {sizes}  by {changes} of {runs}{deletion}", "in all");
    add_remarks(&mut out, &history.remarks, |remark| history.block_of(remark));
    out
}

fn pass_name(visit: &Visit) -> String {
    let label = &visit.run.label;
    printable(&visit.loop_header().map_or(label.clone(), |header| format!("{label} on {header}")))
}

fn sizes(before: Size, after: Size) -> String {
    let pair = |old: usize, new: usize, width: usize| match old == new {
        true => format!("{old:>width$}   {:width$}", ""),
        false => format!("{old:>width$} → {new:<width$}"),
    };
    let blocks = pair(before.blocks, after.blocks, 5);
    let edges = pair(before.edges, after.edges, 5);
    format!("{blocks}  {edges}  {}", pair(before.instructions, after.instructions, 6))
}

fn our_steps(visit: &Visit) -> String {
    let Some(redone) = &visit.redone else { return String::new() };
    let steps = count(redone.steps.len(), "step");
    match redone.objection() {
        Some(objection) => format!("  {RED}{steps}: {objection}{RED:#}"),
        None if redone.steps.is_empty() => String::new(),
        None => format!("  {DIM}{steps}, ending as opt does{DIM:#}"),
    }
}

fn add_remarks<'a>(
    out: &mut String,
    remarks: &[Remark],
    block_of: impl Fn(&Remark) -> Option<&'a Block>,
) {
    for remark in remarks.iter().take(MAX_REMARKS_PER_PASS) {
        let source =
            remark.source.as_ref().map(|it| format!(" at {}:{}:{}", it.file, it.line, it.column));
        let block = block_of(remark).map(|block| format!(" in %{}", block.label));
        let place = source.unwrap_or_default() + &block.unwrap_or_default();
        let message = remark.message().split_whitespace().collect::<Vec<_>>().join(" ");
        let line = printable(&format!("{}{place}: {message}", remark.kind.word()));
        let _ = writeln!(out, "      {DIM}{line}{DIM:#}");
    }
    if let Some(more @ 1..) = remarks.len().checked_sub(MAX_REMARKS_PER_PASS) {
        let _ = writeln!(out, "      {DIM}and {more} more, in --json and on the page{DIM:#}");
    }
}

fn findings(findings: &[Finding]) -> String {
    let mut out = String::new();
    for finding in findings {
        let (style, verdict) = if finding.granted { (BOLD, "done") } else { (RED, "refused") };
        let _ = writeln!(out, "{}: {style}{verdict}{style:#}", printable(&finding.request));
        out.extend(finding.report.iter().map(|line| format!("  {}\n", printable(line))));
    }
    out
}

/// The graph at the start and at the end, as a list of each block's successors.
fn graphs(history: &History) -> String {
    format!("  before:\n{}  after:\n{}", graph(&history.start), graph(history.end()))
}

fn graph(state: &State) -> String {
    if state.blocks.len() > MAX_BLOCKS_LISTED {
        return format!("    {} blocks: `-o DIR` draws them\n", state.blocks.len());
    }
    let label = |id| state.blocks.iter().find(|it| it.id == id).map(|it| format!("%{}", it.label));
    let mut out = String::new();
    for block in &state.blocks {
        let targets: Vec<_> = block.edges.iter().filter_map(|edge| label(edge.to)).collect();
        let arrow = if targets.is_empty() { "" } else { " → " };
        let _ = writeln!(out, "    %{}{arrow}{}", block.label, targets.join(", "));
    }
    out
}
