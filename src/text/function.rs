//! The top level of a module, and the blocks of its functions.

use std::borrow::Cow;

use super::cursor::Cursor;
use super::instruction::{Instruction, Statement, statements};
use super::token::{Kind, first, is_number, locals, symbol, tokens};
use super::{lines, spanning};

pub enum Entity<'t> {
    Function(FunctionText<'t>),
    /// Any line outside a function: a declaration, an [`assignment`], a comment, or no IR at all.
    Line(&'t str),
}

/// A function with a body.
#[derive(Clone, Copy)]
pub struct FunctionText<'t> {
    /// From its `; Function Attrs` comment or its `define` to its `}`.
    pub text: &'t str,
    /// The `define` line.
    pub header: &'t str,
    /// The lines between that one and the `}`.
    pub body: &'t str,
    /// Without a line that starts with `}`, it ends where the next function or the text does.
    pub is_closed: bool,
}

pub struct BlockText<'t> {
    /// As printed, or the number of an entry that has no label.
    pub label: Cow<'t, str>,
    /// Any number of them may be terminators.
    pub instructions: Vec<Instruction<'t>>,
}

pub fn entities(text: &str) -> impl Iterator<Item = Entity<'_>> {
    let (mut lines, mut ahead, mut above) = (lines(text), None, "");
    std::iter::from_fn(move || {
        let header = ahead.take().or_else(|| lines.next())?;
        let comment = std::mem::replace(&mut above, header);
        if !header.trim_ascii_start().starts_with("define ") {
            return Some(Entity::Line(header));
        }
        let end = lines.find(|line| ends_a_body(line));
        let brace = end.filter(|line| line.trim_ascii_start().starts_with('}'));
        ahead = end.filter(|_| brace.is_none());
        let inside = spanning(text, header, end.map_or(&text[text.len()..], |line| &line[..0]));
        let start = if comment.starts_with("; Function Attrs") { comment } else { header };
        Some(Entity::Function(FunctionText {
            text: spanning(text, start, brace.unwrap_or(inside)),
            header,
            body: &inside[inside.len().min(header.len() + 1)..],
            is_closed: brace.is_some(),
        }))
    })
}

fn ends_a_body(line: &str) -> bool {
    let code = line.trim_ascii_start();
    match code.as_bytes() {
        [b'd', ..] => code.starts_with("define ") || code.starts_with("declare "),
        bytes => matches!(bytes, [b'}', ..]),
    }
}

pub fn functions(text: &str) -> impl Iterator<Item = FunctionText<'_>> {
    entities(text).filter_map(|entity| match entity {
        Entity::Function(function) => Some(function),
        Entity::Line(_) => None,
    })
}

/// The two sides of a line such as `@table = …`, `!7 = …` or `attributes #2 = …`.
pub fn assignment(line: &str) -> Option<(&str, &str)> {
    let line = line.strip_prefix("attributes ").unwrap_or(line);
    let name = tokens(line).next().filter(|_| line.starts_with(['@', '!', '#']))?;
    Some((name.text, line[name.span.end..].strip_prefix(" = ")?))
}

/// What stands between the `@` and the parameters in a `define` line.
///
/// A name that was demangled in place has brackets of its own, as in `@square(int)(i32 %0)`.
pub fn function_name(header: &str) -> &str {
    let Some(global) = first(Kind::Global, header) else { return "" };
    let mut text = Cursor::new(&header[global.span.end..]);
    while let Some(open) = text.rest.find('(') {
        text.rest = &text.rest[open..];
        let name = &header[global.span.start + 1..header.len() - text.rest.len()];
        if text.bracketed().is_err() || !["(", "::", " const"].iter().any(|more| text.at(more)) {
            return name.trim_end();
        }
    }
    global.name()
}

impl<'t> FunctionText<'t> {
    /// As printed after the `@`, with its quotes.
    pub fn printed_name(&self) -> &'t str {
        function_name(self.header)
    }

    pub fn name(&self) -> String {
        symbol(self.printed_name())
    }

    /// A block starts at each label, even at one that was used before. Debug records are left out.
    pub fn blocks(&self) -> Vec<BlockText<'t>> {
        let mut blocks: Vec<BlockText> = Vec::new();
        for statement in statements(self.body) {
            match (statement, blocks.last_mut()) {
                (Statement::Label(label), _) => {
                    blocks.push(BlockText { label: label.into(), instructions: Vec::new() });
                }
                (Statement::Instruction(next), Some(block)) => block.instructions.push(next),
                (Statement::Instruction(first), None) => {
                    // An unnamed entry takes the number after those of the unnamed arguments.
                    let names = locals(self.header).filter_map(|(_, name)| name.get(1..));
                    let label = names.filter(|name| is_number(name)).count().to_string().into();
                    blocks.push(BlockText { label, instructions: vec![first] });
                }
                (Statement::Record(_), _) => {}
            }
        }
        blocks
    }
}
