//! The top level of a module, and the blocks of its functions.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memrchr};

use super::cursor::Cursor;
use super::instruction::{Instruction, Statement, statements};
use super::spanning;
use super::token::{Kind, first, is_number, locals, symbol, tokens};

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
    /// Without a line that starts with `}`, it runs to the next `define … {`, or to the end.
    pub is_closed: bool,
}

pub struct BlockText<'t> {
    /// As printed, or the number of an entry that has no label.
    pub label: Cow<'t, str>,
    /// Any number of them may be terminators.
    pub instructions: Vec<Instruction<'t>>,
}

pub fn entities(text: &str) -> impl Iterator<Item = Entity<'_>> {
    let (mut rest, mut above) = (text, "");
    std::iter::from_fn(move || {
        let header = (!rest.is_empty()).then(|| take_line(&mut rest))?;
        let comment = std::mem::replace(&mut above, header);
        if !starts_with(header, "define ") {
            return Some(Entity::Line(header));
        }
        let body = take_body(&mut rest);
        let is_closed = starts_with(rest, "}");
        let start = if comment.starts_with("; Function Attrs") { comment } else { header };
        let text = spanning(text, start, if is_closed { take_line(&mut rest) } else { body });
        Some(Entity::Function(FunctionText { text, header, body, is_closed }))
    })
}

fn starts_with(line: &str, code: &str) -> bool {
    line.trim_ascii_start().starts_with(code)
}

fn take_line<'t>(text: &mut &'t str) -> &'t str {
    let line = &text[..memchr(b'\n', text.as_bytes()).unwrap_or(text.len())];
    *text = &text[text.len().min(line.len() + 1)..];
    line
}

/// Bodies are most of a module, so only their few lines with a brace are looked at.
fn take_body<'t>(text: &mut &'t str) -> &'t str {
    let (start, mut ahead) = (*text, *text);
    *text = &start[start.len()..];
    while let Some(brace) = memchr2(b'{', b'}', ahead.as_bytes()) {
        ahead = &ahead[memrchr(b'\n', &ahead.as_bytes()[..brace]).map_or(0, |end| end + 1)..];
        if starts_with(ahead, "}") || starts_with(ahead, "define ") {
            *text = ahead;
            break;
        }
        take_line(&mut ahead);
    }
    &start[..start.len() - text.len()]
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

impl<'t> FunctionText<'t> {
    /// What stands between the `@` and the parameters in the header, with any quotes.
    ///
    /// A name that was demangled in place has brackets of its own, as in `@square(int)(i32 %0)`.
    pub fn printed_name(&self) -> &'t str {
        let header = self.header;
        let Some(global) = first(Kind::Global, header) else { return "" };
        let mut text = Cursor::new(&header[global.span.end..]);
        while let Some(open) = text.rest.find('(') {
            text.rest = &text.rest[open..];
            let name = &header[global.span.start + 1..header.len() - text.rest.len()];
            if text.bracketed().is_err() || !["(", "::", " const"].iter().any(|more| text.at(more))
            {
                return name.trim_end();
            }
        }
        global.name()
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
