//! The parts of a printed module that the comparison reads.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::text::{Entity, FunctionText, Instruction, Kind, assignment, entities, rewrite};

/// Attachments that count with their contents, and those that count by being there.
const BY_CONTENT: [&str; 2] = ["prof", "range"];
const BY_PRESENCE: [&str; 5] = ["noundef", "nonnull", "align", "dereferenceable", "llvm.loop"];

pub struct Printed<'a> {
    /// What follows `!7 = `, `#2 = ` or `@table = `.
    definitions: FxHashMap<&'a str, &'a str>,
    functions: IndexMap<&'a str, FunctionText<'a>>,
}

/// A block's label with its `%`, and its instructions.
pub type Block = (String, Vec<String>);

impl<'a> Printed<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut definitions, mut functions) = (FxHashMap::default(), IndexMap::new());
        for entity in entities(text) {
            match entity {
                Entity::Function(it) => _ = functions.insert(it.printed_name(), it),
                Entity::Line(line) => definitions.extend(assignment(line)),
            }
        }
        Self { definitions, functions }
    }

    pub fn function_names(&self) -> impl Iterator<Item = &'a str> {
        self.functions.keys().copied()
    }

    /// The lines between a function's braces.
    pub fn body(&self, name: &str) -> &'a str {
        self.functions.get(name).map_or("", |function| function.body)
    }

    /// A function's `define` line and its blocks, each instruction on one line and without noise.
    pub fn function(&self, name: &str) -> (&'a str, Vec<Block>) {
        let Some(function) = self.functions.get(name) else { return ("", Vec::new()) };
        let resolve = |instruction: &Instruction| {
            let lines = instruction.text.lines().map(|line| self.resolve(line.trim()));
            lines.reduce(|code, more| code + " " + &more).unwrap_or_default()
        };
        let blocks = function.blocks().into_iter().map(|block| {
            (format!("%{}", block.label), block.instructions.iter().map(resolve).collect())
        });
        (function.header, blocks.collect())
    }

    /// Replaces the references that matter by what they refer to, and drops the others.
    fn resolve(&self, text: &str) -> String {
        rewrite(text, &[Kind::Metadata, Kind::AttributeGroup, Kind::Global], |out, token| {
            let is_table = token.name().trim_start_matches('"').starts_with("switch.table.");
            if token.kind == Kind::Global && is_table {
                return out.extend(self.definition(token.text).split(", align").next());
            }
            let Some(before) = out.strip_suffix(' ').filter(|_| token.is_reference()) else {
                return out.push_str(token.text);
            };
            match before.rsplit_once(", !").filter(|(_, kind)| !kind.contains([' ', ','])) {
                Some((_, kind)) if BY_CONTENT.contains(&kind) => {
                    *out += self.definition(token.text)
                }
                Some((code, kind)) if !BY_PRESENCE.contains(&kind) => out.truncate(code.len()),
                None if token.kind == Kind::Metadata && !before.ends_with("metadata") => {
                    *out += token.text
                }
                _ => _ = out.pop(),
            }
        })
    }

    pub fn definition<'b>(&'b self, name: &'b str) -> &'b str {
        self.definitions.get(name).copied().unwrap_or(name)
    }
}
