//! The metadata of one instruction that replaces two. What is not understood is dropped.

use indexmap::IndexSet;

use super::tbaa;
use crate::analysis::captures::{Components, captured_by};
use crate::analysis::fold::float;
use crate::analysis::pointers::number_in;
use crate::analysis::prelude::*;

/// Kinds that one instruction can bring along although the other has nothing to say.
const KEPT_IF_ALONE: [&str; 4] = ["prof", "invariant.group", "callsite", "memprof"];

/// Without the debug location. `kept` is the instruction that stays.
pub fn merge(f: &Function, kept: &Inst, other: &Inst) -> Attachments {
    let mut merged = Attachments::default();
    for (kind, node) in other.metadata.iter().filter(|(kind, _)| KEPT_IF_ALONE.contains(kind)) {
        merged.set(kind, Some(node.clone()));
    }
    for (kind, first) in kept.metadata.iter() {
        let node = match (kind, other.metadata.get(kind)) {
            ("DIAssignID" | "llvm.preserve.access.index", _) => Some(first.clone()),
            ("prof", Some(second)) if is_direct_call(kept) => total_count(f.facts(), first, second),
            (_, Some(second)) => of_both(f, kind, first, second),
            (_, None) => KEPT_IF_ALONE.contains(&kind).then(|| first.clone()),
        };
        merged.set(kind, node);
    }
    merged
}

/// What is true whichever of the two nodes is.
pub fn of_both(f: &Function, kind: &str, a: &Metadata, b: &Metadata) -> Option<Metadata> {
    let facts = f.facts();
    let if_same = || (a == b).then(|| a.clone());
    match kind {
        "callsite" | "memprof" => Some(a.clone()),
        "invariant.group" | "invariant.load" | "nonnull" | "nontemporal" | "nosanitize"
        | "noundef" | "alloc_token" | "mmra" => if_same(),
        "align" | "dereferenceable" | "dereferenceable_or_null" => {
            [a, b].into_iter().min_by_key(|node| number_in(f, node)).cloned()
        }
        "fpmath" => if_same().or_else(|| more_accurate(facts, a, b)),
        "range" => if_same().or_else(|| either_range(facts, a, b)),
        "noalias.addrspace" => if_same().or_else(|| shared_ranges(facts, a, b)),
        "tbaa" => if_same().or_else(|| tbaa::most_generic(facts, a, b)),
        "alias.scope" => if_same().or_else(|| either_scope(facts, a, b)),
        "noalias" | "llvm.mem.parallel_loop_access" => {
            if_same().or_else(|| Some(Metadata::tuple(&shared_members(facts, a, b)?)))
        }
        "llvm.access.group" => if_same().or_else(|| shared_groups(facts, a, b)),
        "callee_type" => if_same().or_else(|| Some(Metadata::tuple(&all_members(facts, a, b)?))),
        "captures" => if_same().or_else(|| either_capture(facts, a, b)),
        _ => None,
    }
}

fn is_direct_call(inst: &Inst) -> bool {
    matches!(inst.op, Op::Call(_)) && inst.call().is_some_and(|call| call.function().is_some())
}

/// A call has one weight, which says how often it runs. LLVM writes the sum in 64 bits.
fn total_count(facts: &ModuleFacts, a: &Metadata, b: &Metadata) -> Option<Metadata> {
    const NAME: &str = "!\"branch_weights\"";
    let count = |node| match facts.members_of(node).as_deref() {
        Some([NAME, .., count]) if count.starts_with("i64 ") => count[4..].parse().ok(),
        _ => facts.weights(node)?.counts.first().copied().map(u64::from),
    };
    Some(Metadata::tuple(&[NAME, &format!("i64 {}", count(a)?.saturating_add(count(b)?))]))
}

fn more_accurate(facts: &ModuleFacts, a: &Metadata, b: &Metadata) -> Option<Metadata> {
    let error = |node| float::parse(facts.members_of(node)?.first()?.strip_prefix("float ")?);
    Some(if error(a)? < error(b)? { a } else { b }.clone())
}

