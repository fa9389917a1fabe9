//! Telling the IR in a text from what surrounds it: fences, prompts, banners and prose.

use crate::text::{Entity, Kind, entities, span_in, tokens};

/// The IR in `text`, with all else blanked out. Lines and columns stay where they were.
///
/// What looks like an attempt at IR stays too, so that LLVM reports it.
pub fn ir_in(text: &str) -> String {
    let lines: Vec<_> = text.lines().collect();
    // A function that lacks its `}` must not run on into the prose after its fence.
    let parts = lines.split_inclusive(|line| is_fence(line));
    let joined = |part: &[&str]| String::from_iter(part.iter().map(|it| without_prompt(it) + "\n"));
    parts.map(|part| top_level(&joined(part))).collect()
}

fn is_fence(line: &str) -> bool {
    let line = line.trim_start_matches(is_margin);
    line.starts_with("```") || line.starts_with("~~~")
}

/// Web pages indent with no-break spaces, and replies quote with `>`.
fn is_margin(next: char) -> bool {
    next.is_whitespace() || next == '>'
}

/// A REPL may print `ready> Read extern: ` and the IR on one line.
fn without_prompt(line: &str) -> String {
    let mut code = line.trim_start_matches(is_margin);
    if is_fence(line) || code.starts_with("define ") && !code.contains('@') {
        return String::new();
    }
    let after_prompt = ["define ", "declare ", "; ModuleID"].iter().find_map(|keyword| {
        let (prompt, rest) = code.split_at(code.find(keyword)?);
        let is_prompt = prompt.trim_end().ends_with([':', '>']) && !prompt.contains([';', '"']);
        (is_prompt && rest.contains(['@', '='])).then_some(rest)
    });
    code = after_prompt.unwrap_or(code);
    let margin =
        line[..line.len() - code.len()].chars().map(|it| if it == '\t' { it } else { ' ' });
    margin.chain(code.chars()).collect()
}

fn top_level(text: &str) -> String {
    let (mut kept, mut open_brackets, mut is_in_dump) = (String::new(), 0, false);
    for entity in entities(text) {
        match entity {
            Entity::Function(function) => {
                let lines = &function.text[span_in(function.text, function.header).start..];
                kept += lines.strip_suffix('\n').unwrap_or(lines);
            }
            Entity::Line(line) => {
                is_in_dump |= line.contains("*** IR Dump");
                // The dump of a loop has blocks outside any function.
                if open_brackets > 0 || is_entity(line) || !is_in_dump && is_stray_code(line) {
                    open_brackets = (open_brackets + bracket_balance(line)).max(0);
                    kept += line;
                }
            }
        }
        kept.push('\n');
    }
    kept
}

fn is_entity(line: &str) -> bool {
    let mut words = tokens(line);
    let Some(first) = words.next() else { return false };
    let mut next = || words.next().map_or("", |token| token.text);
    match (first.kind, first.text) {
        (Kind::Comment, _) => true,
        (Kind::Global, _) => next() == "=" || line.contains(" = "),
        (Kind::Local, _) => [next(), next()] == ["=", "type"],
        (Kind::Metadata, _) => next() == "=",
        (_, "declare") => line.contains('@'),
        (_, "attributes") => next().starts_with('#'),
        (_, "target") => matches!(next(), "triple" | "datalayout"),
        (_, "module") => next() == "asm",
        (_, word) => {
            word == "source_filename" || word.starts_with('$') && line.contains("= comdat")
        }
    }
}

/// An instruction outside a function, or a header whose `define` is misspelt.
fn is_stray_code(line: &str) -> bool {
    let line = line.trim();
    line.starts_with('%') && line.contains(" = ") || line.contains(" @") && line.ends_with('{')
}

/// A type or an initial value that is written by hand may go on over several lines.
fn bracket_balance(line: &str) -> isize {
    let step = |text| {
        isize::from(matches!(text, "{" | "[" | "(")) - isize::from(matches!(text, "}" | "]" | ")"))
    };
    // A demangled name may hold a `;`, so only a line that plainly goes on counts as open.
    let balance = tokens(line).map(|token| step(token.text)).sum();
    let last = tokens(line).filter(|token| token.kind != Kind::Comment).last();
    if last.is_some_and(|it| matches!(it.text, "{" | "[" | "(" | ",")) {
        balance
    } else {
        isize::min(balance, 0)
    }
}
