//! Tokens. Any text is a sequence of them, with blanks in between.

use std::ops::Range;

use super::cursor::Cursor;

/// The first character of a token decides its kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `%x`, `%"x y"`, `%3`: a value, a block or a type.
    Local,
    /// `@f`
    Global,
    /// `!3`, `!dbg`, `!"text"`, or the bare `!` of `!{`.
    Metadata,
    /// `#3`. The `#dbg_value` of a debug record looks like one too.
    AttributeGroup,
    /// A keyword, a type or a label.
    Word,
    Number,
    /// With its quotes. One that is never closed runs to the end of the text.
    String,
    /// Any other character, by itself.
    Punctuation,
    /// From `;` to the end of the line.
    Comment,
}

impl Kind {
    const fn starting_with(byte: u8) -> Self {
        match byte {
            b'%' => Self::Local,
            b'@' => Self::Global,
            b'!' => Self::Metadata,
            b'#' => Self::AttributeGroup,
            b'"' => Self::String,
            b';' => Self::Comment,
            b'-' | b'0'..=b'9' => Self::Number,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.' | b'+' | b'$' | b'\\' => Self::Word,
            _ => Self::Punctuation,
        }
    }

    const fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// What starts a word or a number may also stand inside one, or inside a name.
pub const IN_WORDS: u16 = Kind::Word.bit() | Kind::Number.bit();

/// For each byte, the bit of the kind that it starts. Blanks start none.
pub static STARTS: [u16; 256] = {
    let (mut table, mut byte) = ([0; 256], b'!');
    while byte < u8::MAX {
        table[byte as usize] = Kind::starting_with(byte).bit();
        byte += 1;
    }
    table
};

#[derive(Debug, Clone)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub span: Range<usize>,
}

impl<'t> Token<'t> {
    /// What follows the `%`, `@`, `!`, `#` or `;`, with any quotes.
    pub fn name(&self) -> &'t str {
        self.text.get(1..).unwrap_or_default()
    }

    /// Whether it is like `!12` or `#3`, whose numbers are given out across the whole module.
    pub fn is_reference(&self) -> bool {
        matches!(self.kind, Kind::Metadata | Kind::AttributeGroup) && is_number(self.name())
    }
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    scan(text, u16::MAX)
}

/// Leaps from one token of the `kinds` to the next, over any strings. That cannot find words or
/// numbers, which also stand inside names.
///
/// Unless comments are asked for, a `;` means nothing, so a sentence can be searched as well.
pub fn tokens_of<'t>(text: &'t str, kinds: &[Kind]) -> impl Iterator<Item = Token<'t>> + use<'t> {
    scan(text, kinds.iter().fold(0, |bits, kind| bits | kind.bit()))
}

pub fn first(kind: Kind, text: &str) -> Option<Token<'_>> {
    scan(text, kind.bit()).next()
}

fn scan(text: &str, wanted: u16) -> impl Iterator<Item = Token<'_>> {
    let (mut end, stops) = (0, wanted | Kind::String.bit());
    let found = std::iter::from_fn(move || {
        let is_a_stop = |byte| STARTS[usize::from(byte)] & stops != 0;
        let start = end + text[end..].bytes().position(is_a_stop)?;
        let kind = Kind::starting_with(text.as_bytes()[start]);
        end = text.len() - after_token(kind, Cursor::new(&text[start..])).len();
        Some(Token { kind, text: &text[start..end], span: start..end })
    });
    found.filter(move |token| token.kind.bit() & wanted != 0)
}

fn after_token(kind: Kind, mut text: Cursor<'_>) -> &str {
    if kind != Kind::String {
        text.skip_char();
    }
    match kind {
        Kind::Punctuation => {}
        Kind::Comment => return text.rest.find('\n').map_or("", |end| &text.rest[end..]),
        Kind::Word | Kind::Number => _ = text.word(),
        _ if text.at("\"") => return text.quoted().map_or("", |_| text.rest),
        _ => _ = text.word(),
    }
    text.rest
}

/// A copy of `text` in which `write` puts something in the place of each token of the `kinds`.
pub fn rewrite<'t>(
    text: &'t str,
    kinds: &[Kind],
    mut write: impl FnMut(&mut String, Token<'t>),
) -> String {
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for token in tokens_of(text, kinds) {
        out.push_str(&text[copied..token.span.start]);
        copied = token.span.end;
        write(&mut out, token);
    }
    out + &text[copied..]
}

/// Each `%name`, after the text between it and the one before. Any text at the end has an empty name.
pub fn locals(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let span = first(Kind::Local, text).map_or(text.len()..text.len(), |local| local.span);
        let (passed, rest) = text.split_at(span.end);
        text = rest;
        (!passed.is_empty()).then(|| passed.split_at(span.start))
    })
}

/// A line's code, and its comment without the `;`.
pub fn split_comment(line: &str) -> (&str, &str) {
    let comment = first(Kind::Comment, line);
    comment.map_or((line, ""), |comment| (line[..comment.span.start].trim_end(), comment.name()))
}

/// The pieces of `text` between the separators that stand outside quotes.
pub fn split_unquoted(text: &str, separator: char) -> impl Iterator<Item = &str> + Clone {
    let mut in_string = false;
    text.split(move |next| {
        in_string ^= next == '"';
        next == separator && !in_string
    })
}

/// Where `pattern` first stands outside quotes.
pub fn find_unquoted(text: &str, pattern: &str) -> Option<usize> {
    let mut unquoted = text.split('"').step_by(2);
    unquoted.find_map(|part| Some(part.find(pattern)? + super::span_in(text, part).start))
}

pub fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// A printed name without its quotes and escapes.
pub fn symbol(printed: &str) -> String {
    let bytes: Vec<u8> = unescaped_bytes(printed.trim_matches('"')).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The bytes that a name or a string stands for. LLVM writes `\\` and `\0A`.
pub fn unescaped_bytes(text: &str) -> impl Iterator<Item = u8> {
    let mut rest = text.as_bytes();
    std::iter::from_fn(move || {
        let digits = rest.get(1..3).and_then(|digits| std::str::from_utf8(digits).ok());
        let (byte, length) = match rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', ..] => digits
                .and_then(|digits| u8::from_str_radix(digits, 16).ok())
                .map_or((b'\\', 1), |byte| (byte, 3)),
            _ => (*rest.first()?, 1),
        };
        rest = &rest[length..];
        Some(byte)
    })
}
