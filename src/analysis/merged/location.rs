//! The debug location of one instruction that replaces two: as much of the two as agrees.

use crate::ir::{Function, Location, Metadata, ModuleFacts};

/// How many scopes, or inlined calls, are followed outwards.
const DEEPEST: usize = 64;

/// Line 0 of the function, which means no line at all.
pub fn nowhere(f: &Function) -> Option<Metadata> {
    let location = Location { line: 0, column: 0, scope: f.subprogram()?, inlined_at: None };
    Some(Metadata::Location(location.into()))
}

pub fn merge(f: &Function, a: &Metadata, b: &Metadata) -> Option<Metadata> {
    if a == b {
        return Some(a.clone());
    }
    let facts = f.facts();
    let others: Vec<_> = frames(facts, b).collect();
    let merged = frames(facts, a).find_map(|a| {
        let b = others.iter().find(|b| b.inlined_at == a.inlined_at)?;
        let around_b: Vec<_> = scopes(facts, b.scope).collect();
        let scope = scopes(facts, a.scope).find(|scope| around_b.contains(scope))?;
        let line = if a.line == b.line { a.line } else { 0 };
        let column = if (a.line, a.column) == (b.line, b.column) { a.column } else { 0 };
        Some(Metadata::Location(Location { line, column, scope, ..a }.into()))
    });
    merged.or_else(|| nowhere(f))
}

/// The location, then that of the call it was inlined for, and so on.
fn frames(facts: &ModuleFacts, location: &Metadata) -> impl Iterator<Item = Location> {
    let caller = |inner: &Location| facts.location(&Metadata::Node(inner.inlined_at?));
    std::iter::successors(facts.location(location), caller).take(DEEPEST)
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
