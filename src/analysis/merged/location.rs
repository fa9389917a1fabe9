//! The debug location of one instruction that replaces two: as much of the two as agrees.

use crate::ir::{Function, Location, Metadata, ModuleFacts};

/// How many scopes, or inlined calls, are followed outwards.
const DEEPEST: usize = 64;

/// Line 0 of the function, which means no line at all.
pub fn nowhere(f: &Function) -> Option<Metadata> {
    let scope = f.subprogram()?;
    let location =
        Location { line: 0, column: 0, scope, inlined_at: None, is_implicit: false, atom: None };
    Some(Metadata::Location(location.into()))
}

/// Whether both stand for one place in the source.
pub fn is_same_place(f: &Function, a: Option<&Metadata>, b: Option<&Metadata>) -> bool {
    let place =
        |node| Some(Location { atom: None, is_implicit: false, ..f.facts().location(node?)? });
    a == b || place(a) == place(b)
}

pub fn merge(f: &Function, a: &Metadata, b: &Metadata) -> Option<Metadata> {
    if a == b {
        return Some(a.clone());
    }
    let facts = f.facts();
    let (a, b) = (frames(facts, a), frames(facts, b));
    // Both lie in one inlined call up to some depth. Below that they may still pass through the
    // same functions, as when one function is inlined on both paths.
    let in_one_call = |(a, b): &(&Location, &Location)| {
        a.inlined_at == b.inlined_at
            && scopes(facts, a.scope).last() == scopes(facts, b.scope).last()
    };
    let Some(depth) = a.iter().zip(&b).take_while(in_one_call).count().checked_sub(1) else {
        return nowhere(f);
    };
    let mut merged = a[depth].inlined_at.clone();
    for (a, b) in a.iter().zip(&b).skip(depth) {
        let Some(location) = merge_frames(facts, a, b, merged.clone()) else { break };
        merged = Some(Metadata::Location(location.into()));
    }
    merged
}

/// `None` if the two are in different functions.
fn merge_frames(
    facts: &ModuleFacts,
    a: &Location,
    b: &Location,
    inlined_at: Option<Metadata>,
) -> Option<Location> {
    let around_b: Vec<_> = scopes(facts, b.scope).collect();
    let scope = scopes(facts, a.scope).find(|scope| around_b.contains(scope))?;
    let line = if a.line == b.line { a.line } else { 0 };
    let column = if (a.line, a.column) == (b.line, b.column) { a.column } else { 0 };
    // A group means something only within one call. The lowest rank is the most important.
    let is_one_step = a.line == b.line && a.inlined_at == b.inlined_at;
    let atom = a.atom.into_iter().chain(b.atom).min().filter(|_| is_one_step);
    Some(Location {
        line,
        column,
        scope,
        inlined_at,
        is_implicit: a.is_implicit && b.is_implicit,
        atom,
    })
}

/// The locations of the calls that the code was inlined for, outermost first, and then its own.
fn frames(facts: &ModuleFacts, location: &Metadata) -> Vec<Location> {
    let caller = |inner: &Location| facts.location(inner.inlined_at.as_ref()?);
    let mut frames: Vec<_> =
        std::iter::successors(facts.location(location), caller).take(DEEPEST).collect();
    frames.reverse();
    frames
}

/// The scope and the blocks around it, up to its function.
fn scopes(facts: &ModuleFacts, scope: u32) -> impl Iterator<Item = u32> {
    let outer = |&inner: &u32| {
        let is_block =
            facts.node(inner)?.trim_start_matches("distinct ").starts_with("!DILexicalBlock");
        facts.numeric_field(inner, "scope").filter(|_| is_block)
    };
    std::iter::successors(Some(scope), outer).take(DEEPEST)
}
