//! Phis come first in their block, and have one entry for each edge into it.

use std::collections::BTreeMap;

use super::Finding;
use super::blocks::Body;
use super::names::key;
use crate::terminal::count;
use crate::text::is_number;
use crate::text::listing::FaultKind;
use crate::text::written::PhiEntry;

/// Of one phi. A join of many blocks with many phis would otherwise have their product.
const MOST_MISMATCHES: usize = 8;

pub fn check<'t>(body: &Body<'_, 't>) -> Vec<Finding<'t>> {
    let mut edges_into = vec![BTreeMap::new(); body.blocks.len()];
    for from in 0..body.blocks.len() {
        body.successors(from).for_each(|to| *edges_into[to].entry(from).or_insert(0) += 1);
    }
    let (mut findings, are_edges_known) = (Vec::new(), !body.has_duplicate_labels());
    for (site @ (block, at), phi) in body.instructions().filter(|it| it.1.opcode() == "phi") {
        let mut add =
            |kind, message| findings.push(Finding::new(kind, site, phi.ends()[0], message));
        let above = at.checked_sub(1).map(|above| body.blocks[block].instructions[above]);
        if let Some(above) = above.filter(|it| it.opcode() != "phi" && !it.is_terminator()) {
            let message = format!(
                "phis must come first in a block, and this one follows `{}`",
                above.opcode()
            );
            add(FaultKind::MisplacedPhi, message);
        }
        if let Some(entries) = phi.phi_entries().filter(|_| are_edges_known) {
            let messages = mismatches(body, block, &entries, &edges_into[block]);
            messages.into_iter().for_each(|message| add(FaultKind::PhiMismatch, message));
        }
    }
    findings
}

/// `edges` says how many come from each predecessor.
fn mismatches(
    body: &Body,
    block: usize,
    entries: &[PhiEntry],
    edges: &BTreeMap<usize, usize>,
) -> Vec<String> {
    let mut values: BTreeMap<usize, Vec<Option<&str>>> = BTreeMap::new();
    for PhiEntry { value, block } in entries {
        body.block_named(block)
            .into_iter()
            .for_each(|it| values.entry(it).or_default().push(*value));
    }
    let here = &body.blocks[block].label;
    let missing = edges.keys().filter(|from| !values.contains_key(from)).map(|&from| {
        format!("the phi has no entry for %{}, which branches to %{here}", body.blocks[from].label)
    });
    // A block without its terminator may yet get the right one.
    let finished = values.iter().filter(|(from, _)| body.blocks[**from].ends_well());
    let wrong = finished.filter_map(|(from, values)| {
        let there = &body.blocks[*from].label;
        Some(match edges.get(from) {
            None => format!("the phi has an entry for %{there}, which does not branch to %{here}"),
            Some(&edges) if edges != values.len() => format!(
                "%{there} has {} to %{here}, and the phi needs an entry for each, but has {}",
                count(edges, "edge"),
                values.len()
            ),
            _ if values.iter().any(|&it| surely_differ(values[0], it)) => {
                format!("the phi has different values for its edges from %{there}")
            }
            _ => return None,
        })
    });
    missing.chain(wrong).take(MOST_MISMATCHES).collect()
}

/// A constant may have several spellings, such as `0`, `false` and `zeroinitializer`.
fn surely_differ(a: Option<&str>, b: Option<&str>) -> bool {
    match [a, b].map(|it| it?.strip_prefix('%').map(key)) {
        [None, None] => {
            let [a, b] = [a, b].map(|it| it.filter(|it| is_number(it))?.parse::<u128>().ok());
            a.zip(b).is_some_and(|(a, b)| a != b)
        }
        [a, b] => a != b,
    }
}
