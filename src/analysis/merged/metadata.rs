//! The metadata of one instruction that replaces two. What is not understood is dropped.

use crate::analysis::pointers::number_in;
use crate::analysis::range::Range;
use crate::ir::{Attachments, Function, Inst, Metadata, ModuleFacts};

/// Kinds that are kept if both instructions have the same node.
const KEPT_IF_SHARED: [&str; 16] = [
    "alias.scope",
    "callee_type",
    "captures",
    "fpmath",
    "invariant.group",
    "invariant.load",
    "llvm.access.group",
    "llvm.mem.parallel_loop_access",
    "mmra",
    "noalias",
    "noalias.addrspace",
    "nonnull",
    "nontemporal",
    "nosanitize",
    "noundef",
    "prof",
];

/// Type hierarchies are a few levels deep.
const DEEPEST_TYPE: usize = 32;

/// Without the debug location.
pub fn merge(f: &Function, a: &Inst, b: &Inst) -> Attachments {
    let mut merged = Attachments::default();
    for (kind, first) in a.metadata.iter() {
        let node = match (kind, b.metadata.get(kind)) {
            ("DIAssignID" | "llvm.preserve.access.index", _) | ("prof", None) => {
                Some(first.clone())
            }
            (_, None) => None,
            ("range", Some(second)) => either_range(f.facts(), first, second),
            ("tbaa", Some(second)) => common_type(f.facts(), first, second),
            ("align" | "dereferenceable" | "dereferenceable_or_null", Some(second)) => {
                [first, second].into_iter().min_by_key(|node| number_in(f, node)).cloned()
            }
            (_, Some(second)) => {
                (first == second && KEPT_IF_SHARED.contains(&kind)).then(|| first.clone())
            }
        };
        merged.set(kind, node);
    }
    if !a.metadata.has("prof") {
        merged.set("prof", b.metadata.get("prof").cloned());
    }
    merged
}

/// LLVM wants the ranges in signed order, with none that overlap or touch.
fn either_range(facts: &ModuleFacts, a: &Metadata, b: &Metadata) -> Option<Metadata> {
    if a == b {
        return Some(a.clone());
    }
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

/// An access of the nearest type that both accessed types descend from.
fn common_type(facts: &ModuleFacts, a: &Metadata, b: &Metadata) -> Option<Metadata> {
    if a == b {
        return Some(a.clone());
    }
    // A tag is `!{base, type, offset}` and a type `!{name, parent, 0}`. The root has only a name.
    let second_of_three = |node: u32| match facts.members(node)?.collect::<Vec<_>>()[..] {
        [_, second, _] => second.strip_prefix('!')?.parse::<u32>().ok(),
        _ => None,
    };
    let ancestors = |tag: &Metadata| {
        let accessed = if let Metadata::Node(tag) = *tag { second_of_three(tag) } else { None };
        std::iter::successors(accessed, |&ty| second_of_three(ty)).take(DEEPEST_TYPE)
    };
    let common = ancestors(a).find(|&ty| ancestors(b).any(|other| other == ty))?;
    second_of_three(common)
        .map(|_| Metadata::Inline(format!("!{{!{common}, !{common}, i64 0}}").into()))
}
