//! Each name is defined once, and is used as what it is.

use std::borrow::Cow;

use super::Finding;
use super::blocks::Body;
use crate::text::listing::FaultKind;
use crate::text::{Cursor, is_number, unescaped_bytes};

/// Each has the slice of the text where it stands.
#[derive(Clone, Copy)]
pub enum Definition<'t> {
    Parameter(&'t str),
    Block(usize, &'t str),
    /// A block, and a position in it.
    Instruction((usize, usize), &'t str),
}

impl<'t> Definition<'t> {
    pub fn block(&self) -> Option<usize> {
        if let Self::Block(block, _) = self { Some(*block) } else { None }
    }

    fn parts(self) -> (&'static str, &'t str) {
        match self {
            Self::Parameter(at) => ("a parameter", at),
            Self::Block(_, at) => ("a block", at),
            Self::Instruction(_, at) => ("a value", at),
        }
    }
}

/// The same for all spellings of a name. `"5"` is a name, and `5` a number.
pub fn key(name: &str) -> Cow<'_, str> {
    if !name.starts_with('"') {
        return name.into();
    }
    let bytes: Vec<u8> = unescaped_bytes(name.trim_matches('"')).collect();
    let plain = bytes.escape_ascii().to_string();
    if plain.parse::<u64>().is_ok() { format!("\"{plain}\"").into() } else { plain.into() }
}

/// Without the quotes that it does not need.
pub fn shown(name: &str) -> &str {
    let bare = name.trim_matches('"');
    let is_word = Cursor::new(bare).word() == bare && !bare.is_empty();
    if is_word && !is_number(bare) { bare } else { name }
}

pub fn check<'t>(body: &Body<'_, 't>) -> Vec<Finding<'t>> {
    let mut findings = duplicates(body);
    for (site, instruction) in body.instructions() {
        let mut add = |kind, name, message| findings.push(Finding::new(kind, site, name, message));
        let entries = instruction.phi_entries().unwrap_or_default();
        for name in instruction.targets().chain(entries.iter().map(|entry| entry.block)) {
            match (body.block_named(name), shown(name)) {
                (None, label) => {
                    add(FaultKind::UndefinedLabel, name, format!("no block is labelled %{label}"))
                }
                (Some(0), label)
                    if instruction.is_terminator() && body.definitions(name).len() == 1 =>
                {
                    let message =
                        format!("%{label} is the entry block, which no branch may lead to");
                    add(FaultKind::BranchToEntry, name, message);
                }
                _ => {}
            }
        }
        let incoming = entries.iter().filter_map(|entry| entry.value?.strip_prefix('%'));
        for name in instruction.uses().chain(incoming) {
            let problem = match body.definitions(name) {
                [] => "is not defined in this function",
                [Definition::Block(..)] => "is a block, and not a value",
                _ => continue,
            };
            add(FaultKind::UndefinedValue, name, format!("%{} {problem}", shown(name)));
        }
    }
    findings
}

fn duplicates<'t>(body: &Body<'_, 't>) -> Vec<Finding<'t>> {
    let mut findings = Vec::new();
    for definitions in body.names.values() {
        let (what, first) = definitions[0].parts();
        for &again in &definitions[1..] {
            let (kind, block, instruction) = match again {
                Definition::Parameter(_) => (FaultKind::DuplicateValue, 0, None),
                Definition::Block(block, _) => (FaultKind::DuplicateLabel, block, None),
                Definition::Instruction((block, at), _) => {
                    (FaultKind::DuplicateValue, block, Some(at))
                }
            };
            let (at, line) = (again.parts().1, body.source.line(first));
            let name = match (again, at.strip_prefix('%')) {
                (Definition::Block(..), _) => format!("%{}", body.blocks[block].label),
                (Definition::Instruction(..), None) => "its number".to_owned(),
                (_, name) => format!("%{}", shown(name.unwrap_or(at))),
            };
            let message = format!("{name} is defined already, as {what} on line {line}");
            findings.push(Finding { kind, block, instruction, at, message, path: Vec::new() });
        }
    }
    findings
}
