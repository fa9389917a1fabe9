//! Functions as LLVM prints them.
//!
//! The numbers of metadata nodes and attribute groups shift whenever any function changes, and a
//! dump does not say what they stand for. So listings leave them out, and debug records with them.

use super::{Builder, find_unquoted, split_comment};
use crate::listing::{EdgeKind, Line, Listing};
use crate::parity::printed::{is_number, leading_name, locals};

/// One function's text, from its `; Function Attrs` comment or its `define` to its `}`.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    /// As printed after the `@`, with its quotes.
    pub printed_name: &'a str,
    pub text: &'a str,
}

pub fn definitions(text: &str) -> impl Iterator<Item = Definition<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let find = |text: &str, pattern| memchr::memmem::find(text.as_bytes(), pattern);
        let define =
            if rest.starts_with("define ") { 0 } else { find(rest, &b"\ndefine "[..])? + 1 };
        let end = define + find(&rest[define..], b"\n}")? + 2;
        let above = rest[..define.saturating_sub(1)].rfind('\n').map_or(0, |at| at + 1);
        let start = if rest[above..].starts_with("; Function Attrs") { above } else { define };
        let name = printed_name(&rest[define..end]);
        let definition = Definition { printed_name: name, text: &rest[start..end] };
        rest = &rest[end..];
        Some(definition)
    })
}

/// The name in a `define` line.
pub fn printed_name(header: &str) -> &str {
    let header = header.lines().next().unwrap_or_default();
    find_unquoted(header, "@").map_or("", |at| leading_name(&header[at + 1..]))
}

/// A printed name without its quotes and `\XX` escapes.
pub fn symbol(printed: &str) -> String {
    let mut parts = printed.trim_matches('"').split('\\');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    while let Some(part) = parts.next() {
        match part.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            // Two backslashes stand for one.
            None => bytes.extend([b'\\'].iter().chain(parts.next().unwrap_or(part).as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Definition<'_> {
    pub fn name(&self) -> String {
        symbol(self.printed_name)
    }

    /// The text without what changes when only other functions do, or only the order of uses.
    pub fn essence(&self) -> String {
        let mut out = String::with_capacity(self.text.len());
        for line in self.text.lines().filter(|line| !line.starts_with("  uselistorder ")) {
            let code = if line.starts_with(';') { line } else { split_comment(line).0 };
            push_without_references(&mut out, code, "0");
            if !code.is_empty() {
                out.push('\n');
            }
        }
        out
    }

    pub fn listing(&self) -> Listing {
        let mut builder = Builder::default();
        let mut lines = self.text.lines().skip_while(|line| !line.starts_with("define "));
        let header = lines.next().unwrap_or_default();
        let mut lines = lines.filter(|line| !is_noise(line)).peekable();
        while let Some(line) = lines.next() {
            let label = leading_name(line);
            if !label.is_empty() {
                builder.start_block(label, label);
                continue;
            }
            if builder.blocks.is_empty() {
                let label = entry_number(header).to_string();
                builder.start_block(&label, &label);
            }
            let (code, mut comment) = split_comment(line.trim_start());
            let mut code = code.to_owned();
            while let Some(more) =
                lines.next_if(|it| it.starts_with("    ") || it.starts_with("  ]"))
            {
                let (more, last_comment) = split_comment(more.trim_start());
                code.extend([" ", more]);
                comment = last_comment;
            }
            let source = builder.source(comment);
            add_instruction(&mut builder, &code, Line { source, ..Line::default() });
        }
        builder.finish(&self.name())
    }
}

fn is_noise(line: &str) -> bool {
    let text = line.trim_start();
    text.is_empty() || text.starts_with([';', '#', '}']) || line.starts_with("  uselistorder ")
}

/// An unnamed entry takes the number after those of the unnamed arguments.
fn entry_number(header: &str) -> usize {
    let names = locals(header).filter_map(|(_, name)| name.strip_prefix('%'));
    names.filter(|name| is_number(name)).count()
}

fn add_instruction(builder: &mut Builder, text: &str, mut line: Line) {
    let (code, attachments) = text.split_at(find_unquoted(text, ", !").unwrap_or(text.len()));
    push_without_references(&mut line.code, code, "");
    push_without_references(&mut line.metadata, attachments, "");
    let from = builder.blocks.len() - 1;
    builder.edges.extend(edges(code).map(|(target, kind)| (from, target.to_owned(), kind)));
    builder.blocks[from].ends_in_unreachable = code == "unreachable";
    builder.blocks[from].lines.push(line);
}

/// Appends `text` with each `!12` and `#3` given `number`, or left out if that is empty.
fn push_without_references(out: &mut String, mut text: &str, number: &str) {
    while let Some(at) = memchr::memchr3(b'!', b'#', b'"', text.as_bytes()) {
        let is_quote = text[at..].starts_with('"');
        let length = if is_quote { leading_name(&text[at..]).len().max(1) } else { 1 };
        let (before, after) = text.split_at(at + length);
        let rest =
            if is_quote { after } else { after.trim_start_matches(|c: char| c.is_ascii_digit()) };
        if rest.len() == after.len() {
            out.push_str(before);
        } else if number.is_empty() {
            out.push_str(before[..at].trim_end());
        } else {
            out.extend([before, number]);
        }
        text = rest;
    }
    out.push_str(text);
}

/// The targets of a terminator, in the order of its successor slots.
fn edges(code: &str) -> impl Iterator<Item = (&str, EdgeKind)> {
    let operation = find_unquoted(code, " = ").map_or(code, |at| &code[at + 3..]);
    let opcode = operation.split(' ').next().unwrap_or_default();
    let is_jump = operation.starts_with("br label ");
    let targets = locals(operation)
        .filter_map(|(before, name)| Some((before.strip_suffix("label ")?, name.get(1..)?)));
    targets.enumerate().map(move |(slot, (before, target))| {
        let kind = match (opcode, slot) {
            _ if before.ends_with("unwind ") => EdgeKind::Unwind,
            ("br", 0) if !is_jump => EdgeKind::True,
            ("br", 1) => EdgeKind::False,
            ("switch", 0) => EdgeKind::Default,
            ("switch", _) => {
                let value = before.trim_end_matches(", ").rsplit(' ').next();
                EdgeKind::Case(value.unwrap_or_default().to_owned())
            }
            ("invoke" | "callbr", 0) => EdgeKind::Normal,
            ("indirectbr" | "callbr", _) => EdgeKind::Indirect,
            ("catchswitch", _) => EdgeKind::Handler,
            _ => EdgeKind::Jump,
        };
        (target, kind)
    })
}
