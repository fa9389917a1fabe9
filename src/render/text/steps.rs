//! A trace in words, each step with its diff.

use super::{DIM, RULE, WARNING, count, title};
use crate::check::prover::Verdict;
use crate::ir::Function;
use crate::terminal::{GREEN, RED};
use crate::trace::{BackEdgeSearch, BlockDiff, Sign, Step, Trace};

const MOST_BACK_EDGES: usize = 12;

/// A paragraph at a time, since the whole can be far larger than the trace.
/// `verdicts` has one for each step, or none at all.
pub fn steps(trace: &Trace, verdicts: &[Verdict]) -> impl Iterator<Item = String> {
    let (mut replay, mut searches) = (trace.replay(), trace.searches().iter().peekable());
    let paragraphs = (0..=trace.steps().len()).map(move |taken| {
        let mut text = String::new();
        while let Some(search) = searches.next_if(|search| search.after_steps == taken) {
            if !search.edges.is_empty() {
                text += &back_edges(search, replay.function());
            }
        }
        if let Some((step, diffs)) = replay.advance_with_diff() {
            text += &one_step(taken + 1, step, &diffs);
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

fn one_step(number: usize, step: &Step, diffs: &[BlockDiff]) -> String {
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
    for (sign, line) in diffs.iter().flat_map(|diff| &diff.lines) {
        let style = match sign {
            Sign::Removed => RED,
            Sign::Added => GREEN,
            Sign::Kept | Sign::Gap => DIM,
        };
        text += &format!("     {style}{} {line}{style:#}\n", sign.mark());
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
    format!(
        "\n  ·  {RULE}back edges{RULE:#} {DIM}(FindFunctionBackedges){DIM:#}\n     \
         A depth-first walk finds {}: {}. {targets} during this sweep.\n",
        count(search.edges.len(), "back edge"),
        edges.join(", ")
    )
}
