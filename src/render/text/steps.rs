//! A trace in words, each step with its diff.

use std::collections::BTreeMap;

use super::{DIM, RULE, WARNING, count, title};
use crate::check::prover::Verdict;
use crate::graph::Loops;
use crate::ir::{BlockId, Function};
use crate::render::page::Sources;
use crate::terminal::{CYAN, GREEN, RED, YELLOW};
use crate::text::demangled;
use crate::trace::losses::in_brief;
use crate::trace::{BackEdgeSearch, BlockDiff, Sign, Step, Trace};

const MOST_QUOTES: usize = 6;
const MOST_BACK_EDGES: usize = 12;

/// A paragraph at a time, since the whole can be far larger than the trace.
/// `verdicts` has one for each step, or none at all.
pub fn steps(
    trace: &Trace,
    sources: Option<&Sources>,
    verdicts: &[Verdict],
) -> impl Iterator<Item = String> {
    let mut losses = trace.losses().map(in_brief);
    let (mut replay, mut searches) = (trace.replay(), trace.searches().iter().peekable());
    let paragraphs = (0..=trace.steps().len()).map(move |taken| {
        let mut text = String::new();
        while let Some(search) = searches.next_if(|search| search.after_steps == taken) {
            if !search.edges.is_empty() {
                text += &back_edges(search, replay.function());
            }
        }
        let matched = trace.steps().get(taken).map_or(&[][..], Step::blocks);
        let quotes = quotes(replay.function(), matched, sources, "     ");
        if let Some((step, diffs)) = replay.advance_with_diff() {
            text += &one_step(taken + 1, step, &quotes, &diffs);
            for loss in losses.next().unwrap_or_default() {
                text += &format!("     {YELLOW}!{YELLOW:#} {loss}\n");
            }
            let in_full = |it| super::proofs::in_full(&trace.before().name(), it, "     ");
            text.extend(verdicts.get(taken).map(|it| format!("     Verdict: {}", in_full(it))));
        }
        text
    });
    let heading = format!("{}: {}\n", title(&trace.before().name()), in_short(trace, "no step"));
    std::iter::once(heading).chain(paragraphs)
}

/// What the steps come to. `if_none` stands for their number where there are none.
pub fn in_short(trace: &Trace, if_none: &str) -> String {
    let (before, after) = (trace.before().block_count(), trace.after().block_count());
    match trace.steps().len() {
        0 => format!("{}, {if_none}", count(before, "block")),
        steps => format!("{before} → {} in {}", count(after, "block"), count(steps, "step")),
    }
}

/// The source lines of the terminators of `blocks`, in the order of the source.
pub(super) fn quotes(
    f: &Function,
    blocks: &[BlockId],
    sources: Option<&Sources>,
    indent: &str,
) -> String {
    let Some(sources) = sources else { return String::new() };
    let lines = blocks.iter().filter_map(|&block| f.source_line(f.terminator(block)));
    let lines: BTreeMap<_, _> = lines.map(|it| ((it.file.clone(), it.line), it)).collect();
    let quote = |line| format!("{indent}{CYAN}; {}{CYAN:#}\n", sources.cite(line));
    lines.values().take(MOST_QUOTES).map(quote).collect()
}

fn one_step(number: usize, step: &Step, quotes: &str, diffs: &[BlockDiff]) -> String {
    let rule = step.rule();
    let mark = if step.overridden().is_empty() {
        String::new()
    } else {
        format!(" {WARNING}forced{WARNING:#}")
    };
    let mut text = format!(
        "\n{number:>3}. {RULE}{}{RULE:#} {DIM}({}){DIM:#}{mark}\n     {}\n",
        rule.name,
        rule.llvm,
        step.explanation()
    );
    if let Some(danger) = step.unsoundness() {
        text += &format!("     {WARNING}Unsound, as in LLVM:{WARNING:#} {danger}.\n");
    }
    text += quotes;
    for (sign, line) in diffs.iter().flat_map(|diff| &diff.lines) {
        let style = match sign {
            Sign::Removed => RED,
            Sign::Added => GREEN,
            Sign::Kept | Sign::Gap => DIM,
        };
        text += &format!("     {style}{} {}{style:#}\n", sign.mark(), demangled(line));
    }
    text
}

fn back_edges(search: &BackEdgeSearch, f: &Function) -> String {
    let shown = search.edges.iter().take(MOST_BACK_EDGES);
    let mut edges: Vec<_> =
        shown.map(|edge| format!("%{} → %{}", f.label(edge.from), f.label(edge.to))).collect();
    if search.edges.len() > MOST_BACK_EDGES {
        edges.push(format!("and {} more", search.edges.len() - MOST_BACK_EDGES));
    }
    let targets = if search.edges.len() == 1 {
        "Its target counts as a loop header"
    } else {
        "Their targets count as loop headers"
    };
    let irreducible = Loops::new(f, f.entry()).irreducible;
    let caveat = match &irreducible[..] {
        [] => String::new(),
        [first, others @ ..] => format!(
            "     %{} → %{}{} closes an irreducible cycle, which has several ways in and so no true header.\n",
            f.label(first.from),
            f.label(first.to),
            if others.is_empty() { "" } else { ", for one," }
        ),
    };
    format!(
        "\n  ·  {RULE}back edges{RULE:#} {DIM}(FindFunctionBackedges){DIM:#}\n     \
         A depth-first walk finds {}: {}. {targets} during this sweep.\n{caveat}",
        count(search.edges.len(), "back edge"),
        edges.join(", ")
    )
}