fn all_members<'a>(
    facts: &'a ModuleFacts,
    a: &'a Metadata,
    b: &'a Metadata,
) -> Option<Vec<&'a str>> {
    let members = facts.members_of(a)?.into_iter().chain(facts.members_of(b)?);
    Some(members.collect::<IndexSet<_>>().into_iter().collect())
}

fn shared_members<'a>(
    facts: &'a ModuleFacts,
    a: &'a Metadata,
    b: &'a Metadata,
) -> Option<Vec<&'a str>> {
    let others: IndexSet<_> = facts.members_of(b)?.into_iter().collect();
    Some(facts.members_of(a)?.into_iter().filter(|member| others.contains(member)).collect())
}

/// An access with no scope in some domain may be in any of them, so such a domain is left out.
fn either_scope(facts: &ModuleFacts, a: &Metadata, b: &Metadata) -> Option<Metadata> {
    let domain = |scope: &str| facts.members(scope.strip_prefix('!')?.parse().ok()?)?.nth(1);
    let domains =
        |list| Some(facts.members_of(list)?.into_iter().map(domain).collect::<IndexSet<_>>());
    let shared = &domains(a)? & &domains(b)?;
    let mut scopes = all_members(facts, a, b)?;
    scopes.retain(|scope| shared.contains(&domain(scope)));
    (!scopes.is_empty()).then(|| Metadata::tuple(&scopes))
}

/// A group is an empty node, and stands for the list of just itself.
fn shared_groups(facts: &ModuleFacts, a: &Metadata, b: &Metadata) -> Option<Metadata> {
    let [a, b] = [a, b].map(|node| match facts.members_of(node).as_deref() {
        Some([]) => Metadata::tuple(&[&node.to_string()]),
        _ => node.clone(),
    });
    match shared_members(facts, &a, &b)?[..] {
        [] => None,
        [only] => only.strip_prefix('!')?.parse().ok().map(Metadata::Node),
        ref groups => Some(Metadata::tuple(groups)),
    }
}

fn either_capture(facts: &ModuleFacts, a: &Metadata, b: &Metadata) -> Option<Metadata> {
    let either = captured_by(facts, a)?.union(captured_by(facts, b)?);
    let names: Vec<_> = either.names().iter().map(|name| format!("!\"{name}\"")).collect();
    (either != Components::ALL).then(|| Metadata::tuple(&[&names.join(", ")]))
}

/// These ranges do not wrap round.
fn shared_ranges(facts: &ModuleFacts, a: &Metadata, b: &Metadata) -> Option<Metadata> {
    let (a, b) = (facts.ranges(a)?, facts.ranges(b)?);
    let overlaps = a.iter().flat_map(|x| b.iter().map(|y| (x.0.max(y.0), x.1.min(y.1))));
    let shared: Vec<_> = overlaps.filter(|(first, end)| first < end).collect();
    (!shared.is_empty()).then(|| Metadata::Ranges(shared.into()))
}

/// LLVM wants the ranges in signed order, with none that overlap or touch.
fn either_range(facts: &ModuleFacts, a: &Metadata, b: &Metadata) -> Option<Metadata> {
    let mut listed = [facts.ranges(a)?, facts.ranges(b)?].concat();
    listed.sort_by_key(|(first, _)| first.signed());
    let meets = |x: Range, y: Range| {
        !x.intersection(y).is_empty() || x.end() == y.first() || y.end() == x.first()
    };
    let mut ranges: Vec<Range> = Vec::new();
    for (first, end) in listed {
        let range = Range::half_open(first, end);
        match ranges.last_mut() {
            Some(last) if meets(*last, range) => *last = last.union(range),
            _ => ranges.push(range),
        }
    }
    // The last may wrap round into the first ones.
    while let [first, .., last] = &mut ranges[..]
        && meets(*first, *last)
    {
        *last = last.union(*first);
        ranges.remove(0);
    }
    ranges.sort_by_key(|range| range.first().signed());
    let bounds = ranges.iter().map(|range| (range.first(), range.end()));
    (!ranges.iter().any(|range| range.is_full())).then(|| Metadata::Ranges(bounds.collect()))
}
