//! The types that a line of IR spells out, as text. They may name types that nothing defines.

use crate::ir::starts_type;
use crate::text::{Cursor, Instruction, Kind, span_in, tokens_of};

/// The first type, after any keywords and attributes.
pub fn first_type(text: &str) -> Option<&str> {
    let mut text = Cursor::new(text.trim_start());
    while !starts_type(text) {
        text.attribute().ok()?;
        text.skip_blanks();
    }
    let start = text;
    match text.peek()? {
        b'{' | b'[' | b'<' => text.bracketed(),
        _ if text.eat("%") => text.name(),
        _ if text.at("target") => text.attribute(),
        _ => Ok(text.word()),
    }
    .ok()?;
    loop {
        // Before LLVM 15, a pointer's type spelt what it points to, which may be a function.
        let mut ahead = text;
        ahead.skip_blanks();
        let is_longer = match ahead.peek() {
            Some(b'(') => ahead.bracketed().is_ok() && (ahead.at("*") || ahead.at(" addrspace(")),
            _ => ahead.eat("*") || ahead.at("addrspace(") && ahead.attribute().is_ok(),
        };
        if !is_longer {
            return Some(text.since(start));
        }
        text = ahead;
    }
}

/// What follows `part`, a slice of `text`.
pub fn after<'t>(text: &'t str, part: &str) -> &'t str {
    text[span_in(text, part).end..].trim_start()
}

/// The members of a list with commas, which ends with the text or at the bracket that closes it.
pub fn members(list: &str) -> impl Iterator<Item = &str> {
    let (mut signs, mut start) = (tokens_of(list, &[Kind::Punctuation]), Some(0));
    let all = std::iter::from_fn(move || {
        let (from, mut depth) = (start.take()?, 0);
        for sign in signs.by_ref() {
            depth += nesting(sign.text.as_bytes()[0]);
            if depth < 0 || depth == 0 && sign.text == "," {
                start = (depth == 0).then_some(sign.span.end);
                return Some(&list[from..sign.span.start]);
            }
        }
        Some(&list[from..])
    });
    all.map(str::trim).filter(|member| !member.is_empty())
}

pub fn nesting(sign: u8) -> isize {
    isize::from(b"([{<".contains(&sign)) - isize::from(b")]}>".contains(&sign))
}

/// The type of the operand that starts at byte `at` of a line.
pub fn type_of_operand(code: &str, at: usize) -> Option<&str> {
    let (mut depth, mut in_string) = (0, false);
    let boundary = code[..at].bytes().rposition(|sign| {
        in_string ^= sign == b'"';
        depth -= if in_string { 0 } else { nesting(sign) };
        !in_string && (depth < 0 || depth == 0 && matches!(sign, b',' | b'='))
    });
    let own = code[boundary.map_or(0, |it| it + 1)..at].trim_start();
    // The operands of an `add` or a `phi` share one type.
    first_type(own.trim_start_matches("metadata "))
        .or_else(|| first_type(Instruction::new(code).operation))
}
