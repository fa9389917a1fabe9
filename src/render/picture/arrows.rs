//! A block's edges as arrows: one per target, labelled with all the ways to get there.

use indexmap::IndexMap;

use super::rows::wrap;
use super::{Arrow, heat};
use crate::render::theme::Stroke;
use crate::terminal::printable;
use crate::text::listing::{Block, EdgeKind};

const LABEL_COLUMNS: usize = 24;
/// Beyond this many values and ranges, a label only counts the rest.
const MOST_CASES: usize = 16;

pub fn of_block(block: &Block) -> Vec<Arrow> {
    let mut by_target: IndexMap<u32, Vec<&EdgeKind>> = IndexMap::new();
    // As in source code, a switch's default comes after its cases.
    let (defaults, others): (Vec<_>, Vec<_>) =
        block.edges.iter().partition(|edge| edge.kind == EdgeKind::Default);
    for edge in others.into_iter().chain(defaults) {
        by_target.entry(edge.to).or_default().push(&edge.kind);
    }
    let (mut probabilities, has_choice) = (heat::probabilities(block), by_target.len() > 1);
    let fans_out = fans_out(block);
    let arrow = |(to, kinds): (u32, Vec<&EdgeKind>)| {
        let is_unwind = kinds.contains(&&EdgeKind::Unwind);
        let is_on_fault_path = block.marks.on_path.iter().any(|&at| block.edges[at].to == to);
        let usual = if is_unwind { Stroke::Unwind } else { Stroke::Plain };
        let stroke = if is_on_fault_path { Stroke::FaultPath } else { usual };
        let mut label = wrap(&label(&kinds), LABEL_COLUMNS, 0);
        label.extend(probabilities.remove(&to).filter(|_| has_choice));
        if !fans_out && label.len() > 1 {
            // Beside a branch's edge there is room for one line.
            label = vec![label.join(" ")];
        }
        Arrow { to, label, stroke, is_unwind, is_on_fault_path }
    };
    by_target.into_iter().map(arrow).collect()
}

pub fn fans_out(block: &Block) -> bool {
    block.edges.len() > 2 || block.edges.iter().any(|edge| edge.kind == EdgeKind::Default)
}

fn label(kinds: &[&EdgeKind]) -> String {
    let (mut values, mut words) = (Vec::new(), Vec::new());
    for kind in kinds {
        match kind {
            EdgeKind::Case(value) => values.push(value.as_str()),
            EdgeKind::True => words.push("T"),
            EdgeKind::False => words.push("F"),
            EdgeKind::Default => words.push("default"),
            EdgeKind::Unwind => words.push("unwind"),
            EdgeKind::Indirect => words.push("indirect"),
            EdgeKind::Handler => words.push("handler"),
            EdgeKind::Jump | EdgeKind::Normal => {}
        }
    }
    words.dedup();
    let mut parts = ranges(values);
    parts.extend(words.into_iter().map(str::to_owned));
    printable(&parts.join(", "))
}

/// Case values in order, with three or more in a row as `48..57`.
fn ranges(mut values: Vec<&str>) -> Vec<String> {
    let number = |value: &str| value.parse::<i128>().ok();
    values.sort_by_key(|value| number(value));
    let follows = |a: &&str, b: &&str| {
        number(a).and_then(|a| a.checked_add(1)).is_some_and(|next| Some(next) == number(b))
    };
    let (mut parts, mut unnamed) = (Vec::new(), 0);
    for run in values.chunk_by(follows) {
        match run {
            _ if parts.len() >= MOST_CASES => unnamed += run.len(),
            [first, _, .., last] => parts.push(format!("{first}..{last}")),
            _ => parts.extend(run.iter().map(|&value| value.to_owned())),
        }
    }
    parts.extend((unnamed > 0).then(|| format!("and {unnamed} more")));
    parts
}
